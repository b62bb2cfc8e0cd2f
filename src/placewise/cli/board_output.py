"""Shows solutions: in colour on a terminal, as plain text in a pipe, or as a picture file."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TextIO

from placewise.cli.output import open_output, write_chunks
from placewise.geometry.cell import Cell
from placewise.problem.problem import Solution


def print_solution(stream: TextIO, solution: Solution, marked: Collection[Cell] = ()) -> None:
    """Print `solution` with the `marked` cells highlighted, in colour if `stream` supports it."""
    print(_format_solution(stream, solution, marked), file=stream, flush=True)


def format_solutions(stream: TextIO, solutions: Iterable[Solution]) -> Iterator[str]:
    """Yield the chunks of the format `board`, in colour if `stream` supports it."""
    for index, solution in enumerate(solutions):
        yield ("\n" if index else "") + _format_solution(stream, solution, ()) + "\n"


def save_picture(
    path: Path | None,
    marked_solutions: Sequence[tuple[Solution, Collection[Cell]]],
    pairs: Collection[tuple[Cell, Cell]] = (),
) -> None:
    """Draw each (solution, marked cells) side by side, with a line between each of `pairs`.

    The suffix of `path` selects SVG or PNG. Nothing is written without a path or a solution.
    """
    if path is None or not marked_solutions:
        return
    from placewise import picture

    figures = [picture.figure(solution, marked, pairs) for solution, marked in marked_solutions]
    grid = picture.grid(figures, columns=3)
    content = (
        picture.png(grid) if path.suffix.lower() == ".png" else picture.document(grid).encode()
    )
    with open_output(path) as stream:
        write_chunks(stream, [content])


def _format_solution(stream: TextIO, solution: Solution, marked: Collection[Cell]) -> str:
    if stream.isatty() and not os.environ.get("NO_COLOR"):
        from placewise.cli.terminal_renderer import render_coloured_board

        if coloured_text := render_coloured_board(stream, solution, marked):
            return coloured_text
    return solution.format(marked)
