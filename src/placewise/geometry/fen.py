"""Parses the piece placement field of Forsyth-Edwards Notation, for boards of any size."""

import re

from placewise.errors import BadInput
from placewise.geometry.cell import Cell, Shape
from placewise.util.text import format_count
from placewise.util.validation import parse_int


def parse_fen(text: str) -> tuple[Shape, dict[Cell, str]]:
    """Return the board's shape and the letter on each occupied cell. Raise BadInput if ragged."""
    letters: dict[Cell, str] = {}
    widths = []
    for row, rank in enumerate(text.split()[0].split("/")):
        column = 0
        for empty_count, letter in re.findall(r"(\d+)|(.)", rank):
            if letter:
                letters[row, column] = letter
            column += parse_int("a run of empty squares", empty_count, 1) if empty_count else 1
        widths.append(column)
        if column != widths[0]:
            raise BadInput(
                f"row {row + 1} of the FEN has {format_count(column, 'square')}, "
                f"but the first has {widths[0]:,}"
            )
    return (len(widths), widths[0]), letters
