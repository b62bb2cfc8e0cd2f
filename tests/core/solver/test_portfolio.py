"""`auto`, on fake backends and a clock that advances only when they tick."""

import logging
from dataclasses import dataclass

import pytest

import placewise as pw
from placewise.solver import portfolio

PROBLEM = pw.puzzle("queens", 4)
ANSWER = 2


@dataclass
class FakeClock:
    seconds: float = 0.0


@dataclass
class FakeBackend(pw.Backend):
    name: str
    offer: pw.Offer | None
    run_seconds: int = 1
    reports_progress: bool = False
    error: Exception | None = None
    least_seconds: float = 0.0

    def assess(self, search, task):
        assert self.offer, "it was assessed although its lower bound cannot win"
        return self.offer

    def count(self, search):
        self.attempted_backends.append(self.name)
        search.add_statistics(nodes=1)
        if self.error:
            raise self.error
        for second in range(1, self.run_seconds + 1):
            self.clock.seconds += 1
            if self.reports_progress:
                search.add_solutions(1)
                search.progress(second / self.run_seconds)
            search.tick()
        return ANSWER


@pytest.fixture
def run_portfolio(monkeypatch):
    """Count with the given backends. Return the name of each attempt, and the answer."""
    clock, attempted_backends = FakeClock(), []
    monkeypatch.setattr(portfolio, "monotonic", lambda: clock.seconds)
    monkeypatch.setattr(portfolio, "_process_search_seconds", 0.0)

    def run_backends(*backends):
        for backend in backends:
            backend.clock, backend.attempted_backends = clock, attempted_backends
        result = pw.Solver(backends).count(PROBLEM)
        assert result.backend == attempted_backends[-1]
        assert result.stats == {"nodes": 1}, "an earlier attempt's counters were kept"
        return attempted_backends, result.answer

    return run_backends


def test_lowest_estimate_runs_and_higher_lower_bound_is_not_assessed(run_portfolio):
    slow = FakeBackend("slow", pw.Offer(9))
    fast = FakeBackend("fast", pw.Offer(1), run_seconds=50)
    unassessed = FakeBackend("unassessed", None, least_seconds=5)
    assert run_portfolio(slow, fast, unassessed) == (["fast"], ANSWER)


def test_unreliable_estimate_is_preempted_by_reliable_one(run_portfolio):
    unreliable = FakeBackend("unreliable", pw.Offer(1, timeout=2), run_seconds=1000)
    reliable = FakeBackend("reliable", pw.Offer(20), run_seconds=20)
    assert run_portfolio(unreliable, reliable) == (["unreliable", "reliable"], ANSWER)


def test_backend_that_is_nearly_done_is_not_preempted(run_portfolio):
    current = FakeBackend("current", pw.Offer(1, timeout=2), run_seconds=15, reports_progress=True)
    reliable = FakeBackend("reliable", pw.Offer(20), run_seconds=20)
    assert run_portfolio(current, reliable) == (["current"], ANSWER)


def test_backend_with_solutions_is_not_preempted_by_slower_estimate(run_portfolio):
    current = FakeBackend("current", pw.Offer(1, timeout=2), run_seconds=500, reports_progress=True)
    slower = FakeBackend("slower", pw.Offer(5, timeout=5))
    assert run_portfolio(current, slower) == (["current"], ANSWER)


def test_unreliable_estimates_alternate_with_growing_time_slices(run_portfolio):
    first = FakeBackend("first", pw.Offer(1, timeout=2), run_seconds=10**6)
    second = FakeBackend("second", pw.Offer(5, timeout=5), run_seconds=50)
    assert run_portfolio(first, second) == (["first", "second"] * 3, ANSWER)


def test_single_attempt_backend_is_not_retried(run_portfolio):
    first = FakeBackend("first", pw.Offer(1, timeout=2, single_attempt=True), run_seconds=1000)
    second = FakeBackend("second", pw.Offer(3, timeout=4), run_seconds=100)
    assert run_portfolio(first, second) == (["first", "second"], ANSWER)


def test_backend_without_estimate_never_preempts(run_portfolio):
    current = FakeBackend("current", pw.Offer(1, timeout=2), run_seconds=100)
    assert run_portfolio(current, FakeBackend("unknown", pw.Offer())) == (["current"], ANSWER)


@pytest.mark.parametrize("error", [pw.Declined("too wide"), pw.Incomplete("unknown")])
def test_next_backend_runs_after_one_fails(run_portfolio, caplog, error):
    caplog.set_level(logging.INFO, "placewise")
    first, second = (
        FakeBackend("first", pw.Offer(1), error=error),
        FakeBackend("second", pw.Offer()),
    )
    assert run_portfolio(first, second) == (["first", "second"], ANSWER)
    assert f"first declines: {error}" in caplog.messages


def test_incomplete_search_has_no_answer(run_portfolio):
    backend = FakeBackend("only", pw.Offer(1), error=pw.Incomplete("unknown"))
    assert run_portfolio(backend) == (["only"], None)


def test_declined_error_has_backend_and_reason(run_portfolio):
    with pytest.raises(pw.Declined, match=r"^only declines: too wide$") as error_info:
        run_portfolio(FakeBackend("only", pw.Offer(1), error=pw.Declined("too wide")))
    assert (error_info.value.backend, error_info.value.reason) == ("only", "too wide")
