"""Detects the format of one written solution, and parses it."""

import re

from placewise.errors import BadInput
from placewise.formats.ascii_grid import parse_symbol_grid
from placewise.formats.fen import get_fen_letters, is_fen
from placewise.formats.lists import (
    MULTIPLE_SOLUTIONS_ERROR,
    ParsedPieces,
    parse_json_solution,
    parse_list_solution,
)
from placewise.formats.pzprv3 import Pzprv3File, read_pzprv3
from placewise.formats.region_labels import strip_region_labels
from placewise.formats.symbols import find_placements, get_piece_name
from placewise.formats.tokenizer import strip_invisible
from placewise.geometry.cell import Placement, Shape
from placewise.geometry.fen import parse_fen
from placewise.problem.problem import Problem, Solution
from placewise.util.source import Source

_TITLE = (
    r"(?:#|//) (?:\w\w|\d++$).*+|[^\W\d_][a-z]{2}[^\n:(\[]*+|[^\W\d_]{2}[^\n:\uff1a]*+[:\uff1a]"
)
_ENDS_WITH_CELL = r"[^\n]*(?:[,;\t] ?\d++|\d \d++|\b[a-z]\d++)[ \t,;]*+$"
_HEADING = re.compile(
    rf"(?m)(?:(?!{_ENDS_WITH_CELL})(?:{_TITLE})[ \t\r]*+\n\s*+){{0,2}}(?:[^\W\d_][\w #]*+[:=])?"
)
"""Up to two title lines, and a prefix such as "Solution 1:". No title ends with a cell."""


def read_solution(problem: Problem, source: Source) -> Solution:
    """Return the placements that `source` holds, whether or not they satisfy `problem`.

    Raises:
        BadInput: If the text is in no supported format, is ambiguous, or does not fit the board.
    """
    if not source.text and problem.board.area:  # an empty solution is written as a blank line
        raise source.make_error("it is empty")
    source = source.strip_code_fence()
    if saved_file := read_pzprv3(source):
        return Solution.of(problem, _convert_pzprv3_answer(problem, source, saved_file))
    with source.locate_errors():
        placements = _parse_notation(problem, strip_invisible(source.text).strip())
    if placements is None:
        grid = parse_symbol_grid(problem.board, source)
        with source.locate_errors():
            placements = find_placements(problem, strip_region_labels(problem, grid))
    return Solution.of(problem, placements)


def _parse_notation(problem: Problem, text: str) -> ParsedPieces | None:
    """Return the placements in JSON, FEN or a list; None if `text` can only be a picture."""
    heading = _HEADING.match(text)
    body = text[heading.end() if heading else 0 :].strip() or text
    if re.match(r"\[?\s*+\{\s*+[\"'}]", body):
        return parse_json_solution(body.removeprefix("[").removesuffix("]").strip())
    if is_fen(first_line := body.partition("\n")[0]):
        if first_line != body:
            raise BadInput(MULTIPLE_SOLUTIONS_ERROR)
        return _parse_fen_solution(problem, body)
    return parse_list_solution(problem, body)


def _parse_fen_solution(problem: Problem, text: str) -> list[Placement]:
    shape, letters = parse_fen(text)
    _check_shape(problem, shape, "FEN")
    names = {letter: name for name, letter in get_fen_letters(problem).items()}
    for letter in sorted(set(letters.values()) - names.keys()):
        names[letter] = get_piece_name(problem, letter)
    return [Placement((cell,), names[letter]) for cell, letter in letters.items()]


def _convert_pzprv3_answer(problem: Problem, source: Source, file: Pzprv3File) -> list[Placement]:
    with source.locate_errors():
        _check_shape(problem, (len(file.puzzle_rows), len(file.puzzle_rows[0].cells)), "pzprv3")
        name = get_piece_name(problem, "")
    placements = []
    for row_index, row in enumerate(file.answer_rows):
        if unknown := set(row.cells) - set("#.+-01234"):
            raise source.make_error(f"unknown answer symbol {min(unknown)!r}", row.line_number)
        columns = (column for column, symbol in enumerate(row.cells) if symbol == "#")
        placements += [Placement(((row_index, column),), name) for column in columns]
    return placements


def _check_shape(problem: Problem, shape: Shape, format_name: str) -> None:
    if problem.board.outline != "box":
        raise BadInput(f"{format_name} needs square cells, but the board is {problem.board}")
    if shape != problem.board.shape:
        size = f"{shape[0]}x{shape[1]}"
        raise BadInput(f"the solution is {size}, but the board is {problem.board.size}")
