"""The no-three-in-line rule."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import gcd
from typing import Self

from placewise.errors import BadInput
from placewise.geometry.board import Board
from placewise.model.constraint import Limit
from placewise.problem.choices import Choices
from placewise.problem.problem import Problem, Rule, Solution
from placewise.problem.violation import Violation
from placewise.rules.encoding_geometry import (
    compute_lines,
    count_origins,
    format_line_label,
    negate_step,
)
from placewise.util import size_limits


@dataclass(frozen=True)
class NoThreeInLine(Rule):
    """No three pieces are on a straight line of any slope.

    A wall does not break a line. The board must not wrap, and no piece may be a tile.
    """

    _cacheable = True

    def bind(self, problem: Problem) -> Self:
        if problem.board.wrap != "none":
            raise BadInput(f"NoThreeInLine does not support wrap={problem.board.wrap}")
        if tiles := [piece.name for piece in problem.pieces if piece.shapes]:
            raise BadInput(f"NoThreeInLine does not support tiles, got {tiles[0]!r}")
        return self

    def describe(self, problem: Problem) -> str:
        return "no three pieces are in line"

    def violations(self, solution: Solution) -> Iterator[Violation]:
        cells, board = solution.cells, solution.problem.board
        for index, first in enumerate(cells):
            cells_by_direction = defaultdict(list)
            for other in cells[index + 1 :]:
                offset = [end - start for start, end in zip(first, other, strict=True)]
                cells_by_direction[tuple(delta // gcd(*offset) for delta in offset)].append(other)
            for others in cells_by_direction.values():
                if len(others) > 1:
                    line = (first, *others)
                    message = f"{' '.join(map(board.name, line))} are in line"
                    yield Violation(message, line, lasting=True)

    def encode(self, choices: Choices) -> Iterator[Limit]:
        board = Board(choices.board.shape, outline=choices.board.outline)  # a wall would end a line
        # A line has three cells only if its step fits twice.
        deltas = [range(-((side - 1) // 2), (side - 1) // 2 + 1) for side in board.shape]
        steps = [step for step in product(*deltas) if gcd(*step) == 1 and step > negate_step(step)]
        literal_count = 0
        for step in steps:
            triple_count = count_origins(board, step, 2)
            line_count = triple_count - count_origins(board, step, 3)
            literal_count += triple_count + line_count * (2 + size_limits.CONSTRAINT_OVERHEAD)
            size_limits.MAX_LITERALS.check(literal_count)
        for step in sorted(steps, key=lambda step: (sum(map(abs, step)), step)):
            for line in compute_lines(board, step):
                if len(line) > 2:
                    label = format_line_label(board, step, line)
                    yield Limit(choices.on(line), 0, 2, label, (self, step))
