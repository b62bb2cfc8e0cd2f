"""Finds grids of hexagonal cells, whose rows differ in length, so that indentation is optional."""

import re
from collections.abc import Iterator
from itertools import chain

from placewise import Board
from placewise_judge.parsing.matches import MASK, TOKEN, Match

_SEGMENT = re.compile(rf"[^\n{MASK}\]):]++(?!:)")
"""A line, or one list within it. Text before a colon is a label."""
_QUOTED = re.compile(r"""(["'])(.*?)\1""")
_BORDER = re.compile(r"\s*+([=~\u2500-\u257f]{3,}+)\s*+")


def find_hexagonal_grids(board: Board, text: str) -> Iterator[Match]:
    """Yield each run of rows with the lengths of those of `board`. Its content is its marks."""
    widths = [len(board.topology.get_columns(row)) for row in range(board.rows)]
    rows, start = list(_iter_rows(text)), 0
    while start + len(widths) <= len(rows):
        if all(len(rows[start + row].content) == width for row, width in enumerate(widths)):
            parts = rows[start : start + len(widths)]
            marks = tuple(chain.from_iterable(part.content for part in parts))
            yield Match(parts[0].start, parts[-1].end, marks, parts)
            start += len(widths)
        else:
            start += 1


def _iter_rows(text: str) -> Iterator[Match]:
    for segment in _SEGMENT.finditer(text):
        strings = list(_QUOTED.finditer(text, *segment.span()))
        has_string_rows = any(len(string[2]) > 1 for string in strings)
        for row in strings if has_string_rows else [segment]:
            if (tokens := TOKEN.findall(row[0])) and not _BORDER.fullmatch(row[0]):
                yield Match(*row.span(), tuple(tokens[0] if len(tokens) == 1 else tokens))
