"""SVG primitives, figures that combine them, and their conversion to SVG and PNG files."""

import re
from collections.abc import Iterable, Sequence
from math import ceil, sqrt
from typing import Any, NamedTuple

import drawsvg

from placewise.formats.colours import Colour

Element = Any
"""An element from drawsvg, which has no type annotations, or None for nothing."""

FONT_FAMILY = "Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', sans-serif"
PNG_SCALE = 2
MAX_PNG_PIXELS = 24_000_000

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class Figure(NamedTuple):
    """An SVG element with its width and height in pixels. The origin is its top left corner."""

    element: Element
    width: float
    height: float

    @classmethod
    def from_elements(cls, elements: Iterable[Element], width: float, height: float) -> Figure:
        """Return a figure of `elements`, each drawn over the earlier ones."""
        return cls(group_elements(elements), width, height)

    def draw_at(self, x: float, y: float, scale: float = 1) -> Element:
        """Return the figure as an element, scaled by `scale` and with its origin at (x, y)."""
        transform = f"translate({x:g} {y:g}) scale({scale:.4g})"
        return group_elements([self.element], transform=transform)

    def scale_by(self, factor: float) -> Figure:
        """Return a copy that is `factor` times as wide and as high."""
        return Figure(self.draw_at(0, 0, factor), self.width * factor, self.height * factor)


def group_elements(elements: Iterable[Element], **attributes: object) -> Element:
    """Return an SVG group of the `elements` that are not None."""
    return drawsvg.Group([element for element in elements if element is not None], **attributes)


def fill_path(subpaths: Iterable[str], colour: str, **attributes: object) -> Element:
    """Return the SVG path data `subpaths` filled with `colour`, or None if there is no data."""
    data = "".join(subpaths)
    return drawsvg.Path(d=data, fill=colour, **attributes) if data else None


def stroke_path(
    subpaths: Iterable[str], colour: str, width: float, **attributes: object
) -> Element:
    """Return the SVG path data `subpaths` as a rounded line, or None if there is no data."""
    attributes = {"stroke_linecap": "round", "stroke_linejoin": "round"} | attributes
    return fill_path(subpaths, "none", stroke=colour, stroke_width=width, **attributes)


def draw_text(text: str, font_size: float, x: float, y: float, **attributes: object) -> Element:
    """Return `text` centred on `x` with its baseline at `y`. It is escaped, and needs a font."""
    defaults = {"fill": Colour.FOREGROUND, "text_anchor": "middle", "font_family": FONT_FAMILY}
    return drawsvg.Text(_UNPRINTABLE.sub("\ufffd", text), font_size, x, y, **defaults | attributes)


def draw_caption(text: str, font_size: float = 17) -> Figure:
    """Return a figure of one line of `text`, whose width is estimated from its length."""
    width = 0.56 * font_size * len(text) + font_size
    return Figure(draw_text(text, font_size, width / 2, 1.2 * font_size), width, 1.8 * font_size)


def grid(figures: Sequence[Figure], columns: int) -> Figure:
    """Return one or more `figures` in rows of `columns`, each in a box that fits the largest."""
    box_width = max(figure.width for figure in figures)
    box_height = max(figure.height for figure in figures)
    elements = [
        figure.draw_at(index % columns * box_width, index // columns * box_height)
        for index, figure in enumerate(figures)
    ]
    column_count, row_count = min(columns, len(figures)), ceil(len(figures) / columns)
    return Figure.from_elements(elements, column_count * box_width, row_count * box_height)


def stack_figures(*figures: Figure) -> Figure:
    """Return `figures` from top to bottom, centred horizontally."""
    width, height, elements = max(figure.width for figure in figures), 0.0, []
    for figure in figures:
        elements.append(figure.draw_at((width - figure.width) / 2, height))
        height += figure.height
    return Figure.from_elements(elements, width, height)


def document(figure: Figure) -> str:
    """Return `figure` as SVG on a white background, valid both as a file and inside HTML."""
    drawing = drawsvg.Drawing(round(figure.width), round(figure.height))
    drawing.append(drawsvg.Rectangle(0, 0, "100%", "100%", fill=Colour.BACKGROUND))
    drawing.append(figure.element)
    return f"{drawing.as_svg(header='')}\n"


def png(figure: Figure) -> bytes:
    """Return `figure` as PNG data at twice its size, or less if that exceeds 24 megapixels."""
    from resvg_py import svg_to_bytes

    scale = min(PNG_SCALE, sqrt(MAX_PNG_PIXELS / (figure.width * figure.height)))
    return svg_to_bytes(document(figure), zoom=scale)
