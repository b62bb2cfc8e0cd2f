"""Objectives, in the puzzle's terms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from placewise.geometry.cell import Cell, Placement
from placewise.problem.choices import Choices
from placewise.util import size_limits
from placewise.util.text import pluralize
from placewise.util.validation import parse_int

type CellWeights = tuple[tuple[Cell, int], ...]


@dataclass(frozen=True)
class Goal:
    """An objective, created by `most` or `fewest`.

    Attributes:
        sign: 1 to maximise and -1 to minimise. The model's objective is the goal's value times it.
        piece: The name, kind or colour of the pieces that count, or None for all.
        weights: If not None, a piece counts as the sum of its cells' weights. The default is 0.
    """

    sign: int
    piece: str | None = None
    weights: CellWeights | None = None

    def describe(self, piece_name: str) -> str:
        """Return a phrase such as "the most queens"."""
        if self.weights is not None:
            return "the greatest weight" if self.sign > 0 else "the least weight"
        return f"the {'most' if self.sign > 0 else 'fewest'} {pluralize(piece_name)}"

    def evaluate(self, placements: Sequence[Placement]) -> int:
        """Return the goal's value for the `placements` of its pieces, without the model."""
        if self.weights is None:
            return len(placements)
        occupied = {cell for placement in placements for cell in placement.cells}
        return sum(weight for cell, weight in self.weights if cell in occupied)

    def encode(self, choices: Choices) -> list[int]:
        """Return the objective coefficient of each variable."""
        coefficients, weights = [0] * len(choices), dict(self.weights or ())
        for variable in choices.of(self.piece):
            cells = choices[variable].cells
            value = 1 if self.weights is None else sum(weights.get(cell, 0) for cell in cells)
            coefficients[variable] = self.sign * value
        return coefficients


def most(piece: str | None = None, weights: Mapping[Cell, int] | None = None) -> Goal:
    """Create the goal that maximises the number of pieces, or their weight.

    Args:
        piece: The name, kind or colour of the pieces that count. The default is all.
        weights: An integer for each cell that counts.

    Raises:
        BadInput: A weight is not an integer, or exceeds the maximum.
    """
    return Goal(1, piece, _parse_weights(weights))


def fewest(piece: str | None = None, weights: Mapping[Cell, int] | None = None) -> Goal:
    """Create the goal that minimises what `most` maximises, with the same arguments and errors."""
    return Goal(-1, piece, _parse_weights(weights))


def _parse_weights(weights: Mapping[Cell, int] | None) -> CellWeights | None:
    if weights is None:
        return None
    parsed = {tuple(cell): parse_int("a weight", weight, None) for cell, weight in weights.items()}
    size_limits.MAX_WEIGHT.check(max(map(abs, parsed.values()), default=0))
    return tuple(sorted(parsed.items()))
