"""An incorrect submission: it checks only one diagonal direction."""


def solve_queens(n, columns=()):
    if len(columns) == n:
        yield columns
        return
    for column in range(n):
        earlier_rows = enumerate(reversed(columns), 1)
        if all(column - other not in (0, distance) for distance, other in earlier_rows):
            yield from solve_queens(n, (*columns, column))


for solution in solve_queens(int(input())):
    print(*solution)
