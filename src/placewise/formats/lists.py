"""Parses a solution that is written as a list: of columns, coordinates or squares, or as JSON."""

import json
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from placewise.errors import BadInput
from placewise.formats.symbols import get_piece_name
from placewise.formats.tokenizer import TextRow, normalise_numbers
from placewise.geometry.cell import Cell, Placement
from placewise.problem.problem import Problem, Solution
from placewise.util.text import format_count

type ParsedPieces = Sequence[Placement | Cell]
type _Entry = tuple[str, tuple[Cell, ...]]
"""A piece's symbol, which may be empty, and its cells."""

MULTIPLE_SOLUTIONS_ERROR = "the text holds several solutions; give one at a time"

_SYMBOL = r"([^\W\d_]|[*\u2654-\u265f])?"
_NUMBER = re.compile(r"-?\d{1,18}+(?!\d)")
_NUMBER_LIST = re.compile(rf"""(?:[\s,;|"'()\[\]{{}}]++|{_NUMBER.pattern}(?!-))*+""")
_CELL = re.compile(rf"\(\s*+{_NUMBER.pattern}(?:[\s,]++{_NUMBER.pattern})++\s*+\)")
_PLACEMENT = re.compile(rf"{_SYMBOL}({_CELL.pattern}(?:\+{_CELL.pattern})*+)")
_SQUARE = re.compile(rf"{_SYMBOL}([a-zA-Z][1-9]\d*+)(?![^\s,;\"'\]])")
_PUNCTUATION = " \t\r\n\xa0,;[](){}\"'"


def parse_json_solution(text: str) -> list[Placement]:
    """Return the placements in one line of the format `jsonl`, or raise BadInput."""
    try:
        document, end = json.JSONDecoder().raw_decode(text)
        placements = [_parse_placement(item["cells"], item["piece"]) for item in document["pieces"]]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        cause = f"the key {error} is missing" if isinstance(error, KeyError) else error
        raise BadInput(f"expected one line of `solve --format jsonl`: {cause}") from None
    if remainder := text[end:].strip():
        is_another = remainder.startswith(("{", ","))
        raise BadInput(MULTIPLE_SOLUTIONS_ERROR if is_another else "unexpected text after the JSON")
    return placements


def _parse_placement(cells: Any, name: object) -> Placement:
    if not cells or any(type(coordinate) is not int for cell in cells for coordinate in cell):
        raise ValueError(f"cells must be a list of integer coordinates, got {cells!r}")
    if not isinstance(name, str):
        raise ValueError(f"piece must be a string, got {name!r}")
    return Placement(tuple(map(tuple, cells)), name)


def parse_list_solution(problem: Problem, text: str) -> ParsedPieces | None:
    """Return the placements in a list of columns, coordinates or squares; None for other text.

    Raises BadInput if the list is ambiguous or does not fit the board.
    """
    board, text = problem.board, normalise_numbers(text)
    if "(" in text and not _PLACEMENT.sub("", text).strip(_PUNCTUATION):
        entries = [
            (symbol, tuple(map(_find_numbers, cells.split("+"))))
            for symbol, cells in _PLACEMENT.findall(text)
        ]
        if any(symbol or len(cells[0]) == len(board.shape) for symbol, cells in entries):
            _check_single_solution(text)
            return _make_placements(problem, entries)
    if _NUMBER_LIST.fullmatch(text):
        return _parse_number_list(problem, text)
    if not _SQUARE.sub("", text).strip(_PUNCTUATION):
        entries = [(symbol, board.parse_cells([name])) for symbol, name in _SQUARE.findall(text)]
        return _make_placements(problem, entries)
    return None


def _find_numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, _NUMBER.findall(text)))


def _check_single_solution(text: str) -> None:
    """Tell one wrapped solution from one solution a line, where each restarts at the first row."""
    if "\n" not in text:
        return
    row_spans = []
    for line in text.splitlines():
        cells = list(map(_find_numbers, _CELL.findall(line)))
        if len(cells) > 1 and cells[0] == min(cells):
            row_spans.append((cells[0][0], cells[-1][0]))
    for (first_row, last_row), (next_first_row, next_last_row) in pairwise(row_spans):
        if first_row == next_first_row < min(last_row, next_last_row):
            raise BadInput(MULTIPLE_SOLUTIONS_ERROR)


def _make_placements(problem: Problem, entries: list[_Entry]) -> list[Placement]:
    board, all_cells = problem.board, [cell for _, cells in entries for cell in cells]
    for cell in all_cells:
        if len(cell) != len(board.shape):
            description = f"a {board.size} board" if board.outline == "box" else board
            raise BadInput(f"{board.name(cell)} is not a cell of {description}")
    # Coordinates are 0-based, unless they fill the rows 1 to n and none is 0.
    rows = {cell[-2] for cell in all_cells}
    if rows and len(rows) == board.rows == max(rows) and min(map(min, all_cells)) == 1:
        entries = [(symbol, tuple(map(_make_zero_based, cells))) for symbol, cells in entries]
    symbols = {symbol for symbol, _ in entries}
    names = {symbol: get_piece_name(problem, symbol) for symbol in symbols}
    return [Placement(cells, names[symbol]) for symbol, cells in entries]


def _make_zero_based(cell: Cell) -> Cell:
    return tuple(coordinate - 1 for coordinate in cell)


def _parse_number_list(problem: Problem, text: str) -> ParsedPieces | None:
    """Read numbers as coordinates or as columns. Return None if they are a 0/1 picture."""
    board = problem.board
    parts = re.split(r"[\])}]", text) if re.search(r"[\])}]", text) else text.splitlines()
    groups = list(filter(None, map(_find_numbers, parts)))
    if len(groups) == 1 and ";" in text and "," in text:
        groups = list(filter(None, map(_find_numbers, text.split(";"))))
    if board.outline != "box":
        return _parse_hexagonal_numbers(problem, text, groups)
    lengths = set(map(len, groups))
    is_binary = len(groups) > 1 and not re.search(r"[^\D01]|-", text)
    is_matrix = is_binary and len(groups) >= board.rows and board.columns in lengths
    if is_binary and board.columns > 2 and _has_blank_cells(text, board.columns):
        return None
    is_nested = len(groups) > 1 or re.match(r"\s*\[\s*\[", text)
    if lengths == {len(board.shape)} and (is_nested or board.rows != 2 or len(board.shape) > 2):
        if is_matrix:
            raise BadInput("the numbers could be coordinates or a picture; write cells as (0,1)")
        return _make_placements(problem, [("", (group,)) for group in groups])
    if is_matrix or (is_binary and max(map(len, text.split())) >= board.columns > 2):
        return None
    if len(groups) > 1 and lengths == {board.rows}:
        raise BadInput(MULTIPLE_SOLUTIONS_ERROR)
    columns = [number for group in groups for number in group]
    if (digits := text.strip(_PUNCTUATION)).isdecimal() and board.rows > 1 and board.columns <= 10:
        columns = list(map(int, digits))
    return _convert_columns(problem, columns) if columns else []


def _parse_hexagonal_numbers(
    problem: Problem, text: str, groups: list[Cell]
) -> ParsedPieces | None:
    """Read `groups` as coordinates, or return None for a picture, whose rows differ in length."""
    board, lengths = problem.board, set(map(len, groups))
    # Without separators, each row of a 0/1 picture is one number.
    is_compact_picture = re.search(r"[01]{2}", text) and not re.search(r"[2-9]", text)
    if lengths <= {2}:
        return _make_placements(problem, [("", (group,)) for group in groups])
    if len(lengths) > 1 or (lengths == {1} and (is_compact_picture or board.rows == 1)):
        return None
    raise BadInput(
        f"a list of columns needs square cells, but the board is {board}; "
        "write the solution as pairs, squares or a picture"
    )


def _has_blank_cells(text: str, column_count: int) -> bool:
    """Whether a line is a spreadsheet's row of `column_count` cells, some of them empty."""
    rows = (TextRow.parse(line).fields for line in text.splitlines())
    return any(len(fields) == column_count and "" in fields[:-1] for fields in rows)


def _convert_columns(problem: Problem, columns: list[int]) -> ParsedPieces:
    board = problem.board
    if len(board.shape) > 2 or not problem.choices.has_one_variable_per_cell:
        raise BadInput("a list of columns needs one piece type and a two-dimensional board")
    if len(columns) != board.rows:  # a shorter list does not say which rows it omits
        column_count = format_count(len(columns), "column")
        raise BadInput(f"the list has {column_count}, but the board is {board.size}")

    def make_cells(base: int) -> ParsedPieces:
        return [(row, column - base) for row, column in enumerate(columns)]

    if 0 in columns:
        return make_cells(base=0)
    cells, could_be_zero_based = make_cells(base=1), max(columns) < board.columns
    if could_be_zero_based and _evaluate(problem, cells) != _evaluate(problem, make_cells(base=0)):
        raise BadInput(
            "the columns could count from 0 or from 1, and the verdict depends on which; "
            "write the solution as pairs or as a picture"
        )
    return cells


def _evaluate(problem: Problem, placements: ParsedPieces) -> int | None:
    """Return the objective value, 0 without a goal, or None if a rule is violated."""
    solution = Solution.of(problem, placements)
    if any(problem.violations(solution)):
        return None
    return solution.goal_value if problem.goal else 0
