"""Separates pieces from region labels in a picture that shows both."""

from placewise.errors import BadInput
from placewise.formats.symbols import (
    BLANK_SYMBOLS,
    BRACKETED_SYMBOL,
    DEFINITE_PIECE_SYMBOLS,
    GLYPH_TO_LETTER,
    POSSIBLE_PIECE_SYMBOLS,
    SymbolGrid,
)
from placewise.geometry.cell import Cell
from placewise.geometry.text import EMPTY_SYMBOL, WALL_SYMBOL, get_piece_symbols
from placewise.problem.problem import Problem
from placewise.rules import PerRegion

_PIECE_SYMBOLS = DEFINITE_PIECE_SYMBOLS | (POSSIBLE_PIECE_SYMBOLS - set("1@"))
_HINT = "mark pieces with *"


def strip_region_labels(problem: Problem, grid: SymbolGrid) -> SymbolGrid:
    """Return `grid` without brackets and, if it shows the regions, with only pieces and blanks.

    A piece is a label with a marker (`A*`, `[A]`), a symbol in place of a label, or a label in the
    rarer letter case. Raises BadInput if that is ambiguous, or if a region has two labels.
    """
    rule = next((rule for rule in problem.rules if isinstance(rule, PerRegion)), None)
    unbracketed = {
        cell: symbol[1:-1] if BRACKETED_SYMBOL.fullmatch(symbol) else symbol
        for cell, symbol in grid.items()
    }
    if not (
        rule
        and problem.choices.has_one_variable_per_cell
        and _has_region_labels(problem, rule, unbracketed)
    ):
        return unbracketed
    board = problem.board
    on_board = {cell: symbol for cell, symbol in grid.items() if cell in board}
    occupied = (
        {cell for cell, symbol in grid.items() if _get_label(symbol) != symbol.upper()}
        or _find_replaced_labels(rule, grid)
        or _find_rarer_case(on_board)
    )
    for name, cells in rule.cells_by_region.items():
        labelled = [cell for cell in cells if cell in on_board and cell not in occupied]
        for cell in labelled:
            if grid[cell].upper() != grid[first := labelled[0]].upper():
                raise BadInput(
                    f"region {name} is drawn as {grid[first]!r} at {board.name(first)} "
                    f"but as {grid[cell]!r} at {board.name(cell)}; {_HINT}"
                )
    return {cell: "*" if cell in occupied else EMPTY_SYMBOL for cell in grid}


def _has_region_labels(problem: Problem, rule: PerRegion, grid: SymbolGrid) -> bool:
    """Whether `grid` has the puzzle's own labels, or several symbols that can only be labels."""
    regions = rule.cells_by_region.items()
    match_count = sum(grid[cell].upper() == name for name, cells in regions for cell in cells)
    labels = set(map(_get_label, set(grid.values()))).difference(
        map(str.upper, get_piece_symbols(problem.pieces).values()),
        DEFINITE_PIECE_SYMBOLS,
        POSSIBLE_PIECE_SYMBOLS,
        BLANK_SYMBOLS,
    )
    return len(labels) > 1 or (len(regions) > 2 and 2 * match_count > len(grid))


def _get_label(symbol: str) -> str:
    """Return `symbol` in upper case without a piece marker: G for [G] or G*."""
    if bracketed := BRACKETED_SYMBOL.fullmatch(symbol):
        return bracketed[1].upper()
    label = "".join(char for char in symbol if char.isalnum() or not _is_piece(char))
    return (label or symbol).upper()


def _is_piece(symbol: str) -> bool:
    return symbol.translate(GLYPH_TO_LETTER).upper() in _PIECE_SYMBOLS


def _find_replaced_labels(rule: PerRegion, grid: SymbolGrid) -> set[Cell]:
    """Return the cells with a piece symbol in place of their label, which can be O or Q too."""
    labels = {cell: name for name, cells in rule.cells_by_region.items() for cell in cells}
    # A cell in no region is drawn as #, which is a piece anywhere else.
    replaced = {
        cell: symbol
        for cell, symbol in grid.items()
        if _is_piece(symbol) and symbol != labels.get(cell, WALL_SYMBOL)
    }
    if ambiguous := set(replaced.values()) & rule.cells_by_region.keys():
        raise BadInput(f"{min(ambiguous)!r} is both a region label and a piece symbol; {_HINT}")
    occupied = {cell for cell, symbol in replaced.items() if not symbol.isalpha()} or set(replaced)
    if len(symbols := sorted({replaced[cell].upper() for cell in occupied})) > 1:
        raise BadInput(f"either {symbols[0]!r} or {symbols[1]!r} could be a piece; {_HINT}")
    return occupied


def _find_rarer_case(grid: SymbolGrid) -> set[Cell]:
    upper_case = {cell for cell, symbol in grid.items() if symbol.isupper()}
    lower_case = {cell for cell, symbol in grid.items() if symbol.islower()}
    return min(upper_case, lower_case, key=len)
