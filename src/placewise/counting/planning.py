"""Selects the backend and the split of a long count, or restores them from a checkpoint."""

import sys
from dataclasses import fields, is_dataclass, replace
from functools import partial
from math import inf
from random import Random
from time import monotonic

from placewise.backend import Backend, SingleUnitSplit, Task
from placewise.counting.checkpoint import Checkpoint, Plan
from placewise.counting.fingerprint import compute_fingerprint
from placewise.counting.prefix_split import IDENTITY_TAG, PrefixSplit
from placewise.errors import BadInput, Declined, TimeLimitExceeded, TooLarge
from placewise.search import Search
from placewise.solver.filtering import FilteringBackend
from placewise.solver.selection import BackendSelector, Candidate, request_offer
from placewise.solver.session import SolveSession
from placewise.units import Split
from placewise.util.log import log_info
from placewise.util.size_limits import SizeLimit
from placewise.util.text import format_count
from placewise.util.validation import parse_int

MAX_UNITS = SizeLimit(2**60, "units={}")
TARGET_SECONDS_PER_UNIT = 0.5
CALIBRATION_SAMPLE_SIZE = 6
"""The number of units that are timed for each candidate unit count."""
MEASUREMENT_TIMEOUT_SECONDS = 5.0
"""The timeout of the unit that is timed in place of an unreliable cost estimate."""


def create_plan(session: SolveSession, prefix_count: int | None = None) -> tuple[Plan, Split]:
    """Find the optimum, if there is a goal, and split the count for the fastest backend.

    `prefix_count` requests a `PrefixSplit` of that many units, in place of the backend's own split.
    """
    if prefix_count is not None:
        MAX_UNITS.check(parse_int("units", prefix_count, minimum=1))
    search = session.search.with_problem(session.optimal_problem or session.problem)
    backend, split = _select_backend(session.backends, search, prefix_count)
    session.result.backend = backend.name
    log_info("%s has %s to count", backend.name, format_count(len(split), "unit"))
    plan = Plan(
        problem=str(session.problem),
        fingerprint=compute_fingerprint(session.problem),
        optimum=session.result.optimum,
        backend=_format_backend(backend),
        split=split.identity,
        units=len(split),
    )
    return plan, split


def restore_split(session: SolveSession, checkpoint: Checkpoint, prefix_count: int | None) -> Split:
    """Return the split of `checkpoint`, and restore its backend and optimum in `session`.

    Raise BadInput if the problem, `prefix_count`, the backend or the split differs from its plan.
    """
    problem, plan, name = session.problem, checkpoint.plan, checkpoint.name
    stored_units = format_count(plan.units, "unit")
    if plan.fingerprint != compute_fingerprint(problem):
        detail = ", with other rules" if plan.problem == str(problem) else ""
        raise BadInput(f"{name} is the checkpoint of another problem: {plan.problem}{detail}")
    if prefix_count not in (None, plan.units):
        raise BadInput(f"units={prefix_count} differs from the {stored_units} of {name}")
    backend_name = plan.backend.partition(":")[0]
    if backend_name not in [backend.name for backend in session.backends]:
        raise BadInput(f"{name} can be resumed only by backend {backend_name!r}, which started it")

    if problem.goal and plan.optimum is not None:
        problem = problem.with_objective_bound(plan.optimum * problem.goal.sign)
        session.result.optimum, session.optimal_problem = plan.optimum, problem
    if len(session.backends) > 1:
        settings = session.settings
        session.backends = [settings.config.create_backend(plan.backend, settings.registry)]
    prefix_count = plan.units if plan.split.startswith(IDENTITY_TAG) else None
    create_split = partial(_create_split, prefix_count=prefix_count)
    split: Split = session.run_task(Task.COUNT, problem, create_split)

    backend = _format_backend(session.backends[0])
    # An option can change the units of a backend's own split, but not those of these two.
    is_same_backend = backend == plan.backend or isinstance(split, PrefixSplit | SingleUnitSplit)
    is_same_split = split.supersedes(plan.split) or split.identity == plan.split
    if not (is_same_backend and is_same_split and len(split) == plan.units):
        raise BadInput(
            f"{name} has a different split: {stored_units} by {plan.backend} ({plan.split}), "
            f"not {len(split):,} by {backend} ({split.identity}); "
            "resume it with the options and the release that started it"
        )
    return split


def measure_unit_seconds(search: Search, split: Split, unit: int, timeout: float) -> float:
    """Return the seconds that counting `unit` takes, or inf if it exceeds `timeout`."""
    timed_search = replace(search, deadline=min(search.deadline, monotonic() + timeout))
    try:
        return split.count_timed(unit, timed_search.tick).seconds
    except TimeLimitExceeded:
        search.tick()  # raises again if it was the caller's deadline
        return inf


def _select_backend(
    backends: list[Backend], search: Search, prefix_count: int | None
) -> tuple[Backend, Split]:
    """A long count cannot be preempted, so a measurement replaces each unreliable estimate."""
    selector = BackendSelector(backends, search, Task.COUNT)
    measured_splits: dict[Candidate, Split | None] = {}
    while True:
        candidate = selector.select_fastest()
        backend = candidate.backend
        is_reliable = candidate.timeout == inf or candidate in measured_splits
        try:
            if prefix_count or is_reliable or len(selector.candidates) == 1:
                split = measured_splits.get(candidate)
                return backend, split or _create_split(backend, search, prefix_count)
            split = measured_splits[candidate] = backend.split(search)
            candidate.estimated_seconds = _estimate_split_seconds(search, split)
        except (Declined, TooLarge) as error:
            selector.withdraw(candidate, error)


def _estimate_split_seconds(search: Search, split: Split | None) -> float:
    if split is None:  # calibrating prefixes takes seconds, so rank just before unknown costs
        return sys.float_info.max
    if not len(split):
        return 0
    seconds = measure_unit_seconds(search, split, len(split) // 2, MEASUREMENT_TIMEOUT_SECONDS)
    return len(split) * min(seconds, MEASUREMENT_TIMEOUT_SECONDS)


def _create_split(backend: Backend, search: Search, prefix_count: int | None) -> Split:
    """Return the first that applies: the backend's own split, prefixes, or a single unit."""
    if not prefix_count and (split := backend.split(search)) is not None:
        return split
    search.problem.build_model(search.tick)
    try:
        subproblem = PrefixSplit(backend, search.problem, 1).as_problem(0)
        request_offer(backend, search.with_problem(subproblem), Task.COUNT)
    except Declined:
        if prefix_count:
            raise Declined(f"it cannot count prefixes, as units={prefix_count} requires") from None
        return SingleUnitSplit(backend, search.problem)
    return PrefixSplit(backend, search.problem, prefix_count or _calibrate_units(backend, search))


def _calibrate_units(backend: Backend, search: Search) -> int:
    """Return the least power of 4 that gives fast units, by timing, since backends vary widely."""
    finest_split = PrefixSplit(backend, search.problem, MAX_UNITS.maximum)
    finest_split.count(0, search.tick)  # loads the backend's library
    overhead_seconds = finest_split.count_timed(0, search.tick).seconds
    timeout = max(TARGET_SECONDS_PER_UNIT, 20 * overhead_seconds)

    def has_fast_units(unit_count: int) -> bool:
        split = PrefixSplit(backend, search.problem, unit_count)
        for unit in Random(0).sample(range(unit_count), min(CALIBRATION_SAMPLE_SIZE, unit_count)):
            split.get_cube(unit, search.tick)  # fills the split's cache outside the measurement
            if measure_unit_seconds(search, split, unit, timeout) == inf:
                return False
        return True

    coarse_counts = (64**power for power in range(10))
    upper_bound = next(filter(has_fast_units, coarse_counts), MAX_UNITS.maximum)
    fine_counts = (upper_bound // 16, upper_bound // 4) if upper_bound > 1 else ()
    return next(filter(has_fast_units, fine_counts), upper_bound)


def _format_backend(backend: Backend) -> str:
    """Return the name and the non-default options, in the syntax of `--backend`."""
    if isinstance(backend, FilteringBackend):
        backend = backend.backend
    if not is_dataclass(backend):
        return backend.name
    options = [
        f"{option.name}={value}"
        for option in fields(backend)
        if (value := getattr(backend, option.name)) != option.default
    ]
    return ":".join([backend.name, *options])
