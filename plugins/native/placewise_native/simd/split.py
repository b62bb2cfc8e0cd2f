"""Divides a queens instance into work units, and runs the vector kernel on them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from zlib import crc32

import numpy as np

import placewise as pw
from placewise.units import Split, Tally, map_ordered
from placewise.util import iter_set_bits
from placewise_native.arrays import Int64Array, SolutionBatch, UInt32Array
from placewise_native.queens_instance import BORDER_SYMMETRY_SPEEDUP, QueensInstance
from placewise_native.simd.border_symmetry import compute_border_classes
from placewise_native.simd.kernel import allocate_workspace, resume_search

# These four constants define the units of stored checkpoints. Beyond MAX_SMALL_UNITS, units grow
# to several tenths of a second, which keeps a checkpoint small.
NODES_PER_UNIT, NODES_PER_LARGE_UNIT = 3e7, 1e9
MAX_SMALL_UNITS, MAX_PREFIXES = 2**14, 2**20

NODES_PER_CALL = 30_000_000
SOLUTIONS_PER_CALL = 16_384


@dataclass(frozen=True)
class SimdSplit(Split):
    """Units that are consecutive ranges of subproblems, and depend only on `queens`.

    A subproblem is a root and a prefix. The root fixes the border queens if `allow_symmetry` and
    the board is plain, and the prefix fixes the queens of the first few rows.
    """

    queens: QueensInstance
    allow_symmetry: bool

    @property
    def _uses_symmetry(self) -> bool:
        return self.allow_symmetry and self.queens.is_plain and self.queens.n > 1

    @property
    def _roots(self) -> tuple[UInt32Array, Int64Array]:
        """The domains and the weight of each root."""
        if self._uses_symmetry:
            return compute_border_classes(self.queens.n)
        return np.array([self.queens.domains], np.uint32), np.ones(1, np.int64)

    @cached_property
    def _layout(self) -> tuple[dict[int, list[int]], int, int]:
        """The column bits of each prefix row, the subproblem count and the subproblems per unit."""
        queens, root_count = self.queens, len(self._roots[1])
        nodes = queens.estimated_nodes / (BORDER_SYMMETRY_SPEEDUP if self._uses_symmetry else 1)
        units = int(min(nodes / NODES_PER_UNIT, MAX_SMALL_UNITS + nodes / NODES_PER_LARGE_UNIT)) + 1
        bits_by_row, prefix_count = {}, 1
        for row in range(1 if self._uses_symmetry else 0, queens.n):
            bits = [1 << column for column in iter_set_bits(queens.domains[row])]
            if root_count * prefix_count >= units or prefix_count * len(bits) > MAX_PREFIXES:
                break
            bits_by_row[row] = bits
            prefix_count *= len(bits)
        subproblem_count = root_count * prefix_count
        return bits_by_row, subproblem_count, max(subproblem_count // units, 1)

    def __len__(self) -> int:
        _, subproblem_count, unit_size = self._layout
        return -(-subproblem_count // unit_size)

    @property
    def identity(self) -> str:
        subproblems, weights = self._make_subproblems(len(self) // 2)
        sample = repr((self._layout, subproblems.tolist(), weights.tolist()))
        return f"starts {crc32(sample.encode()):08x}"  # part of checkpoint format 1

    def twin(self) -> Split:
        from placewise_native.simd.audit_kernel import SimdAuditSplit

        return SimdAuditSplit(len(self), self._make_subproblems)

    def count(self, unit: int, tick: pw.Tick) -> Tally:
        solutions = nodes = 0
        for tally, _ in self._search_unit(unit, batch_size=0):
            tick()
            solutions, nodes = solutions + tally.solutions, nodes + tally.nodes
        return Tally(solutions, nodes)

    def iter_batches(self, search: pw.Search) -> Iterator[SolutionBatch]:
        """Yield all solutions, in an order that is independent of `search.jobs`.

        `allow_symmetry` must be false.
        """
        units = (self._search_unit(unit, SOLUTIONS_PER_CALL) for unit in range(len(self)))
        for tally, batch in map_ordered(search, units):
            search.add_statistics(nodes=tally.nodes)
            if len(batch):
                yield batch

    def _make_subproblems(self, unit: int) -> tuple[UInt32Array, Int64Array]:
        """Return the domains and the weight of each subproblem of `unit`."""
        bits_by_row, subproblem_count, unit_size = self._layout
        root_domains, root_weights = self._roots
        indices = np.arange(unit * unit_size, min((unit + 1) * unit_size, subproblem_count))
        radices = (len(root_weights), *map(len, bits_by_row.values()))
        roots, *digits = np.unravel_index(indices, radices)
        subproblems = root_domains[roots]
        for (row, bits), digit in zip(bits_by_row.items(), digits, strict=True):
            subproblems[:, row] &= np.array(bits, np.uint32)[digit]
        return subproblems, root_weights[roots]

    def _search_unit(self, unit: int, batch_size: int) -> Iterator[tuple[Tally, SolutionBatch]]:
        """Yield the counts and solutions of each kernel call. With `batch_size` 0, only count."""
        if self.queens.n == 0:
            yield Tally(1), np.empty((1, 0), np.int32)
            return
        subproblems, weights = self._make_subproblems(unit)
        workspace, is_done = allocate_workspace(self.queens.n), False
        while not is_done:
            output = np.empty((batch_size, self.queens.n), np.int32)
            is_done, solutions, nodes = resume_search(
                subproblems, weights, *workspace, output, NODES_PER_CALL
            )
            yield Tally(solutions, nodes), output[:solutions]
