"""Reads the Essence' parameter files of CSPLib problem 80, blocked queens. They are 1-based."""

import re
from itertools import batched

import placewise as pw
from placewise.util import make_unknown_name_error, parse_int

_PARAMETER_NAMES = ("n", "blocks")
_SIGNATURE = re.compile(r"(?im)^[ \t]*+letting\s")
_LETTING = re.compile(r"(?i)\bletting\s++(\w++)\s*+(?:=|be\b)")
_PAIR = re.compile(r"[\[(]\s*+(-?\d{1,9})\s*+,\s*+(-?\d{1,9})\s*+[\])][\s,]*+")
_IGNORED = re.compile(r"(?im)\$.*|^[ \t]*+language\s.*|;\s*+int\([\d. ]*+\)")
"""A comment, the language declaration, or the index domain of a matrix."""


def read_blocked_queens(source: pw.Source) -> pw.Puzzle | None:
    """Return the puzzle in `source`; None for another format. Raise BadInput if it is malformed."""
    if source.suffix != ".param" and not _SIGNATURE.search(source.text):
        return None
    parameters = _parse_letting_statements(source)
    line_number, text = parameters["n"]
    with source.locate_errors(line_number):
        board = pw.Board(parse_int("n", text.strip()))
    blocked_cells = _parse_cells(source, *parameters["blocks"], board)
    rules = [pw.NoAttack(), pw.Total(board.rows), pw.Blocked(blocked_cells)]
    problem = pw.Problem(board, pw.piece("queen"), rules, name="blocked-queens")
    return pw.Puzzle(problem.name, "queens with blocked squares", lambda: problem, sized=False)


def _parse_letting_statements(source: pw.Source) -> dict[str, tuple[int, str]]:
    """Return the first line number and the text of each parameter's value."""
    text = _IGNORED.sub(lambda match: "\n" * match[0].count("\n"), source.text)
    preamble, *parts = _LETTING.split(text)
    if preamble.strip():
        line_number = preamble[: -len(preamble.lstrip())].count("\n") + 1
        raise source.make_error("expected `letting n = ...` or `letting blocks = ...`", line_number)
    parameters, line_number = {}, preamble.count("\n") + 1
    for identifier, value in batched(parts, 2, strict=True):
        name = identifier.lower().replace("blocked", "blocks")
        if name not in _PARAMETER_NAMES:
            cause = make_unknown_name_error("parameter", identifier, _PARAMETER_NAMES)
            raise source.make_error(cause, line_number)
        if name in parameters:
            raise source.make_error(f"{name} is given twice", line_number)
        parameters[name] = line_number, value
        line_number += value.count("\n")
    if missing := _PARAMETER_NAMES - parameters.keys():
        raise source.make_error(f"`letting {min(missing)} = ...` is missing")
    return parameters


def _parse_cells(source: pw.Source, line_number: int, text: str, board: pw.Board) -> list[pw.Cell]:
    def make_error(cause: str, offset: int) -> pw.BadInput:
        return source.make_error(cause, line_number + text.count("\n", 0, offset))

    if not (opening := re.match(r"\s*+[\[{]\s*+", text)):
        raise make_error("expected a list such as [[1,2], [3,4]]", 0)
    cells: list[pw.Cell] = []
    offset = opening.end()
    while pair := _PAIR.match(text, offset):
        cells.append((int(pair[1]) - 1, int(pair[2]) - 1))
        if not board.is_in_bounds(cells[-1]):
            cause = f"{pair[1]},{pair[2]} is off the board; coordinates are 1 to {board.rows}"
            raise make_error(cause, offset)
        offset = pair.end()
    if not (remainder := text[offset:].strip()):
        raise make_error("the list of blocks is never closed; is the file truncated?", offset)
    if remainder not in ("]", "}"):
        raise make_error("expected a square such as [1,2], or the end of the list", offset)
    return cells
