"""The parameters that the puzzle families share: their descriptions, and the board's."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import placewise as pw
from placewise.loading import create_outline, evaluate_on_cells, is_condition, parse_number
from placewise.sizes import box
from placewise.util import error_context

PARAMETERS = {
    "shape": "hexagon or triangle: hexagonal cells, and the size is the side",
    "wrap": "cylinder (left joins right), torus, mobius (left joins right upside down) or klein",
    "dimensions": "3 or more makes a single side length a cube",
    "holes": "squares that are cut out; riders pass over them",
    "walls": "squares that are cut out and stop riders",
    "given": "squares that must be occupied, such as a1,c5 or (0,1),(2,3) or row==column",
    "blocked": "squares that must be empty",
    "symmetric": "half-turn, quarter-turn, left-right, top-bottom, diagonal or antidiagonal; "
    "on hexagonal cells also third-turn, sixth-turn, shallow-diagonal or shallow-antidiagonal",
    "blocking": "true: pieces stop riders",
    "blockers": "the number of further pieces that attack nothing, may be attacked and stop riders",
    "attacks": "the number of others that each piece attacks, or a range such as 1..2",
    "connected": "true: the pieces are connected under their own moves, or without moves by edges",
    "maximal": "true: no piece can be added without breaking a rule",
    "forbid": "patterns that the pieces must not form, such as xx/xx or xxx,x./.x",
    "copies": "what is forbidden besides shifts of a pattern: turns, scalings, both, or tilts",
    "weights": "a formula in row and column that gives each cell's weight, for sum=",
    "sum": "the total weight of the occupied cells: a number, a range such as ..9, max or min",
}
ATTACK_KEYS = ("walls", "blocking", "blockers", "attacks")
"""The parameters that have no meaning for pieces without moves."""
PIECE_HELP = "a name, leaper:2:3, rider:1:2, or several joined by +"
COUNT_HELP = "a number, a formula such as 2n-1, any, max or min"


def omit_parameters(*keys: str) -> dict[str, str]:
    """Return `PARAMETERS` without `keys`."""
    return {key: text for key, text in PARAMETERS.items() if key not in keys}


def create_board(size: pw.Shape, parameters: Mapping[str, Any]) -> pw.Board:
    """Return the board of `size`, with the `parameters` shape, dimensions, wrap, holes, walls."""
    wrap, dimensions = parameters.get("wrap", "none"), None
    if "dimensions" in parameters:
        dimensions = parse_number("dimensions", parameters["dimensions"], pw.Board(box(size)), 2)
    board = create_outline(size, parameters.get("shape", "box"), wrap, dimensions)
    keys = [key for key in ("holes", "walls") if key in parameters]
    obstacles = {key: parse_squares(key, parameters[key], board) for key in keys}
    return replace(board, **obstacles) if obstacles else board


def parse_squares(name: str, value: Any, board: pw.Board) -> Any:
    """Return the cells that satisfy the condition `value`, or else `value` as it is."""
    if not is_condition(value):
        return value
    with error_context(name):
        return [cell for cell, holds in evaluate_on_cells(value, board).items() if holds]


def parse_bounds(name: str, value: object, board: pw.Board, minimum: int | None) -> dict[str, Any]:
    """Return the keyword arguments of a counting rule for K, LO..HI, LO.. or ..HI."""
    lower, separator, upper = str(value).partition("..")
    if not separator or not (lower or upper):
        return {"exactly": parse_number(name, value, board, minimum)}
    texts = {"at_least": lower, "at_most": upper}
    return {key: parse_number(name, text, board, minimum) for key, text in texts.items() if text}
