"""The types and helpers that the format parsers share.

A format parser finds the spans of the output that are written in its format. Their meaning is
still open: columns may count from 0 or from 1, and any mark may be the piece. The parser yields an
`Interpretation` for each possibility.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, Protocol

from placewise import Board, Cell, PerRow, Placement, Problem, Total

type Placements = tuple[Placement, ...]
"""A solution, valid or not, as its sorted placements. It takes less memory than a `Solution`."""

MASK = "\0"
"""Replaces each character that has been parsed."""
DELIMITERS = r"""\s,;'"\[\](){}|│┃║"""
"""The body of a regex character class: what separates the cells or numbers of a solution."""
INTEGER = re.compile(r"(?<!\d)-?\d{1,9}(?!\d)")
TOKEN = re.compile(rf"[^{DELIMITERS}]+")

_LINE = re.compile(rf"[^\n{MASK}]+")


class Span(Protocol):
    """Anything with start and end offsets in the output text."""

    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


class Match(NamedTuple):
    """A span of the output that holds one solution or one piece, with its parsed `content`."""

    start: int
    end: int
    content: Any
    parts: Sequence[Span] = ()
    """The rows or pieces of a solution, if other text may lie between them."""


@dataclass(frozen=True)
class Interpretation:
    """One way to decode all the solutions that are printed in one format.

    Attributes:
        format_name: FORMAT in `--read FORMAT:VARIANT`.
        variant: VARIANT: the index base, or the piece marks separated by spaces. It may be empty.
        description: Reported as `read_as`.
        matches: One for each printed solution.
        decode: Converts the `content` of a match to placements.
        stray_row_offsets: The offsets of grid rows that belong to no complete grid.
        is_inverted: Whether a conventional empty mark is read as the piece, or the reverse.
    """

    format_name: str
    variant: str
    description: str
    matches: Sequence[Match]
    decode: Callable[[Any], Placements]
    stray_row_offsets: Sequence[int] = ()
    is_inverted: bool = False

    @property
    def is_grid(self) -> bool:
        return self.format_name == "picture"

    @property
    def is_transposed(self) -> bool:
        return self.format_name in ("rows", "xy")


def iter_lines(text: str) -> Iterator[re.Match[str]]:
    """Yield the non-empty lines of `text`. A masked span ends a line too."""
    return _LINE.finditer(text)


def parse_integers(text: str) -> list[int]:
    """Return the integers in `text`, in order."""
    return list(map(int, INTEGER.findall(text)))


def make_cell_decoder(problem: Problem) -> Callable[[Iterable[Cell]], Placements]:
    """Return a function from cells to interned placements of the problem's only piece type."""
    get_placement = cache(lambda cell: Placement((cell,), problem.pieces[0].name))
    return lambda cells: tuple(map(get_placement, sorted(cells)))


def get_sides(board: Board) -> Sequence[int]:
    """Return the numbers by which an output may state the size of `board`."""
    return board.shape if board.outline == "box" else [board.side]


def get_piece_count(problem: Problem) -> int | None:
    """Return the number of pieces in every solution, if a `Total` or `PerRow` rule fixes it."""
    for rule in problem.rules:
        if isinstance(rule, Total | PerRow) and rule.piece is None and rule.exactly is not None:
            return rule.exactly * (problem.board.rows if isinstance(rule, PerRow) else 1)
    return None
