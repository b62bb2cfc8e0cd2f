"""Puzzle parameters that built-in puzzles and file formats share."""

import re
from collections.abc import Mapping
from contextlib import suppress

from placewise.errors import BadInput
from placewise.geometry.board import OUTLINES, Board
from placewise.geometry.cell import Cell, Shape
from placewise.problem.goal import Goal, fewest, most
from placewise.rules import Rule, Total
from placewise.sizes import box
from placewise.util.source import error_context
from placewise.util.validation import parse_choice, parse_int

_GOAL_FACTORIES = {"max": most, "min": fewest}


def create_outline(
    sides: Shape, shape: object = "box", wrap: str = "none", dimensions: int | None = None
) -> Board:
    """Return the board, without holes or walls, for a size and these parameters, or raise BadInput.

    `shape` is "box", or "hexagon" or "triangle", which take a single side.
    """
    if (outline := parse_choice("shape", shape, OUTLINES)) == "box":
        return Board(box(sides, dimensions), wrap)
    if len(sides) > 1:
        size = "x".join(map(str, sides))
        raise BadInput(f"shape={outline} takes one number, the side, as its size; got {size}")
    if dimensions not in (None, 2):
        raise BadInput(f"shape={outline} has two dimensions, got dimensions={dimensions}")
    return Board(sides[0], wrap, outline=outline)


def get_formula_variables(board: Board) -> dict[str, int]:
    """Return the values of `n` (`board.side`), `rows`, `columns` and `cells` for `board`."""
    lengths = {"n": board.side, "rows": board.rows, "columns": board.columns}
    return lengths | {"cells": board.area}


def parse_number(name: str, value: object, board: Board, minimum: int | None = 0) -> int:
    """Like `parse_int`, but `value` may be a formula in the variables of `board`, such as 2n-1."""
    if isinstance(value, str):
        with suppress(ValueError):
            value = int(value)
    if isinstance(value, str):
        from placewise.util.formulas import evaluate_formula

        with error_context(f"{name} must be an integer or a formula in n, got {value!r}"):
            name, value = f"{name}={value}", evaluate_formula(value, get_formula_variables(board))
    return parse_int(name, value, minimum)


def is_condition(squares: object) -> bool:
    """Return whether `squares` is a formula with a comparison, and not a list of squares."""
    return isinstance(squares, str) and bool(re.search("[<=>]", squares))


def evaluate_on_cells(
    formula: object, board: Board, variables: Mapping[str, int] | None = None
) -> dict[Cell, int]:
    """Return the value of `formula` on each cell of `board`, or raise BadInput.

    Its names are `variables`, by default those of `board`, and the cell's 0-based `row`, `column`
    and, in three or more dimensions, `layer`.
    """
    from placewise.util.formulas import evaluate_formula

    scope, values = dict(variables or get_formula_variables(board)), {}
    for cell in board.cells:
        scope.update(zip(("column", "row", "layer"), reversed(cell), strict=False))
        values[cell] = evaluate_formula(formula, scope)
    return values


def parse_piece_count(
    value: object, board: Board, piece: str | None = None
) -> tuple[list[Rule], Goal | None]:
    """Return the rules and the goal for the parameter `pieces=value`.

    Args:
        value: An integer or a formula, which fixes the count; "any"; "max"; or "min".
        board: Gives the variables of a formula.
        piece: Count only the pieces with this name, type or colour.

    Raises:
        BadInput: For any other `value`.
    """
    keyword = str(value).strip().lower()
    if keyword in _GOAL_FACTORIES:
        return [], _GOAL_FACTORIES[keyword](piece)
    if keyword == "any":
        return [], None
    if keyword.isalpha() and keyword not in get_formula_variables(board):
        raise BadInput(f"pieces must be a number, a formula in n, any, max or min, got {value!r}")
    return [Total(parse_number("pieces", value, board), piece=piece)], None
