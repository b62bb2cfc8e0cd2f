"""Correct: draws every solution as a ruled grid, with German text."""

from search import solve_queens

n = int(input("Wie viele Damen? "))
solutions = list(solve_queens(n))
for number, solution in enumerate(solutions, 1):
    print(f"Lösung {number}:")
    for column in solution:
        print("+---" * n + "+")
        print("".join("| D " if index == column else "|   " for index in range(n)) + "|")
    print("+---" * n + "+")
print(f"Es gibt {len(solutions)} Lösungen." if solutions else "Es gibt keine Lösung.")
