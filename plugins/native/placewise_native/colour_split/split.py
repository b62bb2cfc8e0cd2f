"""Runs the vector kernel on a unit's subproblems."""

from dataclasses import dataclass
from functools import cached_property

import placewise as pw
from placewise.units import Split, Tally
from placewise_native.colour_split.kernel import ColourTables, resume_count
from placewise_native.colour_split.partition import SLOT_COUNT, ColourPartition, CounterOverflow
from placewise_native.colour_split.vector_search import QueueWorkspace

STEPS_PER_CALL = 2**23
# A step adds at most 1 to a counter. So counters that are below OVERFLOW_THRESHOLD at every check
# stay below the kernel's 2**31 between checks. With 32 rows, a typical counter is in the thousands.
OVERFLOW_THRESHOLD, STEPS_PER_CHECK = 2**30, 2**29


@dataclass(frozen=True)
class CpuSplit(ColourPartition):
    """The colour split's units, counted on the CPU. `count` may raise CounterOverflow."""

    name = "colour-split"
    steps_per_unit: float = 1e8

    @cached_property
    def _tables(self) -> ColourTables:
        return ColourTables.from_partition(self)

    def twin(self) -> Split:
        from placewise_native.colour_split.audit_kernel import ColourAuditSplit

        return ColourAuditSplit(self.queens, self.steps_per_unit)

    def count(self, unit: int, tick: pw.Tick) -> Tally:
        n, subproblems = self.queens.n, self.make_subproblems(unit)
        workspace = QueueWorkspace.allocate(n, counter_count=2 * SLOT_COUNT << n // 2)
        is_done, solutions, nodes, checked_nodes = False, 0, 0, 0
        while not is_done:
            tick()
            if nodes - checked_nodes >= STEPS_PER_CHECK:
                checked_nodes = nodes
                if workspace.histograms.max() >= OVERFLOW_THRESHOLD:
                    raise CounterOverflow
            is_done, low, high, steps = resume_count(
                subproblems, self._tables, workspace, STEPS_PER_CALL
            )
            solutions, nodes = solutions + low + (high << 32), nodes + steps
        return Tally(solutions, nodes)
