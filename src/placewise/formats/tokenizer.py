"""Splits text into rows of cells, whichever separator it uses, and validates a grid's shape."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from string import ascii_lowercase
from typing import NamedTuple

from placewise.errors import BadInput
from placewise.geometry.text import EMPTY_SYMBOL
from placewise.util import size_limits
from placewise.util.source import Source
from placewise.util.text import format_count

_MAX_CELLS = size_limits.SizeLimit(size_limits.MAX_VARIABLES.maximum, "cell count of at least {}")

_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufe0e\ufe0f\ufeff\u20e3\x1a]")
_QUOTES = re.compile("[\"'`\u2018\u2019\u201c\u201d]")
_DELIMITER = re.compile("[,;\t|\u2502\u2503\u2551\uff0c]")
_COMBINING = re.compile("[\u0300-\u036f\U0001f3fb-\U0001f3ff]|\u200d.")
_GRAPHEME = re.compile(f".(?:{_COMBINING.pattern})*")
_FLOAT = re.compile(r"(?<![\w.])\d{1,9}+(?=[.eE])(?:\.\d{0,20}+)?(?:[eE]\+\d\d?)?(?![\w.])")
_BORDER = re.compile(r"[-+=|:~`\s\u2500-\u257f]+")
_ROW_NUMBER = re.compile(r'(?i)[|"\s]*(?:row )?(\d+)[.:)"]*[\s,;|\u2502]')


class TextRow(NamedTuple):
    """One line of text, split into cells.

    Attributes:
        line_number: Counted from 1.
        text: The line, without surrounding whitespace.
        cells: The cells that are not empty.
        fields: If delimiters separate the cells: all cells, including the empty ones.
    """

    line_number: int
    text: str
    cells: list[str]
    fields: Sequence[str] = ()

    @classmethod
    def parse(cls, text: str, line_number: int = 0) -> TextRow:
        """Split `text` at delimiters such as commas, or else at spaces, or else into characters."""
        fields = [field.strip() for field in _DELIMITER.split(_QUOTES.sub("", text))]
        cells = [field for field in fields if field]
        if is_single_field := len(cells) == 1:
            cells = cells[0].split()
        if len(cells) == 1:
            is_simple = cells[0].isascii() or not _COMBINING.search(cells[0])
            cells = list(cells[0]) if is_simple else _GRAPHEME.findall(cells[0])
        elif normalise_numbers(text) != text:
            cells = list(map(normalise_numbers, cells))
        is_undelimited = is_single_field and len(cells) > 1
        return cls(line_number, text.strip(), cells, () if is_undelimited else fields)

    @property
    def separator(self) -> str:
        """The character between the cells; empty if there is none."""
        if self.fields and (delimiter := _DELIMITER.search(self.text)):
            return delimiter[0]
        return " " if len(self.text.split()) >= len(self.cells) > 1 else ""

    @property
    def is_border(self) -> bool:
        """Whether the line is only a horizontal border, such as `+--+--+`."""
        return bool(_BORDER.fullmatch(self.text))

    @property
    def header_numbers(self) -> list[int]:
        """The numbers of a size header such as `7`, `7x7` or `7 7 1`; empty for any other line."""
        tokens = re.split(r'[\s,;"x\u00d7]+', self.text.lower().strip(',;" \t'), maxsplit=3)
        is_numeric = all(token.isdecimal() and len(token) < 5 for token in tokens)
        return list(map(int, tokens)) if is_numeric and len(tokens) <= 3 else []

    def has_style_of(self, others: Sequence[TextRow]) -> bool:
        """Whether its separator, cell length and character classes all occur in `others`."""
        other_cells = {cell for other in others for cell in other.cells}
        return (
            self.separator in {other.separator for other in others}
            and max(map(len, self.cells), default=0) <= max([2, *map(len, other_cells)])
            and _get_character_classes(self.cells) <= _get_character_classes(other_cells)
        )


def _get_character_classes(cells: Iterable[str]) -> set[tuple[bool, bool, bool]]:
    return {(char.isupper(), char.islower(), char.isdigit()) for char in set("".join(cells))}


def strip_invisible(text: str) -> str:
    """Remove zero-width characters, emoji variation selectors and the DOS end-of-file marker."""
    return text if text.isascii() and "\x1a" not in text else _INVISIBLE.sub("", text)


def normalise_numbers(text: str) -> str:
    """Rewrite the integers that spreadsheets and NumPy save as 2.0, 2. or 2.00e+00."""
    if "." not in text and "+" not in text:
        return text
    return _FLOAT.sub(
        lambda match: str(int(value)) if (value := float(match[0])).is_integer() else match[0], text
    )


def parse_rows(source: Source, check_size: bool = False) -> list[TextRow]:
    """Return each line of `source` that has a cell.

    With `check_size`, raise TooLarge as soon as there are clearly too many cells for a board.
    """
    rows, cell_count = [], 0
    for line_number, text in enumerate(strip_invisible(source.text).splitlines(), 1):
        if text and (row := TextRow.parse(text, line_number)).cells:
            rows.append(row)
            cell_count += len(row.cells)
            if check_size:
                check_cell_count(source, cell_count * 4 // 5)  # allow for titles and labels
    return rows


def parse_table_rows(source: Source) -> list[TextRow]:
    """Return each delimited line of `source`, with `EMPTY_SYMBOL` for a blank cell."""
    rows = []
    for line_number, text in enumerate(strip_invisible(source.text).splitlines(), 1):
        unframed = re.sub(r"^ *[|\u2502](.*)[|\u2502] *$", r"\1", _QUOTES.sub("", text))
        if len(fields := _DELIMITER.split(unframed)) > 1:
            cells = [field.strip() or EMPTY_SYMBOL for field in fields]
            rows.append(TextRow(line_number, text, cells))
    return rows


def is_axis_labels(cells: list[str]) -> bool:
    """Whether `cells` enumerate three or more rows or columns: 1 2 3, 0 1 2, 3 2 1 or a b c."""
    count = len(cells)
    if count < 3 or len(set(cells)) < count:
        return False
    labels = [cell.lower().rstrip(".:)") for cell in cells]
    sequences = (ascii_lowercase[:count], range(count), range(1, count + 1), range(count, 0, -1))
    return any(labels == list(map(str, sequence)) for sequence in sequences)


def strip_row_numbers(rows: list[TextRow]) -> list[TextRow] | None:
    """Return `rows` without their leading row numbers, or None if they are not numbered."""
    prefixes = [
        (index, prefix) for index, row in enumerate(rows) if (prefix := _ROW_NUMBER.match(row.text))
    ]
    # A header or a footer may start with a number too.
    for numbered in (prefixes, prefixes[1:], prefixes[:-1], prefixes[1:-1]):
        if is_axis_labels([prefix[1] for _, prefix in numbered]):
            stripped_rows = rows.copy()
            for index, prefix in numbered:
                row = rows[index]
                stripped_rows[index] = TextRow.parse(row.text[prefix.end() :], row.line_number)
            return stripped_rows
    return None


def find_rows_with_empty_cells(rows: Sequence[TextRow]) -> list[int]:
    """Return the indices of the rows that have an empty field where another row has a cell.

    A column that is empty in every row is padding.
    """
    used_columns = {column for row in rows for column, field in enumerate(row.fields) if field}
    return [
        index
        for index, row in enumerate(rows)
        if any(not field and column in used_columns for column, field in enumerate(row.fields))
    ]


def check_cell_count(source: Source, cell_count: int) -> None:
    """Raise TooLarge if a grid of `cell_count` cells needs more variables than a model can have."""
    if cell_count > _MAX_CELLS.maximum:  # called for each line, so the common case skips `with`
        with source.locate_errors():
            _MAX_CELLS.check(cell_count)


def check_row_widths(
    rows: Iterable[TextRow], width: int, reason: str, make_error: Callable[[str, int], BadInput]
) -> None:
    """Raise `make_error(message, line_number)` for the first row without `width` cells.

    `reason` ends the message and says where `width` comes from, as in "the board is 4x4".
    """
    for row in rows:
        if len(row.cells) != width:
            message = f"this row has {format_count(len(row.cells), 'cell')}, but {reason}"
            raise make_error(message, row.line_number)


def get_grid_width(source: Source, rows: Sequence[TextRow]) -> int:
    """Return the number of cells in each of `rows`.

    Raises:
        BadInput: If the rows differ in width or a cell is empty.
        TooLarge: If there are too many cells.
    """
    check_cell_count(source, sum(len(row.cells) for row in rows))
    if indices := find_rows_with_empty_cells(rows):
        cause = f"{_describe_rows(indices)} an empty cell"
        raise source.make_error(cause, rows[indices[0]].line_number)
    row_counts = Counter(len(row.cells) for row in rows)
    width = max(row_counts, key=lambda width: (row_counts[width], width == len(rows)))
    check_row_widths(rows, width, f"the others have {width}", source.make_error)
    return width


def _describe_rows(indices: Sequence[int]) -> str:
    first, last = indices[0] + 1, indices[-1] + 1
    if first == last:
        return f"row {first} has"
    if last - first + 1 == len(indices):
        return f"rows {first} to {last} have"
    return f"row {first} and {len(indices) - 1:,} more have"
