"""The kernel's mutable state, accessors for frames and tables, and variable assignment."""

from typing import Any, NamedTuple

from placewise_native.bitset.bitset_ops import (
    Pointer,
    add_offset,
    clear_bit,
    count_common,
    get_bit,
    set_bit,
    subtract_set,
)
from placewise_native.bitset.tables import INFO_LENGTH, ModelTables
from placewise_native.jit import compile_inline

FAILED, CHANGED, FIXPOINT = -3, -2, -1
"""The outcomes of propagation. FIXPOINT also means that nothing is left to satisfy."""
DEPTH, WORK, NODES, OBJECTIVE_BOUND, RNG_STATE = range(5)
"""The indices of `Workspace.counters`. WORK approximates the words read, on any CPU."""


class Workspace(NamedTuple):
    """The arrays that one search writes to. Each becomes a pointer inside the kernel."""

    counters: Any
    stack: Any
    """The frame at each depth."""
    scratch: Any
    """Three temporary bitsets, each as wide as a frame."""
    gain_scratch: Any
    """A temporary integer for each variable, and then one for each possible gain."""
    failure_counts: Any
    """For each at-least constraint, its dom/wdeg weight: its number of failures, plus 1."""
    inverse_weights: Any
    """For each at-least constraint, the reciprocal of that weight in fixed point."""
    branch_variables: Any
    """For each at-least constraint with internal conflicts, the variable to branch on."""
    solution_counts: Any
    """The number of solutions, by their number of true variables."""
    output: Any
    """The frames returned to the caller."""
    symmetries: Any
    """The symmetries other than the identity, as permutations of the variables."""


@compile_inline
def get_unsatisfied(tables: ModelTables, frame: Pointer) -> Pointer:
    """Return the bitset of the at-least constraints that `frame` has not satisfied."""
    return add_offset(frame, tables.variable_words)


@compile_inline
def get_true_variables(tables: ModelTables, frame: Pointer) -> Pointer:
    """Return the bitset of the variables that are true in `frame`."""
    return add_offset(frame, tables.variable_words + tables.constraint_words)


@compile_inline
def get_metadata_offset(tables: ModelTables) -> int:
    """Return the words in a frame's three bitsets."""
    return 2 * tables.variable_words + tables.constraint_words


@compile_inline
def get_conflicts(tables: ModelTables, variable: int) -> Pointer:
    """Return `variable`'s clear mask, which begins with the variables that it conflicts with."""
    mask_words = tables.variable_words + tables.constraint_words
    return add_offset(tables.clear_masks, variable * mask_words)


@compile_inline
def get_satisfied_by(tables: ModelTables, variable: int) -> Pointer:
    """Return the at-least-one constraints that `variable` satisfies."""
    return add_offset(get_conflicts(tables, variable), tables.variable_words)


@compile_inline
def get_scope(tables: ModelTables, constraint: int) -> Pointer:
    """Return the bitset of the variables of the at-least `constraint`."""
    return add_offset(tables.at_least_scopes, constraint * tables.variable_words)


@compile_inline
def get_constraint_info(tables: ModelTables, constraint: int) -> Pointer:
    """Return the row of `at_least_info` for `constraint`."""
    return add_offset(tables.at_least_info, constraint * INFO_LENGTH)


@compile_inline
def assign_true(tables: ModelTables, workspace: Workspace, frame: Pointer, variable: int) -> bool:
    """Set `variable` and its equivalents true, and propagate their at-most constraints.

    Return False if one of them is already assigned.
    """
    word_count = tables.variable_words
    true_variables, equivalent = get_true_variables(tables, frame), variable
    while get_bit(frame, equivalent):
        subtract_set(frame, get_conflicts(tables, equivalent), word_count + tables.constraint_words)
        set_bit(true_variables, equivalent)
        start, stop = tables.at_most_index[equivalent], tables.at_most_index[equivalent + 1]
        for offset in range(start, stop):
            at_most = tables.at_most_index[offset]
            scope = add_offset(tables.at_most_scopes, at_most * word_count)
            if count_common(true_variables, scope, word_count) == tables.at_most_bounds[at_most]:
                subtract_set(frame, scope, word_count)
        workspace.counters[WORK] += (2 + stop - start) * word_count
        equivalent = tables.next_equivalent[equivalent]
        if equivalent == variable:
            return True
    return False


@compile_inline
def assign_false(tables: ModelTables, frame: Pointer, variable: int) -> None:
    """Set `variable` and its equivalents false."""
    clear_bit(frame, variable)
    equivalent = tables.next_equivalent[variable]
    while equivalent != variable:
        clear_bit(frame, equivalent)
        equivalent = tables.next_equivalent[equivalent]
