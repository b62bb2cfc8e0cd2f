"""Parses board sizes: 8, 6x10, 4x4x4, and ranges such as 4..12, 2..12:2 and 3x1..20."""

import re
from collections.abc import Iterable

from placewise.errors import BadInput
from placewise.geometry.cell import Shape
from placewise.util import size_limits
from placewise.util.validation import parse_int

__all__ = ["box", "parse_shape"]

Size = int | str | Iterable[int]

_SIDE_PATTERN = re.compile(r"([0-9]+)(?:\.\.([0-9]+)(?::([0-9]+))?)?")


def parse_sizes(text: str) -> list[tuple[int, Shape]]:
    """Return each size in `text` with its sequence index: the side that varies, or else the last.

    A single number stays a shape of one side, which `box` expands.
    """
    side_texts = text.strip().lower().replace("\N{MULTIPLICATION SIGN}", "x").split("x")
    sides = [_parse_side(side_text, text) for side_text in side_texts]
    range_axes = [axis for axis, side_text in enumerate(side_texts) if ".." in side_text]
    if len(range_axes) > 1:
        raise BadInput(f"in the size {text!r}, only one side can be a range")
    index_axis = range_axes[0] if range_axes else len(sides) - 1
    is_middle_axis = 0 < index_axis == len(sides) - 1 - index_axis
    if range_axes and is_middle_axis and ":" not in side_texts[index_axis]:
        side_texts[index_axis] += ":1"
        raise BadInput(
            f"the size {text!r} is ambiguous; for rectangles, give a range of one side, as in "
            f"4x4..6; for a box whose middle side varies, add a step: {'x'.join(side_texts)}"
        )
    return [
        (index, tuple(index if axis == index_axis else side[0] for axis, side in enumerate(sides)))
        for index in sides[index_axis]
    ]


def _parse_side(side_text: str, text: str) -> range:
    if not (match := _SIDE_PATTERN.fullmatch(side_text)):
        raise BadInput(f"{text!r} is not a size; write 8, 6x10, 4x4x4 or a range such as 4..12")
    first, last = parse_int("a size", match[1]), parse_int("a size", match[2] or match[1])
    if last < first:
        raise BadInput(f"the range {side_text} runs backward; did you mean {last}..{first}?")
    size_limits.MAX_BOARD_SIDE.check(last)
    lengths = range(first, last + 1, parse_int("the step of a range", match[3] or 1, minimum=1))
    size_limits.MAX_SIZE_RANGE.check(len(lengths))
    return lengths


def parse_shape(size: Size) -> Shape:
    """Return the sides of `size`, which is text, a number or a sequence. Raise BadInput if not."""
    if isinstance(size, str):
        if ".." in size:
            raise BadInput(f"one size is needed here, not the range {size}")
        return parse_sizes(size)[0][1]
    sides = size if isinstance(size, Iterable) else [size]
    return tuple(parse_int("a size", side) for side in sides)


def box(sides: Shape, dimensions: int | None = None) -> Shape:
    """Return a board's shape: a single side is repeated for each of `dimensions`, by default 2.

    Raises BadInput if there are several `sides` and their number is not `dimensions`.
    """
    size_limits.MAX_DIMENSIONS.check(dimensions or len(sides))
    if len(sides) == 1:
        return sides * (dimensions or 2)
    if dimensions and dimensions != len(sides):
        raise BadInput(f"the size {'x'.join(map(str, sides))} is not of {dimensions} dimensions")
    return sides
