"""Pictures: strings with one row per line, and blank lines between the layers of a 3D board."""

import re
from collections.abc import Mapping
from math import prod

import placewise as pw
from placewise.formats import TextRow, check_row_widths, strip_invisible
from placewise.util import MAX_VARIABLES, format_count

EMPTY_SYMBOL, WALL_SYMBOL, HOLE_SYMBOL = ".", "#", "_"
MAX_WRITTEN_SIDE = 40
"""The cells of a larger board are written as a list."""

_SINGLE_CELL = re.compile(r"\s*(-?\w+|.)\s*")


class Picture(str):
    """A string that is written in triple quotes."""


def get_picture_size(picture: object, outline: str = "box") -> pw.Shape:
    """Return the size of `picture`, going by its first layer and row, or the side of `outline`."""
    layers = _split_layers(picture)
    if outline != "box":
        return (len(layers[0]) if outline == "triangle" else (len(layers[0]) + 1) // 2,)
    shape = len(layers[0]), len(TextRow.parse(layers[0][0]).cells)
    return (len(layers), *shape) if len(layers) > 1 else shape


def parse_picture(picture: object, board: pw.Board) -> dict[pw.Cell, str]:
    """Return the symbol on each cell, hole and wall of `board`, or raise BadInput."""
    MAX_VARIABLES.check(board.topology.cell_count)
    lines = [line for layer in _split_layers(picture) for line in layer]
    rows = (_parse_box_rows if board.outline == "box" else _parse_hexagonal_rows)(lines, board)
    if len(lines) != (height := prod(board.shape[:-1])):
        raise pw.BadInput(f"the picture has {format_count(len(lines), 'row')}, not {height}")
    symbols = (symbol for row in rows for symbol in row.cells)
    return dict(zip(board.topology.iter_cells(), symbols, strict=True))


def _parse_box_rows(lines: list[str], board: pw.Board) -> list[TextRow]:
    is_column = board.columns == 1 and all(map(_SINGLE_CELL.fullmatch, lines))
    rows = [_parse_row(line, row_number, is_column) for row_number, line in enumerate(lines, 1)]
    reason = f"the width is {board.columns}"
    if len(rows) > 2 and len(rows[1].cells) == len(rows[0].cells) + 1 and rows[1].separator == " ":
        reason += '; for hexagonal cells, give the board shape = "hexagon" or "triangle"'
    check_row_widths(rows, board.columns, reason, _make_row_error)
    return rows


def _parse_hexagonal_rows(lines: list[str], board: pw.Board) -> list[TextRow]:
    """The outline determines where each row starts, so the indentation is ignored."""
    rows = []
    for index, line in enumerate(lines[: board.rows]):
        width = len(board.topology.get_columns(index))
        rows.append(_parse_row(line, index + 1, width == 1 and bool(_SINGLE_CELL.fullmatch(line))))
        check_row_widths(rows[-1:], width, f"it has {width} on {board}", _make_row_error)
    return rows


def _parse_row(line: str, row_number: int, is_single_cell: bool) -> TextRow:
    """With `is_single_cell`, 12 is one cell and not two."""
    if is_single_cell:
        return TextRow(row_number, line, line.split())
    return TextRow.parse(line, row_number)


def _make_row_error(cause: str, row_number: int) -> pw.BadInput:
    return pw.BadInput(f"row {row_number}: {cause}")


def _split_layers(picture: object) -> list[list[str]]:
    if not isinstance(picture, str) or not (text := strip_invisible(picture).strip()):
        raise pw.BadInput(f"expected a picture with one row per line, got {picture!r}")
    return [layer.splitlines() for layer in re.split(r"\n\s*\n", text)]


def format_picture(board: pw.Board, symbols: Mapping[pw.Cell, str]) -> Picture | None:
    """Draw `symbols` on `board`. Return None if there are none, or the board is large or 3D."""
    if not symbols or len(board.shape) > 2 or max(board.shape) > MAX_WRITTEN_SIDE:
        return None
    width, topology, lines = max(map(len, symbols.values())), board.topology, []
    for row in range(board.rows):
        cells = (symbols.get((row, column), EMPTY_SYMBOL) for column in topology.get_columns(row))
        indent = " " * (topology.get_indent(row) * (width + 1) // 2)
        lines.append(indent + " ".join(symbol.rjust(width) for symbol in cells) + "\n")
    return Picture("".join(lines))
