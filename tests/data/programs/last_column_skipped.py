"""Bug: an off-by-one error keeps the first queen out of the last column."""


def solve_queens(n, columns=()):
    if len(columns) == n:
        yield columns
        return
    for column in range(n if columns else n - 1):
        earlier_rows = enumerate(reversed(columns), 1)
        if all(abs(other - column) not in (0, distance) for distance, other in earlier_rows):
            yield from solve_queens(n, (*columns, column))


for solution in solve_queens(int(input())):
    print(*solution)
