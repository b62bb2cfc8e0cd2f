"""Pictures of the unsolved puzzle, of one solution, or of many as a contact sheet."""

from collections.abc import Iterable
from math import ceil

import placewise as pw
from placewise.picture import (
    BoardRenderer,
    Colour,
    Figure,
    draw_glyphs,
    figure,
    grid,
    stack_figures,
)
from placewise.util import SizeLimit

MAX_SOLUTIONS = SizeLimit(
    400,
    "picture solution count of at least {}",
    "select fewer with --limit, --sample or --distinct",
)
MAX_TOTAL_CELLS = SizeLimit(
    100_000, "picture total cell count of at least {}", "select fewer with --limit"
)
SLIDE_ASPECT_RATIO = 16 / 9
THUMBNAIL_SCALE = 0.6


def draw_puzzle(problem: pw.Problem, solutions: Iterable[pw.Solution]) -> Figure:
    """Return `problem` with only its givens. `solutions` is ignored."""
    return figure(problem)


def draw_contact_sheet(problem: pw.Problem, solutions: Iterable[pw.Solution]) -> Figure:
    """Return `solutions` as numbered thumbnails; one at full size; or `problem` for none."""
    solutions = collect_solutions(solutions)
    if len(solutions) < 2:
        return figure(solutions[0] if solutions else problem)
    thumbnails = [_draw_thumbnail(solution, label) for label, solution in enumerate(solutions, 1)]
    return grid(thumbnails, _choose_column_count(len(thumbnails), thumbnails[0]))


def collect_solutions(solutions: Iterable[pw.Solution]) -> list[pw.Solution]:
    """Return all `solutions`. Raise TooLarge, instead of truncating, if they are too many."""
    collected, cell_count = [], 0
    for solution in solutions:
        collected.append(solution)
        cell_count += solution.problem.board.topology.cell_count
        MAX_SOLUTIONS.check(len(collected))
        MAX_TOTAL_CELLS.check(cell_count)
    return collected


def _draw_thumbnail(solution: pw.Solution, label: int) -> Figure:
    renderer = BoardRenderer(solution.problem, thumbnail=True)
    board = renderer.draw_board(*renderer.draw_pieces(solution)).scale_by(THUMBNAIL_SCALE)
    return stack_figures(board, Figure(draw_glyphs(label, 0, 6, 11, Colour.MUTED), 0, 22))


def _choose_column_count(thumbnail_count: int, thumbnail: Figure) -> int:
    """Balance the distance from a slide's aspect ratio against gaps in the last row."""

    def compute_penalty(column_count: int) -> float:
        row_count = ceil(thumbnail_count / column_count)
        aspect_ratio = column_count * thumbnail.width / (row_count * thumbnail.height)
        distortion = aspect_ratio / SLIDE_ASPECT_RATIO
        return max(distortion, 1 / distortion) * (row_count * column_count / thumbnail_count) ** 2

    return min(range(1, thumbnail_count + 1), key=compute_penalty)
