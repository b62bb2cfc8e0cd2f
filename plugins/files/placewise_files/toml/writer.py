"""Writes a problem as a TOML file that reads back as an equal problem."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from itertools import starmap
from typing import Any

import tomlkit

import placewise as pw
from placewise_files.toml.figures import serialize_figure
from placewise_files.toml.pictures import HOLE_SYMBOL, WALL_SYMBOL, Picture, format_picture
from placewise_files.toml.pieces import serialize_piece
from placewise_files.toml.rules import CELL_KEYS, RULE_CLASS_NAMES
from placewise_files.toml.validation import TomlTable

_KIND_BY_RULE_TYPE = {getattr(pw, name): kind for kind, name in RULE_CLASS_NAMES.items()}


def write_toml(problem: pw.Problem, solutions: Iterable[pw.Solution] = ()) -> Iterator[str]:
    """Yield `problem` table by table. Raise BadInput for a custom rule or an objective bound."""
    if problem.objective_lower_bound is not None:
        raise pw.BadInput("TOML cannot express an objective bound")
    board = problem.board
    tables = [
        ("[board]", _serialize_board(board)),
        *(("[[pieces]]", serialize_piece(piece, board)) for piece in problem.pieces),
        *(("[[rules]]", _serialize_rule(rule, problem)) for rule in problem.rules),
        *([("[goal]", _serialize_goal(problem.goal, board))] if problem.goal else []),
    ]
    yield _format_pair("name", problem.name) + "\n"
    for heading, table in tables:
        yield "\n".join(["", heading, *starmap(_format_pair, table.items()), ""])


def _format_pair(key: str, value: object) -> str:
    """Format `key = value`. tomlkit's own tables take quadratic time in their number of keys."""
    return f"{tomlkit.key(key).as_string()} = {_format_value(value)}"


def _format_value(value: object) -> str:
    if isinstance(value, Picture):  # it has no character that needs escaping
        return f'"""\n{value}"""'
    if isinstance(value, dict):
        return f"{{ {', '.join(starmap(_format_pair, value.items()))} }}"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[\n" + "".join(f"  {_format_value(table)},\n" for table in value) + "]"
    return tomlkit.item(value).as_string()


def _serialize_board(board: pw.Board) -> TomlTable:
    table: TomlTable = {"size": board.size}
    if board.outline != "box":
        table = {"size": board.side, "shape": board.outline}
    if board.wrap != "none":
        table["wrap"] = board.wrap
    symbols = dict.fromkeys(board.holes, HOLE_SYMBOL) | dict.fromkeys(board.walls, WALL_SYMBOL)
    if picture := format_picture(board, symbols):
        return table | {"picture": picture}
    obstacles = {"holes": board.holes, "walls": board.walls}
    return table | {key: _format_squares(board, cells) for key, cells in obstacles.items() if cells}


def _serialize_rule(rule: Any, problem: pw.Problem) -> TomlTable:
    if type(rule) not in _KIND_BY_RULE_TYPE:  # a subclass may have another meaning
        raise pw.BadInput(f"TOML cannot express the rule {type(rule).__name__}")
    table: TomlTable = {"kind": _KIND_BY_RULE_TYPE[type(rule)]}
    if type(rule) is pw.Among and (unlabelled := replace(rule, label="")).bind(problem) == rule:
        rule = unlabelled  # binding restores the default label
    elif hasattr(rule, "rules") and (implicit := replace(rule, rules=None)).bind(problem) == rule:
        rule = implicit
    for field in fields(rule):
        value = getattr(rule, field.name)
        if field.name in CELL_KEYS:
            table[field.name] = _format_squares(problem.board, value)
        elif field.name == "regions":
            table[field.name] = _serialize_regions(problem.board, dict(value))
        elif field.name == "weights":
            table[field.name] = _serialize_weights(problem.board, value)
        elif field.name == "pattern":
            table[field.name] = serialize_figure(value)
        elif field.name == "rules" and value is not None:
            table[field.name] = [_serialize_rule(inner_rule, problem) for inner_rule in value]
        elif value != field.default:
            table[field.name] = value
    return table


def _serialize_regions(board: pw.Board, regions: dict[str, tuple[pw.Cell, ...]]) -> object:
    labels = {cell: name for name, cells in regions.items() for cell in cells}
    # A picture cannot show overlaps or empty regions, and orders regions by their first cells.
    is_drawable = (
        len(labels) == sum(map(len, regions.values()))
        and list(regions) == list(dict.fromkeys(labels[cell] for cell in sorted(labels)))
        and all(re.fullmatch("[A-Z0-9]{1,3}", name) for name in regions)
    )
    picture = format_picture(board, labels) if is_drawable else None
    return picture or {name: _format_squares(board, cells) for name, cells in regions.items()}


def _serialize_goal(goal: pw.Goal, board: pw.Board) -> TomlTable:
    table: TomlTable = {"kind": "most" if goal.sign > 0 else "fewest"}
    if goal.piece is not None:
        table["piece"] = goal.piece
    if goal.weights is not None:
        table["weights"] = _serialize_weights(board, goal.weights)
    return table


def _serialize_weights(board: pw.Board, weights: Sequence[tuple[pw.Cell, int]]) -> object:
    picture = format_picture(board, {cell: str(weight) for cell, weight in weights})
    return picture or {board.name(cell): weight for cell, weight in weights}


def _format_squares(board: pw.Board, cells: Iterable[pw.Cell]) -> str:
    return " ".join(map(board.name, sorted(cells)))
