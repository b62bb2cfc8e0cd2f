"""One propagation pass over the constraints, which also selects the constraint to branch on.

The selection is dom/wdeg (Boussemart and others, 2004), with an at-least constraint's number of
branches as its domain size.
"""

from placewise_native.bitset.bitset_ops import (
    Pointer,
    add_offset,
    clear_bit,
    count_common,
    find_first,
    subtract_set,
)
from placewise_native.bitset.bounds import (
    apply_clique_bound,
    apply_cover_bounds,
    can_reach_objective,
)
from placewise_native.bitset.state import (
    CHANGED,
    FAILED,
    FIXPOINT,
    OBJECTIVE_BOUND,
    WORK,
    Workspace,
    assign_true,
    get_constraint_info,
    get_scope,
    get_true_variables,
    get_unsatisfied,
)
from placewise_native.bitset.tables import (
    FIRST_WORD,
    HAS_CONFLICTS,
    LOWER_BOUND,
    NO_OBJECTIVE_BOUND,
    WORD_COUNT,
    ModelTables,
)
from placewise_native.intrinsics import find_lowest_bit
from placewise_native.jit import compile_inline

WEIGHT_SCALE = 2**22
"""The fixed-point unit of the inverse weights. It also exceeds every constraint index."""
_NO_KEY = 2**62


@compile_inline
def propagate(tables: ModelTables, workspace: Workspace, frame: Pointer, uses_wdeg: bool) -> int:
    """Propagate each constraint once, and update the failure counts if `uses_wdeg`.

    Return FAILED; CHANGED if another pass is needed; FIXPOINT if every at-least constraint is
    satisfied; or else the constraint to branch on.
    """
    if tables.budget >= 0 and not apply_cover_bounds(tables, workspace, frame):
        return FAILED
    constraint = _propagate_unsatisfied(tables, workspace, frame, uses_wdeg)
    if constraint < FIXPOINT:
        return constraint
    has_differences = tables.difference_count
    outcome = _propagate_differences(tables, workspace, frame) if has_differences else FIXPOINT
    if outcome != FIXPOINT:
        return outcome
    has_objective = workspace.counters[OBJECTIVE_BOUND] > NO_OBJECTIVE_BOUND
    if has_objective and not can_reach_objective(tables, workspace, frame):
        return FAILED
    return constraint


@compile_inline
def _propagate_unsatisfied(
    tables: ModelTables, workspace: Workspace, frame: Pointer, uses_wdeg: bool
) -> int:
    """Propagate the unsatisfied at-least constraints. The result is that of `propagate`."""
    failure_counts, inverse_weights = workspace.failure_counts, workspace.inverse_weights
    unsatisfied, best_key, work = get_unsatisfied(tables, frame), _NO_KEY, tables.constraint_words
    for word in range(tables.at_least_count + 63 >> 6):
        pending = unsatisfied[word]
        while pending:
            constraint = 64 * word + find_lowest_bit(pending)
            outcome = _propagate_at_least(tables, workspace, frame, constraint)
            work += get_constraint_info(tables, constraint)[WORD_COUNT]
            if outcome > 0:  # the number of branches
                key = outcome * inverse_weights[constraint] * WEIGHT_SCALE + constraint
                best_key = min(best_key, key)
            elif outcome == FAILED:
                if uses_wdeg:
                    failure_counts[constraint] += 1
                    inverse_weights[constraint] = WEIGHT_SCALE // failure_counts[constraint] + 1
                workspace.counters[WORK] += work
                return FAILED
            elif outcome == CHANGED:
                best_key = CHANGED
                pending &= unsatisfied[word] | (pending & -pending)
            pending &= pending - 1
    workspace.counters[WORK] += work
    if best_key == _NO_KEY:
        return FIXPOINT
    return CHANGED if best_key == CHANGED else best_key & WEIGHT_SCALE - 1


@compile_inline
def _propagate_at_least(
    tables: ModelTables, workspace: Workspace, frame: Pointer, constraint: int
) -> int:
    """Return FAILED, CHANGED, FIXPOINT if `constraint` is satisfied, or its number of branches."""
    info, scope = get_constraint_info(tables, constraint), get_scope(tables, constraint)
    deficit, start, word_count = info[LOWER_BOUND], info[FIRST_WORD], info[WORD_COUNT]
    available = count_common(add_offset(frame, start), add_offset(scope, start), word_count)
    if deficit > 1:
        true_variables = add_offset(get_true_variables(tables, frame), start)
        deficit -= count_common(true_variables, add_offset(scope, start), word_count)
        if deficit <= 0:
            clear_bit(get_unsatisfied(tables, frame), constraint)
            return FIXPOINT
        if info[HAS_CONFLICTS] and available > deficit:
            branch_count = available - deficit + 1
            return apply_clique_bound(tables, workspace, frame, constraint, deficit, branch_count)
    if available > deficit:
        return int(available - deficit + 1)
    return FAILED if available < deficit else _assign_all_true(tables, workspace, frame, scope)


@compile_inline
def _assign_all_true(
    tables: ModelTables, workspace: Workspace, frame: Pointer, scope: Pointer
) -> int:
    """If one variable of `scope` sets another false, the next pass detects the failure."""
    while True:
        variable = find_first(frame, scope, tables.variable_words)
        if variable < 0:
            return CHANGED
        if not assign_true(tables, workspace, frame, variable):
            return FAILED


@compile_inline
def _propagate_differences(tables: ModelTables, workspace: Workspace, frame: Pointer) -> int:
    word_count, true_variables = tables.variable_words, get_true_variables(tables, frame)
    workspace.counters[WORK] += 4 * tables.difference_count * word_count
    outcome = FIXPOINT
    for index in range(0, 2 * tables.difference_count, 2):
        positive = add_offset(tables.difference_scopes, index * word_count)
        negative = add_offset(tables.difference_scopes, (index + 1) * word_count)
        difference = count_common(true_variables, positive, word_count)
        difference -= count_common(true_variables, negative, word_count)
        maximum = difference + count_common(frame, positive, word_count)
        minimum = difference - count_common(frame, negative, word_count)
        lo, hi = tables.difference_bounds[index], tables.difference_bounds[index + 1]
        if maximum < lo or minimum > hi:
            return FAILED
        if minimum < maximum and (maximum == lo or minimum == hi):
            true_side, false_side = (positive, negative) if maximum == lo else (negative, positive)
            subtract_set(frame, false_side, word_count)
            outcome = _assign_all_true(tables, workspace, frame, true_side)
            if outcome == FAILED:
                break
    return outcome
