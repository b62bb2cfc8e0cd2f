"""Parses the table `board`."""

from functools import partial

import placewise as pw
from placewise.formats import error_context
from placewise.loading import create_outline, get_formula_variables
from placewise.util import evaluate_formula, parse_int
from placewise_files.toml.context import BoardContext, ExpansionBudget, is_weight_formula
from placewise_files.toml.pictures import (
    EMPTY_SYMBOL,
    HOLE_SYMBOL,
    WALL_SYMBOL,
    get_picture_size,
    parse_picture,
)
from placewise_files.toml.validation import (
    TomlTable,
    attach_token,
    ensure_list,
    parse_key,
    parse_sides,
    parse_string,
)

BOARD_KEYS = ("size", "shape", "dimensions", "wrap", "picture", "holes", "walls")


def find_sides(board_table: TomlTable, document: TomlTable) -> list[object]:
    """Return the side formulas from `size` or the first picture; empty if the file has neither."""
    if "size" in board_table:
        with error_context("board"):
            return parse_key(board_table, "size", parse_sides) or []
    with error_context("board"):
        with attach_token(shape := board_table.get("shape", "box")):
            outline = create_outline((0,), shape).outline
        get_size = partial(get_picture_size, outline=outline)
        if "picture" in board_table:
            return list(get_size(board_table["picture"]))
    for table in [*ensure_list(document.get("rules")), document.get("goal")]:
        for key in ("regions", "picture", "weights"):
            value = table.get(key) if isinstance(table, dict) else None
            if isinstance(value, str) and not (key == "weights" and is_weight_formula(value)):
                return list(parse_key({key: value}, key, get_size) or ())
    return []


def parse_board(table: TomlTable, sides: list[object], size: pw.Shape) -> BoardContext:
    """Return the context of the board with these `sides`, for `size` from the command line."""
    if sides and len(size) > 1:
        raise pw.BadInput("the size is a formula in n, so give one number for n")
    size_variables = {"n": size[0]} if sides and size else {}
    lengths = []
    for side in sides:
        with error_context("size"), attach_token(side):
            lengths.append(evaluate_formula(side, size_variables))
    dimensions = parse_key(table, "dimensions", lambda value: parse_int("the value", value, 2))
    outline, wrap = (parse_key(table, key, parse_string) for key in ("shape", "wrap"))
    with attach_token(wrap or outline):
        board = create_outline(
            tuple(lengths) or size,
            "box" if outline is None else outline,
            wrap or "none",
            dimensions,
        )
    variables, budget = get_formula_variables(board) | size_variables, ExpansionBudget()
    del variables["cells"]  # it depends on the holes and walls
    symbols = parse_key(table, "picture", lambda value: parse_picture(value, board)) or {}
    if unknown := set(symbols.values()) - {EMPTY_SYMBOL, WALL_SYMBOL, HOLE_SYMBOL}:
        raise pw.BadInput(
            f"the picture has {min(unknown)!r}; draw a cell as {EMPTY_SYMBOL}, "
            f"a wall as {WALL_SYMBOL} and a hole as {HOLE_SYMBOL}"
        )

    def get_cells(key: str, symbol: str) -> list[pw.Cell]:
        listed_cells = parse_key(table, key, BoardContext(board, variables, budget).parse_squares)
        return [*(listed_cells or ()), *(cell for cell in symbols if symbols[cell] == symbol)]

    holes, walls = get_cells("holes", HOLE_SYMBOL), get_cells("walls", WALL_SYMBOL)
    board = pw.Board(board.shape, board.wrap, holes, walls, board.outline)
    return BoardContext(board, variables | {"cells": board.area}, budget)
