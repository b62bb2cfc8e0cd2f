"""Masks the solutions in an output, which leaves the text that must still be explained."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from placewise_judge.parsing.matches import MASK, Match, parse_integers

_CONTENT = re.compile(r"[\d♛♕Q]|[^\W_]{2}")
_LAST_INTEGER = re.compile(r"(\d{1,9})\D*$")
_COLUMN_HEADER = re.compile(r"(?m)(?:^|(?<=[:>?]))[ \t|│]*+[01][\d \t|│]*+$")
_SINGLE_COLUMN_HEADER = re.compile(rf"(?m)^[ \t]++[01] *+(?=\n{MASK})")


def mask_solutions(text: str, solutions: Iterable[Match]) -> str:
    """Return `text` with MASK in place of each character of `solutions`."""
    chunks, position = [], 0
    for solution in solutions:
        for start, end in _get_spans(text, solution):
            if end > position:
                chunks += [text[position:start], MASK * (end - max(start, position))]
                position = end
    return "".join([*chunks, text[position:]])


def mask_column_headers(text: str, column_count: int) -> str:
    """Return `text` with MASK in place of the lines that number the columns of a grid."""

    def mask_header(line: re.Match[str]) -> str:
        numbers = parse_integers(line[0])
        is_header = len(numbers) == column_count and _get_differences(numbers) <= {1}
        return MASK * len(line[0]) if is_header else line[0]

    pattern = _COLUMN_HEADER if column_count > 1 else _SINGLE_COLUMN_HEADER
    return pattern.sub(mask_header, text)


def _get_spans(text: str, solution: Match) -> Iterator[tuple[int, int]]:
    """Yield the spans of `solution`. Text between its rows or pieces is not part of it."""
    gaps = [
        text[left.end : right.start]
        for left, right in pairwise(solution.parts)
        if right.start - left.end > 1
    ]
    if not _CONTENT.search(" ".join(gaps)):
        yield solution.start, solution.end
    elif (label_start := _find_first_label(text, solution, gaps)) is not None:
        yield label_start, solution.end
    else:
        yield from ((part.start, part.end) for part in solution.parts)


def _find_first_label(text: str, solution: Match, gaps: list[str]) -> int | None:
    """Return the offset of the first part's label, if all parts have consecutive labels."""
    window_start = max(0, solution.start - 40)
    line_start = max(window_start, text.rfind("\n", window_start, solution.start) + 1)
    first = _LAST_INTEGER.search(text, line_start, solution.start)
    labels = [label for gap in gaps for label in parse_integers(gap)]
    if first and len(labels) == len(solution.parts) - 1:
        is_consecutive = _get_differences([int(first[1]), *labels]) in ({1}, {-1})
        return first.start() if is_consecutive else None
    return None


def _get_differences(numbers: list[int]) -> set[int]:
    return {right - left for left, right in pairwise(numbers)}
