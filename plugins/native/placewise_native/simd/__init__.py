"""The `simd` backend: vectorised backtracking for n queens."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import placewise as pw
from placewise.units import Split, count_units
from placewise_native.batches import iter_rows
from placewise_native.load_time import estimate_load_seconds
from placewise_native.queens_instance import BORDER_SYMMETRY_SPEEDUP, QueensInstance

if TYPE_CHECKING:
    from placewise_native.arrays import SolutionBatch

SECONDS_PER_NODE = 3e-10


class Simd(pw.Backend):
    """Backtracking for queens, on up to 16 partial solutions per SIMD vector and every core."""

    name = "simd"
    constraint_types = pw.ALL_CONSTRAINT_TYPES  # it reads the rules, and declines all others
    tasks = frozenset(pw.Task) - {pw.Task.OPTIMUM}

    def assess(self, search: pw.Search, task: pw.Task) -> pw.Offer:
        queens, load_seconds = (
            QueensInstance.from_problem(search.problem),
            estimate_load_seconds(search),
        )
        seconds = queens.estimated_nodes * SECONDS_PER_NODE
        if task is pw.Task.COUNT and queens.is_plain:
            seconds /= BORDER_SYMMETRY_SPEEDUP
        may_stop_early = task is pw.Task.FIND or search.solution_limit
        if may_stop_early and seconds > 1:
            return pw.Offer(load_seconds + 1, timeout=load_seconds + 2)
        return pw.Offer(load_seconds + seconds)

    def solutions(self, search: pw.Search) -> Iterator[pw.Picks]:
        return iter_rows(self.batches(search))

    def batches(self, search: pw.Search) -> Iterator[SolutionBatch]:
        from placewise_native.simd.split import SimdSplit

        return SimdSplit(
            QueensInstance.from_problem(search.problem), allow_symmetry=False
        ).iter_batches(search)

    def split(self, search: pw.Search) -> Split:
        from placewise_native.simd.split import SimdSplit

        return SimdSplit(QueensInstance.from_problem(search.problem), allow_symmetry=True)

    def count(self, search: pw.Search) -> int:
        return count_units(search, self.split(search))


@pw.hookimpl
def placewise_backends() -> list[type[pw.Backend]]:
    return [Simd]
