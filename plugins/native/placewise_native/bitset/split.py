"""Divides the search into an explicit list of subproblems, which depends only on the model."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256

import numpy as np

import placewise as pw
from placewise.units import Split, Tally, map_ordered
from placewise_native.arrays import Int64Array, SolutionBatch
from placewise_native.bitset.bitset_ops import BLOCK_WORDS
from placewise_native.bitset.dfs import (
    DepthFirstSearch,
    SearchConfig,
    Subproblem,
    decode_solutions,
    iter_children,
)
from placewise_native.bitset.symmetry_breaking import branch_on_orbits, expand_classes
from placewise_native.bitset.tables import METADATA_LENGTH, NONE

MAX_SPLIT_DEPTH = 24
SOLUTIONS_PER_CALL = 4096


@dataclass(frozen=True, eq=False)
class BitsetSplit(Split):
    """One work unit per subproblem."""

    config: SearchConfig
    subproblems: list[Subproblem]
    free_variable_count: int = 0
    """The unconstrained variables that the search omits. Each doubles the count."""

    def __len__(self) -> int:
        return len(self.subproblems)

    @property
    def identity(self) -> str:
        digest = sha256(self.config.group.tobytes())
        for subproblem in self.subproblems:
            digest.update(_serialize_subproblem(subproblem))
        return f"bitset {digest.hexdigest()[:16]}"  # part of checkpoint format 1

    def count(self, unit: int, tick: pw.Tick) -> Tally:
        solutions = nodes = 0
        for solution_counts, node_count in self._count_subproblem(self.subproblems[unit]):
            tick()
            solutions, nodes = solutions + int(solution_counts.sum()), nodes + node_count
        return Tally(solutions << self.free_variable_count, nodes)

    def count_by_pieces(self, search: pw.Search) -> Counter[int]:
        """Return the solution count for each number of true variables, without the free ones."""
        totals, units = Counter[int](), map(self._count_subproblem, self.subproblems)
        for solution_counts, nodes in map_ordered(search, units):
            search.add_solutions(int(solution_counts.sum()))
            search.add_statistics(nodes=nodes)
            totals.update(get_nonzero_counts(solution_counts))
        return totals

    def iter_batches(self, search: pw.Search) -> Iterator[SolutionBatch]:
        """Yield all solutions, in an order that is independent of `search.jobs`."""
        batch_size = min(search.solution_limit or SOLUTIONS_PER_CALL, SOLUTIONS_PER_CALL)
        units = (self._solve_subproblem(subproblem, batch_size) for subproblem in self.subproblems)
        for batch, nodes in map_ordered(search, units):
            search.add_statistics(nodes=nodes)
            if len(batch):
                yield batch

    def _count_subproblem(self, subproblem: Subproblem) -> Iterator[tuple[Int64Array, int]]:
        dfs = DepthFirstSearch(self.config, subproblem)
        return (dfs.pop_counts() for _ in dfs.iter_outputs())

    def _solve_subproblem(
        self, subproblem: Subproblem, batch_size: int
    ) -> Iterator[tuple[SolutionBatch, int]]:
        dfs, group = DepthFirstSearch(self.config, subproblem), self.config.group
        for frames in dfs.iter_outputs(min(batch_size, 2**21 // group.size + 1)):
            batch = decode_solutions(self.config.tables, frames)
            if subproblem.orbit_representative != NONE and len(batch):
                batch = expand_classes(batch, group)
            yield batch, dfs.pop_counts()[1]


def make_subproblems(config: SearchConfig, target_count: int, tick: pw.Tick) -> list[Subproblem]:
    """Expand the tree breadth-first until it has about `target_count` open subproblems."""
    parents = branch_on_orbits(config.tables, config.group)
    for _ in range(MAX_SPLIT_DEPTH):
        children: list[Subproblem] = []
        for index, parent in enumerate(parents):
            if len(children) + len(parents) - index >= target_count:
                return children + parents[index:]
            children += iter_children(config, parent, target_count, tick)
        serialized = [*map(_serialize_subproblem, children)]
        if not children or serialized == [*map(_serialize_subproblem, parents)]:
            break  # only solutions are left
        parents = children
    return parents


def _serialize_subproblem(subproblem: Subproblem) -> bytes:
    """Return the subproblem's bytes, without the uninitialised padding of its frame."""
    frame, orbit_representative = subproblem
    return frame[: METADATA_LENGTH - BLOCK_WORDS].tobytes() + b"%d" % orbit_representative


def get_nonzero_counts(counts: Int64Array) -> dict[int, int]:
    """Return the nonzero entries of `counts`, by index."""
    return {int(index): int(counts[index]) for index in np.flatnonzero(counts)}
