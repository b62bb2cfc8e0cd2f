"""A correct search, for the programs that differ only in how they print its solutions."""


def solve_queens(n, columns=()):
    if len(columns) == n:
        yield columns
        return
    for column in range(n):
        earlier_rows = enumerate(reversed(columns), 1)
        if all(abs(other - column) not in (0, distance) for distance, other in earlier_rows):
            yield from solve_queens(n, (*columns, column))
