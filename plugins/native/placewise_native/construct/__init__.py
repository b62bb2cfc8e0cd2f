"""The `construct` backend, which finds one queens solution of any size without a model."""

from dataclasses import dataclass
from operator import add

import placewise as pw
from placewise.util import MAX_BOARD_SIDE, lazy_function
from placewise_native.construct.closed_form import construct_solution
from placewise_native.queens_instance import QueensInstance

_find_columns = lazy_function(f"{__name__}.min_conflicts:find_columns")

CLOSED_FORM_SECONDS_PER_ROW = 4e-8
LOCAL_SEARCH_SECONDS_PER_ROW = 4e-6


@dataclass
class Construct(pw.Backend):
    """Finds one queens solution of any size, by formula or, with givens, by local search.

    Attributes:
        seed: The random seed of the local search.
    """

    name = "construct"
    constraint_types = pw.ALL_CONSTRAINT_TYPES  # it reads the rules, and declines all others
    tasks = frozenset({pw.Task.FIND})

    seed: int = 0

    def assess(self, search: pw.Search, task: pw.Task) -> pw.Offer:
        queens = QueensInstance.from_problem(search.problem, MAX_BOARD_SIDE.maximum)
        if queens.is_plain:
            return pw.Offer(queens.n * CLOSED_FORM_SECONDS_PER_ROW)
        return pw.Offer(0.01 + queens.n * LOCAL_SEARCH_SECONDS_PER_ROW)

    def find(self, search: pw.Search) -> pw.Picks:
        queens = QueensInstance.from_problem(search.problem, MAX_BOARD_SIDE.maximum)
        n = queens.n
        if queens.is_plain and n not in (2, 3):
            return construct_solution(n)
        if (columns := _find_columns(queens, self.seed, search.tick)) is None:
            raise pw.Incomplete("unknown: local search found no solution, but there may be one")
        return list(map(add, range(0, n * n, n), columns, strict=True))


@pw.hookimpl
def placewise_backends() -> list[type[pw.Backend]]:
    return [Construct]
