"""Builds the tables and the extension that all the searches of one model share."""

from dataclasses import replace
from itertools import filterfalse

import numpy as np

import placewise as pw
from placewise_native.arrays import Int64Array
from placewise_native.bitset.dfs import SearchConfig, count_bits
from placewise_native.bitset.extension.capacity import add_capacity_bounds
from placewise_native.bitset.extension.inequalities import iter_inequalities, lower_constraints
from placewise_native.bitset.extension.tables import build_extension, is_propagated, pack_bits
from placewise_native.bitset.propagation import WEIGHT_SCALE
from placewise_native.bitset.symmetry_breaking import make_trivial_group
from placewise_native.bitset.table_builder import build_tables
from placewise_native.bitset.tables import NO_OBJECTIVE_BOUND, ModelTables

MAX_WEIGHTED_SUMS = 4
"""With more linear constraints than this, no single one is likely to decide the search."""


def make_config(search: pw.Search, free_variables: list[int]) -> SearchConfig:
    """Return the configuration of a trial search, which sets `free_variables` false."""
    model, extension, checked_model = search.model, None, None
    priority_variables = set[int]()
    if model.has_unit_weights:  # the bound is then a constraint
        model = replace(model, objective_lower_bound=None)
    # Other models keep their constraints in the kernel's tables, as their stored checkpoints need.
    if model.is_extended or any(piece.blocks or piece.hops for piece in search.problem.pieces):
        model, priority_variables = add_capacity_bounds(model, search.tick)
        lowered = lower_constraints(model, search.tick)
        if lowered.inequalities or lowered.pair_groups or model.global_constraints:
            extension = build_extension(model, lowered, search.tick)
        if unpropagated := tuple(filterfalse(is_propagated, model.global_constraints)):
            checked_model = replace(model, global_constraints=unpropagated)
        model = _adopt_weighted_sum(replace(model, limits=tuple(lowered.limits)))
    bound = model.objective_lower_bound
    tables = build_tables(model, free_variables, search.tick)
    return SearchConfig(
        tables=tables,
        objective_lower_bound=NO_OBJECTIVE_BOUND if bound is None else bound,
        group=make_trivial_group(model.size),
        uses_wdeg=True,
        failure_counts=_prioritize_constraints(tables, priority_variables)
        if priority_variables
        else None,
        extension=extension,
        checked_model=checked_model,
    )


def _prioritize_constraints(tables: ModelTables, variables: set[int]) -> Int64Array:
    """Return dom/wdeg weights that favour the at-least constraints that mostly have `variables`."""
    scopes = tables.at_least_scopes.reshape(-1, tables.variable_words)
    overlaps = count_bits(
        scopes & pack_bits(np.fromiter(variables, np.int64), tables.variable_words)
    )
    return np.where(2 * overlaps > count_bits(scopes), WEIGHT_SCALE, 1)


def _adopt_weighted_sum(model: pw.Model) -> pw.Model:
    """Restate one linear constraint as the objective bound, if the kernel has no other use for it.

    The kernel bounds an objective by cliques and disjoint constraints, which is much tighter.
    """
    sums = [
        constraint
        for constraint in model.linear_constraints
        if max(map(pw.get_variable, constraint.literals), default=0) < model.size
    ]
    if len(sums) > MAX_WEIGHTED_SUMS or not model.has_unit_weights:
        return model
    if not (inequalities := [*iter_inequalities(sums)]):
        return model
    literals, coefficients, bound = max(inequalities, key=lambda item: len(item.literals))
    weights = [0] * model.size
    for literal, coefficient in zip(literals, coefficients, strict=True):
        weights[pw.get_variable(literal)] = coefficient if literal >= 0 else -coefficient
        bound -= coefficient * (literal < 0)
    return replace(model, weights=tuple(weights), objective_lower_bound=bound)
