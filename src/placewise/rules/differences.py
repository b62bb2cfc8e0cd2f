"""The rule of Costas arrays and Golomb rulers: no offset between two pieces repeats."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, permutations
from math import comb
from typing import Self

from placewise.errors import BadInput
from placewise.geometry.cell import Cell, Step
from placewise.model.linear import Linear
from placewise.problem.choices import Choices
from placewise.problem.problem import Problem, Rule, Solution
from placewise.problem.violation import Violation
from placewise.util import size_limits


@dataclass(frozen=True)
class DistinctDifferences(Rule):
    """No two ordered pairs of pieces have the same offset.

    On a cylinder or a torus, an offset is taken modulo each joined side. No piece may be a tile.
    """

    def bind(self, problem: Problem) -> Self:
        if (wrap := problem.board.wrap) not in ("none", "cylinder", "torus"):
            raise BadInput(
                f"DistinctDifferences does not support wrap={wrap}, which has no offsets"
            )
        if tiles := [piece.name for piece in problem.pieces if piece.shapes]:
            raise BadInput(f"DistinctDifferences does not support tiles, got {tiles[0]!r}")
        return self

    def describe(self, problem: Problem) -> str:
        return "no two pairs of pieces have the same offset"

    def violations(self, solution: Solution) -> Iterator[Violation]:
        board, reported = solution.problem.board, set()
        first_pairs: dict[Step, tuple[Cell, Cell]] = {}
        for pair in permutations(solution.cells, 2):
            axes = zip(*pair, board.shape, board.wraps, strict=True)
            offset = tuple((b - a) % side if wraps else b - a for a, b, side, wraps in axes)
            other = first_pairs.setdefault(offset, pair)
            if other != pair and (cells := tuple(sorted({*other, *pair}))) not in reported:
                reported.add(cells)
                names = ("-".join(map(board.name, ends)) for ends in (other, pair))
                yield Violation(f"{' and '.join(names)} have the same offset", cells, lasting=True)

    def encode(self, choices: Choices) -> Iterator[Linear]:
        board = choices.board
        size_limits.MAX_VARIABLES.check(len(choices) + comb(board.area, 2))
        # On an axis without wrapping, this modulus keeps every two offsets apart.
        moduli = [side * (2 - wraps) for side, wraps in zip(board.shape, board.wraps, strict=True)]
        pairs_by_offset = defaultdict[Step, list[tuple[Cell, Cell]]](list)
        for first, second in combinations(board.cells, 2):
            axes = list(zip(first, second, moduli, strict=True))
            forward = tuple([(end - start) % modulus for start, end, modulus in axes])
            backward = tuple([(start - end) % modulus for start, end, modulus in axes])
            # If the two are equal, the pair repeats its own offset.
            pairs_by_offset[min(forward, backward)] += [(first, second)] * (
                1 + (forward == backward)
            )
        occupied = {cell: _define_occupied(choices, cell) for cell in board.cells}
        for pairs in pairs_by_offset.values():
            if len(pairs) > 1:
                names = ["-".join(map(board.name, pair)) for pair in pairs]
                variables = [
                    choices.define_all([occupied[first], occupied[second]], f"the pair {name}")
                    for (first, second), name in zip(pairs, names, strict=True)
                ]
                yield Linear(variables, [1] * len(pairs), 0, 1, f"the offset of {names[0]}")


def _define_occupied(choices: Choices, cell: Cell) -> int:
    variables, label = choices.on([cell]), f"a piece on {choices.board.name(cell)}"
    return variables[0] if len(variables) == 1 else choices.define_any(variables, label)
