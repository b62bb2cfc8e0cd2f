"""The rule that bounds the number of pieces on each line of a rider."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache
from typing import Self

from placewise.errors import BadInput
from placewise.geometry.board import Board
from placewise.geometry.cell import Cell, Cells, Step
from placewise.geometry.pieces import parse_moves
from placewise.model.constraint import Limit
from placewise.problem.choices import Choices
from placewise.problem.problem import Problem, Rule, Solution
from placewise.problem.violation import Violation
from placewise.rules.attack_check import walk_ride
from placewise.rules.cardinality import CardinalityRule
from placewise.rules.encoding_geometry import (
    compute_lines,
    count_origins,
    format_line_label,
    get_line_step,
    has_disjoint_lines,
)
from placewise.util import size_limits


@dataclass(frozen=True)
class PerLine(CardinalityRule):
    """Bounds the number of pieces on each line along which the rider `moves` travels.

    A wall ends a line, but a hole or a piece does not. A line of one cell, such as the diagonal
    through a corner, counts too. `exactly`, `at_least`, `at_most` and `piece` are as for `Total`.
    """

    _cacheable = True
    _: KW_ONLY
    moves: str = "queen"

    def bind(self, problem: Problem) -> Self:
        rider = parse_moves(self.moves, problem.board)
        if rider.leaps or rider.hops or not rider.rides:
            raise BadInput(f"moves must name a rider, such as queen or rook, got {self.moves!r}")
        return super().bind(problem)

    def describe(self, problem: Problem) -> str:
        return self._describe_bounds(f"each {self.moves} line", problem)

    def decompose(self, problem: Problem) -> Iterator[Rule]:
        for label, cells, _ in self._iter_lines(problem.board):
            yield self._restrict_to_cells(label, tuple(cells))

    def violations(self, solution: Solution) -> Iterator[Violation]:
        board, selected = solution.problem.board, solution.filter_placements(self.piece)
        occupied = {cell: placement for placement in selected for cell in placement.cells}
        for line in _walk_lines(board, parse_moves(self.moves, board).rides):
            placements = sorted({occupied[cell] for cell in line if cell in occupied})
            scope = f"the line {board.name(line[0])}-{board.name(line[-1])}"
            yield from self._check_count(scope, placements)

    def encode(self, choices: Choices) -> Iterator[Limit]:
        for label, cells, group in self._iter_lines(choices.board):
            yield self._make_constraint(label, choices.on(cells, self.piece), group)

    def _iter_lines(self, board: Board) -> Iterator[tuple[str, list[Cell], Step | None]]:
        """Yield the label, the cells and the disjoint group of each line."""
        steps = {get_line_step(board, ride) for ride in parse_moves(self.moves, board).rides}
        min_line_count = sum(max(0, board.area - count_origins(board, step)) for step in steps)
        literal_count = board.area * len(steps) + min_line_count * size_limits.CONSTRAINT_OVERHEAD
        size_limits.MAX_LITERALS.check(literal_count)
        for step in sorted(steps, key=lambda step: (sum(map(abs, step)), step)):
            group = step if has_disjoint_lines(board, step) else None
            for line in compute_lines(board, step):
                yield format_line_label(board, step, line), line, group


@lru_cache(maxsize=4)
def _walk_lines(board: Board, rides: frozenset[Step]) -> list[Cells]:
    """Return the cells of each line of `rides`, for the geometric check."""
    size_limits.MAX_LITERALS.check(board.area * len(rides) // 2)
    if board.is_twisted:  # a line that crosses the twisted edge has both directions
        rides |= {(-row_step, column_step) for row_step, column_step in rides}
    lines = set()
    for ride in rides:
        backward, visited = tuple(-delta for delta in ride), set[Cell]()
        for start in board.cells:
            if start not in visited:
                line = {start, *walk_ride(board, start, ride), *walk_ride(board, start, backward)}
                lines.add(tuple(sorted(line - board.holes)))
                if not board.is_twisted:  # otherwise a cell may be on two lines of one ride
                    visited |= line
    return sorted(lines)
