"""The state of one query, whose searches share a deadline and a result."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice, repeat
from time import monotonic
from typing import Any

from placewise.backend import Backend, Task
from placewise.errors import Declined, Incomplete
from placewise.problem.problem import Problem, Solution
from placewise.search import Search, SearchStatistics
from placewise.solver.portfolio import TaskFunction, run_portfolio
from placewise.solver.result import Result
from placewise.solver.settings import SolverSettings


class SolveSession:
    """Runs the tasks of one query on the candidate `backends`, and fills in `result`."""

    def __init__(
        self, settings: SolverSettings, problem: Problem, backends: list[Backend] | None = None
    ) -> None:
        self.settings, self.problem = settings, problem
        self.backends = backends or settings.select_backends(problem)
        self.result: Result[Any] = Result()
        statistics = SearchStatistics(counters=self.result.stats)
        self.search = Search(
            problem, settings.jobs, statistics=statistics, listener=settings.listener
        )

    @contextmanager
    def record_result(self) -> Iterator[None]:
        """Start the time limit. On exit, record the outcome and the statistics in `result`."""
        result, statistics, start_time = self.result, self.search.statistics, monotonic()
        self.search.deadline = start_time + self.settings.time_limit
        try:
            yield
            result.complete, result.stopped = True, ""
        except Incomplete as error:
            result.stopped = str(error)
            raise
        finally:
            result.seconds = monotonic() - start_time
            result.solution_count = max(result.solution_count, statistics.solution_count)
            result.best = self._to_goal_value(statistics.best_objective)
            result.bound = self._to_goal_value(statistics.objective_upper_bound)
            if result.audit:
                result.stats["audit"] = result.audit.to_json()

    @contextmanager
    def report_progress(self) -> Iterator[None]:
        """Forward progress to the settings' callback. An enumeration's output would hide a bar."""
        self.search.progress = self.settings.progress
        try:
            self.search.progress(0)
            yield
        finally:
            self.search.progress(1)

    @cached_property
    def optimal_problem(self) -> Problem | None:
        """The problem restricted to optimal solutions; None if it has a goal and no solution."""
        if self.problem.goal is None:
            return self.problem
        objective = self.run_task(Task.OPTIMUM, self.problem)
        self.result.optimum = self._to_goal_value(objective)
        return None if objective is None else self.problem.with_objective_bound(objective)

    def run_task(
        self,
        task: Task,
        problem: Problem | None,
        function: TaskFunction | None = None,
        solution_limit: int | None = None,
    ) -> Any:
        """Return the answer to `task` from the best backend, or None if `problem` is None.

        `function(backend, search)` replaces the backend's method for `task`.
        """
        if problem is None:
            return None
        search = replace(self.search, problem=problem, solution_limit=solution_limit)
        return run_portfolio(self.backends, search, task, function, self.result)

    def stream_task(
        self, function: TaskFunction, solution_limit: int | None = None
    ) -> Generator[Any]:
        """Yield from `function(backend, search)`. The backend is fixed by its first item."""

        def start(backend: Backend, search: Search) -> tuple[list[Any], Iterator[Any]]:
            items = iter(function(backend, search))
            return list(islice(items, 1)), items

        started = self.run_task(Task.LIST, self.optimal_problem, start, solution_limit)
        first_items, remaining_items = started or ((), ())
        try:
            yield from first_items
            yield from remaining_items
        finally:
            if isinstance(remaining_items, Generator):
                remaining_items.close()

    def solve_subproblem(
        self, task: Task, problem: Problem, function: TaskFunction | None = None
    ) -> Any:
        """Run `task` on a `problem` that the core derived, with separate statistics.

        If the selected backend declines it, any backend may run it, and is listed in "helped_by".
        """
        session = SolveSession(self.settings, problem, self.backends)
        session.search.deadline = self.search.deadline
        with suppress(Declined):
            return session.run_task(task, problem, function)
        session.backends = self.settings.all_backends
        answer, stats = session.run_task(task, problem, function), self.result.stats
        stats["helped_by"] = sorted({*stats.get("helped_by", ()), session.result.backend})
        return answer

    def find_solution(self) -> Solution | None:
        """Return one optimal solution, or None if there is none."""
        true_variables = self.run_task(Task.FIND, self.optimal_problem)
        return None if true_variables is None else Solution(self.problem, true_variables)

    def iter_solutions(self, solution_limit: int | None = None) -> Iterator[Solution]:
        """Yield the optimal solutions. `solution_limit` is only a hint to the backend."""
        assignments = self.stream_task(
            lambda backend, search: backend.iter_solutions(search), solution_limit
        )
        return map(Solution, repeat(self.problem), assignments)

    def _to_goal_value(self, objective: int | None) -> int | None:
        goal = self.problem.goal
        return None if objective is None or goal is None else objective * goal.sign
