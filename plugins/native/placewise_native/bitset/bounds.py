"""Bounds that combine several constraints: greedy clique covers, and set-cover bounds.

They may also set variables false that cannot be part of a solution.
"""

from placewise_native.bitset.bitset_ops import (
    Pointer,
    add_offset,
    clear_bit,
    copy_set,
    count_common,
    find_first,
    find_next,
    intersect_sets,
    subtract_set,
    unite_sets,
)
from placewise_native.bitset.state import (
    CHANGED,
    FAILED,
    OBJECTIVE_BOUND,
    WORK,
    Workspace,
    get_conflicts,
    get_metadata_offset,
    get_satisfied_by,
    get_scope,
    get_true_variables,
    get_unsatisfied,
)
from placewise_native.bitset.tables import ModelTables
from placewise_native.jit import compile_inline


@compile_inline
def _get_scratch(tables: ModelTables, workspace: Workspace) -> tuple[Pointer, Pointer, Pointer]:
    scratch, stride = workspace.scratch, get_metadata_offset(tables)
    return scratch, add_offset(scratch, stride), add_offset(scratch, 2 * stride)


@compile_inline
def _extract_clique(
    tables: ModelTables,
    workspace: Workspace,
    uncovered: Pointer,
    neighbours: Pointer,
    variable: int,
) -> tuple[int, int]:
    """Remove from `uncovered` a maximal clique of the conflict graph that contains `variable`.

    Return its size and its maximum weight. `neighbours` receives the other variables that conflict
    with the whole clique.
    """
    word_count, size, weight = tables.variable_words, 0, tables.weights[variable]
    copy_set(neighbours, get_conflicts(tables, variable), word_count)
    while variable >= 0:
        size, weight = size + 1, max(weight, tables.weights[variable])
        intersect_sets(neighbours, get_conflicts(tables, variable), word_count)
        clear_bit(neighbours, variable)
        clear_bit(uncovered, variable)
        variable = find_first(uncovered, neighbours, word_count)
    workspace.counters[WORK] += 6 * size * word_count
    return size, weight


@compile_inline
def apply_clique_bound(
    tables: ModelTables,
    workspace: Workspace,
    frame: Pointer,
    constraint: int,
    deficit: int,
    branch_count: int,
) -> int:
    """Cover `constraint`'s unassigned variables with cliques, each good for one of its `deficit`.

    With exactly `deficit` cliques, each has a true variable, so a variable that conflicts with a
    whole clique is false. Return FAILED, CHANGED or the number of branches, which is `branch_count`
    if there are more cliques.
    """
    word_count = tables.variable_words
    uncovered, neighbours, pruned = _get_scratch(tables, workspace)
    copy_set(uncovered, frame, word_count)
    intersect_sets(uncovered, get_scope(tables, constraint), word_count)
    subtract_set(pruned, pruned, word_count)
    variable = workspace.branch_variables[constraint] = find_first(uncovered, uncovered, word_count)
    min_size, branch_variable = tables.variable_count + 1, variable
    for _ in range(deficit):
        if variable < 0:
            return FAILED
        size, _ = _extract_clique(tables, workspace, uncovered, neighbours, variable)
        unite_sets(pruned, neighbours, word_count)
        if size < min_size:
            min_size, branch_variable = size, variable
        variable = find_first(uncovered, uncovered, word_count)
    if variable >= 0:
        return branch_count
    workspace.branch_variables[constraint] = branch_variable
    if find_first(frame, pruned, word_count) < 0:
        return min_size
    subtract_set(frame, pruned, word_count)
    return CHANGED


@compile_inline
def apply_cover_bounds(tables: ModelTables, workspace: Workspace, frame: Pointer) -> bool:
    """Return whether the budget's slack can satisfy the remaining cover constraints.

    The helpers below read those constraints from the first scratch bitset.
    """
    word_count, uncovered = tables.variable_words, workspace.scratch
    budget_scope = add_offset(tables.at_most_scopes, tables.budget * word_count)
    capacity = tables.at_most_bounds[tables.budget]
    slack = capacity - count_common(get_true_variables(tables, frame), budget_scope, word_count)
    copy_set(uncovered, get_unsatisfied(tables, frame), tables.constraint_words)
    intersect_sets(uncovered, tables.cover_constraints, tables.constraint_words)
    deficit = count_common(uncovered, uncovered, tables.constraint_words)
    if deficit <= slack or slack == 0:
        return bool(deficit <= slack)
    if slack == 1:
        return _apply_single_cover(tables, workspace, frame, budget_scope)
    if not _apply_gain_bound(tables, workspace, frame, budget_scope, slack, deficit):
        return False
    return _apply_packing_bound(tables, workspace, frame, budget_scope, slack)


@compile_inline
def _restrict_scope(
    tables: ModelTables, frame: Pointer, scope: Pointer, allowed: Pointer, scratch: Pointer
) -> None:
    """Set the unassigned variables of `scope` false, except those in `allowed`."""
    copy_set(scratch, scope, tables.variable_words)
    subtract_set(scratch, allowed, tables.variable_words)
    subtract_set(frame, scratch, tables.variable_words)


@compile_inline
def _apply_single_cover(
    tables: ModelTables, workspace: Workspace, frame: Pointer, budget_scope: Pointer
) -> bool:
    """With a slack of 1, one variable must satisfy all the uncovered constraints."""
    uncovered, candidates, scratch = _get_scratch(tables, workspace)
    copy_set(candidates, frame, tables.variable_words)
    constraint = find_first(uncovered, uncovered, tables.constraint_words)
    while constraint >= 0:
        intersect_sets(candidates, get_scope(tables, constraint), tables.variable_words)
        workspace.counters[WORK] += 2 * tables.variable_words
        if find_first(candidates, candidates, tables.variable_words) < 0:
            return False
        constraint = find_next(uncovered, uncovered, tables.constraint_words, constraint)
    _restrict_scope(tables, frame, budget_scope, candidates, scratch)
    return True


@compile_inline
def _apply_gain_bound(
    tables: ModelTables,
    workspace: Workspace,
    frame: Pointer,
    budget_scope: Pointer,
    slack: int,
    deficit: int,
) -> bool:
    """Prune each variable whose gain, plus the `slack - 1` largest gains, is below `deficit`.

    A variable's gain is the number of uncovered constraints that it satisfies.
    """
    word_count, uncovered, gains = tables.variable_words, workspace.scratch, workspace.gain_scratch
    histogram = add_offset(gains, tables.variable_count)
    for gain in range(deficit + 1):
        histogram[gain] = 0
    variable, max_gain = find_first(frame, budget_scope, word_count), 0
    while variable >= 0:
        satisfied = get_satisfied_by(tables, variable)
        gain = gains[variable] = count_common(satisfied, uncovered, tables.constraint_words)
        histogram[gain] += 1
        max_gain = max(max_gain, gain)
        variable = find_next(frame, budget_scope, word_count, variable)
    workspace.counters[WORK] += 2 * tables.variable_count * tables.constraint_words
    remaining_slack = slack - 1
    while remaining_slack and max_gain:
        used_count = min(remaining_slack, histogram[max_gain])
        remaining_slack, deficit = remaining_slack - used_count, deficit - used_count * max_gain
        max_gain -= used_count == histogram[max_gain]
    if deficit > max_gain:
        return False
    variable = find_first(frame, budget_scope, word_count) if deficit > 0 else -1
    while variable >= 0:
        frame[variable >> 6] ^= (gains[variable] < deficit) << (variable & 63)
        variable = find_next(frame, budget_scope, word_count, variable)
    return True


@compile_inline
def _apply_packing_bound(
    tables: ModelTables, workspace: Workspace, frame: Pointer, budget_scope: Pointer, slack: int
) -> bool:
    """Uncovered constraints that share no unassigned variable each use 1 of the `slack`."""
    uncovered, packed, scratch = _get_scratch(tables, workspace)
    subtract_set(packed, packed, tables.variable_words)
    constraint = find_first(uncovered, uncovered, tables.constraint_words)
    while constraint >= 0 and slack >= 0:
        workspace.counters[WORK] += 2 * tables.variable_words
        if find_first(packed, get_scope(tables, constraint), tables.variable_words) < 0:
            unite_sets(packed, get_scope(tables, constraint), tables.variable_words)
            intersect_sets(packed, frame, tables.variable_words)
            slack -= 1
        constraint = find_next(uncovered, uncovered, tables.constraint_words, constraint)
    if slack == 0:
        _restrict_scope(tables, frame, budget_scope, packed, scratch)
    return slack >= 0


@compile_inline
def can_reach_objective(tables: ModelTables, workspace: Workspace, frame: Pointer) -> bool:
    """Return whether an upper bound on the objective reaches the required OBJECTIVE_BOUND.

    Each clique of positive variables adds at most its maximum weight. Unsatisfied constraints that
    share no variable with those or with each other each add their maximum weight, which is a cost.
    """
    word_count = tables.variable_words
    uncovered, neighbours, packed = _get_scratch(tables, workspace)
    true_variables, unsatisfied = get_true_variables(tables, frame), get_unsatisfied(tables, frame)
    upper_bound, variable = 0, find_first(true_variables, true_variables, word_count)
    while variable >= 0:
        upper_bound += tables.weights[variable]
        variable = find_next(true_variables, true_variables, word_count, variable)
    copy_set(packed, frame, word_count)
    intersect_sets(packed, tables.positive_variables, word_count)
    copy_set(uncovered, packed, word_count)
    variable = find_first(uncovered, uncovered, word_count)
    while variable >= 0:
        upper_bound += _extract_clique(tables, workspace, uncovered, neighbours, variable)[1]
        variable = find_first(uncovered, uncovered, word_count)
    constraint = find_first(unsatisfied, unsatisfied, tables.constraint_words)
    while constraint >= 0:
        scope = get_scope(tables, constraint)
        workspace.counters[WORK] += 2 * word_count
        if find_first(packed, scope, word_count) < 0:
            unite_sets(packed, scope, word_count)
            intersect_sets(packed, frame, word_count)
            upper_bound += tables.weights[find_heaviest(tables, frame, scope)]
        constraint = find_next(unsatisfied, unsatisfied, tables.constraint_words, constraint)
    workspace.counters[WORK] += tables.variable_count
    return bool(upper_bound >= workspace.counters[OBJECTIVE_BOUND])


@compile_inline
def find_heaviest(tables: ModelTables, frame: Pointer, scope: Pointer) -> int:
    """Return the unassigned variable of maximum weight in `scope`, which must have one."""
    variable = best = find_first(frame, scope, tables.variable_words)
    while variable >= 0:
        if tables.weights[variable] > tables.weights[best]:
            best = variable
        variable = find_next(frame, scope, tables.variable_words, variable)
    return best
