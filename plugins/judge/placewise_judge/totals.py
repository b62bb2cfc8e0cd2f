"""Decides which numbers of an output are its total, and which have no explanation."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from placewise import Total
from placewise_judge.exercise import Expectation
from placewise_judge.parsing.accounting import is_between_solutions
from placewise_judge.parsing.entries import Entry, Role
from placewise_judge.parsing.labels import label_numbers
from placewise_judge.parsing.matches import get_piece_count, get_sides
from placewise_judge.parsing.output import ParsedOutput
from placewise_judge.reference import ReferenceSolver

_CANDIDATE_ROLES = (
    Role.BARE, Role.UNKNOWN, Role.CLASS_TOTAL, Role.SIZE, Role.INPUT, Role.PRINTED_COUNT,
)  # fmt: skip
_MAX_RESULT_COUNT = 5
"""More numbers than this under one label are a list, not results."""
_DURATION = re.compile(r"0[.,]\d+|[\d.]+e-\d+|\d+\.(?!0+$)\d{3,}")
"""Seconds without a unit, which no miscalculated total resembles."""
_DURATION_BESIDE_TOTAL = re.compile(rf"{_DURATION.pattern}|\d+\.(?!0+$)\d+")


class TotalCheck:
    """Classifies the numbers of one output against the reference count.

    A *stated* total is labelled as one. A *candidate* is any number with no certain role.
    A candidate with the right value is correct whether or not it is the total, so it is accepted.
    Any other candidate is a wrong total only if every interpretation of the output is wrong.
    """

    def __init__(
        self, output: ParsedOutput, reference: ReferenceSolver, expectation: Expectation
    ) -> None:
        self._output, self._reference, self._expectation = output, reference, expectation
        self.stated = output.get_entries(Role.NO_SOLUTION)
        self._candidates: list[Entry] = []
        if output.options.total:
            self.stated += _match_totals(output.text, output.options.total)
        else:
            self.stated += output.get_entries(Role.TOTAL)
            entries = output.get_entries(*_CANDIDATE_ROLES)
            self._candidates = [entry for entry in entries if not self._fits_role(entry)]
            if 1 < expectation.query_count == len(output.get_entries(Role.BARE)):
                self.stated += output.get_entries(Role.BARE)  # Each answers one query.
                self._candidates = [entry for entry in self._candidates if entry.role != Role.BARE]

    @cached_property
    def correct(self) -> list[Entry]:
        """The entries that give the right total."""
        stated = [entry for entry in self.stated if self._is_total(entry)]
        if stated or not self._expectation.requires_total:
            return self._accepted_totals + stated
        if self._candidates:
            is_in_list = self._list_items.issuperset(self._accepted_totals)
            return [] if is_in_list else self._accepted_totals
        # `Enter n: 1` may be the prompt and then the total. So may a running count's last value.
        last_offset = self._output.solutions[-1].offset if self._output.solutions else -1
        entries = self._output.get_entries(Role.INPUT, Role.NUMBERING)
        return [entry for entry in entries if entry.start > last_offset and self._is_total(entry)]

    @cached_property
    def wrong(self) -> Entry | None:
        """An entry that is certainly a wrong total."""
        if wrong := [entry for entry in self.stated if not self._is_total(entry)]:
            return wrong[-1]
        if self.correct:
            return None
        accepted = set(self._accepted_totals)
        candidates = [entry for entry in self._integer_results if entry not in accepted]
        bare = [entry for entry in candidates if entry.role in (Role.BARE, Role.CLASS_TOTAL)]
        if self._expectation.requires_total:
            # Where there is no solution, unknown words around a number may say so.
            entries = bare or (candidates if self._reference.count_solutions() else [])
            return entries[-1] if entries else None
        entries = [entry for entry in bare if not self._get_implied_role(entry)]
        is_only_result = len(candidates) == len(bare) and self._expectation.mode != "one"
        return entries[-1] if entries and is_only_result else None

    @cached_property
    def unexplained(self) -> list[Entry]:
        """The candidates that are neither the total nor explained by their value."""
        correct = set(self.correct)
        return [
            entry
            for entry in self._candidates
            if entry not in correct and not self._get_implied_role(entry)
        ]

    def get_claimed_total(self) -> Entry | None:
        """Return the entry that most explicitly claims a total, without counting the solutions."""
        bare = [entry for entry in self._candidates if entry.role == Role.BARE]
        entries = reversed(self.stated or bare or self._candidates)
        return next((entry for entry in entries if entry.value is not None), None)

    def resolve_roles(self) -> Iterator[tuple[Entry, Role]]:
        """Yield each entry with its final role."""
        totals, candidates = {*self.correct, *self.stated, self.wrong}, set(self._candidates)
        for entry in dict.fromkeys([*self._output.entries, *self.stated]):
            if entry in totals:
                yield entry, Role.NO_SOLUTION if entry.role == Role.NO_SOLUTION else Role.TOTAL
            elif entry in candidates:
                yield entry, self._get_implied_role(entry) or Role.UNKNOWN
            elif self._output.options.total and entry.role in (Role.TOTAL, *_CANDIDATE_ROLES):
                if not any(total.start <= entry.start < total.end for total in self.stated):
                    yield entry, Role.NOT_TOTAL
            else:
                is_size = entry.role in (Role.INPUT, Role.BARE, Role.UNKNOWN)
                yield entry, Role.SIZE if is_size else entry.role

    @cached_property
    def _integer_results(self) -> list[Entry]:
        """The candidates that are integers, without an echoed size."""
        return [
            entry
            for entry in self._candidates
            if entry.value is not None and not self._is_leading_size(entry)
        ]

    @cached_property
    def _accepted_totals(self) -> list[Entry]:
        # With `--expect one`, counting may be infeasible, so an unknown number does not start it.
        may_count = self._expectation.mode != "one" or not self._output.solutions
        return [
            entry
            for entry in self._candidates
            if (entry.role == Role.PRINTED_COUNT or not self._is_between_solutions(entry))
            and self._is_total(entry, may_count or entry.role != Role.UNKNOWN)
        ]

    @cached_property
    def _size_values(self) -> set[int | None]:
        problem = self._output.problem
        counts = (get_piece_count(problem), self._reference.find_optimum())
        type_counts = (rule.exactly for rule in problem.rules if isinstance(rule, Total))
        return {*get_sides(problem.board), *counts, *type_counts} - {None}

    def _fits_role(self, entry: Entry) -> bool:
        if entry.role == Role.PRINTED_COUNT:
            return entry.value == len(self._output.solutions) > 0
        if self._expectation.mode == "one" and self._output.problem.goal and self._output.solutions:
            return entry.value in self._size_values  # It may be the objective value.
        return entry.role in (Role.SIZE, Role.INPUT) and entry.value in self._size_values

    def _is_total(self, entry: Entry, may_count: bool = True) -> bool:
        if entry.value is None:
            return False
        if not self._expectation.requires_total and entry.value == len(self._output.solutions):
            return True  # The solutions themselves are compared with the reference.
        return may_count and entry.value == self._reference.count_solutions()

    def _get_implied_role(self, entry: Entry) -> Role | None:
        """Return the role of a candidate that is not the total, if its value shows one."""
        if entry.role == Role.CLASS_TOTAL:
            is_correct = entry.value == self._reference.count_classes()
            return Role.CLASS_TOTAL if is_correct else None
        if entry.role == Role.BARE:
            duration = _DURATION_BESIDE_TOTAL if self.correct else _DURATION
            if duration.fullmatch(self._output.text, entry.start, entry.end):
                return Role.STATISTIC
        if self.correct and entry.value in get_sides(self._output.problem.board):
            _, total_line_end = self._output.get_line_span(self.correct[0].start)
            is_echo = entry.role != Role.BARE and (self.stated or entry.start < total_line_end)
            if is_echo and not self._is_between_solutions(entry):
                return Role.SIZE
            return Role.SIZE if self._is_leading_size(entry) else None
        return None

    def _is_between_solutions(self, entry: Entry) -> bool:
        return is_between_solutions(entry, self._output.interpretations)

    def _is_leading_size(self, entry: Entry) -> bool:
        if entry is not self._candidates[0] or entry.value not in get_sides(
            self._output.problem.board
        ):
            return False
        if solutions := self._output.solutions:
            return entry.start < solutions[0].offset
        return len(self._candidates) > 1 or bool(self.stated)

    @cached_property
    def _list_items(self) -> set[Entry]:
        """The inner items of long lists of numbers under one label. None of them is an answer."""
        groups = defaultdict[str, list[Entry]](list)
        for entry in self._integer_results:
            label = self._output.text[max(0, entry.start - 20) : entry.start].rpartition("\n")[2]
            groups[re.sub(r"[\W\d]", "", label)].append(entry)
        long_lists = [group for group in groups.values() if len(group) > _MAX_RESULT_COUNT]
        return {entry for group in long_lists for entry in group[1:-1]}


def _match_totals(text: str, pattern: re.Pattern[str]) -> Iterator[Entry]:
    """Yield the totals that the pattern of `--total` matches."""
    for match in pattern.finditer(text):
        start, end = match.span(match.lastindex or 0)
        for number in islice(label_numbers(text[start:end]), 1):
            yield Entry(start, end, Role.TOTAL, number.value)
