"""Converts the symbols in a picture of a solution to placements."""

import re
from collections import Counter, defaultdict

from placewise.errors import BadInput
from placewise.geometry.cell import Cell, Placement
from placewise.geometry.text import EMPTY_SYMBOL, HOLE_SYMBOL, WALL_SYMBOL, get_piece_symbols
from placewise.problem.problem import Problem
from placewise.rules import Blocked
from placewise.util.source import error_context

type SymbolGrid = dict[Cell, str]

BLANK_SYMBOLS = {EMPTY_SYMBOL, HOLE_SYMBOL, *"-+0\u00b7\u2022\u2013\u2014\u25a1\u25fb\u2b1c\u2b1b"}
_CROSSES = set("X\u00d7\u2716\u2717\u274c")
DEFINITE_PIECE_SYMBOLS = set("Q\u2605\u2606\u2b50\U0001f451\U0001f4a1")
"""A queen, stars, a crown and a light bulb."""
POSSIBLE_PIECE_SYMBOLS = {*_CROSSES, *"*O1@\u25cf\u25cb", WALL_SYMBOL}
"""These are pieces only if the picture has no definite piece symbol."""
GLYPH_TO_LETTER = str.maketrans("♔♕♖♗♘♙◇♚♛♜♝♞♟◆", "KQRBNPPkqrbnpp")
BRACKETED_SYMBOL = re.compile(r"[\[(<](\w{1,3}|[^\w\s])[\])>]")

_OBSTACLE_SYMBOLS = {*BLANK_SYMBOLS, *_CROSSES, *"01234@\u25a0", WALL_SYMBOL}
"""What a hole, a wall or a blocked cell may be drawn as."""


def get_piece_name(problem: Problem, symbol: str) -> str:
    """Return the name of the piece for `symbol`, or raise BadInput.

    The empty symbol stands for the only piece type.
    """
    names = {letter: name for name, letter in get_piece_symbols(problem.pieces).items()}
    letter = symbol.translate(GLYPH_TO_LETTER)
    if letter in names:
        return names[letter]
    aliases = {"", *DEFINITE_PIECE_SYMBOLS, *POSSIBLE_PIECE_SYMBOLS, *map(str.upper, names)}
    if len(names) == 1 and letter.upper() in aliases:
        return problem.pieces[0].name
    if letter.upper() in names and not any(piece.colour for piece in problem.pieces):
        return names[letter.upper()]
    legend = ", ".join(f"{letter} for {name}" for letter, name in names.items())
    if not symbol:
        raise BadInput(f"the piece types are missing; write {legend} before each cell")
    raise BadInput(f"{symbol!r} is not a piece of this puzzle, which has {legend}")


def find_placements(problem: Problem, grid: SymbolGrid) -> list[Placement]:
    """Return the pieces in `grid`. Raise BadInput for an unknown or ambiguous symbol."""
    obstacles = problem.board.holes | problem.board.walls
    obstacles |= {cell for rule in problem.rules if type(rule) is Blocked for cell in rule.cells}
    nonblank = {cell: symbol for cell, symbol in grid.items() if symbol not in BLANK_SYMBOLS}
    if problem.choices.has_one_variable_per_cell:
        return _find_identical_pieces(problem, nonblank, obstacles, len(nonblank) < len(grid))
    piece_symbols, cells_by_symbol = get_piece_symbols(problem.pieces).values(), defaultdict(list)
    for cell, symbol in nonblank.items():
        is_obstacle = cell in obstacles and symbol.upper() in _OBSTACLE_SYMBOLS
        if symbol in piece_symbols or not is_obstacle:
            cells_by_symbol[symbol].append(cell)
    placements = []
    for symbol, cells in cells_by_symbol.items():
        # With one tile type, each tile may have a letter of its own.
        name = _get_piece_name_on(problem, "" if len(piece_symbols) == 1 else symbol, cells[0])
        is_tile = problem.pieces_by_name[name].shapes
        groups = _split_into_tiles(problem, name, cells) if is_tile else [(cell,) for cell in cells]
        placements += [Placement(group, name) for group in groups]
    return placements


def _get_piece_name_on(problem: Problem, symbol: str, cell: Cell) -> str:
    with error_context(f"cell {problem.board.name(cell)}"):
        return get_piece_name(problem, symbol)


def _find_identical_pieces(
    problem: Problem, nonblank: SymbolGrid, obstacles: frozenset[Cell], has_blanks: bool
) -> list[Placement]:
    """Return the placements of the only piece type, which any of many symbols may stand for."""
    (default_symbol,) = get_piece_symbols(problem.pieces).values()
    definite_symbols = {default_symbol.upper(), *DEFINITE_PIECE_SYMBOLS}
    grid = {cell: symbol.translate(GLYPH_TO_LETTER).upper() for cell, symbol in nonblank.items()}
    counts = Counter(
        symbol
        for cell, symbol in grid.items()
        if cell not in obstacles or symbol not in _OBSTACLE_SYMBOLS
    )
    for symbol in sorted(counts.keys() - definite_symbols):  # raises for an unknown symbol
        _get_piece_name_on(problem, symbol, next(cell for cell in grid if grid[cell] == symbol))
    piece_symbols = counts.keys() & definite_symbols or set(list(counts)[:1])
    other_symbols = counts.keys() - piece_symbols
    # Players cross out the cells that they exclude, and some programs fill them with * or o.
    is_background = (
        piece_symbols <= definite_symbols
        and len(other_symbols) == 1
        and (other_symbols <= _CROSSES or not has_blanks)
        and 2 * counts[min(other_symbols)] > counts.total()
    )
    if other_symbols and not is_background:
        raise BadInput(
            f"the picture has the symbols {' and '.join(map(repr, sorted(counts)))}, and either "
            f"could be a piece; draw pieces as {default_symbol} and empty cells as {EMPTY_SYMBOL}"
        )
    return [
        Placement((cell,), problem.pieces[0].name)
        for cell, symbol in grid.items()
        if symbol in piece_symbols and not (cell in obstacles and symbol in (WALL_SYMBOL, "@"))
    ]


def _split_into_tiles(problem: Problem, name: str, cells: list[Cell]) -> list[tuple[Cell, ...]]:
    """Partition `cells` by unit propagation: place each tile that is the only one to fit a cell."""
    uncovered, pending, choices = set(cells), list(cells), problem.choices
    tiles: list[tuple[Cell, ...]] = []
    while pending:
        if (cell := pending.pop()) not in uncovered:
            continue
        candidates = [choices[variable].cells for variable in choices.on([cell], name)]
        fitting = [tile for tile in candidates if uncovered.issuperset(tile)]
        if not fitting:
            return [*tiles, tuple(uncovered)]  # an invalid tile, which verification reports
        if len(fitting) == 1:
            tiles.append(fitting[0])
            uncovered.difference_update(fitting[0])
            overlapping = choices.on(fitting[0], name)
            pending += {cell for variable in overlapping for cell in choices[variable].cells}
    if uncovered:
        raise BadInput(
            f"around {problem.board.name(min(uncovered))}, the picture does not show where one "
            f"{name} ends and the next begins; write the solution as pairs or jsonl"
        )
    return tiles
