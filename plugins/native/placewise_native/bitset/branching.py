"""Selects the variable to branch on, within the constraint that propagation selected."""

from placewise_native.bitset.bitset_ops import Pointer, count_common, find_first, find_next
from placewise_native.bitset.bounds import find_heaviest
from placewise_native.bitset.state import (
    FIXPOINT,
    OBJECTIVE_BOUND,
    RNG_STATE,
    WORK,
    Workspace,
    get_conflicts,
    get_constraint_info,
    get_satisfied_by,
    get_scope,
    get_unsatisfied,
)
from placewise_native.bitset.tables import (
    HAS_CONFLICTS,
    LOWER_BOUND,
    NO_OBJECTIVE_BOUND,
    ModelTables,
)
from placewise_native.jit import compile_inline


@compile_inline
def select_variable(
    tables: ModelTables, workspace: Workspace, frame: Pointer, constraint: int
) -> int:
    """Return an unassigned variable of `constraint`, or any if that is FIXPOINT; -1 if none."""
    counters = workspace.counters
    scope = frame if constraint == FIXPOINT else get_scope(tables, constraint)
    variable = find_first(frame, scope, tables.variable_words)
    if variable < 0 or (constraint == FIXPOINT and counters[OBJECTIVE_BOUND] == NO_OBJECTIVE_BOUND):
        return variable
    if counters[OBJECTIVE_BOUND] > NO_OBJECTIVE_BOUND:
        return find_heaviest(tables, frame, scope)
    if tables.budget >= 0:
        return _select_by_score(tables, workspace, frame, scope, 1, 0)
    if counters[RNG_STATE]:  # to find one solution, prefer the least constraining variable
        return _select_by_score(tables, workspace, frame, scope, 0, -1)
    if get_constraint_info(tables, constraint)[HAS_CONFLICTS]:
        return int(workspace.branch_variables[constraint])
    if (
        get_constraint_info(tables, constraint)[LOWER_BOUND] > 1
    ):  # the most constraining shortens a proof
        return _select_by_score(tables, workspace, frame, scope, 0, 1)
    return variable


@compile_inline
def _select_by_score(
    tables: ModelTables,
    workspace: Workspace,
    frame: Pointer,
    scope: Pointer,
    by_gain: int,
    conflict_sign: int,
) -> int:
    """Return the unassigned variable of `scope` with the maximum score.

    If `by_gain`, that is the number of constraints that it newly satisfies, and otherwise
    `conflict_sign` times its unassigned conflicts. A Lehmer generator breaks ties, if it is seeded.
    """
    word_count, constraint_words = tables.variable_words, tables.constraint_words
    variable = best = find_first(frame, scope, word_count)
    rng_state, best_key = workspace.counters[RNG_STATE], -(2**62)
    while variable >= 0:
        if by_gain:
            satisfied = get_satisfied_by(tables, variable)
            score = count_common(satisfied, get_unsatisfied(tables, frame), constraint_words)
        else:
            score = conflict_sign * count_common(get_conflicts(tables, variable), frame, word_count)
        rng_state = rng_state * 48271 % (2**31 - 1)
        if score * 2**31 + rng_state > best_key:
            best, best_key = variable, score * 2**31 + rng_state
        workspace.counters[WORK] += 2 * (constraint_words if by_gain else word_count)
        variable = find_next(frame, scope, word_count, variable)
    workspace.counters[RNG_STATE] = rng_state
    return best
