"""Estimates of a count from a sample of its work units."""

from itertools import count
from random import Random

import placewise as pw
from placewise.cli.count_output import format_estimate
from placewise.counting import estimation
from support.long_counts import QUEENS, FixedSplitBackend


def test_confidence_interval_has_about_95_percent_coverage(monkeypatch):
    rng, seeds = Random(1), count()
    monkeypatch.setattr(estimation, "Random", lambda: Random(next(seeds)))
    monkeypatch.setattr(estimation, "MIN_SAMPLE_SIZE", 30)
    backend = FixedSplitBackend(rng.randrange(1000) for _ in range(500))
    total = sum(backend.counts)

    estimates = [pw.estimate(QUEENS, 0, backend=backend, jobs=1) for _ in range(200)]

    assert {estimate.sampled for estimate in estimates} == {30}
    covering = [abs(estimate.count - total) <= estimate.count_error for estimate in estimates]
    assert 180 <= sum(covering) <= 197


def test_estimate_can_exceed_the_range_of_a_float():
    estimate = pw.estimate(QUEENS, 0, backend=FixedSplitBackend([10**400] * 500))
    assert format_estimate(estimate, "fixed")[0] == "count   about 5.000e+402 ± 0"


def test_sample_without_solutions_has_no_error_bound():
    assert pw.estimate(QUEENS, 0, backend=FixedSplitBackend([0] * 500)).count_error is None


def test_json_never_presents_an_estimate_as_the_count(run_cli):
    (result,) = run_cli("count queens 6 --estimate -b backtrack --json").json_lines

    assert "count" not in result
    assert (result["estimate"]["count"], result["estimate"]["count_error"]) == (4, 0)
    released_keys = "count count_error seconds seconds_error jobs sampled units"
    assert " ".join(result["estimate"]) == released_keys


def test_text_marks_an_estimate_as_approximate(run_cli):
    outcome = run_cli("count queens 14 --estimate -b backtrack -j 1 --units 100000 --time-limit 4")
    assert outcome.stdout.startswith("count   about ")
    assert "by backtrack with 1 job" in outcome.stdout


def test_units_too_slow_to_sample_give_no_estimate(run_cli):
    outcome = run_cli("count queens 14 --estimate -b backtrack --units 2 --time-limit 0.2")
    assert (outcome.status, outcome.stdout) == (3, "")
