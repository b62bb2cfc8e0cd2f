"""The explicit staircase solution of n queens, for every n but 2 and 3."""


def construct_solution(n: int) -> list[int]:
    """Return the true variables, `row * n + column`, of one solution."""
    true_variables: list[int] = []
    for columns in _get_column_ranges(n):  # a range of columns is also a range of variables
        start, step = len(true_variables) * n + columns.start, n + columns.step
        true_variables.extend(range(start, start + len(columns) * step, step))
    return true_variables


def _get_column_ranges(n: int) -> list[range]:
    """Return the columns of successive rows: the odd columns, and then the even ones.

    If n mod 6 is 2 or 3, the two ranges would share a diagonal, so a few columns are reordered.
    """
    if n % 6 == 2:
        return [range(1, n, 2), range(2, -1, -2), range(6, n, 2), range(4, 5)]
    if n % 6 == 3:
        return [range(3, n, 2), range(1, 2), range(4, n, 2), range(0, 3, 2)]
    return [range(1, n, 2), range(0, n, 2)]
