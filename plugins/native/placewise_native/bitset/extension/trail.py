"""The assignment of the extension, and counter-based propagation of its inequalities."""

from placewise_native.bitset.bitset_ops import Pointer, get_bit
from placewise_native.bitset.extension.tables import QUEUE_HEAD, TRAIL_LENGTH, Extension
from placewise_native.bitset.state import (
    WORK,
    Workspace,
    assign_false,
    assign_true,
    get_true_variables,
)
from placewise_native.bitset.tables import ModelTables
from placewise_native.intrinsics import find_lowest_bit
from placewise_native.jit import compile_inline

WORK_PER_TERM = 4


@compile_inline
def enqueue_literal(extension: Extension, literal: int) -> None:
    """Append `literal` to the trail, unless its variable is assigned."""
    if not extension.is_true[literal] | extension.is_true[literal ^ 1]:
        extension.is_true[literal] = 1
        extension.trail[extension.counters[TRAIL_LENGTH]] = literal
        extension.counters[TRAIL_LENGTH] += 1


@compile_inline
def truncate_trail(tables: ModelTables, extension: Extension, length: int) -> None:
    """Undo the literals after the first `length`."""
    counters = extension.counters
    offsets, occurrences = extension.occurrence_offsets, extension.occurrences
    for index in range(length, counters[TRAIL_LENGTH]):
        extension.is_true[extension.trail[index]] = 0
    for index in range(length, counters[QUEUE_HEAD]):
        literal = extension.trail[index]
        if literal < 2 * tables.variable_count:
            extension.unassigned[literal >> 7] |= 1 << (literal >> 1 & 63)
        for term in range(offsets[literal], offsets[literal + 1], 2):
            extension.margins[occurrences[term]] += occurrences[term + 1]
    counters[TRAIL_LENGTH], counters[QUEUE_HEAD] = length, min(length, counters[QUEUE_HEAD])


@compile_inline
def import_frame(tables: ModelTables, extension: Extension, frame: Pointer) -> None:
    """Enqueue the placements that only `frame` has assigned."""
    true_variables = get_true_variables(tables, frame)
    for word in range(tables.variable_count + 63 >> 6):
        assigned = extension.unassigned[word] & ~frame[word]
        while assigned:
            variable = 64 * word + find_lowest_bit(assigned)
            enqueue_literal(extension, 2 * variable + 1 - get_bit(true_variables, variable))
            assigned &= assigned - 1


@compile_inline
def propagate_queue(
    tables: ModelTables, workspace: Workspace, extension: Extension, frame: Pointer
) -> bool:
    """Propagate the enqueued literals, and assign the placements in `frame`. False is a failure."""
    counters = extension.counters
    offsets, occurrences = extension.occurrence_offsets, extension.occurrences
    is_consistent, term_count = True, 0
    while is_consistent and counters[QUEUE_HEAD] < counters[TRAIL_LENGTH]:
        literal = extension.trail[counters[QUEUE_HEAD]]
        counters[QUEUE_HEAD] += 1
        if literal < 2 * tables.variable_count:
            extension.unassigned[literal >> 7] &= ~(1 << (literal >> 1 & 63))
            is_consistent = _export_literal(tables, workspace, frame, literal)
        is_consistent = is_consistent and _propagate_pairs(workspace, extension, literal)
        # After a failure this loop still finishes, since `truncate_trail` undoes all of it.
        for term in range(offsets[literal], offsets[literal + 1], 2):
            inequality = occurrences[term]
            margin = extension.margins[inequality] - occurrences[term + 1]
            extension.margins[inequality] = margin
            if margin < 0:
                start = index = extension.term_offsets[inequality]
                slack = margin + extension.terms[start + 1]
                is_consistent &= slack >= 0
                while is_consistent and extension.terms[index + 1] > slack:  # the last one is 0
                    enqueue_literal(extension, extension.terms[index])
                    index += 2
                term_count += index - start >> 1
        term_count += 2 + offsets[literal + 1] - offsets[literal]
    workspace.counters[WORK] += WORK_PER_TERM * term_count
    return is_consistent


@compile_inline
def _propagate_pairs(workspace: Workspace, extension: Extension, literal: int) -> bool:
    """Propagate the pair groups that contain the true `literal`. Return False on a failure.

    With a variable for each pair, one true pair would put all the others on the trail.
    """
    is_true, pairs, partners = extension.is_true, extension.pairs, extension.partners
    for index in range(
        extension.partner_offsets[literal], extension.partner_offsets[literal + 1], 3
    ):
        partner, group, pair = partners[index], partners[index + 1], partners[index + 2]
        workspace.counters[WORK] += WORK_PER_TERM
        if is_true[partner ^ 1]:
            continue
        witness = extension.witnesses[group]
        if witness != pair and is_true[pairs[witness]] & is_true[pairs[witness + 1]]:
            if is_true[partner]:
                return False
            enqueue_literal(extension, partner ^ 1)
        elif is_true[partner]:
            extension.witnesses[group] = pair
            start, stop = extension.pair_offsets[group], extension.pair_offsets[group + 1]
            workspace.counters[WORK] += stop - start
            for other in range(start, stop):
                if is_true[pairs[other]] and other & ~1 != pair:
                    if is_true[pairs[other ^ 1]]:
                        return False
                    enqueue_literal(extension, pairs[other ^ 1] ^ 1)
    return True


@compile_inline
def _export_literal(
    tables: ModelTables, workspace: Workspace, frame: Pointer, literal: int
) -> bool:
    """Make the placement `literal` true in `frame`. Return False if it is false there."""
    variable = literal >> 1
    if not get_bit(frame, variable):
        return bool(get_bit(get_true_variables(tables, frame), variable) != literal & 1)
    if literal & 1:
        assign_false(tables, frame, variable)
        return True
    return assign_true(tables, workspace, frame, variable)
