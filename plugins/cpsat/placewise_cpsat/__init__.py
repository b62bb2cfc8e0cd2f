"""OR-Tools CP-SAT as a backend."""

from collections.abc import Iterator
from math import inf

import placewise as pw

IMPORT_SECONDS = 0.5
SECONDS_PER_CELL = 1e-3
SECONDS_PER_DEFINITION = 4e-4
SLOW_ENUMERATION_THRESHOLD = 1000
"""The number of requested solutions from which enumeration, not search, dominates the run time."""


class CpSat(pw.Backend):
    """Google OR-Tools' clause-learning solver."""

    name = "cp-sat"
    least_seconds = IMPORT_SECONDS
    constraint_types = pw.ALL_CONSTRAINT_TYPES

    def assess(self, search: pw.Search, task: pw.Task) -> pw.Offer:
        seconds = IMPORT_SECONDS + search.problem.board.area * SECONDS_PER_CELL
        seconds += len(search.model.definitions) * SECONDS_PER_DEFINITION
        if task is pw.Task.FIND or 0 < (search.solution_limit or 0) < SLOW_ENUMERATION_THRESHOLD:
            # On an extended model, no backend is reliably the fastest, so they take turns.
            return pw.Offer(seconds, timeout=8 * seconds if search.model.is_extended else inf)
        if task is pw.Task.OPTIMUM:  # its bounds prove some optima at once, and others never
            return pw.Offer(8 * seconds, timeout=3 * seconds)
        # It enumerates slowly, and the number of solutions is unknown.
        return pw.Offer(20 * seconds, timeout=2 * seconds)

    def solutions(self, search: pw.Search) -> Iterator[pw.Picks]:
        from placewise_cpsat.solver import iter_solutions

        return iter_solutions(search)

    def count(self, search: pw.Search) -> int:
        from placewise_cpsat.solver import count_solutions

        return count_solutions(search)

    def optimum(self, search: pw.Search) -> int | None:
        from placewise_cpsat.solver import maximize_objective

        return maximize_objective(search)


@pw.hookimpl
def placewise_backends() -> list[type[pw.Backend]]:
    return [CpSat]
