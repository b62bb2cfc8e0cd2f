"""Accounts for every number and every grid mark that is not part of a solution."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from placewise import Problem
from placewise_judge.parsing import keywords
from placewise_judge.parsing.entries import Entry, Role
from placewise_judge.parsing.labels import label_numbers
from placewise_judge.parsing.malformed_lines import MalformedLineDetector
from placewise_judge.parsing.matches import MASK, Interpretation, get_sides, iter_lines
from placewise_judge.parsing.numbering import find_numbering

_MAX_CLAIM_LENGTH = 200


def collect_entries(
    problem: Problem,
    text: str,
    masked_text: str,
    interpretations: Sequence[Interpretation],
    no_solution: re.Pattern[str] | None,
) -> list[Entry]:
    """Return the entries of `masked_text`: `text` with the matches of `interpretations` masked."""
    detector = MalformedLineDetector(problem, text, interpretations)
    entries = list(_scan_lines(problem, masked_text, detector, no_solution))
    for interpretation in interpretations:
        offsets = interpretation.stray_row_offsets
        entries += [Entry(offset, offset + 1, Role.MALFORMED) for offset in offsets]
    numbering = set[Entry]()
    for interpretation in interpretations:
        numbering |= find_numbering(entries, [match.start for match in interpretation.matches])
    for entry in entries:
        if entry in numbering:
            entry.role = Role.NUMBERING
        elif entry.role == Role.NUMBERING:
            entry.role = Role.UNKNOWN
        elif entry.role == Role.BARE and is_between_solutions(entry, interpretations):
            is_solution = detector.is_digit_string_solution(text[entry.start : entry.end])
            entry.role = Role.MALFORMED if is_solution else Role.UNKNOWN
    return sorted(entries, key=lambda entry: entry.start)


def is_between_solutions(entry: Entry, interpretations: Sequence[Interpretation]) -> bool:
    """Return whether `entry` lies between the first and last match of an interpretation."""
    match_lists = (interpretation.matches for interpretation in interpretations)
    return any(matches[0].start < entry.start < matches[-1].end for matches in match_lists)


def _scan_lines(
    problem: Problem,
    masked_text: str,
    detector: MalformedLineDetector,
    no_solution: re.Pattern[str] | None,
) -> Iterator[Entry]:
    @lru_cache(maxsize=1024)
    def classify_line(line: str) -> Role | None:
        if no_solution and no_solution.search(line):
            return Role.NO_SOLUTION
        is_claim = keywords.NO_SOLUTION.search(line[-_MAX_CLAIM_LENGTH:])
        return Role.NO_SOLUTION if is_claim else detector.classify_line(line)

    # `9 352` is the size and its total, not one number with a digit group.
    size = problem.board.rows if problem.board.outline == "box" else problem.board.side
    masked_text = re.sub(rf"{size} (?<![\d.,]{size} )(?=\d{{3}}\b)", f"{size}\t", masked_text)
    first_solution_offset = masked_text.find(MASK)
    for match in iter_lines(masked_text):
        line, start = match[0], match.start()
        role = classify_line(line)
        if role == Role.NO_SOLUTION:
            # After solutions, `]` closes their list, and `None` is the search's return value.
            closes_list = masked_text[start - 1 : start] == MASK and not line.strip(" :[]")
            is_return_value = 0 <= first_solution_offset < start and line.strip() == "None"
            if not (closes_list or is_return_value):
                yield from _parse_no_solution_claim(match, get_sides(problem.board))
        elif role:
            yield Entry(*match.span(), role)
        else:
            yield from label_numbers(line, start)


def _parse_no_solution_claim(line: re.Match[str], sides: Sequence[int]) -> Iterator[Entry]:
    """Yield the entries of a "no solution" line. If it is about other sizes, it is a heading."""
    numbers = list(label_numbers(line[0], line.start()))
    sizes = [entry.value for entry in numbers if entry.role == Role.SIZE]
    is_about_other_sizes = sizes and not any(entry.value in sides for entry in numbers)
    if is_about_other_sizes and not re.search(r"[<≤]", line[0]):
        yield Entry(*line.span(), Role.HEADING)
    else:
        yield Entry(*line.span(), Role.NO_SOLUTION, 0)
    for entry in numbers:
        if entry.role in (Role.TOTAL, Role.STATISTIC) and entry.value != -1:
            yield entry
