"""The rule that bounds the total weight of the occupied cells."""

from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from typing import Self, cast

from placewise.errors import BadInput
from placewise.geometry.cell import Cell
from placewise.model.linear import Linear
from placewise.problem.choices import Choices
from placewise.problem.goal import CellWeights
from placewise.problem.problem import Problem, Rule, Solution
from placewise.problem.violation import Violation
from placewise.util import size_limits
from placewise.util.validation import parse_int


@dataclass(frozen=True)
class WeightedSum(Rule):
    """Bounds the sum of the weights of the occupied cells.

    Attributes:
        exactly: The required sum. Give either this, or one or both of the two bounds.
        at_least: The minimum sum.
        at_most: The maximum sum.
        piece: Only the pieces with this name, kind or colour occupy a cell. None means all.
        weights: An integer for each cell, or for squares such as "a1 c5". The default is 0.
    """

    exactly: int | None = None
    _: KW_ONLY
    at_least: int | None = None
    at_most: int | None = None
    piece: str | None = None
    weights: Mapping[Cell, int] | Mapping[str, int] | CellWeights

    def bind(self, problem: Problem) -> Self:
        problem.select_piece_names(self.piece)
        for name, bound in self._get_bounds().items():
            if parse_int(name, bound, None) != bound:
                raise BadInput(f"{name} must be an integer, got {bound!r}")
        if (self.exactly is None) == (self.at_least is None and self.at_most is None):
            raise BadInput("WeightedSum needs either exactly, or at_least or at_most")
        weights: dict[Cell, int] = {}
        items = self.weights.items() if isinstance(self.weights, Mapping) else self.weights
        for key, weight in items:
            for cell in problem.board.parse_cells(key if isinstance(key, str) else [key]):
                if cell in weights:
                    raise BadInput(f"{problem.board.name(cell)} has two weights")
                weights[cell] = parse_int("a weight", weight, None)
                size_limits.MAX_WEIGHT.check(abs(weights[cell]))
        return replace(self, weights=tuple(sorted(weights.items())))

    def describe(self, problem: Problem) -> str:
        cells = f"cells with a {self.piece}" if self.piece else "occupied cells"
        return f"the weights of the {cells} sum to {self._describe_bounds()}"

    def violations(self, solution: Solution) -> Iterator[Violation]:
        weights = dict(cast(CellWeights, self.weights))
        occupied = [cell for cells, _ in solution.filter_placements(self.piece) for cell in cells]
        total = sum(weights.get(cell, 0) for cell in occupied)
        bounds = {"exactly": total, "at_least": total, "at_most": total} | self._get_bounds()
        is_excess = total > min(bounds["exactly"], bounds["at_most"])
        if is_excess or total < max(bounds["exactly"], bounds["at_least"]):
            yield Violation(
                f"the weights sum to {total}, but must sum to {self._describe_bounds()}",
                tuple(cell for cell in occupied if weights.get(cell)),
                lasting=is_excess and min(weights.values(), default=0) >= 0,
            )

    def encode(self, choices: Choices) -> Iterator[Linear]:
        variables, coefficients = [], []
        for cell, weight in cast(CellWeights, self.weights):
            for variable in choices.on([cell], self.piece):
                variables.append(variable)
                coefficients.append(weight)
        magnitude = sum(map(abs, coefficients))
        lo = next(bound for bound in (self.exactly, self.at_least, -magnitude) if bound is not None)
        hi = next(bound for bound in (self.exactly, self.at_most, magnitude) if bound is not None)
        yield Linear(variables, coefficients, lo, hi, "the weighted sum")

    def _get_bounds(self) -> dict[str, int]:
        bounds = {"exactly": self.exactly, "at_least": self.at_least, "at_most": self.at_most}
        return {name: bound for name, bound in bounds.items() if bound is not None}

    def _describe_bounds(self) -> str:
        bounds = self._get_bounds().items()
        return " and ".join(f"{name.replace('_', ' ')} {bound}" for name, bound in bounds)
