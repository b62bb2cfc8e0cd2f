"""Finds a region grid in plain text: under a title, after a header, or all on one line.

A line that could be a row is never skipped. It is passed to `LabelGrid`, which rejects the grid.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import batched, groupby
from math import isqrt
from typing import NamedTuple

import placewise as pw
from placewise.formats import TextRow, is_axis_labels, parse_rows, strip_row_numbers
from placewise_files.label_grid import HOLE_SYMBOLS, SECOND_GRID_ERROR, LabelGrid, normalise_label

NO_GRID_ERROR = "no grid was found"

_MAX_FULL_WIDTH_TITLES = 8


class GridMatch(NamedTuple):
    """A grid, and the other lines of its file, which may give the number of stars."""

    grid: LabelGrid
    other_lines: list[TextRow]


def find_grid_in_text(source: pw.Source) -> GridMatch:
    """Return the grid in `source`. Raise BadInput unless there is exactly one valid grid."""
    lines = parse_rows(source, check_size=True)
    rows = _drop_markdown_header([row for row in lines if not row.is_border], lines)
    if not (stripped_rows := strip_row_numbers(rows)):
        return _find_grid(source, rows)
    # A grid's own first column may happen to be 1, 2, 3, so it is tried as labels and as cells.
    label_line_numbers = {row.line_number for row in rows if _has_column_labels(row)}
    matches: list[GridMatch] = []
    errors: list[pw.BadInput] = []
    for candidate_rows in (
        stripped_rows,
        [row for row in stripped_rows if row.line_number not in label_line_numbers],
        rows,
    ):
        try:
            matches.append(_find_grid(source, candidate_rows))
        except pw.BadInput as error:
            errors.append(error)
    if not matches:
        raise errors[1 if label_line_numbers else -1]
    if matches[0].grid != matches[-1].grid:
        raise source.make_error(
            "the first row and column could be labels or cells; leave the corner empty if they "
            "are labels, or write the regions as letters",
            rows[0].line_number,
        )
    return matches[0]


def _drop_markdown_header(rows: list[TextRow], lines: list[TextRow]) -> list[TextRow]:
    """Drop column labels that the only border line of a table separates from its rows."""
    borders = [index for index, row in enumerate(lines) if row.is_border and row.separator == "|"]
    if len(borders) != 1 or not is_axis_labels((header := lines[borders[0] - 1]).cells):
        return rows
    return [row for row in rows if row is not header]


def _has_column_labels(row: TextRow) -> bool:
    """Whether the cells enumerate the columns, perhaps after a heading for the row labels."""
    cells = row.cells
    return is_axis_labels(cells) or (is_axis_labels(cells[1:]) and not cells[0][0].isdigit())


def _find_grid(source: pw.Source, rows: list[TextRow]) -> GridMatch:
    body = rows[1:] if rows[1:] and rows[0].header_numbers else rows
    if not (row_counts := Counter(len(row.cells) for row in body if row.cells)):
        raise source.make_error(NO_GRID_ERROR)
    width = max(row_counts, key=lambda width: (min(row_counts[width], width), width))
    if min(row_counts[width], width) < 3 and (match := _find_one_line_grid(source, rows)):
        return match
    start, end = _find_bounds(rows, width)
    grid, other_lines = LabelGrid.from_rows(source, rows[start:end]), rows[:start] + rows[end:]
    for _, group in groupby(other_lines, key=lambda row: len(row.cells)):
        block = list(group)
        cells = [cell for row in block for cell in row.cells]
        if len(block) > 2 and len(cells) >= 2 * len(set(cells)):
            cause = "this looks like a second grid; give one per file"
            raise source.make_error(cause, block[0].line_number)
    if grid.side == 1:
        has_only_headers = all(row.header_numbers for row in other_lines)
        if not (rows[start].text.isalnum() and has_only_headers):
            raise source.make_error(NO_GRID_ERROR)
    return GridMatch(grid, other_lines)


def _find_one_line_grid(source: pw.Source, rows: list[TextRow]) -> GridMatch | None:
    if not (candidates := list(filter(None, map(split_one_line_grid, rows)))):
        return None
    grid_rows, *others = sorted(candidates, key=len, reverse=True)
    if others:
        raise source.make_error(SECOND_GRID_ERROR, others[0][0].line_number)
    other_lines = [row for row in rows if row.line_number != grid_rows[0].line_number]
    labels = _get_labels(grid_rows)
    if any(_continues_flat_list(row, labels) for row in other_lines):
        return None
    return GridMatch(LabelGrid.from_rows(source, grid_rows), other_lines)


def _find_bounds(rows: list[TextRow], width: int) -> tuple[int, int]:
    """Return the slice of `rows` that has every line that could be a row of `width` cells."""
    indices = [index for index, row in enumerate(rows) if len(row.cells) == width]
    if len(indices) > width + _MAX_FULL_WIDTH_TITLES:
        return indices[0], indices[-1] + 1
    for edge in (0, -1):  # a title or a header may be as long as a row
        while len(indices) > 1:
            others = indices[1 : width + 1] if edge == 0 else indices[-width - 1 : -1]
            row, body = rows[indices[edge]], [rows[index] for index in others]
            is_extra = len(indices) > width
            is_size_header = is_extra and edge == 0 and row.header_numbers[:1] == [width]
            is_title = is_extra and len(_get_labels([row]) - _get_labels(body) - HOLE_SYMBOLS) > 1
            is_skippable = is_title or is_axis_labels(row.cells)
            if not (is_size_header or (is_skippable and not row.has_style_of(body))):
                break
            indices.pop(edge)
    body = [rows[index] for index in indices]
    labels = _get_labels(body)
    indices += [
        index
        for index, row in enumerate(rows)
        if len(row.cells) != width and _is_ragged_row(row, body, labels)
    ]
    return min(indices), max(indices) + 1


def _is_ragged_row(row: TextRow, body: Sequence[TextRow], labels: set[str]) -> bool:
    """Whether `row` could be one of `body` with cells missing or added."""
    width, cell_count = len(body[0].cells), len(row.cells)
    if cell_count < 2 or row.header_numbers[:1] == [width]:
        return False
    unknown_labels = _get_labels([row]) - labels - HOLE_SYMBOLS
    if _is_mostly_labels(row, labels):
        if not unknown_labels and cell_count > max(3, width // 2):
            return not is_axis_labels(row.cells) or row.has_style_of(body)
        if cell_count > width and len(unknown_labels) == 1:
            return True
        if not unknown_labels and not row.header_numbers:
            return row.has_style_of(body)
    # Without separators, a word of a title has the style of a row.
    is_word = not row.separator and len(unknown_labels) > 1
    is_long = cell_count >= max(4, width - 1) and not HOLE_SYMBOLS.issuperset(row.cells)
    return is_long and not is_word and row.has_style_of(body)


def _get_labels(rows: Sequence[TextRow]) -> set[str]:
    return set(map(normalise_label, {cell for row in rows for cell in row.cells}))


def _continues_flat_list(row: TextRow, labels: set[str]) -> bool:
    """Whether `row` may continue a flat list whose first line has a square length by chance."""
    is_repetitive = len(row.cells) > 2 * len(set(row.cells))
    return len(row.cells) > 3 and (is_repetitive or _is_mostly_labels(row, labels))


def _is_mostly_labels(row: TextRow, labels: set[str]) -> bool:
    counts = Counter(row.cells)
    label_count = sum(count for cell, count in counts.items() if normalise_label(cell) in labels)
    return 2 * label_count > len(row.cells)


def split_one_line_grid(line: TextRow) -> list[TextRow]:
    """Return the rows of a grid that is written on one line; empty if `line` is not one."""
    for separator in "/;|, ":
        texts = list(filter(None, line.text.split(separator)))
        if not 3 < len(texts) <= 2 * isqrt(len(line.text)):  # too few or too many for a square
            continue
        rows = [row for text in texts if (row := TextRow.parse(text, line.line_number)).cells]
        if len(rows) > 3 and 2 * sum(len(row.cells) == len(rows) for row in rows) > len(rows):
            return rows
    side, symbols = isqrt(len(line.cells)), set(line.cells)
    if side < 4 or side**2 != len(line.cells) or len(symbols) > 2 * side or "/" in symbols:
        return []
    return [
        TextRow(line.line_number, "", list(cells))
        for cells in batched(line.cells, side, strict=True)
    ]
