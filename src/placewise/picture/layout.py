"""The pixel position of each cell in a board's picture, and SVG path data for sets of cells."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise, product
from math import ceil, prod, sqrt

from placewise.geometry.board import Board, translate_cell
from placewise.geometry.cell import Cell
from placewise.util.size_limits import SizeLimit

CELL_SIZE = 48
"""The distance between two rows, and the side of the square that holds a cell's piece."""
HEXAGON_WIDTH = 56
"""With `CELL_SIZE`, it makes a hexagon regular to within 1% and its vertices whole pixels."""
MAX_CELLS = SizeLimit(40_000, "picture cell count {}")
MAX_LAYERS_IN_ONE_ROW = 5

type Pixel = tuple[int, int]


class BoardLayout:
    """Arranges a flat board, or the layers of a box side by side, each inside a `margin`.

    Attributes:
        cells: Every cell, including holes and walls.
        layer_origins: The top left corner of each layer, by its leading coordinates.
        width: The width of the picture in pixels, as `height` is its height.

    Raises:
        TooLarge: If `board` has more than `MAX_CELLS` cells.
    """

    cell_size = CELL_SIZE

    def __init__(self, board: Board, margin: int) -> None:
        topology, is_box = board.topology, board.outline == "box"
        MAX_CELLS.check(
            prod(max(side, 1) for side in board.shape) if is_box else topology.cell_count
        )
        self.board = board
        self.cells = list(topology.iter_cells())
        row_spacing = topology.get_centre((1, 0))[1] - topology.get_centre((0, 0))[1]
        self._scale = CELL_SIZE if is_box else HEXAGON_WIDTH, CELL_SIZE / row_spacing
        centre_x, centre_y = topology.get_centre((0, 0))
        self._vertex_offsets = [
            self._scale_point(x - centre_x, y - centre_y) for x, y in topology.get_polygon((0, 0))
        ]
        self._arrange_layers(margin)

    def _arrange_layers(self, margin: int) -> None:
        shape = self.board.shape
        layers = list(product(*map(range, shape[:-2])))
        layers_per_row = max(shape[-3], 1) if len(shape) > 2 else 1
        if len(shape) == 3 and layers_per_row > MAX_LAYERS_IN_ONE_ROW:
            layers_per_row = ceil(sqrt(layers_per_row))
        width, height = self._scale_point(*self.board.topology.extent)
        layer_width, layer_height = width + 2 * margin, height + 2 * margin
        self.layer_origins: dict[Cell, Pixel] = {}
        for index, layer in enumerate(layers):
            row, column = divmod(index, layers_per_row)
            self.layer_origins[layer] = margin + column * layer_width, margin + row * layer_height
        self.width = layers_per_row * layer_width
        self.height = max(ceil(len(layers) / layers_per_row), 1) * layer_height

    def _scale_point(self, x: float, y: float) -> Pixel:
        return round(x * self._scale[0]), round(y * self._scale[1])

    def get_centre(self, cell: Cell) -> Pixel:
        """Return the (x, y) of the centre of `cell`, which may lie outside its layer's outline."""
        left, top = self.layer_origins[cell[:-2]]
        x, y = self._scale_point(*self.board.topology.get_centre(cell))
        return left + x, top + y

    def get_corner(self, cell: Cell) -> Pixel:
        """Return the top left corner of the square of `cell_size` around the centre of `cell`."""
        x, y = self.get_centre(cell)
        return x - CELL_SIZE // 2, y - CELL_SIZE // 2

    def get_vertex_offsets(self, inset: int = 0) -> list[Pixel]:
        """Return any cell's vertices relative to its centre, `inset` pixels inside its edges."""
        factor = 1 - 2 * inset / self._scale[0]
        return [(round(x * factor), round(y * factor)) for x, y in self._vertex_offsets]

    def iter_polygons(self, cells: Iterable[Cell], inset: int = 0) -> Iterator[str]:
        """Yield a closed subpath for each of `cells`, `inset` pixels inside its edges."""
        offsets = self.get_vertex_offsets(inset)
        (start_x, start_y), edges = offsets[0], _format_segments(offsets)
        for x, y in map(self.get_centre, cells):
            yield f"M{x + start_x} {y + start_y}{edges}z"

    def iter_crosses(self, cells: Iterable[Cell], size: int = 18) -> Iterator[str]:
        """Yield a diagonal cross, `size` pixels wide, at the centre of each of `cells`."""
        for x, y in map(self.get_centre, cells):
            yield f"M{x - size // 2} {y - size // 2}l{size} {size}m0 {-size}l{-size} {size}"

    def iter_borders(
        self, cells: Iterable[Cell], get_area: Callable[[Cell], object]
    ) -> Iterator[str]:
        """Yield each edge of `cells` across which `get_area` changes, following joined edges."""
        same_layer, offsets = (0,) * (len(self.board.shape) - 2), self._vertex_offsets
        endpoints = map(sorted, pairwise([*offsets, offsets[0]]))
        edges = [
            (same_layer + step, start, _format_segments([start, end]))
            for step, (start, end) in zip(self.board.topology.edge_steps, endpoints, strict=True)
        ]
        edges.sort(key=lambda edge: (abs(edge[0][-1]), edge[0]))  # up, down, left, right
        for cell in cells:
            (x, y), area = self.get_centre(cell), get_area(cell)
            for step, (start_x, start_y), segment in edges:
                if get_area(translate_cell(self.board, cell, step)) != area:
                    yield f"M{x + start_x} {y + start_y}{segment}"


def _format_segments(points: Sequence[Pixel]) -> str:
    """Return the shortest relative path commands from the first of `points` through the others."""
    deltas = ((x2 - x1, y2 - y1) for (x1, y1), (x2, y2) in pairwise(points))
    return "".join(
        f"l{dx} {dy}" if dx and dy else f"h{dx}" if dx else f"v{dy}" for dx, dy in deltas
    )
