"""The core's text formats for solutions. Each function yields one string per solution."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from operator import sub

from placewise.errors import BadInput
from placewise.geometry.cell import Placement
from placewise.geometry.text import get_piece_symbols
from placewise.problem.problem import Problem, Solution

_MAX_LOOKUP_WIDTH = 1000
"""Up to this board width, column numbers are formatted once, in advance."""


def write_boards(problem: Problem, solutions: Iterable[Solution]) -> Iterator[str]:
    """Yield each solution as a picture, with a blank line between two."""
    for index, solution in enumerate(solutions):
        yield f"\n{solution}\n" if index else f"{solution}\n"


def write_columns(problem: Problem, solutions: Iterable[Solution]) -> Iterator[str]:
    """Yield the 1-based column of each row's piece. Raise BadInput unless each row has one."""
    board, width = problem.board, problem.board.columns
    if board.outline != "box":
        raise BadInput(
            f"the format columns needs square cells, but the board is {board}; try pairs"
        )
    if len(board.shape) > 2 or not problem.choices.has_one_variable_per_cell:
        raise BadInput(
            "the format columns needs one piece type and a two-dimensional board; try pairs"
        )
    row_offsets = range(0, board.rows * width, width or 1)

    def format_column(column: int) -> str:
        return str(column + 1)

    get_numeral: Callable[[int], str] = format_column
    if width <= _MAX_LOOKUP_WIDTH:
        get_numeral = dict(enumerate(map(format_column, range(width)))).__getitem__
    for solution in solutions:
        if board.holes or board.walls:
            offsets = [row * width + column for row, column in solution.cells]
        else:  # a variable equals its cell's offset, which avoids building placements
            offsets = sorted(solution.true_variables)
        columns = list(map(sub, offsets, row_offsets, strict=False))
        is_in_range = not columns or 0 <= min(columns) <= max(columns) < width
        if len(offsets) != board.rows or not is_in_range:
            raise BadInput("the format columns needs one piece in each row; try pairs")
        yield "\t".join(map(get_numeral, columns)) + "\n"


def write_pairs(problem: Problem, solutions: Iterable[Solution]) -> Iterator[str]:
    """Yield each piece's 0-based cells, after its symbol if there are several piece types."""
    symbols = get_piece_symbols(problem.pieces) if len(problem.pieces) > 1 else {}

    def format_placement(placement: Placement) -> str:
        cells = "+".join(f"({','.join(map(str, cell))})" for cell in placement.cells)
        return symbols.get(placement.piece, "") + cells

    return _write_lines(solutions, format_placement, "", " ", "\n")


def write_jsonl(
    problem: Problem, solutions: Iterable[Solution], fields: Mapping[str, object] = {}
) -> Iterator[str]:
    """Yield each solution as one line of JSON, which starts with `fields`."""
    prefix = json.dumps({**fields, "pieces": []}).removesuffix("]}")
    return _write_lines(
        solutions, lambda placement: json.dumps(placement.to_json()), prefix, ", ", "]}\n"
    )


def _write_lines(
    solutions: Iterable[Solution],
    format_placement: Callable[[Placement], str],
    prefix: str,
    separator: str,
    suffix: str,
) -> Iterator[str]:
    for index, solution in enumerate(solutions):
        if index == 1:  # placements repeat only across solutions
            format_placement = cache(format_placement)
        yield prefix + separator.join(map(format_placement, solution.placements)) + suffix
