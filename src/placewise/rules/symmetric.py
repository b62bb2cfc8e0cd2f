"""Rules that make a solution invariant under a symmetry."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import cos, radians, sin
from typing import Self

from placewise.errors import BadInput
from placewise.geometry.board import Board
from placewise.geometry.cell import Cell, Placement
from placewise.geometry.topology import Isometry
from placewise.model.constraint import Limit
from placewise.problem.choices import Choices
from placewise.problem.problem import Problem, Rule, Solution
from placewise.problem.transforms import map_variables
from placewise.problem.violation import Violation
from placewise.util.validation import parse_choice

# For the encoding: whether to transpose, and then the signs of the row and column axes.
SYMMETRY_TRANSFORMS = {
    "half-turn": (False, -1, -1),
    "quarter-turn": (True, 1, -1),
    "left-right": (False, 1, -1),
    "top-bottom": (False, -1, 1),
    "diagonal": (True, 1, 1),
    "antidiagonal": (True, -1, -1),
}
# For the encoding on hexagonal cells: the permutation of the three axes, and their common sign.
HEXAGONAL_TRANSFORMS = {
    "half-turn": ((0, 1, 2), -1),
    "third-turn": ((2, 0, 1), 1),
    "sixth-turn": ((1, 2, 0), -1),
    "left-right": ((0, 2, 1), 1),
    "top-bottom": ((0, 2, 1), -1),
    "diagonal": ((1, 0, 2), -1),
    "antidiagonal": ((2, 1, 0), -1),
    "shallow-diagonal": ((2, 1, 0), 1),
    "shallow-antidiagonal": ((1, 0, 2), 1),
}
# For the check on hexagonal cells, in degrees clockwise: a rotation, or a mirror's slope.
_ROTATION_ANGLES = {"half-turn": 180, "third-turn": 120, "sixth-turn": 60}
_MIRROR_ANGLES = {
    "top-bottom": 0,
    "shallow-diagonal": 30,
    "diagonal": 60,
    "left-right": 90,
    "antidiagonal": 120,
    "shallow-antidiagonal": 150,
}
MOTIONS = tuple(SYMMETRY_TRANSFORMS | HEXAGONAL_TRANSFORMS)


def get_motions(board: Board) -> list[str]:
    """Return the motions that `Symmetric` accepts on `board`."""
    if board.outline == "box":
        is_square = board.rows == board.columns
        return [name for name, (swaps, *_) in SYMMETRY_TRANSFORMS.items() if is_square or not swaps]
    is_hexagon = board.outline == "hexagon"
    return [name for name, (_, sign) in HEXAGONAL_TRANSFORMS.items() if is_hexagon or sign > 0]


@dataclass(frozen=True)
class Symmetric(Rule):
    """The solution is invariant under a rotation or a reflection.

    Attributes:
        motion: "half-turn", "left-right" or "top-bottom"; or, on a square board, "quarter-turn",
            "diagonal" or "antidiagonal". In three or more dimensions it acts on each layer.
            A triangle has "third-turn", "left-right", "shallow-diagonal" and
            "shallow-antidiagonal". A hexagon has "sixth-turn" and all the others but
            "quarter-turn". Its diagonals are at 60 degrees to the rows, and the shallow ones at 30.
    """

    motion: str

    def bind(self, problem: Problem) -> Self:
        board, motion = problem.board, parse_choice("symmetric", self.motion, MOTIONS)
        if motion not in (motions := get_motions(board)):
            if board.outline == "box" and motion in SYMMETRY_TRANSFORMS:
                raise BadInput(f"symmetric={motion} needs a square board, got {board}")
            raise BadInput(
                f"symmetric={motion} is not a motion of {board}; use {', '.join(motions)}"
            )
        return replace(self, motion=motion)

    def describe(self, problem: Problem) -> str:
        return f"the board has {self.motion} symmetry"

    def violations(self, solution: Solution) -> Iterator[Violation]:
        board, placements = solution.problem.board, set(solution)
        for cells, piece_name in solution:
            image = tuple(sorted(self._transform_cell(board, cell) for cell in cells))
            if Placement(image, piece_name) not in placements:
                source, target = board.name(cells[0]), board.name(image[0])
                message = f"{piece_name} on {source} has no {self.motion} partner on {target}"
                yield Violation(message, cells + image)

    def _transform_cell(self, board: Board, cell: Cell) -> Cell:
        if board.outline != "box":
            return self._transform_hexagonal_cell(board, cell)
        *layer, row, column = cell
        flipped_row, flipped_column = board.rows - 1 - row, board.columns - 1 - column
        images = {
            "half-turn": (flipped_row, flipped_column),
            "quarter-turn": (column, flipped_row),
            "left-right": (row, flipped_column),
            "top-bottom": (flipped_row, column),
            "diagonal": (column, row),
            "antidiagonal": (flipped_column, flipped_row),
        }
        return (*layer, *images[self.motion])

    def _transform_hexagonal_cell(self, board: Board, cell: Cell) -> Cell:
        """Move the cell's centre in the complex plane, whose origin is the top left cell."""
        row_vector = complex(-0.5, sin(radians(60)))
        centre = (board.side - 1) * (
            row_vector + 1 if board.outline == "hexagon" else (2 * row_vector + 1) / 3
        )
        point = cell[0] * row_vector + cell[1] - centre
        if self.motion in _MIRROR_ANGLES:
            point, angle = point.conjugate(), radians(2 * _MIRROR_ANGLES[self.motion])
        else:
            angle = radians(_ROTATION_ANGLES[self.motion])
        image = centre + point * complex(cos(angle), sin(angle))
        row = round(image.imag / row_vector.imag)
        return row, round(image.real + row / 2)

    def encode(self, choices: Choices) -> Iterator[Limit]:
        images = map_variables(self._get_isometry(choices.board), choices)
        return _encode_invariance(images, choices, f"{self.motion} symmetry")

    def _get_isometry(self, board: Board) -> Isometry:
        if board.outline != "box":
            permutation, sign = HEXAGONAL_TRANSFORMS[self.motion]
            return Isometry(permutation, (sign,) * 3)
        is_transposed, *signs = SYMMETRY_TRANSFORMS[self.motion]
        *layers, rows, columns = range(len(board.shape))
        axes = (*layers, columns, rows) if is_transposed else (*layers, rows, columns)
        return Isometry(axes, (*(1 for _ in layers), *signs))


@dataclass(frozen=True)
class InvariantUnder(Rule):
    """The solution is invariant under a permutation of the variables.

    `images` holds the image of each variable. Burnside's lemma counts with this rule.
    """

    images: tuple[int, ...]

    def violations(self, solution: Solution) -> Iterator[Violation]:
        true_variables = set(solution.true_variables)
        if {self.images[variable] for variable in true_variables} != true_variables:
            yield Violation("the solution differs from its image")

    def encode(self, choices: Choices) -> Iterator[Limit]:
        return _encode_invariance(self.images, choices, "symmetry")


def _encode_invariance(
    images: Sequence[int | None], choices: Choices, name: str
) -> Iterator[Limit]:
    """Make each variable equivalent to its image, or false if it has none."""
    for variable, image in enumerate(images):
        label = f"{name} at {choices.board.name(choices[variable].cell)}"
        if image is None:
            yield Limit([variable], 0, 0, label)
        elif image > variable or images[image] != variable:  # a 2-cycle needs only one
            yield Limit([variable, ~image], 1, 1, label)
