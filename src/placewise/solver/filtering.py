"""Keeps a backend correct on a model with constraint types that it does not support."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

from placewise import rules
from placewise.backend import Backend, Offer, Task
from placewise.errors import Declined, TooLarge
from placewise.events import Traceable
from placewise.model.model import ALL_CONSTRAINT_TYPES, Picks
from placewise.problem.problem import Problem
from placewise.search import Search, SearchStatistics

_COMPLETION_RULES = {
    rules.Blocked,
    rules.Given,
    rules.NoAttack,
    rules.PerColumn,
    rules.PerRow,
    rules.Total,
}


def adapt_backend(backend: Backend, search: Search) -> Backend:
    """Return `backend` if it supports the whole model of `search`, and otherwise a filter of it."""
    if backend.constraint_types >= ALL_CONSTRAINT_TYPES or _is_completion_problem(search.problem):
        return backend
    try:
        model = search.model
    except TooLarge:  # a backend that reads the model gets this error too
        return backend
    is_supported = not model.is_extended or model.relax(backend.constraint_types) is model
    return backend if is_supported else FilteringBackend(backend)


def _is_completion_problem(problem: Problem) -> bool:
    """Whether it has only `Limit`s, as queens does. Some backends solve those without a model."""
    has_simple_moves = not any(piece.blocks or piece.hops for piece in problem.pieces)
    return has_simple_moves and _COMPLETION_RULES.issuperset(map(type, problem.rules))


class FilteringBackend(Backend):
    """Enumerates the solutions of the supported part of a model, and tests the rest on each.

    Every other task has its default, since the wrapped backend's would answer for the relaxation.
    """

    constraint_types = ALL_CONSTRAINT_TYPES

    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        vars(self).update(name=backend.name, tasks=backend.tasks)

    def unavailable(self) -> str | None:
        return self.backend.unavailable()

    def assess(self, search: Search, task: Task) -> Offer:
        # A trace would show the solutions that the filter rejects.
        is_traced = search.listener and isinstance(self.backend, Traceable)
        if Task.LIST not in self.tasks or is_traced:
            supported = ", ".join(sorted(item.__name__ for item in self.backend.constraint_types))
            raise Declined(f"the model has other constraint types than it supports ({supported})")
        self.backend.assess(self._relax(search), Task.LIST)
        return Offer()  # the share of solutions that pass the filter is unknown

    def solutions(self, search: Search) -> Iterator[Picks]:
        remainder = replace(search.model, limits=())
        with closing(self.backend.iter_solutions(self._relax(search))) as candidates:
            for candidate in candidates:
                if remainder.find_violated(map(int, candidate)) is None:
                    yield candidate

    def _relax(self, search: Search) -> Search:
        problem = search.problem.with_model(search.model.relax(self.backend.constraint_types))
        # Its own statistics would count the rejected solutions, and the caller may need them all.
        statistics = SearchStatistics(counters=search.statistics.counters)
        return replace(search, problem=problem, solution_limit=None, statistics=statistics)
