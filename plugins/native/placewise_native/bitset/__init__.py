"""The `bitset` backend: compiled search of any model."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from math import inf, prod
from typing import TYPE_CHECKING

import placewise as pw
from placewise.units import Split
from placewise_native.batches import iter_rows
from placewise_native.load_time import estimate_load_seconds
from placewise_native.queens_instance import QueensInstance

if TYPE_CHECKING:
    from placewise_native.arrays import SolutionBatch
    from placewise_native.bitset.engine import BitsetEngine

MAX_CELLS = 20_000
SECONDS_PER_CELL = 5e-6
SECONDS_PER_QUEENS_NODE = 3e-8
FIND_TIMEOUT_SECONDS = 3.0
"""After this, a backend with clause learning may be faster."""
COUNT_TIMEOUT_SECONDS = 0.02
"""After this, a backend that does not visit every solution may count or optimise faster."""


class Bitset(pw.Backend):
    """Compiled search of any model: bitset propagation, bounds and symmetry, on every core."""

    name = "bitset"
    constraint_types = pw.ALL_CONSTRAINT_TYPES

    def assess(self, search: pw.Search, task: pw.Task) -> pw.Offer:
        area = search.problem.board.area
        if area > MAX_CELLS:
            raise pw.Declined(f"the board's {area:,} cells exceed the maximum of {MAX_CELLS:,}")
        seconds = estimate_load_seconds(search) + area * SECONDS_PER_CELL
        if task is pw.Task.FIND or (search.solution_limit or 1000) < 1000:
            return pw.Offer(seconds, seconds + FIND_TIMEOUT_SECONDS)
        with suppress(pw.Declined):  # only queens has a cheap estimate of its tree size
            nodes = _estimate_nodes(QueensInstance.from_problem(search.problem))
            return pw.Offer(seconds + nodes * SECONDS_PER_QUEENS_NODE)
        return pw.Offer(seconds, inf if task is pw.Task.LIST else seconds + COUNT_TIMEOUT_SECONDS)

    def solutions(self, search: pw.Search) -> Iterator[pw.Picks]:
        return iter_rows(self.batches(search))

    def batches(self, search: pw.Search) -> Iterator[SolutionBatch]:
        return _create_engine(search).iter_batches()

    def count(self, search: pw.Search) -> int:
        return _create_engine(search, count_only=True).count_solutions()

    def by_pieces(self, search: pw.Search) -> Mapping[int, int]:
        return _create_engine(search, count_only=True).count_by_pieces()

    def split(self, search: pw.Search) -> Split:
        from placewise_native.bitset.hierarchical_split import HierarchicalSplit

        return HierarchicalSplit.from_search(search)

    def optimum(self, search: pw.Search) -> int | None:
        if search.model.has_unit_weights:
            # The model then states the bound as a constraint, which it and the kernel exploit.
            return super().optimum(search)
        return _create_engine(search).maximize_objective()


def _estimate_nodes(queens: QueensInstance) -> float:
    """Return n!/2^n, scaled by the fraction of each row that is allowed."""
    rows = enumerate(queens.domains, 1)
    return prod(factor / 2 * domain.bit_count() / queens.n for factor, domain in rows)


def _create_engine(search: pw.Search, count_only: bool = False) -> BitsetEngine:
    from placewise_native.bitset.engine import BitsetEngine

    return BitsetEngine(search, count_only)


@pw.hookimpl
def placewise_backends() -> list[type[pw.Backend]]:
    return [Bitset]
