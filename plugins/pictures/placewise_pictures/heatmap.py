"""A heat map of how many solutions occupy each cell."""

from collections import Counter
from collections.abc import Iterable

import drawsvg

import placewise as pw
from placewise.picture import (
    BoardRenderer,
    Colour,
    Figure,
    draw_caption,
    draw_glyphs,
    stack_figures,
    stroke_path,
)
from placewise.util import format_count

GRADIENT_STOPS = ((255, 248, 214), (250, 196, 94), (226, 106, 58), (152, 38, 76), (58, 14, 72))
"""RGB colours of decreasing lightness, so the scale works in greyscale and for the colour-blind."""
LEGEND_STEP_COUNT = 40
LEGEND_STEP_WIDTH = 4


def draw_heatmap(problem: pw.Problem, solutions: Iterable[pw.Solution]) -> Figure:
    """Return the board with each cell coloured and labelled by how many `solutions` occupy it."""
    renderer, counts, solution_count = BoardRenderer(problem), Counter[pw.Cell](), 0
    for solution in solutions:
        counts.update(solution.cells)
        solution_count += 1
    max_count = max(counts.values(), default=1)

    def get_cell_colour(cell: pw.Cell) -> str:
        if cell in problem.board:
            return interpolate_colour(counts[cell] / max_count)
        return renderer.annotations.get_background_colour(cell)

    def get_label_colour(cell: pw.Cell) -> str:
        return Colour.BACKGROUND if counts[cell] > 0.55 * max_count else Colour.FOREGROUND

    labels = [
        renderer.draw_number(counts[cell], cell, get_label_colour(cell))
        for cell in problem.board.cells
        if cell not in renderer.annotations.blocked
    ]
    if problem.board.outline != "box":  # dark hexagons would merge under the standard grid lines
        polygons = renderer.layout.iter_polygons(problem.board.cells, inset=1)
        labels.append(stroke_path(polygons, Colour.BACKGROUND, 1, opacity=0.4))
    return stack_figures(
        draw_caption(f"How often each cell is used in {format_count(solution_count, 'board')}"),
        renderer.draw_board(*labels, background=renderer.draw_background(get_cell_colour)),
        _draw_legend(max_count),
    )


def interpolate_colour(fraction: float) -> str:
    """Return the hexadecimal colour at `fraction`, from 0 to 1, of the gradient."""
    position = fraction * (len(GRADIENT_STOPS) - 1)
    index = min(int(position), len(GRADIENT_STOPS) - 2)
    channels = zip(GRADIENT_STOPS[index], GRADIENT_STOPS[index + 1], strict=True)
    rgb = bytes(round(start + (end - start) * (position - index)) for start, end in channels)
    return f"#{rgb.hex()}"


def _draw_legend(max_count: int) -> Figure:
    margin, bar_width = 20 + 8 * len(str(max_count)), LEGEND_STEP_COUNT * LEGEND_STEP_WIDTH
    elements = []
    for step in range(LEGEND_STEP_COUNT + 1):
        x, colour = margin + step * LEGEND_STEP_WIDTH, interpolate_colour(step / LEGEND_STEP_COUNT)
        elements.append(drawsvg.Rectangle(x, 2, LEGEND_STEP_WIDTH + 1, 12, fill=colour))
    elements.append(draw_glyphs(0, margin - 12, 8, 10, Colour.FOREGROUND))
    elements.append(draw_glyphs(max_count, bar_width + 1.5 * margin + 3, 8, 10, Colour.FOREGROUND))
    return Figure.from_elements(elements, bar_width + 2 * margin + LEGEND_STEP_WIDTH, 28)
