"""Splits a line of output into grid rows, and each row into the marks of its cells."""

import re
from collections.abc import Container
from functools import lru_cache
from itertools import batched

from placewise_judge.parsing.matches import TOKEN

type Marks = tuple[str, ...]

_VERTICAL_BAR = re.compile(r"[|│┃║]")
_BRACKETED_CELL = re.compile(r"[\[(]([^\[\]()]{1,3})[\])]")
_BORDER_LINE = re.compile(r"[\s|+─-╿=-]*[+─━═][\s|+─-╿=-]*")
_ROW_LABEL = re.compile(r"\s*+(\d{1,3}|[A-Za-z])(?=[\s|│\[.)])[.)]?")
_PROMPT = re.compile(r".*[:>?=]|[^\[]+(?=\[)")
_MAX_MARK_LENGTH = len("False")


@lru_cache(maxsize=4096)
def tokenize_rows(line: str, width: int, has_background: bool) -> list[tuple[int, str, Marks]]:
    """Return (offset after any prompt, row label, marks) for each row of `width` cells in `line`.

    With `has_background`, empty cells may have many different marks, such as region letters.
    """
    prompt = _PROMPT.match(line)
    for offset in (prompt.end(), 0) if prompt else (0,):
        for label, body in _list_label_splits(line[offset:]):
            rows = _split_rows(body, width)
            if rows and all(_is_grid_row(marks, has_background) for marks in rows):
                return [(offset, label, marks) for marks in rows]
    return []


def find_trailing_row(line: str, width: int, known_marks: Container[str]) -> tuple[int, Marks]:
    """Return the offset and marks of `width` known marks at the end of `line`, or (0, ())."""
    characters = list(re.finditer(r"\S", line))[-width:]
    marks = tuple(character[0] for character in characters)
    if len(marks) == width and all(mark in known_marks for mark in marks):
        return characters[0].start(), marks
    return 0, ()


def _list_label_splits(line: str) -> list[tuple[str, str]]:
    """Return each possible (row label, body). A label may be on the left, the right or both."""
    if label := _ROW_LABEL.match(line):
        body = line[label.end() :].rstrip()
        return [("", line), (label[1], body), (label[1], body.removesuffix(label[1]))]
    body, _, last_token = line.rstrip().rpartition(" ")
    return [("", line), (last_token, body)] if last_token.isdigit() else [("", line)]


def _split_rows(line: str, width: int) -> list[Marks]:
    if _BORDER_LINE.fullmatch(line) and ("|" in line or line.count("+") != 1):
        return []
    fields = _VERTICAL_BAR.split(line.strip())
    for cells in (fields[1:-1], fields, _BRACKETED_CELL.findall(line)):
        if len(cells) == width and all(len(cell.strip()) <= _MAX_MARK_LENGTH for cell in cells):
            return [tuple(cell.strip() or " " for cell in cells)]
    # `Q3` is a numbered queen, and a quoted space is an empty cell.
    tokens = TOKEN.findall(re.sub(r"(?<=Q)\d+", "", line).replace("' '", "_").replace('" "', "_"))
    if all(len(token) == width for token in tokens):
        return [tuple(token) for token in tokens]
    if len(tokens) % width == 0 and max(map(len, tokens)) <= _MAX_MARK_LENGTH:
        is_row_or_matrix = len(tokens) == width or line.count("[") > 1
        return list(batched(tokens, width, strict=True)) if is_row_or_matrix else []
    joined = "".join(tokens)
    return [tuple(joined)] if len(joined) == width and not joined.isdigit() else []


def _is_grid_row(marks: Marks, has_background: bool) -> bool:
    """Return whether `marks` are cells, rather than a word or a list of columns."""
    distinct_marks, joined = set(marks), "".join(marks)
    if has_background:
        is_word = joined[:-1].isalpha() and joined[1:].islower() and len(distinct_marks) > 3
        return not is_word
    if joined.isdigit():
        return len(distinct_marks) == 1 or (len(distinct_marks) == 2 and "0" in distinct_marks)
    return len(distinct_marks) <= 3
