"""Branch and bound: queue the live nodes, and prune those whose objective bound is too low."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import NamedTuple

import placewise as pw
from placewise.events import Traceable
from placewise.util import parse_choice
from placewise_textbook.objective_bound import ObjectiveBound
from placewise_textbook.search_tree import Branch, NodeCounter, PartialAssignment, expand_node


class LiveNode(NamedTuple):
    """A node that awaits expansion. The heap orders by `priority`, then by `sequence_number`."""

    priority: tuple[float, ...]
    sequence_number: int
    depth: int
    upper_bound: float
    bitmask: int


@dataclass(frozen=True)
class BranchAndBound(Traceable):
    """A queue of live nodes, first-in first-out or least-cost-first; prunes by a bound.

    Attributes:
        order: "fifo", or "least-cost" for the best bound first and, among ties, the deepest node.
        memory_mb: The maximum size of the queue. A search that needs more raises Incomplete.
    """

    name = "branch-and-bound"
    constraint_types = pw.ALL_CONSTRAINT_TYPES

    order: str = "fifo"
    memory_mb: int = 512

    def __post_init__(self) -> None:
        object.__setattr__(self, "order", parse_choice("order", self.order, ("fifo", "least-cost")))

    def solutions(self, search: pw.Search) -> Iterator[pw.Picks]:
        return self._search_tree(search, only_improving=False)

    def optimum(self, search: pw.Search) -> int | None:
        best = None
        for solution in self._search_tree(search, only_improving=True):
            best = search.statistics.best_objective = search.model.compute_objective(solution)
        return best

    def _search_tree(self, search: pw.Search, only_improving: bool) -> Iterator[pw.Picks]:
        """Yield the solutions that reach the lower bound. With `only_improving`, each raises it."""
        model = search.model
        assignment, bound = BitmaskAssignment(model), ObjectiveBound(model)
        lower_bound = -inf if model.objective_lower_bound is None else model.objective_lower_bound
        sequence_numbers, capacity = count(1), self._compute_queue_capacity(model)
        root = LiveNode(priority=(), sequence_number=0, depth=0, upper_bound=inf, bitmask=0)
        queue, peak_length = [root], 1
        node_counter, tracer = NodeCounter(), assignment.start_trace(search)
        try:
            tracer.enqueue(root.sequence_number, root.upper_bound, root.priority)
            while queue:
                search.tick()
                node = heappop(queue)
                tracer.dequeue(node.sequence_number)
                if node.upper_bound < lower_bound:  # the lower bound rose while it was queued
                    tracer.prune(node.upper_bound, lower_bound)
                    continue
                assignment.bitmask, depth = node.bitmask, node.depth + 1
                for branch in expand_node(assignment, search.tick, tracer):
                    if branch is Branch.SOLUTION:
                        solution = assignment.get_true_variables()
                        tracer.finish(solution, lower_bound)
                        if (objective := model.compute_objective(solution)) >= lower_bound:
                            if only_improving:
                                lower_bound = objective + 1
                            yield solution
                        continue
                    node_counter.add_node(depth)
                    upper_bound = bound.evaluate(assignment)
                    if upper_bound < lower_bound:
                        tracer.prune(upper_bound, lower_bound)
                    else:
                        priority = () if self.order == "fifo" else (-upper_bound, -depth)
                        child = LiveNode(
                            priority, next(sequence_numbers), depth, upper_bound, assignment.bitmask
                        )
                        heappush(queue, child)
                        tracer.enqueue(child.sequence_number, upper_bound, priority)
                    peak_length = max(peak_length, len(queue))
                    if peak_length > capacity:
                        raise self._make_memory_error()
            tracer.end()
        finally:
            node_counter.report_statistics(search, assignment.test_count)
            counters = search.statistics.counters
            counters["most_live"] = max(peak_length, counters.get("most_live", 0))

    def _compute_queue_capacity(self, model: pw.Model) -> int:
        bytes_per_node = 260 + model.size // 3  # tuples and integers, and two bits per variable
        return self.memory_mb * 2**20 // bytes_per_node

    def _make_memory_error(self) -> pw.Incomplete:
        return pw.Incomplete(
            f"the queue of live nodes exceeds memory_mb={self.memory_mb}; increase memory_mb, try "
            "branch-and-bound:order=least-cost, or use backtrack, which stores only one path"
        )


class BitmaskAssignment(PartialAssignment):
    """Stores the assignment in one integer, with a bit per literal, so that a node is small.

    Setting `bitmask` moves it to a queued node. The trail holds only the literals added since.
    """

    def __init__(self, model: pw.Model) -> None:
        super().__init__(model)
        self.bitmask, self.bit_width = 0, 2 * model.size
        self._get_mask = cache(lambda index: sum(map(self._get_bit, model.limits[index].literals)))

    def _get_bit(self, literal: int) -> int:
        return 1 << (literal % self.bit_width)  # negations take the upper half

    def can_assign(self, literal: int) -> bool:
        if not (indices := self.constraints_of[literal]):
            return True
        self.test_count += 1
        return all(
            self.count_true_literals(index) < self.constraints[index].hi for index in indices
        )

    def count_true_literals(self, index: int) -> int:
        return (self.bitmask & self._get_mask(index)).bit_count()

    def is_unassigned(self, literal: int) -> bool:
        return not self.bitmask & (self._get_bit(literal) | self._get_bit(~literal))

    def assign(self, literal: int) -> None:
        self.trail.append(literal)
        self.bitmask |= self._get_bit(literal)

    def undo(self) -> None:
        self.bitmask ^= self._get_bit(self.trail.pop())

    def get_true_literals(self) -> list[int]:
        literals = (item for variable in range(self.model.size) for item in (variable, ~variable))
        return [literal for literal in literals if self.bitmask & self._get_bit(literal)]

    def get_true_variables(self) -> list[int]:
        digits = f"{self.bitmask:0{self.bit_width}b}"[::-1]
        return [variable for variable in range(self.model.size) if digits[variable] == "1"]
