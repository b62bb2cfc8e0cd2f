"""Boards, the names of their cells, and steps between cells."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from math import prod
from string import ascii_lowercase

from placewise.errors import BadInput
from placewise.geometry.cell import Cell, Cells, Shape, Squares, Step
from placewise.geometry.fen import parse_fen
from placewise.geometry.hexagonal import HexagonTopology, TriangleTopology
from placewise.geometry.topology import Topology, TwistedTopology
from placewise.util import size_limits
from placewise.util.validation import parse_choice, parse_int

WRAP_MODES = ("none", "cylinder", "torus", "mobius", "klein")
TWISTED_SURFACES = {"mobius": "Moebius strip", "klein": "Klein bottle"}
OUTLINES = {"box": Topology, "hexagon": HexagonTopology, "triangle": TriangleTopology}
MAX_INDEXED_AREA = 4096


@dataclass(frozen=True, init=False)
class Board:
    """A box of two or more dimensions, or a hexagon or a triangle of hexagonal cells.

    Args:
        shape: The length of each axis of the bounding box, or the side of a regular outline.
        wrap: "cylinder" joins the left and right edges, and "torus" joins all opposite edges.
            "mobius" joins left to right upside down, and "klein" also joins top to bottom.
        holes: Cells that hold no piece. Riders pass over them.
        walls: Cells that hold no piece and stop riders.
        outline: "box", "hexagon" or "triangle".

    Raises:
        BadInput: An argument is invalid or exceeds a size limit.
    """

    shape: Shape
    wrap: str
    holes: frozenset[Cell]
    walls: frozenset[Cell]
    outline: str

    def __init__(
        self,
        shape: int | Iterable[int],
        wrap: str = "none",
        holes: Squares = (),
        walls: Squares = (),
        outline: str = "box",
    ) -> None:
        object.__setattr__(self, "outline", parse_choice("outline", outline, OUTLINES))
        if self.outline == "hexagon" and not isinstance(shape, Iterable):
            shape = max(0, 2 * parse_int("board side length", shape) - 1)
        lengths = shape if isinstance(shape, Iterable) else (shape, shape)
        sides = tuple(parse_int("board side length", length) for length in lengths)
        if len(sides) < 2:
            raise BadInput(f"a board needs at least two dimensions, got shape={sides}")
        size_limits.MAX_DIMENSIONS.check(len(sides))
        size_limits.MAX_BOARD_SIDE.check(max(sides))
        object.__setattr__(self, "shape", sides)
        object.__setattr__(self, "wrap", parse_choice("wrap", wrap, WRAP_MODES))
        self._validate_topology()
        object.__setattr__(self, "holes", frozenset(self.parse_cells(holes)))
        object.__setattr__(self, "walls", frozenset(self.parse_cells(walls)))
        if overlap := self.holes & self.walls:
            raise BadInput(f"{self.name(min(overlap))} cannot be both a hole and a wall")

    def _validate_topology(self) -> None:
        if self.is_twisted and len(self.shape) > 2:
            raise BadInput(f"wrap={self.wrap} needs two dimensions, got shape={self.shape}")
        if self.outline == "box":
            return
        if self.wrap != "none":
            raise BadInput(f"a {self.outline} has no edges to join, got wrap={self.wrap}")
        is_even_hexagon = self.outline == "hexagon" and self.rows > 0 and self.rows % 2 == 0
        if self.shape != (self.rows, self.rows) or is_even_hexagon:
            raise BadInput(f"shape={self.shape} is not the bounding box of a {self.outline}")

    @classmethod
    def hexagon(cls, side: int, holes: Squares = (), walls: Squares = ()) -> Board:
        """Create a regular hexagon of hexagonal cells, with `side` cells along each edge."""
        return cls(parse_int("the side of a hexagon", side), "none", holes, walls, "hexagon")

    @classmethod
    def triangle(cls, side: int, holes: Squares = (), walls: Squares = ()) -> Board:
        """Create a triangle of hexagonal cells, with `side` cells along each edge."""
        return cls(parse_int("the side of a triangle", side), "none", holes, walls, "triangle")

    def __str__(self) -> str:
        if self.outline != "box":
            return f"a {self.outline} of side {self.side}"
        surface = TWISTED_SURFACES.get(self.wrap, self.wrap)
        return self.size if self.wrap == "none" else f"a {self.size} {surface}"

    def __contains__(self, cell: Cell) -> bool:
        """Return whether `cell` can hold a piece."""
        return self.is_in_bounds(cell) and cell not in self.holes and cell not in self.walls

    @cached_property
    def topology(self) -> Topology:
        """The cells, steps, symmetries and polygons, without regard to holes and walls."""
        topology_type = TwistedTopology if self.is_twisted else OUTLINES[self.outline]
        return topology_type(self.shape, self.wrap)

    @property
    def size(self) -> str:
        """The size as users write it: "6x10", or the side of a hexagon or a triangle."""
        return "x".join(map(str, self.shape)) if self.outline == "box" else str(self.side)

    @property
    def side(self) -> int:
        """The side of a hexagon or a triangle, or else the shortest side."""
        return self.topology.side

    @property
    def rows(self) -> int:
        """The number of rows."""
        return self.shape[-2]

    @property
    def columns(self) -> int:
        """The number of columns."""
        return self.shape[-1]

    @cached_property
    def area(self) -> int:
        """The number of cells that can hold a piece."""
        return self.topology.cell_count - len(self.holes) - len(self.walls)

    @property
    def is_plain(self) -> bool:
        """Whether the board is a rectangle without wrapping, holes or walls."""
        is_rectangle = len(self.shape) == 2 and self.outline == "box"
        return is_rectangle and self.wrap == "none" and not (self.holes or self.walls)

    @cached_property
    def is_twisted(self) -> bool:
        """Whether a step across the left or right edge is mirrored from top to bottom."""
        return self.wrap in TWISTED_SURFACES

    @cached_property
    def wraps(self) -> tuple[bool, ...]:
        """For each axis, whether its two ends are joined."""
        return self.topology.wraps

    @cached_property
    def cells(self) -> Cells:
        """The cells that can hold a piece, in row-major order."""
        size_limits.MAX_VARIABLES.check(max(self.area, *self.shape))  # 0 rows still have columns
        excluded = self.holes | self.walls
        return tuple(cell for cell in self.topology.iter_cells() if cell not in excluded)

    def is_in_bounds(self, cell: Cell) -> bool:
        """Return whether `cell` is inside the outline, even if it is a hole or a wall."""
        if len(cell) == 2 == len(self.shape) and self.outline == "box":
            return 0 <= cell[0] < self.shape[0] and 0 <= cell[1] < self.shape[1]
        return cell in self.topology

    def name(self, cell: Cell) -> str:
        """Return the algebraic name of `cell`, such as "c5", or else its coordinates."""
        if len(cell) == 2 == len(self.shape):
            (row, column), (row_count, column_count) = cell, self.shape
            if 0 <= row < row_count and 0 <= column < column_count <= len(ascii_lowercase):
                return f"{ascii_lowercase[column]}{row_count - row}"
            return f"({row},{column})"  # labels of large boards make this a hot path
        return f"({','.join(map(str, cell))})"

    def parse_cells(self, squares: Squares) -> Cells:
        """Return `squares` as sorted, distinct cells. Raise BadInput for one off the board."""
        if isinstance(squares, str) and "/" in squares:
            if self.outline != "box":
                raise BadInput(f"the FEN {squares} cannot give cells of {self}; list their names")
            shape, letters = parse_fen(squares)
            if shape != self.shape:
                raise BadInput(f"the FEN {squares} is not of a {self.size} board")
            squares = letters
        elif isinstance(squares, str):
            squares = re.findall(r"\([^()]*\)|[^\s,;]+", squares)
        if not isinstance(squares, Iterable):
            raise BadInput(f"expected squares such as a1,c5 or (0,1), got {squares!r}")
        if not (squares := list(squares)):
            return ()
        cell_index = _get_cell_index(self.shape) if self.outline == "box" else {}
        try:
            return tuple(sorted(set(map(cell_index.__getitem__, squares))))
        except KeyError, TypeError:  # the fast path takes only coordinate tuples on a small board
            return tuple(sorted({self._parse_cell(square) for square in squares}))

    def _parse_cell(self, square: str | Iterable[int]) -> Cell:
        cell: Cell
        if type(square) is tuple and len(square) == 2 and type(square[0]) is type(square[1]) is int:
            cell = square
        elif isinstance(square, Iterable) and not isinstance(square, str):
            cell = tuple(parse_int("a coordinate", value, None) for value in square)
        elif match := re.fullmatch(r"([a-z])([0-9]{1,9})", text := str(square).strip().lower()):
            cell = (self.rows - int(match[2]), ascii_lowercase.index(match[1]))
        elif re.fullmatch(r"\(.*\)", text):
            cell = tuple(parse_int("a coordinate", value, None) for value in text[1:-1].split(","))
        else:
            raise BadInput(f"{square!r} is not a square; write it as c5 or as (row,column)")
        if not self.is_in_bounds(cell):
            description = self.size if self.outline == "box" else self
            raise BadInput(f"square {square} is off the board, which is {description}")
        return cell


@lru_cache(maxsize=64)
def _get_cell_index(shape: Shape) -> dict[object, Cell]:
    if not 0 < prod(shape) <= MAX_INDEXED_AREA:
        return {}
    return {cell: cell for cell in product(*map(range, shape))}


def translate_cell(board: Board, cell: Cell, step: Step) -> Cell:
    """Return `cell` moved by `step`, across joined edges. The result may be off the board."""
    if len(cell) == 2 and board.wrap == "none":
        return cell[0] + step[0], cell[1] + step[1]
    return board.topology.translate(cell, step)[0]


def step_within_board(board: Board, cell: Cell, step: Step) -> Cell | None:
    """Return `cell` moved by `step`, or None if that leaves the board.

    Geometric checks use this and encodings use `translate_cell`, so that they share no code.
    """
    if len(cell) == 2 and board.wrap == "none":
        cell = cell[0] + step[0], cell[1] + step[1]
        return cell if board.is_in_bounds(cell) else None
    target = []
    for axis, side in enumerate(board.shape):
        coordinate = cell[axis] + step[axis]
        if not 0 <= coordinate < side and not board.wraps[axis]:
            return None
        target.append(coordinate % side)
    if board.is_twisted and _ends_upside_down(board, cell, step):
        return board.rows - 1 - target[0], target[1]
    return tuple(target)


def follow_step(board: Board, cell: Cell, step: Step) -> tuple[Cell, Step] | None:
    """Return the result of `step_within_board`, with the step that continues in a straight line."""
    if (target := step_within_board(board, cell, step)) is None:
        return None
    is_mirrored = board.is_twisted and _ends_upside_down(board, cell, step)
    return target, (-step[0], step[1]) if is_mirrored else step


def _ends_upside_down(board: Board, cell: Cell, step: Step) -> bool:
    return (cell[1] + step[1]) % (2 * board.columns) >= board.columns
