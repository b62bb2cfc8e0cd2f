"""Ranks backends by their cost estimates. No backend is named here."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from placewise.backend import Backend, Offer, Task
from placewise.errors import Declined, Incomplete, TooLarge
from placewise.search import Search
from placewise.solver.filtering import adapt_backend
from placewise.util.log import log_info

BACKOFF_FACTOR = 4
"""Each attempt of a backend gets this many times the last one's time, which bounds the waste."""


def request_offer(backend: Backend, search: Search, task: Task) -> Offer:
    """Return the backend's cost estimate for `task`. Raise Declined if it cannot run it.

    `backend` must come from `adapt_backend`.
    """
    if task not in backend.tasks:
        supported = ", ".join(sorted(backend.tasks))
        raise Declined(f"it does not support task {task.value!r} (supported: {supported})")
    if reason := backend.unavailable():
        raise Declined(reason)
    return backend.assess(search, task)


@dataclass(eq=False)
class Candidate:
    """A backend and its `Offer`.

    Until the backend is assessed, `timeout` is None and `estimated_seconds` is a lower bound.
    """

    backend: Backend
    estimated_seconds: float
    timeout: float | None = None
    single_attempt: bool = False
    attempt_count: int = 0

    @property
    def time_slice(self) -> float:
        """The seconds for which its next attempt runs before it can be preempted."""
        return (self.timeout or inf) * float(BACKOFF_FACTOR**self.attempt_count)


class BackendSelector:
    """The candidates for one task. A backend is assessed only once its lower bound could win."""

    def __init__(self, backends: Sequence[Backend], search: Search, task: Task) -> None:
        self.search, self.task = search, task
        self.candidates = [Candidate(backend, backend.least_seconds) for backend in backends]
        self._errors: dict[str, Exception] = {}

    def select_fastest(self) -> Candidate:
        """Return the fastest of the least attempted candidates. Raise if all have withdrawn."""
        while self.candidates:
            candidate = min(self.candidates, key=_get_priority)
            if candidate.timeout is not None:
                return candidate
            self._assess(candidate)
        raise self._make_error()

    def list_alternatives(self, current: Candidate, max_seconds: float) -> list[Candidate]:
        """Return the other candidates with estimates below `max_seconds`, by priority."""
        for candidate in self.candidates.copy():
            if candidate.timeout is None and candidate.estimated_seconds < max_seconds:
                self._assess(candidate)
        faster = (other for other in self.candidates if other.estimated_seconds < max_seconds)
        return sorted((other for other in faster if other is not current), key=_get_priority)

    def withdraw(self, candidate: Candidate, error: Exception) -> None:
        """Remove `candidate`, which declined or gave up with `error`."""
        log_info("%s declines: %s", candidate.backend.name, error)
        self._errors[candidate.backend.name] = error
        self.candidates.remove(candidate)

    def _assess(self, candidate: Candidate) -> None:
        try:
            candidate.backend = adapt_backend(candidate.backend, self.search)
            offer = request_offer(candidate.backend, self.search, self.task)
        except (Declined, TooLarge) as error:
            self.withdraw(candidate, error)
            return
        candidate.estimated_seconds, candidate.timeout, candidate.single_attempt = offer
        estimate = f"{offer.seconds:.2g} s" if offer.seconds < inf else "an unknown time"
        timeout = f" (timeout {offer.timeout:.2g} s)" if offer.timeout < inf else ""
        log_info("%s estimates %s to %s%s", candidate.backend.name, estimate, self.task, timeout)

    def _make_error(self) -> Exception:
        for error_type in (Incomplete, TooLarge):
            for error in self._errors.values():
                if isinstance(error, error_type):
                    return error
        declined = [Declined(str(error), name) for name, error in self._errors.items()]
        if len(declined) == 1:
            return declined[0]
        reasons = "; ".join(map(str, declined))
        return Declined(f"no backend supports task {self.task.value!r} on this problem. {reasons}")


def _get_priority(candidate: Candidate) -> tuple[bool, int, float]:
    seconds = candidate.estimated_seconds
    return seconds == inf, candidate.attempt_count, seconds
