"""The rule that the pieces contain no copy of a pattern."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import permutations, product
from math import lcm, prod
from operator import sub
from typing import Self, cast

from placewise.errors import BadInput
from placewise.geometry.board import Board, step_within_board, translate_cell
from placewise.geometry.cell import Cell, Cells, Step
from placewise.geometry.pieces import tile
from placewise.model.linear import Linear
from placewise.problem.choices import Choices
from placewise.problem.problem import Problem, Rule, Solution
from placewise.problem.violation import Violation
from placewise.util import size_limits
from placewise.util.validation import parse_bool


@dataclass(frozen=True)
class ForbiddenPattern(Rule):
    """No shifted copy of a pattern has all of its cells occupied.

    A copy may cross a joined edge, unless it then overlaps itself.

    Attributes:
        pattern: Its cells, or a picture such as "##/#." in which a dot may be occupied or empty.
        turns: Whether the grid's rotations and reflections of the pattern are forbidden too.
        scalings: Whether its enlargements by an integer factor are forbidden too.
        tilts: Whether every similar figure is forbidden, at any angle and of any size. The board
            must have two dimensions and no joined edge.
        piece: Only the pieces with this name, kind or colour occupy a cell. None means all.
    """

    _cacheable = True
    pattern: str | Iterable[Cell]
    turns: bool = False
    scalings: bool = False
    tilts: bool = False
    piece: str | None = None

    def bind(self, problem: Problem) -> Self:
        problem.select_piece_names(self.piece)
        board, pattern = problem.board, self.pattern
        if isinstance(pattern, str) and (unknown := set("".join(pattern.split())) - set("#Xx./")):
            raise BadInput(f"draw a pattern with # and pad it with dots, not {min(unknown)!r}")
        figure = tile("pattern", pattern, False, False, len(board.shape))
        (cells,) = figure.adapt_to(board).shapes
        size_limits.MAX_PATTERN_CELLS.check(len(cells))
        turns, scalings, tilts = (
            parse_bool(name, getattr(self, name)) for name in ("turns", "scalings", "tilts")
        )
        if tilts and (board.wrap != "none" or len(board.shape) > 2):
            raise BadInput(
                f"tilts needs two dimensions and no joined edge, but the board is {board}"
            )
        return replace(self, pattern=cells, turns=turns, scalings=scalings, tilts=tilts)

    def describe(self, problem: Problem) -> str:
        copy = "shifted" + ", turned" * self.turns + ", enlarged" * self.scalings
        offsets = " ".join(f"({','.join(map(str, cell))})" for cell in self.pattern)
        subject = f"{self.piece} pieces" if self.piece else "pieces"
        return f"the {subject} cover no {'similar' if self.tilts else copy} copy of {offsets}"

    def violations(self, solution: Solution) -> Iterator[Violation]:
        board, reported = solution.problem.board, set()
        occupied = {cell for cells, _ in solution.filter_placements(self.piece) for cell in cells}
        find_copies = self._find_similar_copies if self.tilts else self._find_grid_copies
        for copy in find_copies(board, occupied):
            if (cells := tuple(sorted(copy))) not in reported:
                reported.add(cells)
                message = f"{' '.join(map(board.name, cells))} form the forbidden pattern"
                yield Violation(message, cells, lasting=True)

    def _find_grid_copies(self, board: Board, occupied: set[Cell]) -> Iterator[Iterable[Cell]]:
        for origin, shape in product(sorted(occupied), self._get_orientations(board)):
            for factor in range(1, 1 + self._get_max_factor(board)):
                steps = (tuple([factor * delta for delta in step]) for step in shape)
                cells = {step_within_board(board, origin, step) for step in steps}
                if len(cells) == len(shape) and cells <= occupied:
                    yield cast(set[Cell], cells)
                elif None in cells and board.wrap == "none":
                    break

    def _find_similar_copies(self, board: Board, occupied: set[Cell]) -> Iterator[Iterable[Cell]]:
        """Two figures are similar if all their distances have the same ratio."""
        pattern, is_skewed = cast(Cells, self.pattern), board.topology.tiling == "hexagonal"

        def measure(first: Cell, second: Cell) -> int:
            rows, columns = first[0] - second[0], first[1] - second[1]
            return rows**2 + columns**2 - is_skewed * rows * columns

        def extend(copy: Cells) -> Iterator[Cells]:
            if len(copy) == len(pattern):
                yield copy
                return
            unit, copy_unit = measure(*pattern[:2]), measure(*copy[:2])
            distances = [measure(point, pattern[len(copy)]) * copy_unit for point in pattern]
            for cell in occupied:
                if all(measure(copy[i], cell) * unit == distances[i] for i in range(len(copy))):
                    yield from extend((*copy, cell))

        for start in permutations(sorted(occupied), min(2, len(pattern))):
            yield from extend(start)

    def encode(self, choices: Choices) -> Iterator[Linear]:
        board, shapes, literal_count = choices.board, [], 0
        size = len(cast(Cells, self.pattern))
        for shape in self._generate_shapes(board):
            if position_count := _estimate_position_count(board, shape):
                shapes.append(shape)
                literal_count += position_count * (size + size_limits.CONSTRAINT_OVERHEAD)
                size_limits.MAX_LITERALS.check(literal_count)
        variables_by_cell = {cell: choices.on([cell], self.piece) for cell in board.cells}
        encoded = set()
        for shape, origin in product(shapes, board.cells):
            cells = frozenset([translate_cell(board, origin, step) for step in shape])
            if len(cells) == size and cells not in encoded and cells <= variables_by_cell.keys():
                encoded.add(cells)
                # A tile is repeated for each cell that it covers.
                variables = [item for cell in sorted(cells) for item in variables_by_cell[cell]]
                label = f"the pattern {' '.join(map(board.name, sorted(cells)))}"
                yield Linear(variables, [1] * len(variables), 0, size - 1, label)

    def _generate_shapes(self, board: Board) -> Iterator[Cells]:
        """Yield each forbidden figure once, with a leftmost cell at the origin."""
        if self.tilts and len(pattern := cast(Cells, self.pattern)) > 1:
            figures = _generate_similar_figures(board, pattern)
        else:
            factors = range(1, 1 + self._get_max_factor(board))
            figures = (
                [tuple([factor * delta for delta in step]) for step in shape]
                for factor, shape in product(factors, self._get_orientations(board))
            )
        generated = set()
        for figure in figures:
            origin = min(figure, key=lambda cell: cell[::-1])  # so that a twist is to its right
            shape = tuple(sorted(tuple(map(sub, cell, origin, strict=True)) for cell in figure))
            if shape not in generated:
                generated.add(shape)
                yield shape

    def _get_orientations(self, board: Board) -> list[Cells]:
        figure = tile("pattern", self.pattern, self.turns, self.turns, len(board.shape))
        shapes = figure.adapt_to(board).shapes
        if board.is_twisted:  # a shift once round the board mirrors the pattern
            shapes |= {tuple((-row, column) for row, column in shape) for shape in shapes}
        return sorted(shapes)

    def _get_max_factor(self, board: Board) -> int:
        """Return a factor beyond which an enlargement does not fit, or repeats a smaller one."""
        if not self.scalings or len(cast(Cells, self.pattern)) == 1:
            return 1
        return max(board.shape) if board.wrap == "none" else 2 * lcm(*board.shape)


def _estimate_position_count(board: Board, shape: Cells) -> int:
    extents = (max(values) - min(values) for values in zip(*shape, strict=True))
    axes = zip(board.shape, extents, board.wraps, strict=True)
    box_count = prod(side if wraps else max(0, side - extent) for side, extent, wraps in axes)
    return box_count and -(-box_count * board.area // prod(board.shape))


def _generate_similar_figures(board: Board, pattern: Cells) -> Iterator[list[Step]]:
    """Yield the images of `pattern` under each similarity that keeps its cells on the grid.

    A cell is a Gaussian or an Eisenstein integer, row + column * u with u * u = -1 - skew * u, and
    a similarity is a multiplication by a quotient of two, perhaps after conjugation.
    """
    skew = int(board.topology.tiling == "hexagonal")

    def multiply(first: Step, second: Step) -> Step:
        (a, b), (c, d) = first, second
        return a * c - b * d, a * d + b * c - skew * b * d

    def conjugate(step: Step) -> Step:
        return step[0] - skew * step[1], -step[1]

    for figure in (pattern, tuple(map(conjugate, pattern))):
        norm = multiply(figure[1], conjugate(figure[1]))[0]
        quotients = [multiply(step, conjugate(figure[1])) for step in figure]
        for edge in filter(any, product(*(range(1 - side, side) for side in board.shape))):
            images = [multiply(quotient, edge) for quotient in quotients]
            if not any(row % norm or column % norm for row, column in images):
                yield [(row // norm, column // norm) for row, column in images]
