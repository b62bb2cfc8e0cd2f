"""Checks several problems at a time, and counts the outcomes."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from queue import LifoQueue
from threading import Event
from typing import NamedTuple, Self

import placewise as pw
from placewise.testing import ContractViolation, enumerate_solutions, list_features
from placewise_fuzz.worker import GEOMETRY, CheckOutcomes, Solutions, Worker

MAX_WORKERS = 8
"""One process generates the problems, and it cannot keep more workers busy."""


class Failure(NamedTuple):
    """A `violation` on `problem` by `backend`, which is a backend's name or GEOMETRY."""

    backend: str
    problem: pw.Problem
    violation: ContractViolation


class WorkerPool:
    """Up to `jobs` processes, each of which checks all `backends` on one problem at a time.

    Attributes:
        backend_names: The backends that are still under test.
        time_limit: The timeout for one backend on one problem, in seconds.
        problem_count: The number of problems given to `record_outcomes`.
        pass_counts: How many of those each backend, and GEOMETRY, has passed.
        feature_counts: How many of those have each of `list_features`, by category.
    """

    def __init__(self, backends: Mapping[str, pw.Backend], jobs: int, time_limit: float) -> None:
        self.backend_names, self.time_limit = tuple(backends), time_limit
        self.problem_count, self.pass_counts = 0, dict.fromkeys([*backends, GEOMETRY], 0)
        self.feature_counts = defaultdict[str, Counter[str]](Counter)
        worker_count = min(jobs, MAX_WORKERS)
        self._cancelled, self._executor = Event(), ThreadPoolExecutor(worker_count)
        self._workers = [Worker(backends, self._cancelled) for _ in range(worker_count + 1)]
        self._shrink_worker, self._idle_workers = self._workers[0], LifoQueue[Worker]()
        for worker in self._workers[1:]:
            self._idle_workers.put(worker)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cancelled.set()
        self._executor.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.close()

    def remove_backend(self, name: str) -> None:
        """Stop testing the backend called `name`."""
        self.backend_names = tuple(other for other in self.backend_names if other != name)

    def submit_problem(self, problem: pw.Problem, solutions: Solutions) -> Future[CheckOutcomes]:
        """Start to check `problem`, whose reference `solutions` are given."""
        return self._executor.submit(self._check_problem, problem, solutions)

    def record_outcomes(self, problem: pw.Problem, outcomes: CheckOutcomes) -> list[Failure]:
        """Count `problem` and the passes among its `outcomes`, and return the failures."""
        self.problem_count += 1
        for category, feature in list_features(problem):
            self.feature_counts[category][feature] += 1
        # A wrong model is not a backend's failure.
        names = (GEOMETRY, *self.backend_names) if outcomes[GEOMETRY] is True else (GEOMETRY,)
        failures = []
        for name in names:
            if isinstance(outcome := outcomes[name], ContractViolation):
                failures.append(Failure(name, problem, outcome))
            else:
                self.pass_counts[name] += outcome
        return failures

    def find_violation(
        self, name: str, problem: pw.Problem, timeout: float
    ) -> ContractViolation | None:
        """Return the violation on `problem` by one backend or GEOMETRY, if there is one."""
        if (solutions := enumerate_solutions(problem)) is None:
            return None
        outcome = self._shrink_worker.check_problem([name], problem, solutions, timeout)[name]
        return outcome if isinstance(outcome, ContractViolation) else None

    def _check_problem(self, problem: pw.Problem, solutions: Solutions) -> CheckOutcomes:
        worker, names = self._idle_workers.get(), (GEOMETRY, *self.backend_names)
        try:
            return worker.check_problem(names, problem, solutions, self.time_limit)
        finally:
            self._idle_workers.put(worker)
