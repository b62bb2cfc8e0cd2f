"""Describes a trace in terms of the puzzle's cells, pieces and goal."""

from collections.abc import Iterable, Sequence
from math import isfinite

import placewise as pw
from placewise.events import EventKind
from placewise.util import format_count
from placewise_trace.recording import Recording, TraceStep, TreeNode

MAX_LISTED_CONFLICTS = 4


class TraceDescriber:
    """Translates the literals, objective values and events of a search of `problem`."""

    def __init__(self, problem: pw.Problem) -> None:
        self.problem, self.choices = problem, problem.choices

    @property
    def title(self) -> str:
        """The problem's description, after its name if that adds information."""
        name, description = self.problem.name, str(self.problem)
        return description if name in description or name == "custom" else f"{name}: {description}"

    def get_cells(self, literals: Iterable[int]) -> list[pw.Cell]:
        """Return the cells that the variables of `literals` cover, in reading order.

        A defined variable stands for the placements on which it depends.
        """
        variables, size = set(map(pw.get_variable, literals)), len(self.choices)
        for defined in range(max(variables, default=-1), size - 1, -1):
            if defined in variables:
                variables.remove(defined)
                variables.update(map(pw.get_variable, self._get_definition(defined).literals))
        return sorted({cell for variable in variables for cell in self.choices[variable].cells})

    def to_goal_value(self, objective: float | None) -> int | None:
        """Return the model's `objective` as a value of the goal, or None if there is none."""
        if self.problem.goal and objective is not None and isfinite(objective):
            return int(objective * self.problem.goal.sign)
        return None

    def describe_literal(self, literal: int) -> str:
        """Return "c5"; "knight c5" if there are several piece types; "no c5" for a negation."""
        if literal < 0:
            return f"no {self.describe_literal(~literal)}"
        cells, piece = self.choices[literal]
        cell_names = "+".join(map(self.problem.board.name, cells))
        return f"{piece} {cell_names}" if len(self.problem.pieces) > 1 else cell_names

    def describe_node(self, node: TreeNode) -> str:
        """Return the literal that `node` adds to its parent, or "start" for a root."""
        return "start" if node.literal is None else self.describe_literal(node.literal)

    def describe_step(self, step: TraceStep) -> str:
        """Return the line that the text format prints for `step`."""
        event, literal = step.event, step.event.literal
        value, lower_bound = self.to_goal_value(event.objective), event.objective_lower_bound
        incumbent = None if lower_bound is None else self.to_goal_value(lower_bound - 1)
        match event.kind:
            case EventKind.START:
                return "start" if incumbent is None else f"start again, to beat {incumbent}"
            case EventKind.REJECT:
                subject = "the board" if literal is None else self.describe_literal(literal)
                return f"reject {subject}: {self._explain_rejection(step)}"
            case EventKind.ENQUEUE:
                suffix = "" if value is None else f", with the bound {value}"
                return f"enqueue node {event.node_id}{suffix}"
            case EventKind.DEQUEUE:
                return f"dequeue node {event.node_id}: {self._describe_path(step.node)}"
            case EventKind.PRUNE:
                return f"prune node {event.node_id}: its bound of {value} does not beat {incumbent}"
            case EventKind.SOLUTION:
                suffix = "" if value is None else f" with the value {value}"
                return f"solution{suffix}: {self._describe_path(step.node)}"
        return event.kind if literal is None else f"{event.kind} {self.describe_literal(literal)}"

    def describe_result(self, recording: Recording) -> str:
        """Return the answer and the final counters, or why the search stopped and the counters."""
        result, parts = recording.result, []
        if recording.steps:
            last_step = recording.steps[-1]
            parts = [
                format_count(last_step.solution_count, "solution"),
                format_count(last_step.node_count, "node"),
                format_count(last_step.event.test_count, "conflict test"),
                f"at most {format_count(last_step.peak_live_count, 'live node')}",
            ]
        if not result.complete:
            return f"{result.stopped}; so far {', '.join(parts) or 'nothing'}"
        answer, *counters = parts
        if result.optimum is not None:
            answer = f"the optimum is {result.optimum}"
        elif isinstance(result.answer, pw.Solution):
            answer = "stopped at the first solution"
        return f"{answer}; {', '.join(counters)}"

    def _describe_path(self, node: TreeNode) -> str:
        return " ".join(map(self.describe_literal, node.get_path_literals())) or "the empty board"

    def _explain_rejection(self, step: TraceStep) -> str:
        literal, constraint = step.event.literal, step.event.limit
        assert constraint
        if not isinstance(constraint, pw.Limit):
            return self._explain_conflict(constraint, step.event.reason)
        if literal is None or literal < 0 or constraint.rule is None or not constraint.is_positive:
            return f"it would break the rule of {constraint.label}"
        if not (conflicts := step.find_conflicting_variables()):
            return f"{constraint.label} allows no piece"
        if len(conflicts) <= MAX_LISTED_CONFLICTS:
            names = " and ".join(map(self.describe_literal, conflicts))
            if set(self.get_cells([literal])) & set(self.get_cells(conflicts)):
                return f"it overlaps {names}"
            if isinstance(constraint.rule, pw.NoAttack) and constraint.disjoint_group is None:
                return f"it clashes with {names}"
            if not isinstance(constraint.rule, pw.Total):
                return f"{constraint.label} already holds {names}"
        return f"{constraint.label} has reached its limit of {constraint.hi}"

    def _explain_conflict(
        self, constraint: pw.Linear | pw.GlobalConstraint, reason: Sequence[int] | None
    ) -> str:
        """Return why the true literals `reason` violate `constraint`, if the backend gave them."""
        text = f"it would break the rule of {constraint.label}"
        if reason is None:
            return text
        if isinstance(constraint, pw.Connectivity):
            selected = [literal for literal in reason if literal in constraint.literals]
            text += f", with no path between {' and '.join(map(self._describe_cause, selected))}"
            reason = [literal for literal in reason if literal not in selected]
        elif isinstance(constraint, pw.Linear) and min(constraint.literals, default=-1) >= 0:
            # Normalisation rescales the rule's own sum, and with a negated literal may reverse it.
            is_too_high = any(literal >= 0 for literal in reason)
            text += f", whose sum would be too {'high' if is_too_high else 'low'}"
        return text + self._list_causes(reason)

    def _list_causes(self, literals: Sequence[int]) -> str:
        names = list(map(self._describe_cause, literals[:MAX_LISTED_CONFLICTS]))
        if len(literals) > len(names):
            names.append(f"{len(literals) - len(names)} more")
        return f" (given {', '.join(names)})" if names else ""

    def _describe_cause(self, literal: int) -> str:
        """Like `describe_literal`, but a defined variable is its quoted label and its value."""
        if (variable := pw.get_variable(literal)) < len(self.choices):
            return self.describe_literal(literal)
        label = self._get_definition(variable).label or f"definition {variable}"
        return f"'{label}' {'true' if literal >= 0 else 'false'}"

    def _get_definition(self, variable: int) -> pw.Definition:
        return self.problem.model.definitions[variable - len(self.choices)]
