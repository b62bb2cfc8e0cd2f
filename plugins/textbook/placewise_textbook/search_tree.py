"""The search tree that scan, backtrack and branch-and-bound share.

A node is the root or an accepted placement. The search branches on the first constraint that is
below its lower bound: on queens, the first empty row. There is no propagation or look-ahead.
Constraints are identified by their index in `model.limits`. If the model has other types of
constraint, an `ExtensionChecker` tests those.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from enum import Enum, auto

import placewise as pw
from placewise.events import Conflict, SearchTracer
from placewise_textbook.extension_checker import ExtensionChecker


class PartialAssignment(ABC):
    """The literals that are true at a node. Each algorithm has its own conflict test.

    Attributes:
        trail: The true literals, in the order of assignment.
        test_count: The number of conflict tests so far.
        required_constraints: The constraints with a positive lower bound.
        free_variables: The variables to branch on once every lower bound is met.
        checker: Tests the constraints beyond `model.limits`; None if there are none.
    """

    def __init__(self, model: pw.Model) -> None:
        self.model, self.constraints, self.constraints_of = model, model.limits, model.limits_of
        self.trail: list[int] = []
        self.test_count = 0
        self.checker = ExtensionChecker(model) if model.is_extended else None
        self.required_constraints = [
            index for index, constraint in enumerate(self.constraints) if constraint.lo
        ]
        # The other variables of a satisfied equality, such as a full row, can only be false.
        # They need no branch, unless a constraint counts their negation.
        equalities = (constraint for constraint in model.limits if constraint.lo == constraint.hi)
        implied = {literal for equality in equalities for literal in equality.literals}
        self.free_variables = [
            variable
            for variable in range(model.size)
            if variable not in implied or self.constraints_of[~variable]
        ]

    @abstractmethod
    def can_assign(self, literal: int) -> bool:
        """Return whether every constraint on `literal` is below its upper bound."""

    @abstractmethod
    def count_true_literals(self, index: int) -> int:
        """Return the number of true literals in the constraint at `index`."""

    @abstractmethod
    def is_unassigned(self, literal: int) -> bool:
        """Return whether neither `literal` nor its negation is true."""

    @abstractmethod
    def assign(self, literal: int) -> None:
        """Make `literal` true, and push it on the trail."""

    @abstractmethod
    def undo(self) -> None:
        """Pop the last literal from the trail, and unassign it."""

    def get_true_literals(self) -> list[int]:
        """Return the whole assignment."""
        return self.trail

    def get_true_variables(self) -> list[int]:
        """Return the assignment in the form in which a backend yields a solution."""
        return [literal for literal in self.trail if literal >= 0]

    def select_branching_literals(self) -> tuple[int, Sequence[int]]:
        """Return how many more literals must become true, and the literals to choose them from."""
        for index in self.required_constraints:
            constraint = self.constraints[index]
            if (deficit := constraint.lo - self.count_true_literals(index)) > 0:
                return deficit, constraint.literals
        return 0, self.free_variables

    def can_assign_extended(self, literal: int) -> bool:
        """Return whether `literal` passes `can_assign`, and then one more test by `checker`."""
        assert self.checker
        if not self.can_assign(literal):
            return False
        self.test_count += 1
        return not self.checker.find_conflict([*self.get_true_literals(), literal])

    def find_conflict(self, literal: int) -> pw.Limit | Conflict:
        """Return the first constraint that the rejected `literal` would violate."""
        for index in self.constraints_of[literal]:
            if self.count_true_literals(index) >= self.constraints[index].hi:
                return self.constraints[index]
        conflict = self.checker and self.checker.find_conflict([*self.get_true_literals(), literal])
        assert conflict
        return conflict

    def start_trace(self, search: pw.Search) -> SearchTracer:
        """Return a tracer of `search` that reads this assignment's tests and conflicts."""
        return SearchTracer(search, lambda: self.test_count, self.find_conflict)


class Branch(Enum):
    """What the assignment holds when `expand_node` yields."""

    CHILD = auto()
    """A child node: one more literal has been placed."""
    SOLUTION = auto()
    """A solution: every variable is decided and every constraint is satisfied."""


def expand_node(
    assignment: PartialAssignment, tick: pw.Tick, tracer: SearchTracer
) -> Iterator[Branch]:
    """Move `assignment` to each branch of its current node in turn, then restore it."""
    deficit, literals = assignment.select_branching_literals()
    candidates = [literal for literal in literals if assignment.is_unassigned(literal)]
    trail_length, checker = len(assignment.trail), assignment.checker
    can_assign = assignment.can_assign_extended if checker else assignment.can_assign
    # A child must leave enough later candidates to cover the rest of the deficit.
    for literal in candidates[: max(len(candidates) - deficit + 1, 0)]:
        tick()
        if can_assign(literal):
            assignment.assign(literal)
            tracer.place(literal)
            yield Branch.CHILD
            assignment.undo()
            tracer.undo()
        else:
            tracer.reject(literal)
        # The literal is false in the later children, so that no solution is reached twice.
        if not can_assign(~literal):
            tracer.reject(~literal)
            break
        assignment.assign(~literal)
    else:
        if not deficit:
            if checker and (conflict := checker.check_solution(assignment.get_true_literals())):
                tracer.reject_board(conflict)
            else:
                yield Branch.SOLUTION
    while len(assignment.trail) > trail_length:
        assignment.undo()


class NodeCounter:
    """Counts the nodes at each depth, starting with the root."""

    def __init__(self) -> None:
        self.counts = [1]

    def add_node(self, depth: int) -> None:
        """Count a node at `depth`, whose parent has been counted."""
        if depth == len(self.counts):
            self.counts.append(0)
        self.counts[depth] += 1

    def report_statistics(self, search: pw.Search, test_count: int) -> None:
        """Add the node counts and `test_count` to the statistics of `search`."""
        search.add_statistics(nodes=sum(self.counts), nodes_by_depth=self.counts, tests=test_count)


def search_depth_first(assignment: PartialAssignment, search: pw.Search) -> Iterator[pw.Picks]:
    """Yield every solution of `search`, starting from the empty `assignment`."""
    node_counter, tracer = NodeCounter(), assignment.start_trace(search)
    # An explicit stack, because Python's recursion limit would allow only about 1,000 pieces.
    stack = [expand_node(assignment, search.tick, tracer)]
    try:
        while stack:
            match next(stack[-1], None):
                case Branch.CHILD:
                    node_counter.add_node(depth=len(stack))
                    stack.append(expand_node(assignment, search.tick, tracer))
                case Branch.SOLUTION:
                    solution = assignment.get_true_variables()
                    tracer.finish(solution)
                    yield solution
                case None:
                    stack.pop()
        tracer.end()
    finally:
        node_counter.report_statistics(search, assignment.test_count)
