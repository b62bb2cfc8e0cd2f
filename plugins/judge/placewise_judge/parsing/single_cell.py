"""Parses output for a one-cell board, where `1` may be the solution, its number or the total."""

import re
from collections.abc import Iterator

from placewise import Problem
from placewise_judge.parsing.entries import Role
from placewise_judge.parsing.labels import label_numbers
from placewise_judge.parsing.matches import (
    DELIMITERS,
    Interpretation,
    Match,
    iter_lines,
    make_cell_decoder,
)

_LIST = re.compile(r"[\[({] ?[01](?:[,:] ?[01]?)? ?[\])}]")
_MARK = re.compile(
    rf"(?<![^{DELIMITERS}:>?])(?:[^{DELIMITERS}\d.:=+\u2500-\u257f-]|[aA]1)(?![^{DELIMITERS}])"
)
_LABEL = re.compile(r"(?:.*[:>?])?(?:\s*\d[.)]?\s)?")
_DIGIT = re.compile(r"(?<![\d.])(?<!\d-)[01](?!\d|[.-]\d)")
_SOLUTION_TOKEN = re.compile(rf"{_LIST.pattern}|{_DIGIT.pattern}|{_MARK.pattern}")
_SOLUTION_LABEL = re.compile(r"\bsolution: *$", re.IGNORECASE)
_MAX_LINE_LENGTH = 200


def parse_single_cell(
    problem: Problem, text: str, larger: Interpretation | None
) -> Iterator[Interpretation]:
    """Yield an interpretation for each format of the solution in `text`, the most explicit first.

    `larger` interprets the same submission's output for a larger board. The content of a match is
    None for a bare digit.
    """
    grids, lists, digits = [], [], []
    for line in iter_lines(text):
        content = line[0][:_MAX_LINE_LENGTH]
        tokens = _SOLUTION_TOKEN.finditer(text, line.start(), line.start() + len(content))
        if not (parts := [Match(*token.span(), None) for token in tokens]):
            continue
        span = parts[0].start, parts[-1].end
        grids += [Match(*span, mark, parts) for mark in _find_marks(content, larger)]
        lists += [Match(*span, mark, parts) for mark in _LIST.findall(content)]
        if _has_bare_digit(content, larger):
            digits.append(Match(*span, None, parts))
    placements = make_cell_decoder(problem)([(0,) * len(problem.board.shape)])
    for matches in filter(None, [grids, lists] if grids or lists else [digits[:1]]):
        yield Interpretation("picture", "", "a board of one cell", matches, lambda _: placements)


def _find_marks(line: str, larger: Interpretation | None) -> list[str]:
    label = _LABEL.match(line)
    body = line[label.end() :] if label else line
    marks = [] if re.sub(rf"[{DELIMITERS}]", "", _MARK.sub("", body)) else _MARK.findall(body)
    if larger and larger.is_grid:
        return [mark for mark in marks if mark in larger.variant.split() or not larger.variant]
    return [mark for mark in marks if mark != "a"]  # `a` labels the column.


def _has_bare_digit(line: str, larger: Interpretation | None) -> bool:
    """Return whether `line` has a 0 or a 1 that no keyword gives another role."""
    digits = larger.variant.split() if larger and larger.variant else ["0", "1"]
    return any(
        line[entry.start] in digits
        and _DIGIT.match(line, entry.start)
        and (
            entry.role in (Role.BARE, Role.UNKNOWN, Role.INPUT)
            or _SOLUTION_LABEL.search(line, 0, entry.start)
        )
        for entry in label_numbers(line)
    )
