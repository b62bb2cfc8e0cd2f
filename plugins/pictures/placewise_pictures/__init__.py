"""Picture formats: single boards, contact sheets, heat maps and print sheets."""

from collections.abc import Callable
from typing import Any

import placewise as pw
from placewise.util import lazy_function


@pw.hookimpl
def placewise_writers() -> list[pw.Writer]:
    # The drawing library is imported only when a picture is written.
    solutions = lazy_function("placewise_pictures.contact_sheet:draw_contact_sheet")
    heatmap = lazy_function("placewise_pictures.heatmap:draw_heatmap")
    puzzle = lazy_function("placewise_pictures.contact_sheet:draw_puzzle")
    print_sheet = lazy_function("placewise_pictures.print_sheet:write_print_sheet")
    return [
        *_make_writers("svg", "png", "a picture of one or more solutions", solutions),
        *_make_writers("heatmap", "heatmap-png", "how often each cell is used, as SVG", heatmap),
        pw.Writer("sheet", "a page to print, with the answers separate", print_sheet, ".html"),
        *_make_writers("puzzle", "puzzle-png", "the unsolved puzzle as SVG", puzzle, True),
    ]


def _make_writers(
    svg_name: str, png_name: str, summary: str, draw: Callable[..., Any], of_puzzle: bool = False
) -> list[pw.Writer]:
    """Return an SVG and a PNG writer of the figure `draw(problem, solutions)`."""

    def make_write_function(encoder_name: str) -> Callable[..., list[Any]]:
        encode = lazy_function(f"placewise.picture:{encoder_name}")
        return lambda problem, solutions: [encode(draw(problem, solutions))]

    return [
        pw.Writer(svg_name, summary, make_write_function("document"), ".svg", of_puzzle),
        pw.Writer(png_name, "the same as PNG", make_write_function("png"), ".png", of_puzzle),
    ]
