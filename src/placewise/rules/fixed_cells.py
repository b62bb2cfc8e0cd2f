"""Rules that fix single cells as occupied or empty."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self, cast

from placewise.errors import BadInput
from placewise.geometry.cell import Cell, Cells, Squares
from placewise.model.constraint import Limit
from placewise.problem.choices import Choices
from placewise.problem.problem import Problem, Rule, Solution
from placewise.problem.violation import Violation


@dataclass(frozen=True)
class _FixedCells(Rule):
    squares: Squares
    piece: str | None = None

    @property
    def cells(self) -> Cells:
        """The cells of `squares`. The rule must come from `Problem.rules`."""
        return cast(Cells, self.squares)

    def bind(self, problem: Problem) -> Self:
        problem.select_piece_names(self.piece)
        return replace(self, squares=problem.board.parse_cells(self.squares))

    def decompose(self, problem: Problem) -> Iterator[Rule]:
        return (replace(self, squares=(cell,)) for cell in self.cells)

    def describe(self, problem: Problem) -> str:
        squares = " ".join(map(problem.board.name, self.cells))
        suffix = f" ({self.piece})" if self.piece else ""
        return f"{type(self).__name__.lower()} {squares}{suffix}"

    def _get_occupied_cells(self, solution: Solution) -> set[Cell]:
        return {cell for cells, _ in solution.filter_placements(self.piece) for cell in cells}


class Given(_FixedCells):
    """Each of `squares` is occupied.

    With `piece`, the occupant must have that name, kind or colour. No square may be a hole or a
    wall.
    """

    def bind(self, problem: Problem) -> Self:
        rule = super().bind(problem)
        for cell in rule.cells:
            if cell not in problem.board:
                raise BadInput(f"given {problem.board.name(cell)} is on a hole or a wall")
        return rule

    def violations(self, solution: Solution) -> Iterator[Violation]:
        occupied, name = self._get_occupied_cells(solution), solution.problem.board.name
        for cell in self.cells:
            if cell not in occupied:
                yield Violation(f"given {name(cell)} holds no {self.piece or 'piece'}", (cell,))

    def encode(self, choices: Choices) -> Iterator[Limit]:
        for cell in self.cells:
            yield Limit(choices.on([cell], self.piece), 1, 1, f"given {choices.board.name(cell)}")


class Blocked(_FixedCells):
    """None of `squares` is occupied.

    With `piece`, only the pieces of that name, kind or colour are excluded. Riders pass over a
    blocked square.
    """

    def violations(self, solution: Solution) -> Iterator[Violation]:
        for cell in sorted(self._get_occupied_cells(solution).intersection(self.cells)):
            message = f"blocked {solution.problem.board.name(cell)} is occupied"
            yield Violation(message, (cell,), lasting=True)

    def encode(self, choices: Choices) -> Iterator[Limit]:
        for cell in self.cells:
            yield Limit(choices.on([cell], self.piece), 0, 0, f"blocked {choices.board.name(cell)}")
