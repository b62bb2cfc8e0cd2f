"""The topologies of hexagonal cells, and the rotations and reflections of their grid.

A cell is (row, column) in skewed (axial) coordinates: a row is horizontal, and a column runs down
and to the left. The three families of lines have the steps (0, 1), (1, 0) and (1, 1).
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations
from math import sqrt
from typing import ClassVar

from placewise.geometry.cell import Cell, Step
from placewise.geometry.topology import Isometry, Point, Topology

RADIUS = 1 / sqrt(3)
"""The distance from the centre of a cell to its vertices."""
ROW_SPACING = 1.5 * RADIUS


class HexagonalTopology(Topology):
    """A convex outline of hexagonal cells within a square bounding box."""

    tiling = "hexagonal"
    edge_steps = ((-1, 0), (0, 1), (1, 1), (1, 0), (0, -1), (-1, -1))
    _vertices = (
        (0, -RADIUS),
        (0.5, -RADIUS / 2),
        (0.5, RADIUS / 2),
        (0, RADIUS),
        (-0.5, RADIUS / 2),
        (-0.5, -RADIUS / 2),
    )
    _signs: ClassVar[tuple[int, ...]]
    """With -1, the half-turn is a symmetry."""
    _centre_thirds: ClassVar[tuple[int, int]]
    """The row and the column of the board's centre, in thirds of `side` - 1."""

    def __contains__(self, cell: Cell) -> bool:
        is_in_a_row = len(cell) == 2 and 0 <= cell[0] < self.shape[0]
        return is_in_a_row and cell[1] in self.get_columns(cell[0])

    def iter_cells(self) -> Iterator[Cell]:
        return ((row, column) for row in range(self.shape[0]) for column in self.get_columns(row))

    def get_isometries(self, with_shifts: bool = False) -> list[Isometry]:
        return [
            Isometry(axes, (sign,) * 3) for sign in self._signs for axes in permutations(range(3))
        ]

    def map_cells(self, isometry: Isometry, cells: Iterable[Cell]) -> dict[Cell, Cell]:
        # Coordinates are tripled, since the centre of a triangle may be a vertex of three cells.
        centre_row, centre_column = (thirds * (self.side - 1) for thirds in self._centre_thirds)
        (first_axis, second_axis, _), sign = isometry.axes, isometry.signs[0]
        images: dict[Cell, Cell] = {}
        for cell in cells:
            row, column = 3 * cell[0] - centre_row, 3 * cell[1] - centre_column
            cube = sign * row, -sign * column, sign * (column - row)
            row, column = centre_row + cube[first_axis], centre_column - cube[second_axis]
            images[cell] = row // 3, column // 3
        return images

    @property
    def extent(self) -> Point:
        return self.shape[1], (self.shape[0] - 1) * ROW_SPACING + 2 * RADIUS if self.side else 0

    def get_indent(self, row: int) -> int:
        return self.shape[1] - len(self.get_columns(row))

    def get_centre(self, cell: Cell) -> Point:
        row, column = cell
        return column + (self.side - row) / 2, RADIUS + row * ROW_SPACING


class HexagonTopology(HexagonalTopology):
    """A regular hexagon. Its bounding box has 2 * `side` - 1 rows."""

    _signs = (1, -1)
    _centre_thirds = (3, 3)

    @property
    def side(self) -> int:
        return (self.shape[0] + 1) // 2

    @property
    def cell_count(self) -> int:
        return self.shape[0] ** 2 - self.side * (self.side - 1)

    def get_columns(self, row: int) -> range:
        side = self.side
        return range(max(0, row - side + 1), min(self.shape[1], row + side))


class TriangleTopology(HexagonalTopology):
    """An equilateral triangle with its apex at the top."""

    _signs = (1,)
    _centre_thirds = (2, 1)

    @property
    def cell_count(self) -> int:
        return self.side * (self.side + 1) // 2

    def get_columns(self, row: int) -> range:
        return range(row + 1)


def generate_hexagonal_orientations(
    cells: Sequence[Cell], turns: bool = True, flips: bool = True
) -> Iterator[list[Cell]]:
    """Yield `cells`, with `turns` rotated by multiples of 60 degrees, and with `flips` mirrored."""
    image = list(cells)
    for _ in range(6 if turns else 1):
        yield image
        if flips:
            yield [(row, row - column) for row, column in image]
        image = [(column, column - row) for row, column in image]


def convert_to_hexagonal_steps(steps: Iterable[Step]) -> frozenset[Step]:
    """Return, for each step of lengths A and B, those of A cells, a 60 degree turn and B cells.

    This is how Glinski's hexagonal chess defines the rook, the bishop and the knight.
    """
    turned_steps = [(abs(first), abs(first) + abs(second)) for first, second in steps]
    return frozenset[Step]().union(*generate_hexagonal_orientations(turned_steps))
