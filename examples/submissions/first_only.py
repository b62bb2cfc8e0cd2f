"""An incorrect submission: it draws the first solution and stops."""


def solve_queens(n, columns=()):
    if len(columns) == n:
        yield columns
        return
    for column in range(n):
        earlier_rows = enumerate(reversed(columns), 1)
        if all(abs(other - column) not in (0, distance) for distance, other in earlier_rows):
            yield from solve_queens(n, (*columns, column))


n = int(input())
for column in next(solve_queens(n), ()):
    print(*("Q" if index == column else "." for index in range(n)))
