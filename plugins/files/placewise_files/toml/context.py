"""Parses the values that depend on the board: numbers, squares, regions and weights."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

import placewise as pw
from placewise.loading import evaluate_on_cells, is_condition
from placewise.util import SizeLimit, evaluate_formula, parse_int
from placewise_files.toml.pictures import parse_picture
from placewise_files.toml.validation import attach_token, parse_key, parse_string

MAX_EXPANSION = SizeLimit(1_000_000, "TOML expansion size of at least {}")

_BLANK_SYMBOLS = set("._#@")
"""In a picture of regions or weights, a cell with one of these has no region or weight."""


@dataclass
class ExpansionBudget:
    """Bounds the work that a short file can request, for one problem.

    Attributes:
        used: The cells that formulas have visited, and the characters that `for` has copied.
    """

    used: int = 0

    def reserve(self, amount: int) -> None:
        """Add `amount` to `used`. Raise TooLarge past `MAX_EXPANSION`."""
        self.used += amount
        MAX_EXPANSION.check(self.used)


def is_weight_formula(weights: object) -> bool:
    """Return whether `weights` is one formula for all cells. A picture's only letter is e."""
    if isinstance(weights, str):
        return "\n" not in weights.strip() and bool(re.search("[a-df-z]", weights))
    return type(weights) is int


@dataclass(frozen=True)
class BoardContext:
    """Parses the values that refer to `board`, or to the `variables` of formulas.

    Each method raises BadInput for an invalid value.
    """

    board: pw.Board
    variables: Mapping[str, int]
    budget: ExpansionBudget = field(default_factory=ExpansionBudget)

    def parse_number(self, value: object) -> int:
        """Return the value of an integer or a formula."""
        with attach_token(value):
            return evaluate_formula(value, self.variables)

    def parse_squares(self, value: object) -> tuple[pw.Cell, ...]:
        """Return the cells of "a1 c5", ["a1", "c5"], [[0, 1], [2, "n-1"]] or "row < column"."""
        if is_condition(value):
            return tuple(cell for cell, holds in self._evaluate_on_cells(value).items() if holds)
        if isinstance(value, str):
            return self.board.parse_cells(value)
        if not isinstance(value, list) or not all(isinstance(item, str | list) for item in value):
            raise pw.BadInput(
                f'expected squares such as "a1 c5", [[0, 1]] or "row < column", got {value!r}'
            )
        return self.board.parse_cells(
            item if isinstance(item, str) else tuple(map(self.parse_number, item)) for item in value
        )

    def parse_marked_cells(self, picture: object) -> list[pw.Cell]:
        """Return the cells on which `picture` has its one symbol other than a dot."""
        marked = {
            cell: symbol
            for cell, symbol in parse_picture(picture, self.board).items()
            if symbol not in (".", "-") and (cell in self.board or symbol not in _BLANK_SYMBOLS)
        }
        if len(symbols := sorted(set(marked.values()))) > 1:
            raise pw.BadInput(f"draw dots and one symbol, not {symbols[0]!r} and {symbols[1]!r}")
        return list(marked)

    def parse_regions(self, value: object) -> Mapping[str, pw.Squares]:
        """Return the cells of each region of a picture, or of a table of squares by name."""
        if isinstance(value, dict):
            return {
                parse_string(name): parse_key(value, name, self.parse_squares) or ()
                for name in value
            }
        regions = defaultdict(list)
        for cell, symbol in parse_picture(value, self.board).items():
            if symbol not in _BLANK_SYMBOLS:
                regions[parse_string(symbol)].append(cell)
        for name in regions:
            if name != name.upper() and name.upper() in regions:
                raise pw.BadInput(f"{name!r} and {name.upper()!r} could be one region or two")
        return regions

    def parse_weights(self, value: object) -> dict[pw.Cell, int]:
        """Return the weights of a formula, a picture, or a table of numbers by squares."""
        if is_weight_formula(value):
            return self._evaluate_on_cells(value)
        if not isinstance(value, dict):
            return {
                cell: parse_int("a weight", symbol, minimum=None)
                for cell, symbol in parse_picture(value, self.board).items()
                if symbol not in _BLANK_SYMBOLS
            }
        weights = {}
        for squares, weight in value.items():
            for cell in self.parse_squares(squares):
                if cell in weights:
                    raise pw.BadInput(f"{self.board.name(cell)} has two weights")
                weights[cell] = self.parse_number(weight)
        return weights

    def _evaluate_on_cells(self, formula: object) -> dict[pw.Cell, int]:
        self.budget.reserve(self.board.area)
        with attach_token(formula):
            return evaluate_on_cells(formula, self.board, self.variables)
