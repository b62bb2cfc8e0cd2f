"""The input of one backend call: the problem, the deadline and the statistics to update."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from math import inf
from time import monotonic
from typing import Any

from placewise.errors import TimeLimitExceeded
from placewise.model.model import Model
from placewise.problem.problem import Problem
from placewise.util.cancellation import Tick


@dataclass(slots=True)
class SearchStatistics:
    """The progress of a search. The typed fields steer the solver; `counters` are only reported.

    Attributes:
        solution_count: The solutions counted so far.
        best_objective: The objective value of the best solution so far.
        objective_upper_bound: A proved upper bound on the objective value.
        counters: Work counters such as "nodes", which become `Result.stats`.
    """

    solution_count: int = 0
    best_objective: int | None = None
    objective_upper_bound: int | None = None
    counters: dict[str, Any] = field(default_factory=dict)


@dataclass
class Search:
    """The argument of every `Backend` method.

    Attributes:
        problem: The problem to solve. Most backends need only `model`.
        jobs: The number of threads that the backend may use.
        deadline: When to stop, as a `time.monotonic` value.
        solution_limit: The most solutions that the caller will read, if that is known.
        statistics: Updated by the backend while it searches.
        progress: Receives the fraction of the work that is done, if the backend knows it.
        listener: Receives each `Event` of a traceable backend.
        check_preemption: Called by `tick`. It raises to end this search before the deadline.
        prior_search_seconds: The time that this process has spent on earlier searches, against
            which a backend can amortise a one-time start-up cost.
    """

    problem: Problem
    jobs: int = 1
    deadline: float = inf
    solution_limit: int | None = None
    statistics: SearchStatistics = field(default_factory=SearchStatistics)
    progress: Callable[[float], None] = lambda fraction_done: None
    listener: Callable[[Any], None] | None = None
    check_preemption: Tick | None = None
    prior_search_seconds: float = 0.0

    @property
    def model(self) -> Model:
        """The problem's model, built on first use. Raises TooLarge past the size limits."""
        return self.problem.build_model(self.tick)

    def tick(self) -> None:
        """Raise if the search must stop. Call it at least ten times a second, and do not catch."""
        if monotonic() > self.deadline:
            raise TimeLimitExceeded
        if self.check_preemption:
            self.check_preemption()

    def with_problem(self, problem: Problem) -> Search:
        """Return a search of `problem` that shares this one's deadline and statistics."""
        return replace(self, problem=problem)

    def add_solutions(self, solution_count: int) -> None:
        """Record that `solution_count` more solutions have been counted."""
        self.statistics.solution_count += solution_count

    def add_statistics(self, **amounts: int | list[int]) -> None:
        """Add each of `amounts` to the counter of its name. Lists are added element-wise."""
        counters = self.statistics.counters
        for name, amount in amounts.items():
            if isinstance(amount, list):
                pairs = zip_longest(counters.get(name, []), amount, fillvalue=0)
                counters[name] = [sum(pair) for pair in pairs]
            else:
                counters[name] = counters.get(name, 0) + amount
