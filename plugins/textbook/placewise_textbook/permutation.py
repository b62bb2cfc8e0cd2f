"""Backtracking over permutations, for problems with one piece in each row and column.

`columns[row]` is the column of the piece in `row`, and its variable is `row * size + column`.

Apart from `ExtensionChecker`, which tests linear and global constraints, this file imports only the
public API, so it can be copied as the start of a traceable backend.
"""

from collections.abc import Iterator
from math import inf

import placewise as pw
from placewise.events import Conflict, SearchTracer, Traceable
from placewise_textbook.extension_checker import ExtensionChecker

MAX_ROWS = 100


class PermutationSearch(Traceable):
    """Depth-first search of the permutation tree; swaps columns, and prunes at each row."""

    name = "permutation"
    constraint_types = pw.ALL_CONSTRAINT_TYPES
    least_seconds = inf  # it is never the fastest, so `auto` need not assess it

    def assess(self, search: pw.Search, task: pw.Task) -> pw.Offer:
        board, size = search.problem.board, search.problem.board.rows
        if size > MAX_ROWS:
            raise pw.Declined(f"rows={size} exceeds the maximum of {MAX_ROWS}")
        is_full_square = board.shape == (size, size) and board.area == size * size
        if is_full_square and search.problem.choices.has_one_variable_per_cell:
            exactly_one_groups = {
                frozenset(constraint.literals)
                for constraint in search.model.limits
                if constraint.lo == constraint.hi == 1
            }
            if exactly_one_groups >= _make_rows_and_columns(size):
                return pw.Offer()
        raise pw.Declined("it needs exactly one piece in each row and column")

    def solutions(self, search: pw.Search) -> Iterator[pw.Picks]:
        size, model = search.problem.board.rows, search.model
        # Every permutation satisfies the rows and columns. On queens, the diagonals remain.
        rows_and_columns = _make_rows_and_columns(size)
        constraints = tuple(
            constraint
            for constraint in model.limits
            if constraint.lo != 1 or frozenset(constraint.literals) not in rows_and_columns
        )
        constraints_of = pw.Model(model.size, constraints).limits_of
        # The slack of a constraint is the number of its literals that may still become true.
        slack = [constraint.hi for constraint in constraints]
        # Slack does not cover lower bounds or negated literals, so the leaves check those.
        leaf_constraints = [
            constraint for constraint in constraints if constraint.lo or not constraint.is_positive
        ]
        checker = ExtensionChecker(model) if model.is_extended else None
        columns = list(range(size))
        nodes_by_depth, test_count = [1] + [0] * size, 0

        def check_extension(row_count: int) -> Conflict | None:
            assert checker
            return checker.find_conflict(_list_literals(columns[:row_count], size))

        def find_conflict(variable: int) -> pw.Limit | Conflict:
            full = (constraints[index] for index in constraints_of[variable] if not slack[index])
            conflict = next(full, None) or check_extension(variable // size + 1)
            assert conflict
            return conflict

        def check_leaf() -> Iterator[pw.Picks]:
            true_variables = {row * size + column for row, column in enumerate(columns)}
            for constraint in leaf_constraints:
                if not constraint.holds(true_variables):
                    tracer.reject_board(constraint)
                    return
            if checker and (conflict := check_extension(size)):
                tracer.reject_board(conflict)
                return
            tracer.finish(true_variables)
            yield sorted(true_variables)

        def search_row(row: int) -> Iterator[pw.Picks]:
            """Yield the solutions that start with `columns[:row]`."""
            nonlocal test_count
            search.tick()
            if row == size:
                yield from check_leaf()
            for other_row in range(row, size):
                columns[row], columns[other_row] = columns[other_row], columns[row]
                variable = row * size + columns[row]
                indices = constraints_of[variable]
                test_count += 1
                has_slack = all(map(slack.__getitem__, indices))
                if has_slack and not (checker and check_extension(row + 1)):
                    nodes_by_depth[row + 1] += 1
                    for index in indices:
                        slack[index] -= 1
                    tracer.place(variable)
                    yield from search_row(row + 1)
                    for index in indices:
                        slack[index] += 1
                    tracer.undo()
                else:
                    tracer.reject(variable)
                columns[row], columns[other_row] = columns[other_row], columns[row]

        tracer = SearchTracer(search, tests=lambda: test_count, obstacle=find_conflict)
        try:
            yield from search_row(0)
            tracer.end()
        finally:  # also runs when the search is stopped early
            counts = [node_count for node_count in nodes_by_depth if node_count]
            search.add_statistics(nodes=sum(counts), nodes_by_depth=counts, tests=test_count)


def _list_literals(columns: list[int], size: int) -> list[int]:
    """Return the true literal of each cell in the rows whose pieces are in `columns`."""
    return [
        row * size + column if column == piece_column else ~(row * size + column)
        for row, piece_column in enumerate(columns)
        for column in range(size)
    ]


def _make_rows_and_columns(size: int) -> set[frozenset[int]]:
    """Return the variables of each row and of each column of a square board."""
    rows = {frozenset(range(row * size, (row + 1) * size)) for row in range(size)}
    return rows | {frozenset(range(column, size * size, size)) for column in range(size)}
