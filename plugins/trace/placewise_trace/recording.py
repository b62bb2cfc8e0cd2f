"""Records a backend's events, and rebuilds the search tree from them."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import placewise as pw
from placewise.events import Event, EventKind


@dataclass
class TreeNode:
    """A root, or one accepted placement.

    Attributes:
        id: The node's index in `Recording.nodes`. It is greater than its parent's.
        literal: The placed literal, or None for a root.
        implied_variables: The pieces that it has because earlier siblings covered their absence.
        rejected_literals: The candidates for its children that failed their conflict test.
        outcome: The `solution` or `prune` event of this node, if it has one.
        priority: Its sort key in the queue, if it was queued.
    """

    id: int
    parent: TreeNode | None = field(repr=False)
    literal: int | None
    depth: int
    implied_variables: tuple[int, ...] = ()
    rejected_literals: list[int] = field(default_factory=list)
    outcome: Event | None = None
    priority: tuple[float, ...] = ()

    def get_path_literals(self) -> list[int]:
        """Return the literals placed or implied from the root down to this node."""
        literals, node = [], self
        while node.parent and node.literal is not None:
            literals += [node.literal, *reversed(node.implied_variables)]
            node = node.parent
        return literals[::-1]

    def get_true_variables(self) -> list[int]:
        """Return the variables that are true at this node, in the order of placement."""
        return [literal for literal in self.get_path_literals() if literal >= 0]


class TraceStep(NamedTuple):
    """An event, with the current node and the counters after it."""

    event: Event
    node: TreeNode
    node_count: int
    peak_live_count: int
    """The greatest length so far of the queue or, if there is no queue, of the stack."""
    solution_count: int
    implied_variables: tuple[int, ...]
    """Those that the next child of `node` would have."""

    def find_conflicting_variables(self) -> list[int]:
        """Return the true variables in the constraint that caused this rejection."""
        literals = set[int | None](self.event.limit.literals if self.event.limit else ())
        literals.discard(self.event.literal)  # it may be implied, but it was not assigned
        true_variables = (*self.node.get_true_variables(), *self.implied_variables)
        return [variable for variable in true_variables if variable in literals]


class Recording:
    """The search of `problem` by the backend `backend_spec`, truncated after `max_events`."""

    def __init__(self, problem: pw.Problem, backend_spec: str, max_events: int) -> None:
        self.problem, self.backend_spec, self.max_events = problem, backend_spec, max_events
        self.nodes: list[TreeNode] = []
        self.steps: list[TraceStep] = []
        self.result: pw.Result[Any] = pw.Result()
        self.has_queue = False
        self._queue_length = self._peak_live_count = self._solution_count = 0
        self._implied_by_node_id: dict[int, tuple[int, ...]] = {}

    def run_search(self, first_only: bool, time_limit: float | None) -> None:
        """Record the search for the optimum or, without a goal, for the first or all solutions."""
        solver = pw.Solver(self.backend_spec, jobs=1, time_limit=time_limit, listener=self._record)
        if self.problem.goal:
            self.result = solver.optimum(self.problem)
        else:
            self.result = solver.solve(self.problem) if first_only else solver.count(self.problem)

    def _record(self, event: Event) -> None:
        if len(self.steps) == self.max_events:
            raise pw.Incomplete(f"the trace was truncated at --events {self.max_events}")
        if event.kind is EventKind.START:
            self.nodes.append(TreeNode(event.node_id, None, None, 0))
        elif event.kind is EventKind.PLACE:
            parent = self.steps[-1].node
            depth, implied = parent.depth + 1, self._implied_by_node_id.get(parent.id, ())
            self.nodes.append(TreeNode(event.node_id, parent, event.literal, depth, implied))
        node = self.nodes[event.node_id]
        implied = self._implied_by_node_id.get(node.id, ())
        if event.kind in (EventKind.REJECT, EventKind.UNDO) and (event.literal or 0) < 0:
            self._implied_by_node_id[node.id] = *implied, pw.get_variable(event.literal or 0)
        match event.kind:
            case EventKind.ENQUEUE:
                self.has_queue, node.priority = True, event.priority
                self._queue_length += 1
            case EventKind.DEQUEUE:
                self._queue_length -= 1
            case EventKind.REJECT if event.literal is not None:
                node.rejected_literals.append(event.literal)
            case EventKind.SOLUTION | EventKind.PRUNE:
                node.outcome = event
                self._solution_count += event.kind is EventKind.SOLUTION
        live_count = self._queue_length if self.has_queue else node.depth + 1
        self._peak_live_count = max(self._peak_live_count, live_count)
        counters = len(self.nodes), self._peak_live_count, self._solution_count
        self.steps.append(TraceStep(event, node, *counters, implied))
