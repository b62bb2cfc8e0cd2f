"""The parts of an output other than its solutions, and the roles that the parser assigns."""

from dataclasses import dataclass
from enum import StrEnum


class Role(StrEnum):
    """The values are the names that `--verbose` prints."""

    SOLUTION = "board"
    MALFORMED = "malformed board"
    TOTAL = "total"
    NO_SOLUTION = "no solution"
    CLASS_TOTAL = "class total"
    """The number of symmetry classes."""
    PRINTED_COUNT = "board count"
    """The number of printed solutions, such as 92 in `3 of 92`."""
    NUMBERING = "numbering"
    SIZE = "size"
    INPUT = "input"
    """Follows a prompt, so it is either the echoed size or the program's first result."""
    STATISTIC = "statistic"
    PROMPT = "prompt"
    HEADING = "heading"
    BARE = "bare number"
    UNKNOWN = "unexplained number"
    STRAY_MARKS = "unexplained marks"
    NOT_TOTAL = "not the total"
    """Any number that `--total` does not match."""
    TEXT = "text"
    IGNORED = "ignored"


@dataclass(slots=True, eq=False)
class Entry:
    """A number, or a line that is classified whole. `start` and `end` are offsets in the output."""

    start: int
    end: int
    role: Role
    value: int | None = None
    """None for anything but an integer."""
