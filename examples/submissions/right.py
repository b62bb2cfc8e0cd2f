"""A correct submission: it numbers its solutions and then prints their total."""


def solve_queens(n, columns=()):
    if len(columns) == n:
        yield columns
        return
    for column in range(n):
        earlier_rows = enumerate(reversed(columns), 1)
        if all(abs(other - column) not in (0, distance) for distance, other in earlier_rows):
            yield from solve_queens(n, (*columns, column))


solutions = list(solve_queens(int(input("n? "))))
for number, solution in enumerate(solutions, 1):
    print(f"Solution {number}:", *(column + 1 for column in solution))
print("Total:", len(solutions))
