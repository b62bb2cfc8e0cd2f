"""Akari: bulbs light every cell and not each other, and a numbered wall counts adjacent bulbs."""

import re
from collections.abc import Mapping
from dataclasses import replace

import placewise as pw
from placewise.formats import BoardAnnotations, TextRow, get_grid_width, is_axis_labels, parse_rows

type Walls = Mapping[pw.Cell, int | None]
"""Each wall's clue, or None if it has none."""

_OPEN_SYMBOLS = set("-._\u00b7\u2013")
_WALL_SYMBOLS = set("xX#\u25a0")
_CLUE_SYMBOLS = set("01234")
_SYMBOLS = _OPEN_SYMBOLS | _WALL_SYMBOLS | _CLUE_SYMBOLS
_BULB = pw.Piece("bulb", rides=pw.piece("rook").rides)
_LIGHTING_RULES = (pw.NoAttack(), pw.Dominate())
_BRACKET = re.compile(r"[\[\]{}]")
_WORD = re.compile(r"(?![xX]{3})[^\W\d_]{3}")


def make_akari(shape: pw.Shape, walls: Walls) -> pw.Puzzle:
    """Return the Akari with `walls` on a board of `shape`."""
    board = pw.Board(shape, walls=walls)
    clues = [_make_clue_rule(board, wall, clue) for wall, clue in walls.items() if clue is not None]
    problem = pw.Problem(board, _BULB, [*_LIGHTING_RULES, *clues], name="akari")
    return pw.Puzzle("akari", "Akari", lambda: problem, sized=False)


def _make_clue_rule(board: pw.Board, wall: pw.Cell, clue: int) -> pw.Among:
    # Checkpoint fingerprints include the label, so its wording is fixed.
    label = f"the space around the {clue} on {board.name(wall)}"
    return pw.Among(clue, cells=_get_neighbours(board, wall), label=label)


def _get_neighbours(board: pw.Board, wall: pw.Cell) -> tuple[pw.Cell, ...]:
    row, column = wall
    adjacent = ((row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column))
    return tuple(cell for cell in adjacent if cell in board)


def match_akari(problem: pw.Problem) -> Walls | None:
    """Return the walls if `problem` has the structure of an Akari, and otherwise None."""
    board, piece = problem.board, problem.pieces[0]
    is_rectangle = replace(board, walls=frozenset()).is_plain
    is_bulb = len(problem.pieces) == 1 and replace(piece, name=_BULB.name, colour=None) == _BULB
    has_lighting = all(rule in problem.rules for rule in _LIGHTING_RULES)
    if problem.goal or not (is_rectangle and is_bulb and has_lighting):
        return None
    clues = BoardAnnotations(problem).clues
    counts = {(_get_neighbours(board, wall), clue) for wall, clue in clues.items() if clue <= 4}
    for rule in problem.rules:
        is_clue = type(rule) is pw.Among and (rule.cells, rule.exactly) in counts
        if not (is_clue or rule in _LIGHTING_RULES):
            return None
    return {wall: clues.get(wall) for wall in board.walls}


def read_akari(source: pw.Source) -> pw.Puzzle | None:
    """Return the Akari in `source`; None for another format. Raise BadInput if it is malformed."""
    if not (rows := _find_grid_rows(source)):
        return None
    header, *body = rows
    if not (body and _is_header(header, body)):
        _check_no_axis_labels(source, rows)
        _check_no_empty_lines(source, rows)
        return parse_akari_rows(source, rows, _OPEN_SYMBOLS, _WALL_SYMBOLS)
    puzzle = parse_akari_rows(source, body, _OPEN_SYMBOLS, _WALL_SYMBOLS)
    height, width = len(body), len(body[0].cells)
    if set(header.header_numbers) != {height, width}:
        cause = f"this header does not fit a grid of {height}x{width}"
        raise source.make_error(cause, header.line_number)
    return puzzle


def parse_akari_rows(
    source: pw.Source, rows: list[TextRow], open_symbols: set[str], wall_symbols: set[str]
) -> pw.Puzzle:
    """Return the Akari in `rows`. Raise BadInput for a symbol that is in neither set nor a clue."""
    walls: dict[pw.Cell, int | None] = {}
    width = get_grid_width(source, rows)
    for row_index, row in enumerate(rows):
        for column, symbol in enumerate(row.cells):
            if symbol in _CLUE_SYMBOLS or symbol in wall_symbols:
                walls[row_index, column] = int(symbol) if symbol in _CLUE_SYMBOLS else None
            elif symbol not in open_symbols:
                cause = (
                    f"cell {column + 1} is {symbol!r}, not an open cell, a wall or a clue 0 to 4"
                )
                raise source.make_error(cause, row.line_number)
    return make_akari((len(rows), width), walls)


def _find_grid_rows(source: pw.Source) -> list[TextRow]:
    """Return the grid's rows and any size header; empty if `source` is not an Akari."""
    if not any(symbol in source.text for symbol in _OPEN_SYMBOLS):
        return []
    lines = parse_rows(source, check_size=True)
    indices = [index for index, row in enumerate(lines) if not _is_title(row)]
    rows = lines[indices[0] : indices[-1] + 1] if indices else []
    if any(_BRACKET.search(row.text) for row in rows):  # JSON, whose 1.0 looks like three cells
        return []
    # Rows of region letters look like titles, and a line of dashes under them like a grid.
    is_underline = len(rows) < 2 or all(row.is_border or _is_all_open(row) for row in rows)
    if not _is_akari(rows) or (is_underline and len(lines) > len(rows)):
        return []
    indices += [  # a row with unknown symbols can look like a title
        index
        for index, row in enumerate(lines)
        if len(row.cells) == len(rows[-1].cells) and not _OPEN_SYMBOLS.isdisjoint(row.cells)
    ]
    return lines[min(indices) : max(indices) + 1]


def _is_title(row: TextRow) -> bool:
    return bool(_WORD.search(row.text)) and 2 * _count_akari_symbols(row) <= len(row.cells)


def _is_all_open(row: TextRow) -> bool:
    return _OPEN_SYMBOLS.issuperset(row.cells)


def _count_akari_symbols(row: TextRow) -> int:
    return sum(map(_SYMBOLS.__contains__, row.cells))


def _is_akari(rows: list[TextRow]) -> bool:
    """Whether most rows are open cells and walls. A region grid has dashes only as borders."""
    akari_rows = [
        row
        for row in rows
        if 3 * _count_akari_symbols(row) >= 2 * len(row.cells) and "+" not in row.text
    ]
    open_rows = [row for row in akari_rows if not _OPEN_SYMBOLS.isdisjoint(row.cells)]
    if not open_rows or 2 * len(open_rows) < len(rows) - 1 or len(open_rows) == 1 < len(rows) - 2:
        return False
    return len(akari_rows) >= len(rows) - 1 or not all(map(_is_all_open, open_rows))


def _is_header(row: TextRow, body: list[TextRow]) -> bool:
    could_be_row = len(row.cells) == len(body[0].cells) and _SYMBOLS.issuperset(row.cells)
    is_two_column_size = row.cells == [str(len(body)), "2"]
    return len(row.header_numbers) in (1, 2) and (not could_be_row or is_two_column_size)


def _check_no_axis_labels(source: pw.Source, rows: list[TextRow]) -> None:
    """Reject row or column numbers, which would be read as clues."""
    for name, cells in (("row", rows[0].cells), ("column", [row.cells[0] for row in rows])):
        if is_axis_labels(cells):
            cause = f"the first {name} could be labels or cells; delete it, or add a size header"
            raise source.make_error(cause, rows[0].line_number)


def _check_no_empty_lines(source: pw.Source, rows: list[TextRow]) -> None:
    """Reject an empty row or column inside a table: it could be padding or open cells."""
    hint = "delete it, fill it with -, or add a size header"
    lines, line_numbers = source.text.splitlines(), {row.line_number for row in rows}
    for line_number in range(rows[0].line_number, rows[-1].line_number):
        if line_number not in line_numbers and TextRow.parse(lines[line_number - 1]).fields[1:]:
            raise source.make_error(f"every cell of this row is empty; {hint}", line_number)
    columns = {column for row in rows for column, field in enumerate(row.fields) if field}
    if empty_columns := set(range(min(columns, default=0), max(columns, default=0))) - columns:
        raise source.make_error(f"every cell of column {min(empty_columns) + 1} is empty; {hint}")
