"""A square grid in which each cell has the label of its region."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from unicodedata import normalize

import placewise as pw
from placewise.formats import TextRow, get_grid_width, normalise_numbers
from placewise.util import format_count

HOLE_SYMBOLS = {"@", "#", "_"}
"""The symbols for a cell in no region."""
SECOND_GRID_ERROR = "this is a second grid; give one per file"

_MISSING_VALUES = {"NULL", "NONE", "UNDEFINED", "NAN", "NA", "N/A", "#N/A"}
"""What programs and spreadsheets write for an empty cell."""


@dataclass(frozen=True)
class LabelGrid:
    """The side length of a region grid, and the cells of each region by label."""

    side: int
    regions: dict[str, list[pw.Cell]]

    @property
    def label_by_cell(self) -> dict[pw.Cell, str]:
        return {cell: label for label, cells in self.regions.items() for cell in cells}

    @classmethod
    def from_regions(cls, regions: Sequence[Iterable[pw.Cell]], side: int) -> LabelGrid:
        """Label `regions` A, B, C in row-major order, or 1, 2, 3 if there are more than 26."""
        has_enough_letters = len(regions) <= len(ascii_uppercase)
        labels = ascii_uppercase if has_enough_letters else map(str, range(1, len(regions) + 1))
        return cls(side, dict(zip(labels, sorted(map(sorted, regions)), strict=False)))

    @classmethod
    def from_rows(cls, source: pw.Source, rows: Sequence[TextRow]) -> LabelGrid:
        """Parse `rows`. Raise BadInput unless they are square and have as many regions as rows."""
        side = _get_side(source, rows)
        symbols = {symbol for row in rows for symbol in row.cells}
        is_case_sensitive = side > len(ascii_uppercase) and len(symbols - HOLE_SYMBOLS) == side
        labels = {
            symbol: symbol if is_case_sensitive else normalise_label(symbol) for symbol in symbols
        }
        regions = defaultdict[str, list[pw.Cell]](list)
        for row_index, row in enumerate(rows):
            for column, symbol in enumerate(row.cells):
                regions[labels[symbol]].append((row_index, column))
        # If the labels are punctuation such as + and %, then @ and # are labels too.
        if len(regions) != side or all(map(str.isalnum, regions.keys() - HOLE_SYMBOLS)):
            for symbol in HOLE_SYMBOLS:
                regions.pop(symbol, None)
        for label, cells in regions.items():
            if not is_printable(label) or label.upper() in _MISSING_VALUES:
                line_number = rows[cells[0][0]].line_number
                raise source.make_error(f"{label!r} cannot name a region", line_number)
        if len(regions) != side:
            raise _make_region_count_error(source, rows, regions)
        return cls(side, dict(regions))

    def __str__(self) -> str:
        labels, width, axis = self.label_by_cell, max(map(len, self.regions)), range(self.side)
        rows = ([labels.get((row, column), "#").rjust(width) for column in axis] for row in axis)
        return "\n".join((" " if width > 1 else "").join(row) for row in rows)


def normalise_label(symbol: str) -> str:
    """Return one spelling for equivalent labels: a and A, or 7, 07 and 7.0."""
    label = normalise_numbers(normalize("NFKC", symbol)).upper()
    return label.lstrip("0") or "0" if label.isdecimal() else label


def is_printable(text: str) -> bool:
    """Whether `text` is safe to print in a terminal. Joiners and no-break spaces are allowed."""
    return re.sub("[\u200d\xa0]", "", text).isprintable()


def _get_side(source: pw.Source, rows: Sequence[TextRow]) -> int:
    side = get_grid_width(source, rows)
    if len(rows) == side:
        return side
    hint = ""
    if len(rows) >= 2 * side > 2:
        hint = "; give one grid per file"
    elif len(rows) == side + 1:
        hint = "; if one of them is a title or a header, delete it"
    raise source.make_error(
        f"there {'is' if len(rows) == 1 else 'are'} {format_count(len(rows), 'row')} of "
        f"{format_count(side, 'cell')}, but a region grid is square{hint}",
        rows[-1].line_number,
    )


def _make_region_count_error(
    source: pw.Source, rows: Sequence[TextRow], regions: dict[str, list[pw.Cell]]
) -> pw.BadInput:
    cause = f"{len(rows)} rows need {len(rows)} regions (colours), but there are {len(regions)}"
    if len(regions) < len(rows):
        return source.make_error(f"{cause}: {' '.join(sorted(regions)[:30]) or 'none'}")
    smallest = min(regions, key=lambda label: (len(regions[label]), -len(label), -ord(label[0])))
    row_index, column = regions[smallest][0]
    return source.make_error(
        f"{cause}; the smallest is {smallest!r}, in cell {column + 1}", rows[row_index].line_number
    )
