"""A SAT solver as a backend, through PySAT."""

from collections.abc import Iterator
from importlib.util import find_spec

import placewise as pw

IMPORT_SECONDS = 0.1
SECONDS_PER_VARIABLE = 2e-5
FIND_TIMEOUT_SECONDS = 0.3


class Sat(pw.Backend):
    """The MiniCard SAT solver, with native at-most constraints, through PySAT."""

    name = "sat"
    least_seconds = IMPORT_SECONDS
    constraint_types = pw.ALL_CONSTRAINT_TYPES

    def unavailable(self) -> str | None:
        if find_spec("pysat"):
            return None
        return "it needs PySAT: pip install '.[sat]' in a clone of Placewise"

    def assess(self, search: pw.Search, task: pw.Task) -> pw.Offer:
        # On these, it often finds a solution before a compiled backend has loaded.
        if task is not pw.Task.FIND or not search.model.definitions:
            return pw.Offer()
        seconds = IMPORT_SECONDS + search.model.variable_count * SECONDS_PER_VARIABLE
        return pw.Offer(seconds, timeout=seconds + FIND_TIMEOUT_SECONDS)

    def solutions(self, search: pw.Search) -> Iterator[pw.Picks]:
        from placewise_sat.solver import iter_solutions

        return iter_solutions(search)

    def create_incremental_solver(self, search: pw.Search, model: pw.Model) -> pw.IncrementalSolver:
        from placewise_sat.incremental import SatSolver

        return SatSolver(search, model)


@pw.hookimpl
def placewise_backends() -> list[type[pw.Backend]]:
    return [Sat]
