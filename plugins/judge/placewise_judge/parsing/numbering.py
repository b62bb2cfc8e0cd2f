"""Recognises the numbering of solutions by its sequence, in any language."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import product, takewhile

from placewise_judge.parsing.entries import Entry, Role

_MAX_SEQUENCE_COUNT = 3


def find_numbering(entries: Sequence[Entry], solution_starts: Sequence[int]) -> set[Entry]:
    """Return the entries that give every solution a consecutive number, from 0 or from 1.

    The numbers come either before all the solutions or after all of them.
    """
    by_gap_and_value = defaultdict[tuple[int, int | None], list[Entry]](list)
    for entry in entries:
        if entry.role not in (Role.STATISTIC, Role.PRINTED_COUNT):
            by_gap_and_value[bisect_right(solution_starts, entry.start), entry.value].append(entry)
    numbering = set[Entry]()
    # Sequences with one role come first, so that they keep their numbers from a mixed sequence.
    for may_mix, is_after, base in product((False, True), (False, True), (1, 0)):
        keys = ((index + is_after, index + base) for index in range(len(solution_starts)))
        groups = list(takewhile(bool, (by_gap_and_value.get(key, []) for key in keys)))
        # A solution may be numbered more than once; the total may follow the last number.
        for _ in range(_MAX_SEQUENCE_COUNT):
            if len(groups) < len(solution_starts) or not all(groups):
                break
            sequence = [_select_nearest(group, is_after) for group in groups]
            roles = {entry.role for entry in sequence}
            if len(roles) > 1 and (Role.TOTAL in roles or not may_mix):
                break
            for group, entry in zip(groups, sequence, strict=True):
                group.remove(entry)
            if len(sequence) > 1 or _is_single_solution_number(sequence[0], is_after):
                numbering.update(sequence)
    return numbering


def _select_nearest(entries: list[Entry], is_after: bool) -> Entry:
    """Return the entry nearest to the solution, preferring one that is not a size."""
    nearest_first = entries if is_after else entries[::-1]
    return min(nearest_first, key=lambda entry: entry.role == Role.SIZE)


def _is_single_solution_number(entry: Entry, is_after: bool) -> bool:
    """A single number is no sequence: it needs a label, or must be a 1 before the solution."""
    is_unlabelled = entry.role in (Role.BARE, Role.UNKNOWN, Role.INPUT)
    return entry.role == Role.NUMBERING or (is_unlabelled and entry.value == 1 and not is_after)
