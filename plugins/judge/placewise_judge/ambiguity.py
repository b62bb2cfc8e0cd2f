"""Finds output that can be neither accepted nor rejected, and proposes options to resolve it."""

import re
import shlex
from collections.abc import Iterator

from placewise_judge.option_patterns import (
    build_ignore_pattern,
    build_line_pattern,
    build_total_pattern,
    extend_pattern,
)
from placewise_judge.parsing import keywords
from placewise_judge.parsing.ascii_grids import find_rare_mark
from placewise_judge.parsing.entries import Role
from placewise_judge.parsing.matches import iter_lines
from placewise_judge.parsing.output import ParsedOutput
from placewise_judge.totals import TotalCheck
from placewise_judge.verdicts import AMBIGUOUS, Finding, format_option_name

EMPTY_SOLUTION_MESSAGE = (
    "it gives every solution with a piece, but this format does not show whether it gives the one "
    "without pieces; print jsonl, or pass --expect count"
)
_EMPTY_LIST = re.compile(r"(?m)^[ \t]*+\n|\[\]|\(\)|\{\}")
_WORD = re.compile(r"[^\W\d_]+")
_BANNER_LENGTH = 2000
_MAX_IGNORED_ROW_PATTERNS = 20
_MAX_IGNORED_LINE_PATTERNS = 3
"""If `--ignore` would need more alternatives than this, `--total` is proposed instead."""


def check_marks(output: ParsedOutput, totals: TotalCheck) -> Iterator[Finding]:
    """Report grid marks outside any grid, and rare marks inside one."""
    if entries := output.get_entries(Role.STRAY_MARKS):
        pattern = build_ignore_pattern(output, entries, totals.correct, _MAX_IGNORED_ROW_PATTERNS)
        cause = "has board marks that belong to no board"
        if not pattern:  # The lines cannot be ignored: they also hold solutions, or are too many.
            yield Finding("malformed", f"{output.quote_line(entries[0].start)}, {cause}")
            return
        option = "if it is no board", "ignore", pattern
        yield _make_finding(output, entries[0].start, cause, option)
    for interpretation in () if output.options.variant else output.interpretations:
        if rare_mark := find_rare_mark(output.problem, interpretation):
            offset, mark = rare_mark
            option = "if it is an empty cell", "read", f"picture:{interpretation.variant}"
            yield _make_finding(output, offset, f"has the unexplained mark {mark!r}", option)


def check_secondary_format(output: ParsedOutput) -> Iterator[Finding]:
    """Report a solution that is in only one of two formats, unless `--read` selects a format."""
    if output.options.format_name or not output.secondary_solutions:
        return
    printed = output.secondary_solutions
    primary, secondary = output.solution_set, {placements for _, placements in printed}
    start = printed[0].offset
    if len(secondary) > 1 or not keywords.EXAMPLE.search(output.text, max(0, start - 60), start):
        printed = output.solutions + printed
    for offset, placements in printed:
        if placements not in primary or placements not in secondary:
            cause = "starts a board that is printed in only one of the output's two forms"
            option = "to compare one form only", "read", output.interpretations[0].format_name
            yield _make_finding(output, offset, cause, option)


def may_hide_empty_solution(output: ParsedOutput) -> bool:
    """Return whether the output may hold the solution without pieces in a form that is not read."""
    if '{"pieces"' in output.text:
        return False
    is_blank_list = not output.interpretations[0].is_grid and _EMPTY_LIST.search(output.text)
    return bool(is_blank_list) or output.problem.board.topology.cell_count == 1


def check_empty_answer(output: ParsedOutput) -> Iterator[Finding]:
    """Report unknown words that may or may not mean "no solution", for an unsatisfiable problem.

    Prompts, statistics and text that the program also prints for a larger board are not answers.
    """
    larger_text = output.larger.text if output.larger else ""
    known_words = set(_WORD.findall(larger_text[:_BANNER_LENGTH] + larger_text[-_BANNER_LENGTH:]))
    entries = output.get_entries(Role.STATISTIC, Role.PROMPT, Role.HEADING)
    explained_starts = {output.get_line_span(entry.start)[0] for entry in entries}
    for line in reversed(list(iter_lines(output.text))):
        prompt, _, answer = re.sub("[?>]", ":", line[0]).rpartition(":")
        is_explained = line.start() in explained_starts and not (prompt and answer[1:2].isalpha())
        unknown_words = set(_WORD.findall(answer)) - known_words
        is_neutral = all(map(keywords.NEUTRAL_WORD.fullmatch, unknown_words))
        if not (is_explained or is_neutral or keywords.PROMPT_VERB.search(answer)):
            pattern = extend_pattern(output.options.no_solution, build_line_pattern(line[0]))
            cause = "is not known to say that there is no solution"
            yield _make_finding(output, line.start(), cause, ("if it does", "no_solution", pattern))


def check_numbers(output: ParsedOutput, totals: TotalCheck) -> Iterator[Finding]:
    """Report the first unexplained number."""
    if not (entries := totals.unexplained):
        return
    entry = entries[0]
    if pattern := build_ignore_pattern(output, entries, totals.correct, _MAX_IGNORED_LINE_PATTERNS):
        name = "ignore"
    else:
        numbers = [total for total in totals.correct if total.role != Role.NO_SOLUTION]
        name, pattern = "total", build_total_pattern(output, numbers[-1]) if numbers else "none"
    options = [("if it is not the total", name, pattern)]
    if entry.value is not None:
        options.append(("if it is", "total", build_total_pattern(output, entry)))
    cause = f"has the unexplained number {output.text[entry.start : entry.end][:20]}"
    cause += f" (and there are {len(entries) - 1:,} more)" if len(entries) > 2 else ""
    yield _make_finding(output, entry.start, cause, *options)


def _make_finding(
    output: ParsedOutput, offset: int, cause: str, *options: tuple[str, str, str]
) -> Finding:
    """Each of `options` is a condition, a keyword of `Judge` and its value."""
    advice = [
        f"{condition}, pass {format_option_name(name)} {shlex.quote(value)}"
        for condition, name, value in options
    ]
    if "\ufffd" in output.text[slice(*output.get_line_span(offset))]:
        advice.append("the line has undecodable bytes, see --encoding")
    message = "; ".join([f"{output.quote_line(offset)}, {cause}", *advice])
    settings = tuple((name, value) for _, name, value in options)
    return Finding(AMBIGUOUS, message, line=output.get_line_number(offset), options=settings)
