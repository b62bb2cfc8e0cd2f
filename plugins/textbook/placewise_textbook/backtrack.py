"""Backtracking with a counter for each column and diagonal, so that a test needs no scan."""

from collections.abc import Iterator

import placewise as pw
from placewise.events import Traceable
from placewise_textbook.estimate import MIN_SECONDS, estimate_cost
from placewise_textbook.search_tree import PartialAssignment, search_depth_first


class Backtrack(Traceable):
    """Depth-first search; keeps a counter for each constraint, and restores it on backtracking."""

    name = "backtrack"
    constraint_types = pw.ALL_CONSTRAINT_TYPES
    least_seconds = MIN_SECONDS

    def assess(self, search: pw.Search, task: pw.Task) -> pw.Offer:
        return estimate_cost(CounterAssignment, search, task)

    def solutions(self, search: pw.Search) -> Iterator[pw.Picks]:
        return search_depth_first(CounterAssignment(search.model), search)


class CounterAssignment(PartialAssignment):
    """Stores each constraint's slack. One conflict test reads the slacks of one candidate."""

    def __init__(self, model: pw.Model) -> None:
        super().__init__(model)
        # The slack of a constraint is the number of its literals that may still become true.
        self.slack = [constraint.hi for constraint in model.limits]
        self.is_true = [False] * (2 * model.size)  # by literal; a negation indexes from the end

    def can_assign(self, literal: int) -> bool:
        if not (indices := self.constraints_of[literal]):
            return True
        self.test_count += 1
        return all(map(self.slack.__getitem__, indices))

    def count_true_literals(self, index: int) -> int:
        return self.constraints[index].hi - self.slack[index]

    def is_unassigned(self, literal: int) -> bool:
        return not (self.is_true[literal] or self.is_true[~literal])

    def assign(self, literal: int) -> None:
        self.trail.append(literal)
        self.is_true[literal] = True
        for index in self.constraints_of[literal]:
            self.slack[index] -= 1

    def undo(self) -> None:
        literal = self.trail.pop()
        self.is_true[literal] = False
        for index in self.constraints_of[literal]:
            self.slack[index] += 1
