"""The sequential portfolio behind `auto`: run the fastest backend, and preempt it if it stalls."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import inf
from threading import Lock
from time import monotonic
from typing import Any

from placewise.backend import Backend, Task
from placewise.errors import Declined, Incomplete, TimeLimitExceeded, TooLarge
from placewise.search import Search
from placewise.solver.result import Result
from placewise.solver.selection import BACKOFF_FACTOR, BackendSelector, Candidate
from placewise.util.log import log_info

type TaskFunction = Callable[[Backend, Search], Any]

RECHECK_FACTOR = 1.25
"""Past its time slice, an attempt is reconsidered whenever its run time grows by this factor."""

_process_search_seconds = 0.0


def run_portfolio(
    backends: Sequence[Backend],
    search: Search,
    task: Task,
    function: TaskFunction | None,
    result: Result[Any],
) -> Any:
    """Return `function(backend, search)` from the first of `backends` to finish it.

    Without a `function`, the backend's method for `task` is called. `result.backend` names the
    running backend, even if the search is stopped.
    """
    global _process_search_seconds
    search.prior_search_seconds = _process_search_seconds
    selector, statistics = BackendSelector(backends, search, task), search.statistics
    initial_count, initial_counters = statistics.solution_count, dict(statistics.counters)
    candidate = selector.select_fastest()
    while True:
        # A preempted backend's objective bounds still hold, but its counts do not carry over.
        statistics.solution_count = initial_count
        statistics.counters.clear()
        statistics.counters.update(initial_counters)
        backend, attempt = candidate.backend, Attempt(selector, candidate)
        result.backend = backend.name
        log_info("using %s to %s", backend.name, task)
        monitored = replace(
            search, check_preemption=attempt.check_preemption, progress=attempt.report_progress
        )
        try:
            if function:
                return function(backend, monitored)
            return getattr(backend, task.name.lower())(monitored)
        except Preempted as preempted:
            log_info("%s is preempted after %.2g s", backend.name, attempt.elapsed_seconds)
            candidate = preempted.successor
        except TimeLimitExceeded:
            raise
        except (Declined, TooLarge, Incomplete) as error:
            selector.withdraw(candidate, error)
            candidate = selector.select_fastest()
        finally:
            attempt.next_check_time = inf  # an enumeration that has begun is never preempted
            _process_search_seconds += attempt.elapsed_seconds
            search.prior_search_seconds = _process_search_seconds


class Preempted(Exception):
    """Ends an attempt. It is not an `Incomplete`, so that nothing mistakes it for a timeout."""

    def __init__(self, successor: Candidate) -> None:
        super().__init__()
        self.successor = successor


class Attempt:
    """One run of a candidate. After its time slice, it continues only while none looks faster."""

    def __init__(self, selector: BackendSelector, current: Candidate) -> None:
        self.selector, self.current = selector, current
        self.start_time, self.fraction_done = monotonic(), 0.0
        has_alternatives = len(selector.candidates) > 1
        self.next_check_time = self.start_time + current.time_slice if has_alternatives else inf
        self._lock = Lock()
        current.attempt_count += 1

    @property
    def elapsed_seconds(self) -> float:
        return monotonic() - self.start_time

    def report_progress(self, fraction_done: float) -> None:
        self.fraction_done = fraction_done
        self.selector.search.progress(fraction_done)

    def check_preemption(self) -> None:
        """Raise Preempted if another candidate should take over. Any thread may call this."""
        if self.next_check_time == inf or monotonic() <= self.next_check_time:
            return
        with self._lock:
            elapsed_seconds, fraction = self.elapsed_seconds, self.fraction_done
            remaining_seconds = elapsed_seconds * (1 - fraction) / fraction if fraction else inf
            # A switch is worthwhile once a fair part of its cost has been spent without an answer.
            max_seconds = min(remaining_seconds, BACKOFF_FACTOR * elapsed_seconds)
            for candidate in self.selector.list_alternatives(self.current, max_seconds):
                if self._should_switch_to(candidate, elapsed_seconds):
                    raise Preempted(candidate)
            self.next_check_time = self.start_time + RECHECK_FACTOR * elapsed_seconds

    def _should_switch_to(self, candidate: Candidate, elapsed_seconds: float) -> bool:
        if candidate.single_attempt and candidate.attempt_count > 0:
            return False
        if candidate.timeout == inf:  # its estimate is reliable
            return True
        has_solutions = self.selector.search.statistics.solution_count > 0
        if has_solutions and self.current.estimated_seconds < candidate.estimated_seconds:
            return False  # it would enumerate the same solutions more slowly
        return candidate.time_slice > elapsed_seconds / 2
