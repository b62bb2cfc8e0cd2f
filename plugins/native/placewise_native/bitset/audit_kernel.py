"""DPLL search with counter-based propagation on the model's own constraints, to audit the kernel.

It shares the subproblems with the bitset kernel, but none of its tables, propagation or bounds.
Defined variables are ordinary ones here, as in `Model.flattened`. Literal 2v means that variable v
is true, and 2v + 1 that it is false.
"""

from typing import NamedTuple

import numpy as np

from placewise_native.arrays import Int64Array
from placewise_native.jit import compile_inline, compile_kernel

CONSTRAINTS_PER_CALL = 10_000_000
ALL_ASSIGNED, CONFLICT = -1, -2


class CsrLists(NamedTuple):
    """List i is `items[offsets[i] : offsets[i + 1]]`."""

    offsets: Int64Array
    items: Int64Array


class AuditModel(NamedTuple):
    """Constraint c requires the coefficients of its true `literals` to sum to `lo[c]`..`hi[c]`."""

    lo: Int64Array
    hi: Int64Array
    literals: CsrLists
    coefficients: Int64Array
    """One for each item of `literals`. Those of a constraint do not increase."""
    occurrences: CsrLists
    """For each literal, the constraints that contain it, each followed by its coefficient there."""
    branch_constraint_count: int
    """The search branches on this many leading constraints, which have no defined variable."""
    weights: Int64Array
    """One for each placement variable."""
    objective_lower_bound: int
    graphs: CsrLists
    """For each connectivity constraint, the literal of each vertex."""
    neighbours: CsrLists
    """For each index into `graphs.items`, those of the adjacent vertices."""


class AuditState(NamedTuple):
    """A partial assignment."""

    is_true: Int64Array
    """For each literal, 1 if it is assigned true."""
    true_sums: Int64Array
    possible_sums: Int64Array
    """For each constraint, the sum over its literals that are true, and that are not false."""
    trail: Int64Array
    """The true literals, in order of assignment. The last item is the trail's length."""
    is_decision: Int64Array
    """For each index of the trail, 1 if the opposite literal is still to be tried."""
    solution: Int64Array
    """For each placement variable, 1 if it is true in the latest solution."""
    parents: Int64Array
    """A temporary union-find forest of the vertices."""


@compile_inline
def _update_literal(model: AuditModel, state: AuditState, literal: int, delta: int) -> None:
    """Push `literal` onto the trail if `delta` is 1, or pop it if `delta` is -1."""
    offsets, terms = model.occurrences
    for index in range(offsets[literal], offsets[literal + 1], 2):
        state.true_sums[terms[index]] += delta * terms[index + 1]
    for index in range(offsets[literal ^ 1], offsets[(literal ^ 1) + 1], 2):
        state.possible_sums[terms[index]] -= delta * terms[index + 1]
    state.is_true[literal] += delta
    state.trail[state.trail[-1]], state.is_decision[state.trail[-1]] = literal, 0
    state.trail[-1] += delta


@compile_inline
def _propagate_and_select(model: AuditModel, state: AuditState) -> int:
    """Propagate to a fixpoint. Return a literal to branch on, ALL_ASSIGNED or CONFLICT."""
    (offsets, literals), coefficients, is_true = model.literals, model.coefficients, state.is_true
    tightest, previous_length = -1, -1
    while previous_length < state.trail[-1]:
        tightest, min_slack, previous_length = -1, len(is_true), state.trail[-1]
        for constraint in range(len(model.lo)):
            minimum, maximum = state.true_sums[constraint], state.possible_sums[constraint]
            lo, hi = model.lo[constraint], model.hi[constraint]
            if lo <= minimum and maximum <= hi:
                continue
            slack = min(hi - minimum, maximum - lo)
            if slack < 0:
                return CONFLICT
            for index in range(offsets[constraint], offsets[constraint + 1]):
                if coefficients[index] <= slack:
                    break
                literal = literals[index]
                if not (is_true[literal] or is_true[literal ^ 1]):
                    _update_literal(model, state, literal ^ (slack == hi - minimum), 1)
            if (
                minimum < lo
                and maximum - lo < min_slack
                and constraint < model.branch_constraint_count
            ):
                tightest, min_slack = constraint, maximum - lo
    if not _can_connect(model, state):
        return CONFLICT
    if tightest >= 0:
        for index in range(offsets[tightest], offsets[tightest + 1]):
            if not (is_true[literals[index]] or is_true[literals[index] ^ 1]):
                return int(literals[index])
    for literal in range(0, len(is_true), 2):
        if not (is_true[literal] or is_true[literal ^ 1]):
            return literal
    return ALL_ASSIGNED


@compile_inline
def _find_root(parents: Int64Array, vertex: int) -> int:
    while parents[vertex] != vertex:
        parents[vertex] = parents[parents[vertex]]
        vertex = parents[vertex]
    return vertex


@compile_inline
def _can_connect(model: AuditModel, state: AuditState) -> bool:
    """Return whether the true vertices of each graph are joined by vertices that are not false."""
    (starts, literals), (offsets, neighbours) = model.graphs, model.neighbours
    parents = state.parents
    for vertex in range(len(literals)):
        parents[vertex] = vertex
        for index in range(offsets[vertex], offsets[vertex + 1]):
            other = neighbours[index]
            if other < vertex and not (
                state.is_true[literals[vertex] ^ 1] or state.is_true[literals[other] ^ 1]
            ):
                parents[_find_root(parents, other)] = vertex
    for graph in range(len(starts) - 1):
        root = -1
        for vertex in range(starts[graph], starts[graph + 1]):
            if state.is_true[literals[vertex]]:
                previous_root, root = root, _find_root(parents, vertex)
                if 0 <= previous_root != root:
                    return False
    return True


@compile_kernel
def _compute_class_size(solution: Int64Array, group: Int64Array, representative: int) -> int:
    """Return 0 unless `solution` is the smallest of its images with `representative` true."""
    stabilizer_size = 0
    for permutation in group:
        image = solution[permutation]
        differences = np.flatnonzero(image != solution)
        if not len(differences):
            stabilizer_size += 1
        elif image[representative] and solution[differences[0]]:
            return 0
    return len(group) // stabilizer_size if stabilizer_size else 1


@compile_inline
def _backtrack(model: AuditModel, state: AuditState) -> bool:
    """Undo the trail through the last decision and negate that. Return False if there is none."""
    for index in range(state.trail[-1] - 1, -1, -1):
        literal, is_decision = state.trail[index], state.is_decision[index]
        _update_literal(model, state, literal, -1)
        if is_decision:
            _update_literal(model, state, literal ^ 1, 1)
            return True
    return False


@compile_kernel
def resume_dpll(
    model: AuditModel,
    state: AuditState,
    assumptions: Int64Array,
    group: Int64Array,
    representative: int,
    stops_at_solution: bool,
) -> tuple[bool, int]:
    """Assign `assumptions` and do bounded work. Return whether done, and the solution count."""
    solution_count, solution = 0, state.solution
    for literal in assumptions:
        _update_literal(model, state, literal, 1)
    node_cost = len(model.lo) + len(model.neighbours.items) + len(state.is_true) + 10
    for _ in range(CONSTRAINTS_PER_CALL // node_cost + 1):
        literal = _propagate_and_select(model, state)
        if literal >= 0:
            _update_literal(model, state, literal, 1)
            state.is_decision[state.trail[-1] - 1] = 1
            continue
        if literal == ALL_ASSIGNED:
            objective = 0
            for variable in range(len(solution)):
                solution[variable] = state.is_true[2 * variable]
                objective += solution[variable] * model.weights[variable]
            if objective >= model.objective_lower_bound:
                solution_count += _compute_class_size(solution, group, representative)
        if not _backtrack(model, state):
            return True, solution_count
        if stops_at_solution and solution_count:
            break
    return False, solution_count
