"""Estimates a count and its run time from a simple random sample of its work units."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import chain
from math import inf, sqrt
from random import Random
from statistics import fmean, stdev
from time import monotonic

from placewise.counting.planning import create_plan, measure_unit_seconds
from placewise.errors import Incomplete, TimeLimitExceeded
from placewise.solver.session import SolveSession
from placewise.units import count_on_threads

MIN_SAMPLE_SIZE = 8
WARM_UP_TIMEOUT_SECONDS = 0.3
OVERRUN_TIMEOUT_SECONDS = 30.0
"""Without a time limit, how long the sampled units may run after the sampling period."""


@dataclass(frozen=True)
class Estimate:
    """A predicted count. Each error is the half-width of a 95% confidence interval.

    Attributes:
        count: The estimated number of solutions.
        count_error: None if the sample had no solution, which leaves the count unknown.
        seconds: The estimated wall-clock time on `jobs` threads.
        seconds_error: The error of `seconds`.
        jobs: The number of threads.
        sampled: The number of work units that were counted.
        units: The number of all work units.
    """

    count: int
    count_error: int | None
    seconds: float
    seconds_error: float
    jobs: int
    sampled: int
    units: int


def estimate_count(
    session: SolveSession, units: int | None = None, seconds: float = 3.0
) -> Estimate:
    """Sample for about `seconds`. `units` is as for `LongCount`.

    Raise Incomplete if the sampled units do not finish in time.
    """
    _, split = create_plan(session, units)
    unit_count, search = len(split), session.search
    if not unit_count:
        return Estimate(0, 0, 0.0, 0.0, search.jobs, 0, 0)
    measure_unit_seconds(search, split, 0, WARM_UP_TIMEOUT_SECONDS)  # so no sample has load time
    sampling_deadline = monotonic() + min(seconds, (search.deadline - monotonic()) / 2)
    if search.deadline == inf:
        search = replace(search, deadline=sampling_deadline + OVERRUN_TIMEOUT_SECONDS)
    sampled_units = _sample_units(unit_count, sampling_deadline)
    try:
        # Every started unit is finished, since dropping the slow ones would bias the sample.
        with closing(count_on_threads(search, split, sampled_units)) as batches:
            sample = list(chain.from_iterable(batches))
    except TimeLimitExceeded:
        raise Incomplete("the work units are too slow to sample; set a longer time limit") from None
    counts, times = [record.solutions for record in sample], [record.seconds for record in sample]
    is_informative = any(counts) or len(sample) == unit_count
    thread_count = min(search.jobs, unit_count)
    return Estimate(
        count=sum(counts) * unit_count // len(sample),
        count_error=round(_compute_margin(counts, unit_count)) if is_informative else None,
        seconds=fmean(times) * unit_count / thread_count,
        seconds_error=float(_compute_margin(times, unit_count)) / thread_count,
        jobs=search.jobs,
        sampled=len(sample),
        units=unit_count,
    )


def _sample_units(unit_count: int, deadline: float) -> Iterator[int]:
    """Draw units without replacement until `deadline`, and at least `MIN_SAMPLE_SIZE` of them."""
    rng, seen = Random(), set[int]()
    while len(seen) < unit_count and (len(seen) < MIN_SAMPLE_SIZE or monotonic() < deadline):
        if (unit := rng.randrange(unit_count)) not in seen:
            seen.add(unit)
            yield unit


def _compute_margin(sample: Sequence[float], population_size: int) -> Decimal:
    """Return the 95% margin of error of the population total, with finite-population correction."""
    if (sample_size := len(sample)) == population_size:
        return Decimal(0)
    t_quantile = 1.96 + 2.4 / (sample_size - 1) + 3 / (sample_size - 1) ** 2  # an approximation
    scale = t_quantile * population_size * sqrt((1 - sample_size / population_size) / sample_size)
    return stdev(map(Decimal, sample)) * Decimal(scale)  # a count can overflow a float
