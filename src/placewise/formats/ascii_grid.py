"""Finds a solution's grid in text that may also have titles, borders and axis labels."""

import re
from collections.abc import Iterator
from math import prod

from placewise.formats.symbols import BLANK_SYMBOLS, BRACKETED_SYMBOL, SymbolGrid
from placewise.formats.tokenizer import (
    TextRow,
    check_row_widths,
    find_rows_with_empty_cells,
    is_axis_labels,
    normalise_numbers,
    parse_rows,
    parse_table_rows,
    strip_row_numbers,
)
from placewise.geometry.board import Board
from placewise.util.source import Source
from placewise.util.text import format_count

_CAPTION = re.compile(r"[^\W\d_](?:[a-z]{2}|\w\s*+[:=])|[^\W\d_]{3} [^\W\d_]{2}|^# \d+$|:$|\d ?ms$")
_WORD = re.compile(r"[^\W\d_]{3}")


def parse_symbol_grid(board: Board, source: Source) -> SymbolGrid:
    """Return the symbol on each cell. Raise BadInput unless `source` has a grid of this shape."""
    symbols = (symbol for row in _find_grid_rows(board, source) for symbol in row.cells)
    return dict(zip(board.topology.iter_cells(), symbols, strict=True))


def _find_grid_rows(board: Board, source: Source) -> list[TextRow]:
    widths, is_box = _get_row_widths(board), board.outline == "box"
    height, reason = len(widths), f"the board is {board.size if is_box else board}"
    for candidate_rows in _iter_tokenizations(source):
        rows = [row for row in candidate_rows if not _is_border(row, widths)]
        rows = _strip_captions(rows, board, widths)
        if board.outline == "triangle":
            rows = _join_apex(rows)
        if [len(row.cells) for row in rows] == widths:
            # Empty fields are what staggers the rows of hexagonal cells in a table.
            if is_box and (indices := find_rows_with_empty_cells(rows)):
                cause = f"with its empty cells, this row is too long for a board of {board.size}"
                raise source.make_error(cause, rows[indices[0]].line_number)
            return rows
    if not rows or len(rows) == 1 < height:
        raise source.make_error("expected a list of columns, pairs or squares, a picture or a FEN")
    if is_box:
        check_row_widths(rows, board.columns, reason, source.make_error)
    for index, (row, width) in enumerate(zip(rows, widths, strict=False)):
        check_row_widths([row], width, f"row {index + 1} of {board} has {width}", source.make_error)
    hint = "; give one solution at a time" if len(rows) >= 2 * height else ""
    raise source.make_error(f"the picture has {format_count(len(rows), 'row')}, but {reason}{hint}")


def _get_row_widths(board: Board) -> list[int]:
    """Return the number of cells in each line of a picture."""
    widths = [len(board.topology.get_columns(row)) for row in range(board.rows)]
    return widths * prod(board.shape[:-2])


def _join_apex(rows: list[TextRow]) -> list[TextRow]:
    """Undo the split into characters of a first row of one cell, if other rows have separators."""
    if len(rows) > 1 and rows[1].separator and not rows[0].separator:
        return [rows[0]._replace(cells=[normalise_numbers("".join(rows[0].cells))]), *rows[1:]]
    return rows


def _iter_tokenizations(source: Source) -> Iterator[list[TextRow]]:
    """Yield each way to split the text into rows. If none fits, errors describe the last."""
    text = source.text
    if re.match(r"""\s*\[\s*[\["']""", text):  # a list of rows
        inner = text.strip("[] \t\r\n")
        items = re.split(r"\][\s,]*\[", inner) if "]" in inner else inner.split(",")
        text = "\n".join(item.replace("\n", " ") for item in items)
    rows = [_group_bracketed_cells(row) for row in parse_rows(Source(source.name, text))]
    yield rows
    yield parse_table_rows(source)
    if not (stripped_rows := strip_row_numbers(rows)):
        yield rows
        return
    # If the rows are numbered, axis labels without a row number can only label the columns.
    pairs = zip(stripped_rows, rows, strict=True)
    yield [row for row, original in pairs if not (row is original and is_axis_labels(row.cells))]


def _group_bracketed_cells(row: TextRow) -> TextRow:
    """Make each bracketed symbol, such as `[Q]`, one cell, with or without spaces around it."""
    if not BRACKETED_SYMBOL.search(row.text):
        return row
    parts = BRACKETED_SYMBOL.split(row.text)  # the odd parts are the bracketed symbols
    has_separators = any(re.search(r"[\s,;|]", part) for part in parts[::2])
    cells: list[str] = []
    for index, part in enumerate(parts):
        if index % 2:
            cells.append(f"[{part}]")
        else:
            cells += re.findall(r"[^\s,;|]+", part) if has_separators else TextRow.parse(part).cells
    return row._replace(cells=cells)


def _is_border(row: TextRow, widths: list[int]) -> bool:
    return row.is_border and not (set(row.cells) <= BLANK_SYMBOLS and len(row.cells) in widths)


def _strip_captions(rows: list[TextRow], board: Board, widths: list[int]) -> list[TextRow]:
    """Return `rows` without the titles, size header, column labels and footers around the grid."""
    height, size = len(widths), board.rows if board.outline == "box" else board.side
    if len(rows) <= height:
        return rows
    full_rows = [row for row in rows if len(row.cells) in widths] or rows
    wordless_rows = [row for row in full_rows if not any(map(_WORD.search, set(row.cells)))]
    body = wordless_rows or full_rows
    middle = (len(body) - 1) // 2
    typical_symbols = {symbol for row in body[middle : middle + 2] for symbol in row.cells}

    def is_caption(row: TextRow) -> bool:
        symbols = set(row.cells)
        if is_axis_labels(row.cells):
            others = [other for other in body if not is_axis_labels(other.cells)]
            other_symbols = {symbol for other in others for symbol in other.cells}
            return not (symbols <= other_symbols and row.has_style_of(others))
        is_mostly_typical = 2 * len(symbols & typical_symbols) >= len(symbols)
        has_width = len(row.cells) in widths
        could_be_row = symbols <= typical_symbols or (has_width and is_mostly_typical)
        is_header = row.header_numbers[:1] == [size]
        return is_header or bool(_CAPTION.search(row.text) and not could_be_row)

    start, end = 0, len(rows)
    while end - start > height and is_caption(rows[start]):
        start += 1
    while end - start > height and is_caption(rows[end - 1]):
        end -= 1
    return rows[start:end]
