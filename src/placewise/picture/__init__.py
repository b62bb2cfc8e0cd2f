"""Problems and solutions as SVG and PNG pictures.

`svg`, `figure`, `grid`, `document` and `png` are for users. The other names are for plugins that
compose pictures of their own.
"""

from collections.abc import Collection

from placewise.formats.colours import Colour
from placewise.geometry.cell import Cell
from placewise.geometry.piece_styles import get_piece_style
from placewise.picture.figures import (
    Figure,
    document,
    draw_caption,
    draw_text,
    fill_path,
    grid,
    png,
    stack_figures,
    stroke_path,
)
from placewise.picture.glyphs import draw_glyphs
from placewise.picture.renderer import BoardRenderer
from placewise.problem.problem import Problem, Solution

__all__ = [
    "BoardRenderer",
    "Colour",
    "Figure",
    "document",
    "draw_caption",
    "draw_glyphs",
    "draw_text",
    "figure",
    "fill_path",
    "get_piece_style",
    "grid",
    "png",
    "stack_figures",
    "stroke_path",
    "svg",
]


def figure(
    shown: Solution | Problem,
    marked: Collection[Cell] = (),
    pairs: Collection[tuple[Cell, Cell]] = (),
) -> Figure:
    """Return a figure of one board, for `grid`, `document` or `png`.

    Args:
        shown: A solution, valid or not, or a problem, which is drawn with its givens.
        marked: Cells to outline in red.
        pairs: Pairs of cells to join with a red line. A pair is skipped if it spans layers, and
            all are skipped on a board with wrapped edges.

    Raises:
        TooLarge: If the board has too many cells to draw.
    """
    renderer = BoardRenderer(shown if isinstance(shown, Problem) else shown.problem)
    placements = renderer.annotations.given_pieces if isinstance(shown, Problem) else shown
    links = [renderer.draw_link(*pair) for pair in pairs]
    pieces = renderer.draw_pieces(placements)
    return renderer.draw_board(*links, *pieces, renderer.draw_marks(marked))


def svg(
    shown: Solution | Problem,
    marked: Collection[Cell] = (),
    pairs: Collection[tuple[Cell, Cell]] = (),
) -> str:
    """Return an SVG document of one board. The parameters and errors are those of `figure`."""
    return document(figure(shown, marked, pairs))
