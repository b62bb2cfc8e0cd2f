"""Bug: the solutions are correct, but the counter starts at 1."""

from search import solve_queens

total = 1
for solution in solve_queens(int(input())):
    print(list(solution))
    total += 1
print("Total:", total)
