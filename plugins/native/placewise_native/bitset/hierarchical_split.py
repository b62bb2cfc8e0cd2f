"""Work units for a count of any length, which are computed on demand rather than listed.

Each level refines a list of subproblems into a pool, and divides the pool into PARTITION_COUNT
partitions. Each digit of a unit's index, in that base, selects the partition at one level.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from hashlib import sha256
from heapq import heappop, heappush
from itertools import count
from math import comb
from typing import Any

import numpy as np

import placewise as pw
from placewise.units import Split, Tally
from placewise_native.bitset.dfs import DepthFirstSearch, Subproblem, count_bits, iter_children
from placewise_native.bitset.engine import BitsetEngine
from placewise_native.bitset.split import BitsetSplit

# These constants define the units of stored checkpoints.
PARTITION_COUNT, POOL_SIZE, MIN_EXPANSIONS_PER_LEVEL, MAX_LEVELS = 4, 128, 16, 30
TRIAL_COUNT, WORK_PER_TRIAL = 4, 300_000_000
"""A unit takes up to PARTITION_COUNT times WORK_PER_TRIAL, or several tenths of a second."""

CACHED_LEVELS = 5


class HierarchicalSplit(Split):
    """The count of `problem` as `PARTITION_COUNT ** level_count` units."""

    def __init__(self, problem: pw.Problem, level_count: int) -> None:
        self.problem, self.level_count = problem, level_count
        self._pools: dict[tuple[int, int], list[Subproblem]] = {}

    @classmethod
    def from_search(cls, search: pw.Search) -> HierarchicalSplit:
        """Choose the level count by the kernel's work counter, which is machine-independent."""
        split = cls(search.problem, 0)
        split.root_split = _make_root_split(search)
        while split.level_count < MAX_LEVELS and not split._has_small_units(search.tick):
            split.level_count += 1
        split.level_count = max(split.level_count - 1, 0)
        return split

    def __reduce__(self) -> tuple[Any, ...]:
        return HierarchicalSplit, (self.problem, self.level_count)

    def __len__(self) -> int:
        return int(PARTITION_COUNT**self.level_count)

    @cached_property
    def root_split(self) -> BitsetSplit:
        """The subproblems of symmetry breaking alone, which the first level refines."""
        return _make_root_split(pw.Search(self.problem))

    @property
    def identity(self) -> str:
        units = (len(self) * third // 3 for third in range(3))
        sample = [subproblem for unit in units for subproblem in self.make_subproblems(unit)]
        identities = self.root_split.identity, replace(self.root_split, subproblems=sample).identity
        return f"bitset hierarchy {sha256(repr(identities).encode()).hexdigest()[:16]}"

    def supersedes(self, identity: str) -> bool:
        return identity.startswith("dealt ")  # release 0.1.0 hashed uninitialised memory into it

    def count(self, unit: int, tick: pw.Tick) -> Tally:
        split = replace(self.root_split, subproblems=self.make_subproblems(unit, tick))
        tallies = [split.count(index, tick) for index in range(len(split))]
        solutions = sum(tally.solutions for tally in tallies)
        return Tally(solutions, sum(tally.nodes for tally in tallies))

    def twin(self) -> Split:
        from placewise_native.bitset.audit_split import BitsetAuditSplit

        return BitsetAuditSplit(self)

    def make_subproblems(self, unit: int, tick: pw.Tick = lambda: None) -> list[Subproblem]:
        """Return the subproblems of `unit`."""
        partition, period = self.root_split.subproblems, 2 * PARTITION_COUNT
        for level in range(self.level_count):
            high_digits, low_digits = divmod(unit, PARTITION_COUNT**level)
            if (pool := self._pools.get((level, low_digits))) is None:
                pool = self._refine_partition(partition, tick)
                if level < CACHED_LEVELS:
                    self._pools[level, low_digits] = pool
            # Round-robin in alternating directions, so that no partition always gets the largest.
            partition_index = high_digits % PARTITION_COUNT
            partition = pool[partition_index::period] + pool[period - 1 - partition_index :: period]
        return partition

    def _refine_partition(self, partition: list[Subproblem], tick: pw.Tick) -> list[Subproblem]:
        """Replace the largest subproblems by their children, and sort all by decreasing size."""
        heap: list[tuple[tuple[int, ...], int, Subproblem]] = []
        sequence = count()

        def push_all(subproblems: list[Subproblem]) -> None:
            for subproblem, key in zip(subproblems, self._iter_size_keys(subproblems), strict=True):
                heappush(heap, (key, next(sequence), subproblem))

        push_all(partition)
        for expansion_count in range(POOL_SIZE):
            if not heap or (expansion_count >= MIN_EXPANSIONS_PER_LEVEL and len(heap) >= POOL_SIZE):
                break
            tick()
            push_all(self._list_children(heappop(heap)[-1]))
        return [subproblem for _, _, subproblem in sorted(heap)]

    def _list_children(self, parent: Subproblem) -> list[Subproblem]:
        return [*iter_children(self.root_split.config, parent, POOL_SIZE)]

    def _iter_size_keys(self, subproblems: list[Subproblem]) -> Iterator[tuple[int, ...]]:
        """Estimate a size as the number of ways to choose the missing true variables."""
        for unassigned_count, true_count in self._count_variables(subproblems):
            missing = max(min(self._solution_size - true_count, unassigned_count // 4), 0)
            yield -comb(unassigned_count, missing), true_count, -unassigned_count

    @cached_property
    def _solution_size(self) -> int:
        """The true variables at the end of the leftmost path, as an estimate for a solution."""
        node, size = self.root_split.subproblems[:1], -1  # a list of at most one subproblem
        while node and (true_count := self._count_variables(node)[0][1]) > size:
            for _ in range(2):  # a pending variable is not true until its frame is visited
                node = node and self._list_children(node[0])[:1]
            size = true_count
        return size

    def _count_variables(self, subproblems: list[Subproblem]) -> list[tuple[int, int]]:
        """Return the number of unassigned and of true variables in each of `subproblems`."""
        tables = self.root_split.config.tables
        frames = np.array([frame for frame, _ in subproblems], np.int64)
        frames = frames.reshape(-1, tables.frame_words)
        unassigned_counts = count_bits(tables.slice_unassigned(frames)).tolist()
        true_counts = count_bits(tables.slice_true(frames)).tolist()
        return list(zip(unassigned_counts, true_counts, strict=True))

    def _has_small_units(self, tick: pw.Tick) -> bool:
        """Return whether each of a sample of units takes less than WORK_PER_TRIAL."""
        units = {len(self) * trial // (TRIAL_COUNT + 1) for trial in range(1, TRIAL_COUNT + 1)}
        for unit in units:
            work_budget = WORK_PER_TRIAL
            for subproblem in self.make_subproblems(unit, tick):
                dfs = DepthFirstSearch(self.root_split.config, subproblem)
                while not dfs.is_done and dfs.work < work_budget:
                    tick()
                    dfs.run_kernel()
                if (work_budget := work_budget - dfs.work) <= 0:
                    return False
        return True


def _make_root_split(search: pw.Search) -> BitsetSplit:
    return BitsetEngine(search, count_only=True).make_split(1)
