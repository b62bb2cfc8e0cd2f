"""Bug: checks diagonal attacks against the previous row only."""


def solve_queens(n, columns=()):
    if len(columns) == n:
        yield columns
        return
    for column in range(n):
        if column not in columns and (not columns or abs(columns[-1] - column) > 1):
            yield from solve_queens(n, (*columns, column))


for solution in solve_queens(int(input())):
    print(*solution)
