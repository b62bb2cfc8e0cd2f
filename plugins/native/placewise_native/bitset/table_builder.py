"""Builds the kernel's tables from a model."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain
from operator import attrgetter

import numpy as np

import placewise as pw
from placewise_native.arrays import Int64Array, allocate_aligned
from placewise_native.bitset.bitset_ops import BLOCK_WORDS, count_words
from placewise_native.bitset.constraint_classes import CONSTRAINTS_PER_TICK, ConstraintClasses
from placewise_native.bitset.tables import (
    FIRST_WORD,
    HAS_CONFLICTS,
    INFO_LENGTH,
    LOWER_BOUND,
    NONE,
    WORD_COUNT,
    ModelTables,
)

MAX_TABLE_BYTES = 2**28
MAX_BLOCKS_PER_PASS = 30_000_000
"""A propagation pass cannot be interrupted."""
SIZE_CHECK_THRESHOLD = 3000
"""A model with fewer variables and constraints than this cannot exceed either maximum."""
BITSETS_PER_TICK = 1024


def build_tables(model: pw.Model, excluded: Iterable[int], tick: pw.Tick) -> ModelTables:
    """Return `model`'s tables with the `excluded` variables false. Raise Declined if too large."""
    _check_size(model)
    classes = ConstraintClasses(model, tick)
    at_least, at_most, differences = classes.at_least, classes.at_most, classes.differences
    variable_words, constraint_words = count_words(model.size), count_words(len(at_least))

    def pack_masks(masks: Sequence[int], word_count: int = variable_words) -> Int64Array:
        array = allocate_aligned(len(masks) * word_count, np.int64)
        for start in range(0, len(masks), BITSETS_PER_TICK):
            tick()
            stop = start + BITSETS_PER_TICK
            data = b"".join([mask.to_bytes(8 * word_count, "little") for mask in masks[start:stop]])
            array[start * word_count : stop * word_count] = np.frombuffer(data, "<i8")
        return array

    unassigned = classes.allowed & ~classes.make_mask(excluded)
    unsatisfied = (1 << len(at_least)) - 1
    frame_words = 2 * variable_words + constraint_words + BLOCK_WORDS
    root = pack_masks([unassigned | unsatisfied << 64 * variable_words], frame_words)
    root[-BLOCK_WORDS:] = NONE
    at_least_scopes = pack_masks([constraint.scope for constraint in at_least])
    clear_masks = _compute_clear_masks(classes, variable_words, tick)
    budget, cover_constraints = _find_budget(classes)
    weights = model.weights or ()
    positive = classes.make_mask(variable for variable, weight in enumerate(weights) if weight > 0)
    return ModelTables(
        variable_count=model.size,
        variable_words=variable_words,
        constraint_words=constraint_words,
        root=root,
        clear_masks=pack_masks(clear_masks, variable_words + constraint_words),
        next_equivalent=_link_equivalents(classes),
        at_least_count=len(at_least),
        at_least_scopes=at_least_scopes,
        at_least_info=_build_info(classes, at_least_scopes, variable_words, tick),
        at_most_scopes=pack_masks([constraint.scope for constraint in at_most]),
        at_most_bounds=_make_array(constraint.bound for constraint in at_most),
        at_most_index=_build_at_most_index(classes, tick),
        difference_count=len(differences),
        difference_scopes=pack_masks([side for fields in differences for side in fields[:2]]),
        difference_bounds=_make_array(bound for fields in differences for bound in fields[2:]),
        budget=budget,
        cover_constraints=pack_masks([cover_constraints], constraint_words),
        weights=_make_array(weights) if weights else np.zeros(model.size, np.int64),
        positive_variables=pack_masks([positive]),
    )


def count_literals(model: pw.Model) -> int:
    """Return the total length of `model`'s constraints and definitions."""
    return sum(map(len, iter_scopes(model)))


def iter_scopes(model: pw.Model) -> Iterator[Sequence[int]]:
    """Yield the literals of each of `model`'s constraints and definitions."""
    items = chain(
        model.limits, model.linear_constraints, model.definitions, model.global_constraints
    )
    return map(attrgetter("literals"), items)


def check_table_bytes(byte_count: int) -> None:
    """Raise Declined if `byte_count` exceeds MAX_TABLE_BYTES."""
    if byte_count > MAX_TABLE_BYTES:
        raise pw.Declined(
            f"the tables need {-(-byte_count // 2**20):,} MB, which exceeds the maximum of "
            f"{MAX_TABLE_BYTES >> 20} MB"
        )


def _make_array(values: Iterable[int]) -> Int64Array:
    return np.fromiter(values, np.int64)


def _check_size(model: pw.Model) -> None:
    word_count, constraints = count_words(model.size), model.limits
    if model.size + len(constraints) < SIZE_CHECK_THRESHOLD:
        return
    constraint_words = count_words(sum(constraint.lo > 0 for constraint in constraints))
    scope_count = sum(
        constraint.lo > 0 or constraint.hi > 1 or not constraint.is_positive
        for constraint in constraints
    )
    words_per_variable = 3 * word_count + 2 * constraint_words
    byte_count = 8 * (model.size * words_per_variable + 2 * scope_count * word_count)
    check_table_bytes(byte_count)
    literal_count = sum(len(constraint.literals) for constraint in constraints)
    max_literals = MAX_BLOCKS_PER_PASS * BLOCK_WORDS // word_count
    if literal_count > max_literals:
        raise pw.Declined(
            f"the model's {literal_count:,} literals exceed the maximum of {max_literals:,} for "
            f"{model.size:,} variables"
        )


def _compute_clear_masks(classes: ConstraintClasses, word_count: int, tick: pw.Tick) -> list[int]:
    masks = classes.conflicts.copy()
    for index, constraint in enumerate(classes.at_least):
        if not index % CONSTRAINTS_PER_TICK:
            tick()
        if constraint.bound == 1:
            constraint_bit = 1 << 64 * word_count + index
            for variable in constraint.variables:
                masks[variable] |= constraint_bit
    return masks


def _build_info(
    classes: ConstraintClasses, scopes: Int64Array, word_count: int, tick: pw.Tick
) -> Int64Array:
    info = np.zeros((len(classes.at_least), INFO_LENGTH), np.int64)
    info[:, LOWER_BOUND] = [constraint.bound for constraint in classes.at_least]
    info[:, WORD_COUNT] = word_count
    if word_count > BLOCK_WORDS:
        blocks = scopes.reshape(-1, word_count // BLOCK_WORDS, BLOCK_WORDS)
        is_nonempty = np.bitwise_or.reduce(blocks, 2) != 0
        info[:, FIRST_WORD] = BLOCK_WORDS * is_nonempty.argmax(1)
        info[:, WORD_COUNT] -= info[:, FIRST_WORD] + BLOCK_WORDS * is_nonempty[:, ::-1].argmax(1)
    for index, (variables, scope, bound) in enumerate(classes.at_least):
        if bound > 1:
            tick()
            conflicts = (classes.conflicts[variable] & scope for variable in variables)
            info[index, HAS_CONFLICTS] = any(mask.bit_count() > 1 for mask in conflicts)
    return info.ravel()


def _link_equivalents(classes: ConstraintClasses) -> Int64Array:
    next_equivalent = np.arange(classes.variable_count, dtype=np.int64)
    for members in classes.equivalence_classes:
        next_equivalent[members] = members[1:] + members[:1]
    return next_equivalent


def _build_at_most_index(classes: ConstraintClasses, tick: pw.Tick) -> Int64Array:
    if not classes.at_most:
        return np.zeros(classes.variable_count + 1, np.int64)
    indices_by_variable: list[list[int]] = [[] for _ in range(classes.variable_count)]
    for index, constraint in enumerate(classes.at_most):
        tick()
        for variable in constraint.variables:
            indices_by_variable[variable].append(index)
    offsets = accumulate(map(len, indices_by_variable), initial=classes.variable_count + 1)
    return _make_array(chain(offsets, *indices_by_variable))


def _find_budget(classes: ConstraintClasses) -> tuple[int, int]:
    """Return the largest at-most constraint and the mask of the at-least-one constraints within it.

    Return NONE and 0 if its bound is large enough for one variable per constraint.
    """
    if not (at_most := classes.at_most):
        return NONE, 0
    budget = max(range(len(at_most)), key=lambda index: len(at_most[index].variables))
    outside = ~at_most[budget].scope
    cover_mask = sum(
        1 << index
        for index, (_, scope, bound) in enumerate(classes.at_least)
        if bound == 1 and not scope & outside
    )
    return (budget, cover_mask) if cover_mask.bit_count() > at_most[budget].bound else (NONE, 0)
