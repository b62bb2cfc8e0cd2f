"""Converts between the cells of a tile or a forbidden pattern and their TOML value."""

from collections.abc import Sequence
from itertools import product
from math import factorial, prod

import placewise as pw
from placewise.sizes import box
from placewise.util import parse_int
from placewise_files.toml.context import BoardContext
from placewise_files.toml.pictures import MAX_WRITTEN_SIDE, get_picture_size, parse_picture
from placewise_files.toml.validation import (
    TomlTable,
    check_keys,
    parse_key,
    parse_sides,
    parse_vectors,
)


def parse_figure(value: object, context: BoardContext) -> list[pw.Cell]:
    """Return the cells of a tile or a pattern: "##/#.", a list of cells, or `{ size = "2xk" }`."""
    if isinstance(value, dict):
        return _parse_box(value, context)
    if not isinstance(value, str):
        return parse_vectors(value)
    picture = value.replace("/", "\n")
    symbols = parse_picture(picture, pw.Board(get_picture_size(picture)))
    if unknown := set(symbols.values()) - set("#Xx._"):
        raise pw.BadInput(f"draw it with # and pad it with dots, not {min(unknown)!r}")
    return [cell for cell, symbol in symbols.items() if symbol not in "._"]


def _parse_box(table: TomlTable, context: BoardContext) -> list[pw.Cell]:
    check_keys(table, ["size"])
    if not (sides := parse_key(table, "size", parse_sides)):
        raise pw.BadInput('the table needs the key size, as in { size = "2xn" }')
    lengths = tuple(parse_int("size", context.parse_number(side), minimum=1) for side in sides)
    dimensions = len(context.board.shape)
    shape = box(lengths, dimensions if len(lengths) == 1 else None)
    context.budget.reserve(prod(shape) * 2**dimensions * factorial(dimensions))  # the orientations
    return list(product(*map(range, shape)))


def serialize_figure(cells: Sequence[pw.Cell]) -> object:
    """Return a value that `parse_figure` turns into a translate of `cells`: a picture, if small."""
    axes = [range(min(axis), max(axis) + 1) for axis in zip(*cells, strict=True)]
    if len(axes) != 2 or max(map(len, axes)) > MAX_WRITTEN_SIDE:
        return list(map(list, cells))
    return "/".join("".join(".#"[(row, column) in cells] for column in axes[1]) for row in axes[0])
