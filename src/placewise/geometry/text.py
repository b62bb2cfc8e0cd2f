"""Boards as plain text."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, product
from string import ascii_lowercase, ascii_uppercase

from placewise.geometry.board import Board, translate_cell
from placewise.geometry.cell import Cell, Placement
from placewise.geometry.piece_styles import get_piece_style
from placewise.geometry.pieces import Piece

MAX_DISPLAY_WIDTH = 100
"""A board with more columns is printed as a grid only on request."""
EMPTY_SYMBOL, WALL_SYMBOL, HOLE_SYMBOL = ".", "#", "_"

_EXTENDED_LATIN = range(0x100, 0x250)
_TILE_LETTERS = ascii_uppercase + ascii_lowercase


def get_piece_symbols(pieces: Iterable[Piece]) -> dict[str, str]:
    """Return a distinct character for each of `pieces`, by name.

    A piece gets its style's symbol or its initial, in lower case if it is black. If that is
    already in use, it gets the first unused letter.
    """
    symbols: dict[str, str] = {}
    for piece in pieces:
        preferred = get_piece_style(piece.kind).symbol or piece.kind[:1].upper()
        if piece.colour == "black":
            preferred = preferred.lower()
        candidates = chain([preferred], ascii_uppercase, map(chr, _EXTENDED_LATIN))
        valid = (symbol for symbol in candidates if symbol.isalpha() or symbol == "*")
        unused = (symbol for symbol in valid if symbol not in symbols.values())
        symbols[piece.name] = next(unused, "?")
    return symbols


def format_board(
    board: Board,
    pieces: Sequence[Piece],
    placements: Iterable[Placement],
    marked: Collection[Cell] = (),
) -> str:
    """Return `placements` on `board` as text, with the `marked` cells in brackets.

    Each row is a line, and a blank line separates the layers of a box. Hexagonal cells are
    staggered by indentation.
    """
    symbol_by_cell = (
        dict.fromkeys(board.walls, WALL_SYMBOL)
        | dict.fromkeys(board.holes, HOLE_SYMBOL)
        | label_placements(board, pieces, placements)
    )
    marked, empty_row = set(marked), [EMPTY_SYMBOL] * board.columns
    if board.outline != "box":
        return "\n".join(
            _format_hexagonal_row(board, row, symbol_by_cell, marked) for row in range(board.rows)
        )
    rows = defaultdict[Cell, list[str]](empty_row.copy)  # by all coordinates but the column
    for cell in filter(board.is_in_bounds, symbol_by_cell):
        rows[cell[:-1]][cell[-1]] = symbol_by_cell[cell]

    def format_row(row_key: Cell) -> str:
        if not marked:
            return " ".join(rows[row_key])
        return "".join(
            f"[{symbol}]" if (*row_key, column) in marked else f" {symbol} "
            for column, symbol in enumerate(rows[row_key])
        ).rstrip()

    return "\n\n".join(
        "\n".join(format_row((*layer, row)) for row in range(board.rows))
        for layer in product(*map(range, board.shape[:-2]))
    )


def _format_hexagonal_row(
    board: Board, row: int, symbol_by_cell: dict[Cell, str], marked: set[Cell]
) -> str:
    cells = [(row, column) for column in board.topology.get_columns(row)]
    symbols = [symbol_by_cell.get(cell, EMPTY_SYMBOL) for cell in cells]
    if marked:
        symbols = [
            f"[{symbol}]" if cell in marked else f" {symbol} "
            for cell, symbol in zip(cells, symbols, strict=True)
        ]
    half_cell = "  " if marked else " "
    return (half_cell * board.topology.get_indent(row) + " ".join(symbols)).rstrip()


def label_placements(
    board: Board, pieces: Sequence[Piece], placements: Iterable[Placement]
) -> dict[Cell, str]:
    """Return the character of each occupied cell. Touching tiles of the only type differ."""
    if len(pieces) == 1 and pieces[0].shapes:
        return _label_identical_tiles(board, placements)
    symbols = get_piece_symbols(pieces)
    return {cell: symbols.get(name, "?") for cells, name in placements for cell in cells}


def _label_identical_tiles(board: Board, tiles: Iterable[Placement]) -> dict[Cell, str]:
    """Give each tile the first letter that no touching tile has (greedy graph colouring)."""
    letters = dict[Cell, str]()
    steps = [step for step in product((-1, 0, 1), repeat=len(board.shape)) if any(step)]
    for tile in tiles:
        cells = filter(board.is_in_bounds, tile.cells)
        used = {letters.get(translate_cell(board, cell, step)) for cell in cells for step in steps}
        letter = next((letter for letter in _TILE_LETTERS if letter not in used), "?")
        letters.update(dict.fromkeys(tile.cells, letter))
    return letters
