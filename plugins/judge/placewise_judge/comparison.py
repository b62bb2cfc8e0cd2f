"""Compares one parsed output with the reference."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from heapq import nsmallest
from itertools import chain, pairwise
from typing import Any

from placewise import Incomplete, Solution
from placewise.util import format_count
from placewise_judge import ambiguity, diagnostics
from placewise_judge.exercise import Expectation
from placewise_judge.line_roles import list_line_roles
from placewise_judge.parsing.entries import Entry, Role
from placewise_judge.parsing.keywords import HAS_SOLUTION
from placewise_judge.parsing.matches import Placements
from placewise_judge.parsing.output import ParsedOutput, PrintedSolution
from placewise_judge.reference import MAX_STORED_SOLUTIONS, ReferenceSolver
from placewise_judge.totals import TotalCheck
from placewise_judge.verdicts import AMBIGUOUS, RIGHT, Finding

_MAX_INDIVIDUAL_CHECKS = 200
"""More solutions than this are looked up in the reference set, not checked against the rules."""


@dataclass
class OutputComparison:
    """The checks are generators, in order of severity. Only the first finding is computed."""

    output: ParsedOutput
    reference: ReferenceSolver
    expectation: Expectation
    _is_total_checked: bool = False
    _is_empty_solution_uncertain: bool = False

    def get_finding(self, verbose: bool) -> Finding:
        """Return the most severe error, or else an ambiguity, or else a `right` finding."""
        try:
            findings = chain(self._check_solutions(), self._check_total(), self._find_ambiguities())
            finding = next(findings, None) or Finding(RIGHT, self._describe_answer())
            finding = replace(finding, read_as=self._describe_interpretation())
        except Incomplete as error:
            finding = Finding("undecided", f"the reference did not finish: {error}")
        if verbose:
            return replace(finding, lines=list_line_roles(self.output, self._get_roles()))
        return finding

    @cached_property
    def _totals(self) -> TotalCheck:
        return TotalCheck(self.output, self.reference, self.expectation)

    def _check_solutions(self) -> Iterator[Finding]:
        output = self.output
        if self.expectation.mode == "count":
            return
        yield from self._check_validity()
        for entry in output.get_entries(Role.MALFORMED):
            line = output.quote_line(entry.start)
            message = f"{line}, looks like a board but is not a whole one"
            yield Finding("malformed", message + diagnostics.describe_notation(output.problem))
        if output.solutions:
            yield from self._check_duplicates(output.solutions)
            yield from self._check_duplicates(output.secondary_solutions)
            if self.expectation.solution_limit:
                yield from self._check_solution_count()
            else:
                yield from self._check_completeness()
            if self.expectation.ordered:
                yield from self._check_order()
        # The one solution on a board of size 0 cannot be printed.
        elif (example := self.reference.find_solution()) and all(output.problem.board.shape):
            yield replace(self._classify_missing_answer(), board=example)

    def _check_validity(self) -> Iterator[Finding]:
        output, reference = self.output, self.reference
        printed = output.solutions + output.secondary_solutions
        is_solution: Callable[[Placements], bool] = reference.is_solution
        if not self.expectation.solution_limit and len(printed) > _MAX_INDIVIDUAL_CHECKS:
            is_solution = reference.enumerate_solutions().__contains__
        wrong = [solution for solution in printed if not is_solution(solution.placements)]
        if not wrong:
            return
        offset, placements = wrong[0]
        prefix = f"on line {output.get_line_number(offset)},"
        suffix = f"; {len(wrong):,} of its {len(printed):,} boards are wrong" if wrong[1:] else ""
        if violation := reference.find_violation(placements):
            invalid = [solution.placements for solution in wrong]
            pattern = diagnostics.diagnose_invalid(output.problem, invalid)
            message, cells = f"{prefix} {violation.message}{suffix}", violation.cells
            yield self._make_finding("invalid", message, placements, cells=cells, pattern=pattern)
        else:
            reason = f"the board is valid, but the optimum is {reference.find_optimum()}"
            yield self._make_finding("extra", f"{prefix} {reason}{suffix}", placements)

    def _check_duplicates(self, solutions: list[PrintedSolution]) -> Iterator[Finding]:
        is_distinct = self.expectation.mode == "distinct"
        first_by_key: dict[Placements, PrintedSolution] = {}
        for solution in solutions:
            offset, placements = solution
            key = self.reference.get_canonical_form(placements) if is_distinct else placements
            if (first := first_by_key.setdefault(key, solution)) is not solution:
                is_identical = first.placements == placements
                verb = "repeats" if is_identical else "is a rotation or reflection of"
                line, first_line = map(self.output.get_line_number, (offset, first.offset))
                message = f"the board on line {line} {verb} the one on line {first_line}"
                pattern = diagnostics.diagnose_duplicates([other.placements for other in solutions])
                yield self._make_finding("duplicated", message, placements, pattern=pattern)

    def _check_completeness(self) -> Iterator[Finding]:
        reference, printed = self.reference, self.output.solution_set
        if self.expectation.mode == "distinct":
            expected, noun = reference.enumerate_classes(), "symmetry class"
            missing, pattern = expected - set(map(reference.get_canonical_form, printed)), ""
        elif (count := reference.count_solutions()) > max(MAX_STORED_SOLUTIONS, len(printed)):
            message = f"it gives {len(printed):,} of the {count:,} solutions"
            yield Finding("missing", message, reference.find_missing_solution(printed))
            return
        else:
            expected, noun = reference.enumerate_solutions(), "solution"
            missing, pattern = expected - printed, diagnostics.diagnose_missing(reference, printed)
        if missing == {()} and ambiguity.may_hide_empty_solution(self.output):
            self._is_empty_solution_uncertain = True
        elif missing:
            summary = f"it gives {len(printed):,} of the {format_count(len(expected), noun)}"
            finding = self._make_finding("missing", f"{summary}, and not this one", min(missing))
            yield replace(finding, pattern=pattern, short_message=summary)

    def _check_solution_count(self) -> Iterator[Finding]:
        solutions, limit = self.output.solutions, self.expectation.solution_limit
        count = len(solutions)
        message = f"it gives {format_count(count, 'board')} where the task asks for {limit:,}"
        if count > limit:
            yield self._make_finding("extra", message, solutions[limit].placements)
        elif count < limit and count < self.reference.count_solutions():
            missing = self.reference.find_missing_solution(self.output.solution_set)
            yield Finding("missing", message, missing)

    def _check_order(self) -> Iterator[Finding]:
        output, get_key = self.output, self._get_sort_key
        for previous, (offset, placements) in pairwise(output.solutions):
            if get_key(placements) < get_key(previous.placements):
                message = f"the board on line {output.get_line_number(offset)} belongs earlier"
                yield self._make_finding("order", message, placements)
        if self.expectation.solution_limit:
            all_solutions = self.reference.enumerate_solutions()
            smallest = nsmallest(len(output.solutions), all_solutions, get_key)
            for (offset, placements), expected in zip(output.solutions, smallest, strict=True):
                if placements != expected:
                    line = output.get_line_number(offset)
                    message = f"this solution comes before the one on line {line}"
                    yield self._make_finding("order", message, expected)

    def _get_sort_key(self, placements: Placements) -> tuple[Any, ...]:
        """Solutions are ordered by their numbers as printed, which may be column by column."""
        if self.output.interpretations[0].is_transposed:
            return tuple(sorted(placement.cell[::-1] for placement in placements))
        return placements

    def _classify_missing_answer(self) -> Finding:
        """Return the finding for an output without solutions, when the problem has some."""
        output = self.output
        if not output.text.strip():
            return Finding("no-output", "it gives nothing, but there are solutions")
        if total := self._totals.get_claimed_total():
            line = output.quote_line(total.start)
            if total.value == 0:
                return Finding(
                    "no-solution", f"{line}, says that there is no solution, but there is"
                )
            return Finding("no-boards", f"{line}, is a total, but the task asks for boards")
        line = output.quote_line(len(output.text.rstrip()) - 1)
        message = f"no board can be read in the output, which ends on {line}"
        return Finding("unreadable", message + diagnostics.describe_notation(output.problem))

    def _check_total(self) -> Iterator[Finding]:
        output, reference = self.output, self.reference
        self._is_total_checked = True
        if total := self._totals.wrong:
            token = output.text[total.start : total.end][:20]
            value = token if total.value is None else f"{total.value:,}"
            claim = f"{output.quote_line(total.start)}, gives the total {value}"
            pattern = diagnostics.diagnose_total(reference, total.value) if total.value else ""
            kind = "total" if total.value != 0 or output.solutions else "no-solution"
            yield Finding(
                kind, f"{claim}, but it is {reference.count_solutions():,}", pattern=pattern
            )
        is_empty_answer = self._is_empty_answer()
        if is_empty_answer and (match := HAS_SOLUTION.search(output.text)):
            line = output.quote_line(match.start())
            yield Finding("total", f"{line}, says that there is a solution, but there is none")
        if self.expectation.requires_total and not self._totals.correct:
            if not output.text.strip():
                yield Finding("no-output", "it gives nothing, where the task asks for the total")
            elif not (is_empty_answer and any(ambiguity.check_empty_answer(output))):
                yield Finding("no-total", "it gives no total, where the task asks for one")

    def _find_ambiguities(self) -> Iterator[Finding]:
        output, totals = self.output, self._totals
        if self.expectation.mode != "count":
            yield from ambiguity.check_marks(output, totals)
            yield from ambiguity.check_secondary_format(output)
        if self._is_empty_solution_uncertain:
            yield Finding(AMBIGUOUS, ambiguity.EMPTY_SOLUTION_MESSAGE)
        if self._is_empty_answer():
            yield from ambiguity.check_empty_answer(output)
        yield from ambiguity.check_numbers(output, totals)

    def _is_empty_answer(self) -> bool:
        """Return whether the output has no solution or total, and the problem is unsatisfiable."""
        return not (self.output.solutions or self._totals.correct or self.reference.find_solution())

    def _make_finding(
        self, kind: str, message: str, placements: Placements, **fields: Any
    ) -> Finding:
        return Finding(kind, message, Solution.of(self.output.problem, placements), **fields)

    def _describe_answer(self) -> str:
        solutions = [] if self.expectation.mode == "count" else self.output.solutions
        parts = [format_count(len(solutions), "board")] if solutions else []
        parts += [f"the total {total.value:,}" for total in self._totals.correct[-1:]]
        return " and ".join(parts) or "no board"

    def _describe_interpretation(self) -> str:
        output = self.output
        parts = [interpretation.description for interpretation in output.interpretations]
        # After an error in the solutions, the total is unchecked and must not trigger a search.
        if self._is_total_checked:
            totals = [self._totals.wrong] if self._totals.wrong else self._totals.correct[-1:]
            parts += [f"a total on line {output.get_line_number(total.start)}" for total in totals]
        return "; ".join(parts)

    def _get_roles(self) -> list[tuple[Entry, Role]]:
        """Return the role of each entry. If the reference times out, labels alone decide it."""
        try:
            return list(self._totals.resolve_roles())
        except Incomplete:
            return [(entry, entry.role) for entry in self.output.entries]
