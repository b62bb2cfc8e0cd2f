"""Search events, which a traceable backend sends to `Search.listener`."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import Any, NamedTuple

from placewise.backend import Backend
from placewise.model.model import Constraint
from placewise.search import Search

__all__ = ["Conflict", "Event", "EventKind", "SearchTracer", "Traceable"]


class EventKind(StrEnum):
    """The type of an event. The values are the event names of `placewise trace`."""

    START = "start"
    TRY = "try"
    PLACE = "place"
    REJECT = "reject"
    UNDO = "undo"
    ENQUEUE = "enqueue"
    DEQUEUE = "dequeue"
    PRUNE = "prune"
    SOLUTION = "solution"
    END = "end"


class Conflict(NamedTuple):
    """A violated `constraint`, and the true literals that cause the violation."""

    constraint: Constraint
    reason: tuple[int, ...]


class Event(NamedTuple):
    """One step of a search. Objective values are the model's, so higher is always better.

    Attributes:
        kind: The type of the event.
        node_id: The current node after the event. Nodes are numbered from 0 in creation order.
        test_count: The number of conflict tests so far.
        literal: The literal that was tried, placed, rejected or undone.
        limit: The constraint that caused a rejection: a `Limit`, a `Linear` or a global one.
        objective: A solution's objective value, or the upper bound of a queued or pruned node.
        objective_lower_bound: The lowest objective value that the search still accepts.
        priority: A queued node's sort key. The lowest is dequeued first, and ties in FIFO order.
        reason: The true literals that violate `limit`, if the backend reported a `Conflict`. They
            may be of defined variables.
    """

    kind: EventKind
    node_id: int
    test_count: int
    literal: int | None = None
    limit: Constraint | None = None
    objective: float | None = None
    objective_lower_bound: float | None = None
    priority: tuple[float, ...] = ()
    reason: tuple[int, ...] | None = None


class Traceable(Backend):
    """A backend that reports its steps to a `SearchTracer`, so that `trace` can show them."""


class SearchTracer:
    """Numbers a backend's search nodes and sends its steps to the listener, if there is one.

    Create one at the start of each search: the constructor emits `start`.

    Args:
        search: The search to trace.
        tests: Returns the number of conflict tests that the backend has made in this search.
        obstacle: Given a rejected literal, returns a constraint that it would violate, or a
            `Conflict`. Like `tests`, it is called only if `search` has a listener.
    """

    def __init__(
        self,
        search: Search,
        tests: Callable[[], int],
        obstacle: Callable[[int], Constraint | Conflict],
    ) -> None:
        self._listener, self._model = search.listener, search.model
        self._get_test_count, self._find_conflict = tests, obstacle
        # An optimisation may run several searches. Node ids and test counts continue across them.
        counters = search.statistics.counters
        self._root_id = self._node_id = self._newest_id = counters.get("nodes", 0)
        self._prior_test_count = self._emitted_test_count = counters.get("tests", 0)
        self._parents_and_literals: list[tuple[int, int]] = []
        self._node_id_by_key: dict[int, int] = {}
        self._emit(EventKind.START, objective_lower_bound=self._model.objective_lower_bound)

    def place(self, literal: int) -> None:
        """Report that `literal` passed its conflict test. A new child becomes the current node."""
        if self._listener:
            self._emit_try(literal)
            self._parents_and_literals.append((self._node_id, literal))
            self._node_id = self._newest_id = self._newest_id + 1
            self._emit(EventKind.PLACE, literal=literal)

    def reject(self, literal: int) -> None:
        """Report that `literal` failed its conflict test."""
        if self._listener:
            self._emit_try(literal)
            self._emit_rejection(literal, self._find_conflict(literal))

    def reject_board(self, constraint: Constraint | Conflict) -> None:
        """Report that the current node is a complete assignment that violates `constraint`."""
        if self._listener:
            self._emit_rejection(None, constraint)

    def undo(self) -> None:
        """Report that the last placement was undone. Its parent becomes the current node."""
        if self._listener:
            self._node_id, literal = self._parents_and_literals.pop()
            self._emit(EventKind.UNDO, literal=literal)

    def enqueue(self, key: int, upper_bound: float, priority: tuple[float, ...]) -> None:
        """Report that the current node was queued. `key` identifies it to `dequeue`."""
        if self._listener:
            self._node_id_by_key[key] = self._node_id
            self._emit(EventKind.ENQUEUE, objective=upper_bound, priority=priority)

    def dequeue(self, key: int) -> None:
        """Report that the node queued under `key` became the current node."""
        if self._listener:
            self._node_id = self._node_id_by_key.pop(key)
            self._emit(EventKind.DEQUEUE)

    def prune(self, upper_bound: float, lower_bound: float) -> None:
        """Report that the current node's `upper_bound` is below the objective's `lower_bound`."""
        if self._listener:
            self._emit(EventKind.PRUNE, objective=upper_bound, objective_lower_bound=lower_bound)

    def finish(self, true_variables: Iterable[int], lower_bound: float | None = None) -> None:
        """Report that the assignment `true_variables` satisfies every constraint.

        This emits `solution`, or `prune` if the objective value is below `lower_bound`, which
        defaults to the model's.
        """
        if self._listener:
            objective = self._model.compute_objective(true_variables)
            if lower_bound is None:
                lower_bound = self._model.objective_lower_bound
            is_pruned = lower_bound is not None and objective < lower_bound
            kind = EventKind.PRUNE if is_pruned else EventKind.SOLUTION
            self._emit(kind, objective=objective, objective_lower_bound=lower_bound)

    def end(self) -> None:
        """Report that the whole tree has been searched."""
        self._node_id = self._root_id
        self._emit(EventKind.END)

    def _emit_try(self, literal: int) -> None:
        # The backend has already counted this test, but `try` shows the count before it.
        assert self._listener
        self._listener(Event(EventKind.TRY, self._node_id, self._emitted_test_count, literal))

    def _emit_rejection(self, literal: int | None, cause: Constraint | Conflict) -> None:
        constraint, reason = cause if isinstance(cause, Conflict) else (cause, None)
        self._emit(EventKind.REJECT, literal=literal, limit=constraint, reason=reason)

    def _emit(self, kind: EventKind, **fields: Any) -> None:
        if self._listener:
            self._emitted_test_count = self._prior_test_count + self._get_test_count()
            self._listener(Event(kind, self._node_id, self._emitted_test_count, **fields))
