"""Draws the parts of a board's picture: the background, the annotations, pieces and marks."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property

from placewise.formats.annotations import BoardAnnotations
from placewise.formats.colours import Colour
from placewise.geometry.cell import Cell, Placement
from placewise.picture.figures import Element, Figure, fill_path, group_elements, stroke_path
from placewise.picture.glyphs import draw_glyphs
from placewise.picture.layout import CELL_SIZE, BoardLayout
from placewise.picture.margins import draw_coordinates, draw_joined_edges
from placewise.picture.piece_shapes import PieceShapes
from placewise.problem.problem import Problem

THICK_BORDER_WIDTH = 3.5


class BoardRenderer:
    """Draws the board of `problem`. A `thumbnail` omits the coordinates and the weights.

    Attributes:
        layout: The pixel positions of the cells.
        annotations: The regions, clues, givens and blocked cells.

    Raises:
        TooLarge: If the board has too many cells to draw.
    """

    def __init__(self, problem: Problem, thumbnail: bool = False) -> None:
        self.layout = BoardLayout(problem.board, margin=12 if thumbnail else 30)
        self.annotations = BoardAnnotations(problem)
        self._problem, self._is_thumbnail, self._shapes = problem, thumbnail, PieceShapes(problem)

    def draw_board(self, *overlays: Element, background: Element = None) -> Figure:
        """Return the board with `overlays` on it, over `background` or the default colours."""
        background = background or self._default_background
        elements = [background, self._annotation_layer, *overlays, *draw_joined_edges(self.layout)]
        return Figure.from_elements(elements, self.layout.width, self.layout.height)

    def draw_background(self, get_colour: Callable[[Cell], str]) -> Element:
        """Return every cell filled with `get_colour(cell)`."""
        cells_by_colour = defaultdict(list)
        for cell in self.layout.cells:
            cells_by_colour[get_colour(cell)].append(cell)
        return group_elements(
            fill_path(self.layout.iter_polygons(cells), colour)
            for colour, cells in cells_by_colour.items()
        )

    def draw_pieces(self, placements: Iterable[Placement]) -> Iterator[Element]:
        """Yield the elements of `placements`. A tile that spans layers is numbered in each cell."""
        for tile_number, placement in enumerate(placements, 1):
            yield self.draw_piece(placement)
            if len({cell[:-2] for cell in placement.cells}) > 1:
                for cell in self.annotations.filter_in_bounds(placement.cells):
                    yield self.draw_number(tile_number, cell)

    def draw_piece(self, placement: Placement) -> Element:
        """Return the piece or tile of `placement`, without any part that is off the board."""
        layout, cells = self.layout, self.annotations.filter_in_bounds(placement.cells)
        if self.annotations.is_tile(placement):
            colour = self.annotations.get_tile_colour(placement)
            area = fill_path(layout.iter_polygons(cells), colour)
            border = self._draw_borders(cells, cells.__contains__, THICK_BORDER_WIDTH)
            return group_elements([area, self._draw_grid(cells, opacity=0.15), border])
        if not cells:
            return None
        colour = Colour.GIVEN if cells[0] in self.annotations.givens else Colour.FOREGROUND
        x, y = layout.get_corner(cells[0])
        transform = f"translate({x + 2} {y + 2}) scale({(CELL_SIZE - 4) / 100})"
        shape = self._shapes.draw_shape(placement.piece, colour)
        return group_elements([shape], transform=transform)

    def draw_number(
        self, value: int, cell: Cell, colour: str = Colour.FOREGROUND, max_height: float = 14
    ) -> Element:
        """Return `value` at the centre of `cell`, small enough to fit inside it."""
        height = min(max_height, 1.05 * CELL_SIZE / len(str(value)))
        return draw_glyphs(value, *self.layout.get_centre(cell), height, colour)

    def draw_marks(self, cells: Collection[Cell]) -> Element:
        """Return a red outline around each of `cells`."""
        visible_cells = self.annotations.filter_in_bounds(sorted(set(cells)))
        polygons = list(self.layout.iter_polygons(visible_cells, inset=2))
        # The white halo keeps the outline visible on any background, also with colour blindness.
        halo = stroke_path(polygons, Colour.BACKGROUND, 7)
        return group_elements([halo, stroke_path(polygons, Colour.ERROR, 4)])

    def draw_link(self, start: Cell, end: Cell) -> Element:
        """Return a red line from `start` to `end`, or None if their path may leave the layer."""
        is_planar = self._problem.board.wrap == "none" and start[:-2] == end[:-2]
        if not is_planar or len(self.annotations.filter_in_bounds((start, end))) < 2:
            return None
        (x1, y1), (x2, y2) = self.layout.get_centre(start), self.layout.get_centre(end)
        return stroke_path([f"M{x1} {y1}L{x2} {y2}"], Colour.ERROR, 5, opacity=0.8)

    @cached_property
    def _default_background(self) -> Element:
        return self.draw_background(self.annotations.get_background_colour)

    @cached_property
    def _annotation_layer(self) -> Element:
        layout, annotations = self.layout, self.annotations
        cells = [cell for cell in layout.cells if cell not in layout.board.holes]
        regions = annotations.region_by_cell
        outline_width = THICK_BORDER_WIDTH if regions else 2.5
        elements = [
            self._draw_grid(cells, opacity=0.3),
            self._draw_borders(regions, regions.get, THICK_BORDER_WIDTH),
            self._draw_borders(cells, set(cells).__contains__, outline_width),
            stroke_path(layout.iter_crosses(sorted(annotations.blocked)), Colour.MUTED, 3),
            stroke_path(layout.iter_polygons(annotations.givens, inset=3), Colour.GIVEN, 2),
        ]
        for wall, clue in annotations.clues.items():
            elements.append(self.draw_number(clue, wall, Colour.BACKGROUND, max_height=22))
        if not self._is_thumbnail:
            elements += [*self._draw_weights(), *draw_coordinates(layout, annotations)]
        return group_elements(elements)

    def _draw_grid(self, cells: Iterable[Cell], opacity: float) -> Element:
        return stroke_path(
            self.layout.iter_polygons(cells), Colour.FOREGROUND, 0.8, opacity=opacity
        )

    def _draw_borders(
        self, cells: Iterable[Cell], get_area: Callable[[Cell], object], width: float
    ) -> Element:
        return stroke_path(self.layout.iter_borders(cells, get_area), Colour.FOREGROUND, width)

    def _draw_weights(self) -> Iterator[Element]:
        for cell, weight in self.annotations.weights:
            (left, top), digit_count = self.layout.get_corner(cell), len(str(weight))
            if self._problem.board.outline == "box":
                height = min(8, CELL_SIZE / digit_count)
                x, y = left + 3 + 0.4 * height * digit_count, top + 7
            else:  # under the top vertex
                height, x, y = min(8, 24 / digit_count), left + CELL_SIZE / 2, top + 2
            yield draw_glyphs(weight, x, y, height, Colour.FOREGROUND)
