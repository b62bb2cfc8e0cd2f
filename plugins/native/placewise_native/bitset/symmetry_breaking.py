"""Searches for one solution per symmetry class, and recovers the others from it.

The variables' orbits are put in a fixed order. Consider the first orbit in which a solution has a
true variable: some symmetry maps that variable to the orbit's representative. So each subproblem
sets one representative true and all earlier orbits false.
"""

import numpy as np

import placewise as pw
from placewise_native.arrays import Int64Array, SolutionBatch
from placewise_native.bitset.bitset_ops import BLOCK_WORDS
from placewise_native.bitset.dfs import Subproblem, count_bits
from placewise_native.bitset.table_builder import count_literals
from placewise_native.bitset.tables import PENDING_VARIABLE, ModelTables

MAX_DIMENSIONS = 3
MAX_LITERALS = 250_000
"""Beyond either maximum, detecting the symmetries costs more than they are likely to save."""
MAX_ORBITS = 256


def make_trivial_group(variable_count: int) -> Int64Array:
    """Return the group that holds only the identity permutation."""
    return np.arange(variable_count, dtype=np.int64)[None]


def compute_group(search: pw.Search) -> Int64Array:
    """Return the symmetries to break, as permutations of the variables, the identity first."""
    model, dimensions = search.model, len(search.problem.board.shape)
    if dimensions > MAX_DIMENSIONS or count_literals(model) > MAX_LITERALS:
        return make_trivial_group(model.size)
    # Any subgroup gives the right count. Stored checkpoints' units depend on this one.
    return np.array(pw.compute_stable_subgroup(search.problem, search.tick), np.int64)


def branch_on_orbits(tables: ModelTables, group: Int64Array) -> list[Subproblem]:
    """Return a subproblem per orbit that meets the tightest constraint, and one for the rest."""
    subproblems, remainder = [], tables.root.copy()
    if len(group) > 1:
        representatives = sorted(
            {int(group[:, variable].min()) for variable in _find_tightest_scope(tables)},
            # A small orbit saves the least, so it comes last, when the subproblems are smallest.
            key=lambda variable: (-len(set(group[:, variable])), variable),
        )
        for representative in representatives[:MAX_ORBITS]:
            frame, orbit = remainder.copy(), group[:, representative]
            frame[PENDING_VARIABLE - BLOCK_WORDS] = representative
            subproblems.append(Subproblem(frame, representative))
            np.bitwise_and.at(remainder, orbit >> 6, ~(1 << (orbit & 63)))
    return [*subproblems, Subproblem(remainder)]


def _find_tightest_scope(tables: ModelTables) -> Int64Array:
    """Return the variables of the at-least constraint of minimum positive slack, or else all."""
    unassigned = tables.slice_unassigned(tables.root)
    scopes = tables.at_least_scopes.reshape(-1, tables.variable_words) & unassigned
    slacks = count_bits(scopes) - tables.at_least_bounds
    if not (slacks > 0).any():
        return np.arange(tables.variable_count)
    scope = scopes[np.where(slacks > 0, slacks, tables.variable_count).argmin()]
    return np.flatnonzero(np.unpackbits(scope.astype("<i8").view(np.uint8), bitorder="little"))


def expand_classes(leaders: SolutionBatch, group: Int64Array) -> SolutionBatch:
    """Return each of `leaders` followed by its other distinct images under `group`."""
    padding = group.shape[1]  # sorts after every variable
    permutations = np.pad(group.astype(np.int32), ((0, 0), (0, 1)), constant_values=padding)
    images = np.sort(permutations[:, leaders], axis=2)
    is_distinct = np.ones(images.shape[:2], bool)
    is_symmetric = (images[1:] == images[0]).all(2).any(0)
    if len(symmetric := np.flatnonzero(is_symmetric)):
        candidates = images[:, symmetric]
        for index in range(1, len(group)):
            is_distinct[index, symmetric] = (candidates[:index] != candidates[index]).any(2).all(0)
    solutions: SolutionBatch = images.swapaxes(0, 1)[is_distinct.T]
    solutions[solutions == padding] = -1
    return solutions
