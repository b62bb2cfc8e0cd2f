"""Converts between a piece type and its entry in `pieces`."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any

import placewise as pw
from placewise.formats import error_context
from placewise_files.toml.context import BoardContext
from placewise_files.toml.figures import parse_figure, serialize_figure
from placewise_files.toml.loops import expand_loops
from placewise_files.toml.validation import (
    TomlTable,
    attach_token,
    check_keys,
    ensure_list,
    expand_shorthand,
    parse_boolean,
    parse_key,
    parse_string,
    parse_vectors,
)

type _TileShape = tuple[pw.Cell, ...]

_STEP_KEYS = ("leaps", "rides", "hops")
_FLAG_KEYS = ("blocks", "attackable")
_KEYS = ("name", "colour", "moves", *_STEP_KEYS, "tile", "turns", "flips", "shapes", *_FLAG_KEYS)


def parse_pieces(entries: object, context: BoardContext) -> list[pw.Piece]:
    """Return the piece types of `entries`. Raise BadInput for an invalid one."""
    pieces = []
    for position, entry in enumerate(ensure_list(entries), 1):
        with error_context(f"piece {position}"):
            pieces += [_parse_piece(*repetition) for repetition in expand_loops(entry, context)]
    return pieces


def _parse_piece(value: object, context: BoardContext) -> pw.Piece:
    table, dimensions = expand_shorthand(value, "moves"), len(context.board.shape)
    check_keys(table, (*_KEYS, "for"))
    colour, moves = (parse_key(table, key, parse_string) for key in ("colour", "moves"))
    with attach_token(moves):
        base = pw.piece(moves, dimensions).adapt_to(context.board) if moves else pw.Piece("")
    if (name := parse_key(table, "name", parse_string)) is None:
        if not moves and not table.keys() & {"tile", "shapes"}:
            raise pw.BadInput('a piece needs a name, or moves such as "queen"')
        name = f"{colour or ''} {base.name or 'tile'}".lstrip()
    attributes: dict[str, Any] = {"shapes": _parse_shapes(table, name, context)}
    for key in _STEP_KEYS:
        attributes[key] = getattr(base, key).union(parse_key(table, key, parse_vectors) or ())
    if any(attributes.values()):  # they are all in the coordinates of the board
        attributes["tiling"] = context.board.topology.tiling
    attributes |= {key: parse_key(table, key, parse_boolean) for key in _FLAG_KEYS if key in table}
    return replace(base, name=name, colour=colour, **attributes)


def _parse_shapes(table: TomlTable, name: str, context: BoardContext) -> frozenset[_TileShape]:
    if "tile" not in table:
        if table.keys() & {"turns", "flips"}:
            raise pw.BadInput("the keys turns and flips need the key tile")
        return parse_key(table, "shapes", _parse_shape_list) or frozenset()
    if "shapes" in table:
        raise pw.BadInput("give tile or shapes, not both")
    dimensions = len(context.board.shape)
    cells = parse_key(table, "tile", lambda value: parse_figure(value, context)) or []
    if not all(2 <= len(cell) <= dimensions for cell in cells):
        raise pw.BadInput(f"{name} does not have the {dimensions} dimensions of the board")
    turns, flips = (parse_key(table, key, parse_boolean) is not False for key in ("turns", "flips"))
    return pw.tile(name, cells, turns, flips, dimensions).adapt_to(context.board).shapes


def _parse_shape_list(value: object) -> frozenset[_TileShape]:
    shapes = frozenset(tuple(parse_vectors(shape)) for shape in ensure_list(value))
    if not shapes or not all(map(_is_valid_shape, shapes)):
        raise pw.BadInput("each shape needs the cell [0, 0], and no cell twice")
    return shapes


def _is_valid_shape(shape: _TileShape) -> bool:
    has_origin = any(not any(cell) for cell in shape)
    return has_origin and len(set(shape)) == len(shape)


def serialize_piece(piece: pw.Piece, board: pw.Board) -> TomlTable:
    """Return the shortest entry that `parse_pieces` turns back into `piece`."""
    name, colour = {"name": piece.name}, {} if piece.colour is None else {"colour": piece.colour}
    flags = {key: True for key in _FLAG_KEYS if getattr(piece, key)}
    for short_form in _iter_short_forms(piece):
        for table in (short_form | colour, name | short_form | colour):
            for flagged_table in (table, table | flags):  # a blocker needs no flags
                with suppress(pw.BadInput):
                    if _parse_piece(flagged_table, BoardContext(board, {})) == piece:
                        return flagged_table
    geometry = {key: sorted(getattr(piece, key)) for key in (*_STEP_KEYS, "shapes")}
    return name | colour | {key: items for key, items in geometry.items() if items} | flags


def _iter_short_forms(piece: pw.Piece) -> Iterator[TomlTable]:
    if piece.has_moves or piece.blocks:
        yield from ({"moves": moves} for moves in (piece.kind, *pw.NAMED_PIECES))
    if shape := min(piece.shapes, default=None):
        tile = serialize_figure(shape)
        for turns, flips in product(({}, {"turns": False}), ({}, {"flips": False})):
            yield {"tile": tile, **turns, **flips}
