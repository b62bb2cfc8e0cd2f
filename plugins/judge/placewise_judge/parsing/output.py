"""Splits an output into its solutions, and an entry for every other number or grid mark.

One interpretation applies to all the solutions in a format, so an invalid solution cannot pass
under an interpretation of its own.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from math import prod
from typing import NamedTuple

from placewise import Problem, Solution
from placewise.formats import normalise_numbers
from placewise_judge.parsing.accounting import collect_entries
from placewise_judge.parsing.ascii_grids import parse_grids
from placewise_judge.parsing.coordinates import (
    parse_labelled_pairs,
    parse_pairs,
    parse_placewise_lines,
    parse_squares,
)
from placewise_judge.parsing.entries import Entry, Role
from placewise_judge.parsing.keywords import INITIAL_STATE
from placewise_judge.parsing.masking import mask_column_headers, mask_solutions
from placewise_judge.parsing.matches import MASK, Interpretation, Placements, get_sides
from placewise_judge.parsing.numbers import parse_digit_strings, parse_number_lists
from placewise_judge.parsing.options import ParseOptions
from placewise_judge.parsing.single_cell import parse_single_cell

type FormatParser = Callable[[Problem, str], Iterable[Interpretation]]

_INVISIBLE = re.compile(r"\x1b\[[0-?]*+[ -/]*+[@-~]|[\ufe0e\ufe0f\ufeff\u200b]")
_NUMPY_SCALAR = re.compile(r"np\.u?int\d+\((-?\d+)\)|(?<=[\[ ])([01])\.0?(?=\]| [01]\.)")
_FLOAT_LIST = re.compile(r"(?<![\d.])\d++\.0*+(?:[ \t,;]++\d++\.0*+(?!\d)){2,}+")
_EXPONENT_FORM = re.compile(r"(?<![\d.])\d(?:\.\d*+)?[eE]\+0\d(?!\d)")
_NUMBER_ROW = re.compile(r"(?m)^[ \t\[(]*+\d[\d.eE+]*+(?:[ \t,;]++\d[\d.eE+]*+)++[ \t,;\])]*+$")
"""A line of several numbers and no label, so that a rounded statistic is not made an integer."""
_SCORE_SAMPLE_SIZE = 24
_PROBE_LENGTH = 50_000
_PERMISSIVE_PARSERS = (parse_labelled_pairs, parse_digit_strings)
"""Not tried as a second format: they would match the numbering between solutions."""
_TOTAL_ROLES = (Role.TOTAL, Role.NO_SOLUTION, Role.CLASS_TOTAL, Role.BARE, Role.UNKNOWN)


class PrintedSolution(NamedTuple):
    """A parsed solution and its offset in the output text."""

    offset: int
    placements: Placements


class ParsedOutput:
    """What a submission printed for one problem.

    Attributes:
        larger: The same submission's output for a larger board, which disambiguates this one.
        text: `raw_text`, normalized and with ignored lines blanked. All offsets refer to it.
        masked_text: `text` with `MASK` in place of each character of a solution.
        interpretations: That of the primary format, then that of any secondary format, such as a
            grid beside each list.
    """

    def __init__(
        self, problem: Problem, raw_text: str, options: ParseOptions, larger: ParsedOutput | None
    ) -> None:
        self.problem, self.raw_text, self.options, self.larger = problem, raw_text, options, larger
        self.text = self.masked_text = _blank_lines(normalize_text(raw_text), options.ignore)
        self.interpretations: list[Interpretation] = []
        if prod(problem.board.shape) == 1:
            self._parse_single_cell()
        else:
            self._parse_solutions()

    @cached_property
    def solutions(self) -> list[PrintedSolution]:
        """The solutions in the primary format, valid or not."""
        return list(self._decode_solutions(self.interpretations[:1]))

    @cached_property
    def solution_set(self) -> set[Placements]:
        return {placements for _, placements in self.solutions}

    @cached_property
    def secondary_solutions(self) -> list[PrintedSolution]:
        return list(self._decode_solutions(self.interpretations[1:]))

    @cached_property
    def entries(self) -> list[Entry]:
        """Every number and every line of grid marks outside the solutions, in order."""
        no_solution = self.options.no_solution
        return collect_entries(
            self.problem, self.text, self.masked_text, self.interpretations, no_solution
        )

    @cached_property
    def line_starts(self) -> list[int]:
        """The offset of each line, followed by that of a line after the last."""
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def get_entries(self, *roles: Role) -> list[Entry]:
        return [entry for entry in self.entries if entry.role in roles]

    def get_possible_totals(self) -> list[Entry]:
        """Return the entries that could be the total, without consulting the reference."""
        inputs = self.get_entries(Role.INPUT)
        results = [entry for entry in inputs if entry.value not in get_sides(self.problem.board)]
        return results + self.get_entries(*_TOTAL_ROLES)

    def get_line_number(self, offset: int) -> int:
        """Return the 1-based number of the line at `offset`."""
        return bisect_right(self.line_starts, offset)

    def get_line_span(self, offset: int) -> tuple[int, int]:
        """Return the start and end of the line at `offset`, without its newline."""
        line_number = self.get_line_number(offset)
        return self.line_starts[line_number - 1], self.line_starts[line_number] - 1

    def quote_line(self, offset: int) -> str:
        """Return the number and an excerpt of the line at `offset`, for a message."""
        start = max(self.text.rfind("\n", 0, offset) + 1, offset - 40)
        line = self.text[start : start + 200].partition("\n")[0].strip().expandtabs(1)
        return f"line {self.get_line_number(offset)}, {line[:80] + '...' * (len(line) > 80)!r}"

    def _parse_solutions(self) -> None:
        parsers = _list_parsers(self.problem, self.text)
        is_long = len(self.text) > 2 * _PROBE_LENGTH
        primary = self._run_parsers(self._probe_parsers(parsers) if is_long else parsers, self.text)
        if self._select_best(filter(self.options.allows, primary)):
            strict_parsers = [parser for parser in parsers if parser not in _PERMISSIVE_PARSERS]
            secondary = self._run_parsers(strict_parsers, self.masked_text)
            self._select_best(candidate for candidate in secondary if not candidate.is_inverted)

    def _parse_single_cell(self) -> None:
        larger = self.larger
        if larger and not larger.solutions:
            return
        if self._select_best(self._run_parsers([parse_placewise_lines], self.text)):
            return
        larger_interpretation = larger.interpretations[0] if larger else None
        for interpretation in parse_single_cell(self.problem, self.text, larger_interpretation):
            self._select_best([interpretation])
        is_bare_digit = self.interpretations and self.interpretations[0].matches[0].content is None
        expects_total = self.options.requires_total or (larger and larger.get_possible_totals())
        if is_bare_digit and expects_total and not self.get_possible_totals():
            # The digit was the total, not a solution.
            self.interpretations, self.masked_text = [], self.text
            del self.entries

    def _run_parsers(self, parsers: list[FormatParser], text: str) -> Iterator[Interpretation]:
        for parse in parsers:
            yield from (candidate for candidate in parse(self.problem, text) if candidate.matches)

    def _probe_parsers(self, parsers: list[FormatParser]) -> list[FormatParser]:
        """Return only the parser that is best on a prefix of the text, if any finds a solution."""

        def score_prefix(parser: FormatParser) -> float:
            candidates = self._run_parsers([parser], self.text[:_PROBE_LENGTH])
            scores = map(self._compute_score, filter(self.options.allows, candidates))
            return max((score[0] for score in scores), default=0)

        best = max(parsers, key=score_prefix)
        return [best] if score_prefix(best) else parsers

    def _select_best(self, candidates: Iterable[Interpretation]) -> bool:
        """Adopt the best of `candidates` and mask its matches. Return False if there is none."""
        best = max(candidates, key=self._compute_score, default=None)
        if best:
            self.interpretations.append(best)
            self.masked_text = mask_solutions(self.masked_text, best.matches)
            if best.is_grid:
                self.masked_text = mask_column_headers(self.masked_text, self.problem.board.columns)
        return best is not None

    def _compute_score(self, candidate: Interpretation) -> tuple[float, float, int]:
        """Rank by valid solutions, then in-bounds ones, then those shared with the primary."""
        problem, matches = self.problem, candidate.matches
        step = max(1, len(matches) // _SCORE_SAMPLE_SIZE)
        sample = [
            Solution.of(problem, candidate.decode(match.content)) for match in matches[::step]
        ]
        primary = self.solution_set if self.interpretations else set()
        valid_count = in_bounds_count = shared_count = 0
        for solution in sample:
            valid_count += not any(problem.violations(solution))
            in_bounds_count += all(map(problem.board.is_in_bounds, solution.cells))
            shared_count += solution.placements in primary
        validity = (valid_count / len(sample)) ** 2 * len(matches)
        return validity, in_bounds_count / len(sample), shared_count

    def _decode_solutions(self, interpretations: list[Interpretation]) -> Iterator[PrintedSolution]:
        """Skip an empty first solution that is labelled as the initial state."""
        for interpretation in interpretations:
            for index, (start, _, content, _) in enumerate(interpretation.matches):
                placements = interpretation.decode(content)
                label_start = max(0, start - 40)
                if placements or index or not INITIAL_STATE.search(self.text, label_start, start):
                    yield PrintedSolution(start, placements)


def normalize_text(text: str) -> str:
    """Return `text` in NFKC with LF newlines, without ANSI codes and with plain integers."""
    text = re.sub(r"\r+\n?", "\n", unicodedata.normalize("NFKC", text)).replace(MASK, " ")
    text = _INVISIBLE.sub("", text)
    if "e+0" in text or "E+0" in text:  # as NumPy and spreadsheets save integers
        text = _NUMBER_ROW.sub(_normalize_exponents, text)
    text = _FLOAT_LIST.sub(lambda match: re.sub(r"\.0*", "", match[0]), text)
    return _NUMPY_SCALAR.sub(r"\1\2", text)


def _normalize_exponents(row: re.Match[str]) -> str:
    return _EXPONENT_FORM.sub(lambda number: normalise_numbers(number[0]), row[0])


def _list_parsers(problem: Problem, text: str) -> list[FormatParser]:
    """Return the parsers that apply to `problem`. On equal scores, the earlier one wins."""
    if not all(problem.board.shape):
        return []
    if '{"pieces"' in text:
        return [parse_placewise_lines]
    if not problem.choices.has_one_variable_per_cell or len(problem.board.shape) > 2:
        return [parse_placewise_lines, parse_grids]
    if problem.board.outline != "box":
        return [parse_grids, parse_pairs, parse_squares, parse_labelled_pairs]
    return [parse_grids, parse_number_lists, parse_pairs, parse_squares, *_PERMISSIVE_PARSERS]


def _blank_lines(text: str, pattern: re.Pattern[str] | None) -> str:
    if pattern:
        return "\n".join("" if pattern.search(line) else line for line in text.split("\n"))
    return text
