"""The `frontier` backend, which counts by a transfer-matrix dynamic program."""

import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from math import inf
from typing import TYPE_CHECKING

import placewise as pw
from placewise.units import Split
from placewise.util import lazy_function
from placewise_native.frontier.quick_estimate import estimate_from_board

if TYPE_CHECKING:
    from placewise_native.frontier.dynamic_program import LayeredDP, OptimalCounts
    from placewise_native.frontier.unranking import Unranker

_create_program = lazy_function(f"{__name__}.dynamic_program:LayeredDP")
_create_unranker = lazy_function(f"{__name__}.unranking:Unranker")
_shuffle_ranks = lazy_function(f"{__name__}.unranking:shuffle_ranks")

MAX_LISTED_SOLUTIONS = 1000
"""`auto` leaves a longer enumeration to a tree search, which needs no extra pass for each batch."""


@dataclass
class Frontier(pw.Backend):
    """Counts and samples by dynamic programming, for problems whose frontier stays narrow.

    Attributes:
        memory_mb: The megabytes that the states may take.
    """

    name = "frontier"
    least_seconds = 0.01  # about the time to select a variable order
    constraint_types = frozenset({pw.Limit, pw.Linear, pw.Definition, pw.Connectivity})

    memory_mb: int = 1024

    def __post_init__(self) -> None:
        # The core calls `assess`, `optimum` and `count` in turn, and one forward pass serves all.
        self._cache: tuple[object, LayeredDP] | None = None

    def assess(self, search: pw.Search, task: pw.Task) -> pw.Offer:
        if task is pw.Task.LIST and (search.solution_limit or inf) > MAX_LISTED_SOLUTIONS:
            return pw.Offer()
        if offer := estimate_from_board(search.problem):
            return offer
        program = self._get_program(search, task)
        needs_unranking = task in (pw.Task.FIND, pw.Task.LIST, pw.Task.SAMPLE)
        program.compute_max_width(needs_unranking)  # declines if the states cannot fit
        pass_count = 3 if needs_unranking else int(program.final_layer is None)
        seconds = pass_count * program.estimated_seconds + self.least_seconds
        # A tree search may find a few solutions sooner, but cannot enumerate what this counts.
        is_preemptible = task in (pw.Task.FIND, pw.Task.LIST, pw.Task.OPTIMUM)
        return pw.Offer(seconds, timeout=1 + 10 * seconds if is_preemptible else inf)

    def optimum(self, search: pw.Search) -> int | None:
        outcome = self._get_program(search, pw.Task.OPTIMUM).solve(search)
        return outcome.objective if _is_feasible(search, outcome) else None

    def count(self, search: pw.Search) -> int:
        outcome = self._get_program(search, pw.Task.COUNT).solve(search)
        return sum(_get_counts(search, outcome).values())

    def by_pieces(self, search: pw.Search) -> Mapping[int, int]:
        return _get_counts(search, self._get_program(search, pw.Task.BY_PIECES).solve(search))

    def split(self, search: pw.Search) -> Split:
        return pw.SingleUnitSplit(Frontier(self.memory_mb), search.problem)

    def solutions(self, search: pw.Search) -> Iterator[pw.Picks]:
        unranker = self._run_forward_pass(search)
        if not _is_feasible(search, unranker.outcome):
            return
        if search.problem.objective_lower_bound not in (None, unranker.outcome.objective):
            # Suboptimal solutions are included, so the bound becomes a constraint of the program.
            program = _create_program(search, False, False, self.memory_mb)
            unranker = _create_unranker(program, search)
        total = sum(unranker.outcome.counts.values())
        first_count = min(search.solution_limit or total, total)  # a short first batch is faster
        yield from unranker.iter_solutions(range(first_count))
        yield from unranker.iter_solutions(range(first_count, total))

    def find(self, search: pw.Search) -> pw.Picks | None:
        unranker = self._run_forward_pass(search)
        is_feasible = _is_feasible(search, unranker.outcome)
        return next(unranker.iter_solutions([0])) if is_feasible else None

    def sample(self, search: pw.Search, size: int, seed: int) -> Iterator[pw.Picks]:
        unranker = self._run_forward_pass(search)
        total = sum(_get_counts(search, unranker.outcome).values())
        return unranker.iter_solutions(islice(_shuffle_ranks(total, seed), min(size, sys.maxsize)))

    def _run_forward_pass(self, search: pw.Search) -> Unranker:
        unranker: Unranker = _create_unranker(self._get_program(search, pw.Task.LIST), search)
        return unranker

    def _get_program(self, search: pw.Search, task: pw.Task) -> LayeredDP:
        optimise = task is pw.Task.OPTIMUM or search.problem.objective_lower_bound is not None
        problem, by_pieces = search.problem.with_objective_bound(None), task is pw.Task.BY_PIECES
        key = problem, optimise, by_pieces
        if (cache := self._cache) is None or cache[0] != key:
            program = _create_program(
                search.with_problem(problem), optimise, by_pieces, self.memory_mb
            )
            cache = self._cache = key, program
        return cache[1]


def _is_feasible(search: pw.Search, outcome: OptimalCounts) -> bool:
    bound = search.problem.objective_lower_bound
    return bool(outcome.counts) and (bound is None or outcome.objective >= bound)


def _get_counts(search: pw.Search, outcome: OptimalCounts) -> dict[int, int]:
    """Return the counts of the solutions that reach the objective bound."""
    if not _is_feasible(search, outcome):
        return {}
    if (bound := search.problem.objective_lower_bound) not in (None, outcome.objective):
        raise pw.Declined(
            f"it counts only optimal solutions, but objective_lower_bound={bound} is below the "
            f"optimum {outcome.objective}"
        )
    return outcome.counts


@pw.hookimpl
def placewise_backends() -> list[type[pw.Backend]]:
    return [Frontier]
