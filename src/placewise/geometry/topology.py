"""The topologies of square cells: boxes, cylinders, tori, Moebius strips and Klein bottles."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations, product
from math import prod
from operator import lt
from typing import ClassVar, NamedTuple

from placewise.geometry.cell import Cell, Shape, Step

type Point = tuple[float, float]
"""(x, y) from the top left of a drawn layer. Adjacent centres are one unit apart."""


class Isometry(NamedTuple):
    """A rotation or reflection about the board's centre, followed by a shift.

    Image coordinate i is coordinate `axes[i]`, reversed if `signs[i]` is -1, plus `shift[i]`.
    Hexagonal cells have three coordinates for this purpose, one for each family of lines.
    """

    axes: tuple[int, ...]
    signs: tuple[int, ...]
    shift: Step = ()


@dataclass(frozen=True)
class Topology:
    """A board's cells, steps, symmetries and drawing, without its holes and walls.

    This base class is a box, whose opposite edges may be joined without a twist.

    Attributes:
        shape: The length of each axis of the bounding box.
        wrap: How the edges are joined.
        tiling: The shape of a cell, "square" or "hexagonal".
        edge_steps: For each edge of a cell's polygon, the (row, column) step that crosses it.
    """

    shape: Shape
    wrap: str = "none"
    tiling: ClassVar[str] = "square"
    edge_steps: ClassVar[tuple[Step, ...]] = ((-1, 0), (0, 1), (1, 0), (0, -1))
    _vertices: ClassVar[tuple[Point, ...]] = ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5))

    @cached_property
    def wraps(self) -> tuple[bool, ...]:
        """For each axis, whether its two ends are joined."""
        return (self.wrap in ("torus", "klein"),) * (len(self.shape) - 1) + (self.wrap != "none",)

    @property
    def side(self) -> int:
        """The side of a hexagon or a triangle, or else the shortest side."""
        return min(self.shape)

    @property
    def cell_count(self) -> int:
        """The number of cells."""
        return prod(self.shape)

    def __contains__(self, cell: Cell) -> bool:
        is_nonnegative = len(cell) == len(self.shape) and min(cell) >= 0
        return is_nonnegative and all(map(lt, cell, self.shape))  # noqa: B912

    def iter_cells(self) -> Iterator[Cell]:
        """Yield every cell in row-major order."""
        return product(*map(range, self.shape))

    def get_columns(self, row: int) -> range:
        """Return the columns of the cells in `row`."""
        return range(self.shape[-1])

    def translate(self, cell: Cell, step: Step) -> tuple[Cell, Step]:
        """Return `cell` moved by `step`, and the step that continues in a straight line from there.

        The result may be off the board. Geometric checks use `follow_step` instead.
        """
        if len(cell) == 2 and self.wrap != "none":  # at a third of the general case's cost
            row, column = cell[0] + step[0], (cell[1] + step[1]) % self.shape[1]
            return (row % self.shape[0] if self.wrap == "torus" else row, column), step
        axes = zip(cell, step, self.shape, self.wraps, strict=True)
        target = [
            (start + delta) % side if wraps else start + delta for start, delta, side, wraps in axes
        ]
        return tuple(target), step

    def get_neighbours(self, cell: Cell) -> list[Cell | None]:
        """Return the cell across each edge of the polygon of `cell`, or None at the boundary."""
        same_layer = (0,) * (len(cell) - 2)
        targets = (self.translate(cell, same_layer + step)[0] for step in self.edge_steps)
        return [target if target in self else None for target in targets]

    def get_shift_ranges(self) -> Sequence[range]:
        """Return, for each axis, the shifts that map the board onto itself."""
        axes = zip(self.shape, self.wraps, strict=True)
        return [range(side if wraps else 1) for side, wraps in axes]

    def get_isometries(self, with_shifts: bool = False) -> list[Isometry]:
        """Return the rotations and reflections. They form a group, with every shift if asked."""
        dimensions = len(self.shape)
        # Exchanging a shifted axis with an unshifted one would conjugate a shift into a non-shift.
        axis_types = [
            (side, with_shifts and wraps and side > 1)
            for side, wraps in zip(self.shape, self.wraps, strict=True)
        ]
        return [
            Isometry(axes, signs)
            for axes in permutations(range(dimensions))
            if [axis_types[axis] for axis in axes] == axis_types
            for signs in product((1, -1), repeat=dimensions)
        ]

    def map_cells(self, isometry: Isometry, cells: Iterable[Cell]) -> dict[Cell, Cell]:
        """Return the image of each of `cells` under `isometry`."""
        shift = isometry.shift or [0] * len(self.shape)
        axes = list(zip(isometry.axes, isometry.signs, shift, self.shape, strict=True))
        return {
            cell: tuple(
                ((cell[axis] if sign > 0 else ~cell[axis]) + offset) % side
                for axis, sign, offset, side in axes
            )
            for cell in cells
        }

    @property
    def extent(self) -> Point:
        """The width and the height of a drawn layer."""
        return self.shape[-1], self.shape[-2]

    def get_indent(self, row: int) -> int:
        """Return the distance from the left of a drawing to the start of `row`, in half cells."""
        return 0

    def get_centre(self, cell: Cell) -> Point:
        """Return the centre of `cell` within its layer."""
        return cell[-1] + 0.5, cell[-2] + 0.5

    def get_polygon(self, cell: Cell) -> list[Point]:
        """Return the vertices of `cell`, clockwise. `edge_steps[i]` crosses from i to i + 1."""
        x, y = self.get_centre(cell)
        return [(x + x_offset, y + y_offset) for x_offset, y_offset in self._vertices]


class TwistedTopology(Topology):
    """A Moebius strip or a Klein bottle: the left edge is joined to the right edge upside down."""

    def translate(self, cell: Cell, step: Step) -> tuple[Cell, Step]:
        (row_count, column_count), row = self.shape, cell[0] + step[0]
        crossing_count, column = divmod(cell[1] + step[1], column_count)
        if crossing_count % 2:
            row, step = row_count - 1 - row, mirror_step(step)
        return (row % row_count if self.wrap == "klein" else row, column), step

    def get_shift_ranges(self) -> Sequence[range]:
        # The twist reverses a shift of the rows, so only one that is its own inverse is valid.
        # A shift by all the columns is the top-bottom reflection.
        row_count, column_count = self.shape
        has_half_shift = self.wrap == "klein" and row_count > 0 and row_count % 2 == 0
        row_shifts = range(0, row_count, row_count // 2) if has_half_shift else range(1)
        return [row_shifts, range(column_count)]

    def get_isometries(self, with_shifts: bool = False) -> list[Isometry]:
        return [Isometry((0, 1), signs) for signs in product((1, -1), repeat=2)]

    def map_cells(self, isometry: Isometry, cells: Iterable[Cell]) -> dict[Cell, Cell]:
        images, shift = super().map_cells(isometry._replace(shift=()), cells), isometry.shift
        return {cell: self.translate(image, shift or (0, 0))[0] for cell, image in images.items()}


def mirror_step(step: Step) -> Step:
    """Return the direction of `step` after it crosses a twisted edge."""
    return -step[0], step[1]
