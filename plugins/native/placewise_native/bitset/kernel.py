"""Resumable depth-first search with propagation and branch and bound, on bitsets.

Branching is binary: a variable is true or false. A child is a copy of its parent's frame, so there
is no trail to undo. `tables` describes a frame and the read-only arrays, and `state` the mutable
ones.
"""

from typing import NamedTuple

from placewise_native.arrays import Int64Array, SolutionBatch
from placewise_native.bitset.bitset_ops import (
    BLOCK_WORDS,
    Pointer,
    add_offset,
    convert_to_pointers,
    copy_set,
    count_common,
    get_bit,
)
from placewise_native.bitset.branching import select_variable
from placewise_native.bitset.extension.propagation import is_synchronized, propagate_extension
from placewise_native.bitset.extension.tables import Extension
from placewise_native.bitset.propagation import propagate
from placewise_native.bitset.state import (
    CHANGED,
    DEPTH,
    FAILED,
    FIXPOINT,
    NODES,
    WORK,
    Workspace,
    assign_false,
    assign_true,
    get_constraint_info,
    get_metadata_offset,
    get_true_variables,
)
from placewise_native.bitset.tables import (
    BRANCH_CONSTRAINT,
    LOWER_BOUND,
    NONE,
    PENDING_VARIABLE,
    ModelTables,
)
from placewise_native.intrinsics import find_lowest_bit
from placewise_native.jit import clone_kernel, compile_inline, compile_kernel

_BRANCHED, _LEAF = 0, 1


class KernelArguments(NamedTuple):
    """The scalar arguments of one `resume_search` call."""

    max_work: int
    """Return when the WORK counter reaches this."""
    stack_frames: int
    """The capacity of the stack. The call returns when it is full."""
    max_output: int
    """Return after writing this many frames to the output. With 0, only count the solutions."""
    outputs_children: bool
    """Output the children of the root instead of searching them."""
    uses_wdeg: bool
    orbit_representative: int
    """See `_compute_class_size`. With NONE, each solution counts once."""
    symmetry_count: int
    """Excluding the identity."""


@compile_kernel
def resume_search(
    table_arrays: ModelTables,
    arrays: Workspace,
    extension_arrays: Extension | None,
    arguments: KernelArguments,
) -> int:
    """Continue from where the last call stopped. Return the number of frames output.

    With `extension_arrays` of None, Numba omits the extension's code. For other values, call
    `resume_extended_search`.
    """
    tables, workspace = convert_to_pointers(table_arrays), convert_to_pointers(arrays)
    extension = convert_to_pointers(extension_arrays)
    counters, frame_words = workspace.counters, get_metadata_offset(tables) + BLOCK_WORDS
    depth, output_count = counters[DEPTH], 0
    while 0 <= depth < arguments.stack_frames - 1 and counters[WORK] < arguments.max_work:
        frame = add_offset(workspace.stack, depth * frame_words)
        if arguments.outputs_children and depth:
            outcome = _LEAF
        else:
            outcome = _visit_node(tables, workspace, extension, arguments, frame, depth)
        if outcome == _BRANCHED:
            depth += 1
            counters[NODES] += 1
        elif outcome == FAILED:
            depth -= 1
        elif outcome == _LEAF:
            depth -= 1
            if (
                arguments.outputs_children or _record_solution(tables, workspace, arguments, frame)
            ) and arguments.max_output:
                destination = add_offset(workspace.output, output_count * frame_words)
                copy_set(destination, frame, frame_words)
                output_count += 1
                if output_count == arguments.max_output:
                    break
    counters[DEPTH] = depth
    return output_count


resume_extended_search = clone_kernel(resume_search, "extended")


@compile_inline
def _visit_node(
    tables: ModelTables,
    workspace: Workspace,
    extension: Extension | None,
    arguments: KernelArguments,
    frame: Pointer,
    depth: int,
) -> int:
    """Propagate once and, if nothing changes, branch. Return FAILED, CHANGED, _LEAF or _BRANCHED.

    The first branch is pushed as the next frame, and `frame` becomes the second.
    """
    metadata = add_offset(frame, get_metadata_offset(tables))
    constraint = metadata[BRANCH_CONSTRAINT]
    workspace.counters[WORK] += 4 * tables.variable_words
    if constraint == NONE:
        variable, metadata[PENDING_VARIABLE] = metadata[PENDING_VARIABLE], NONE
        if variable != NONE and not assign_true(tables, workspace, frame, variable):
            return FAILED
        if extension is not None:  # noqa: SIM102 (Numba prunes only a plain test for None)
            if not propagate_extension(tables, workspace, extension, frame, depth):
                return FAILED
        constraint = propagate(tables, workspace, frame, arguments.uses_wdeg)
        if constraint < FIXPOINT:
            return int(constraint)
        if extension is not None:  # noqa: SIM102
            if not is_synchronized(tables, extension, frame):  # a bound has pruned variables
                return CHANGED
    variable = select_variable(tables, workspace, frame, constraint)
    if variable < 0:
        return _LEAF if constraint == FIXPOINT else FAILED
    if extension is not None:
        extension.trail_lengths[depth + 1] = extension.trail_lengths[depth]
    child = add_offset(metadata, BLOCK_WORDS)
    child_metadata = add_offset(child, get_metadata_offset(tables))
    copy_set(child, frame, get_metadata_offset(tables))
    child_metadata[PENDING_VARIABLE] = child_metadata[BRANCH_CONSTRAINT] = NONE
    if constraint == FIXPOINT and tables.weights[variable] < 0:  # an optional cost: false first
        metadata[PENDING_VARIABLE] = variable
        assign_false(tables, child, variable)
    else:
        child_metadata[PENDING_VARIABLE] = variable
        assign_false(tables, frame, variable)
        if (
            constraint >= 0
            and get_constraint_info(tables, constraint)[LOWER_BOUND] == 1
            and not arguments.uses_wdeg
        ):
            metadata[BRANCH_CONSTRAINT] = constraint  # try its other variables without propagating
    return _BRANCHED


@compile_inline
def _record_solution(
    tables: ModelTables, workspace: Workspace, arguments: KernelArguments, frame: Pointer
) -> int:
    """Count the solution in `frame`, and return the number of solutions that it represents."""
    solution = get_true_variables(tables, frame)
    if arguments.orbit_representative == NONE:
        weight = 1
    else:
        weight = _compute_class_size(tables, workspace, arguments, solution)
    workspace.solution_counts[count_common(solution, solution, tables.variable_words)] += weight
    return weight


@compile_inline
def _compute_class_size(
    tables: ModelTables, workspace: Workspace, arguments: KernelArguments, solution: Pointer
) -> int:
    """Return the size of `solution`'s symmetry class if it is the lex leader, and otherwise 0.

    The search visits the members of the class in which `orbit_representative` is true. The leader
    is the smallest of those.
    """
    stabilizer_size, variable_count = 1, tables.variable_count
    for symmetry in range(arguments.symmetry_count):
        images = add_offset(workspace.symmetries, symmetry * variable_count)
        if get_bit(solution, images[arguments.orbit_representative]):
            variable = 0
            while variable < variable_count and (
                get_bit(solution, variable) == get_bit(solution, images[variable])
            ):
                variable += 1
            workspace.counters[WORK] += 2 * variable
            if variable == variable_count:
                stabilizer_size += 1
            elif get_bit(solution, variable):
                return 0
    workspace.counters[WORK] += 2 * arguments.symmetry_count
    return (arguments.symmetry_count + 1) // stabilizer_size


@compile_kernel
def unpack_bitsets(bitsets: Int64Array, rows: SolutionBatch) -> None:
    """Write the indices in each of `bitsets` to the start of its row in `rows`."""
    for row in range(len(bitsets)):
        column = 0
        for word in range(bitsets.shape[1]):
            bits = bitsets[row, word]
            while bits:
                rows[row, column] = 64 * word + find_lowest_bit(bits)
                bits &= bits - 1
                column += 1
