"""Checks random problems while more are generated, and shrinks those on which a check fails."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from functools import partial
from random import Random
from time import monotonic

import placewise as pw
from placewise.testing import ContractViolation, enumerate_solutions
from placewise_fuzz.generator import generate_problems, shrink_generated_problem
from placewise_fuzz.shrinker import shrink_problem
from placewise_fuzz.worker import GEOMETRY, CheckOutcomes, TimeoutViolation
from placewise_fuzz.worker_pool import Failure, WorkerPool

SHRINK_TIMEOUT_SECONDS = 30.0
"""Each of the two stages of shrinking keeps its smallest problem after this long."""
HANG_TIMEOUT_SECONDS = 2.0
"""The shorter time limit that applies while a timeout is being shrunk."""
MIN_PENDING_PROBLEMS = 20
"""The next run of Hypothesis starts when so few problems are left, so that no worker is idle."""


def replay_problem(pool: WorkerPool, problem: pw.Problem) -> Iterator[Failure]:
    """Yield the failures on `problem`. Raise BadInput if it exceeds the reference solver's size."""
    if (solutions := enumerate_solutions(problem)) is None:
        raise pw.BadInput(f"{problem} is too large for fuzz; use `placewise check`")
    yield from pool.record_outcomes(problem, pool.submit_problem(problem, solutions).result())


def run_fuzzer(
    pool: WorkerPool, problem_count: int, seed: int, progress: Callable[[float], None]
) -> Iterator[Failure]:
    """Check `problem_count` different problems, and yield a shrunk failure for each wrong backend.

    Outcomes are read in the order of generation, so they do not depend on the number of workers.
    A backend is removed from `pool` when it fails. A failure of GEOMETRY ends the search.
    """
    rng, seen_hashes = Random(seed), set[int]()
    pending = deque[tuple[int, pw.Problem, Future[CheckOutcomes]]]()

    def submit_if_new(run_seed: int, problem: pw.Problem) -> bool:
        key = hash(repr(problem))
        if key not in seen_hashes and (solutions := enumerate_solutions(problem)) is not None:
            seen_hashes.add(key)
            pending.append((run_seed, problem, pool.submit_problem(problem, solutions)))
        return len(seen_hashes) < problem_count

    while pool.backend_names and pool.problem_count < problem_count:
        while len(pending) < MIN_PENDING_PROBLEMS and len(seen_hashes) < problem_count:
            run_seed = rng.getrandbits(64)
            generate_problems(run_seed, partial(submit_if_new, run_seed))
        run_seed, problem, future = pending.popleft()
        for failure in pool.record_outcomes(problem, future.result()):
            pool.remove_backend(failure.backend)
            smallest = shrink_failure(pool, failure, run_seed)
            progress(1)  # clears the progress bar before the failure is printed
            yield smallest
            if failure.backend == GEOMETRY:
                return
        progress(pool.problem_count / problem_count)
    progress(1)


def shrink_failure(pool: WorkerPool, failure: Failure, run_seed: int) -> Failure:
    """Return `failure` on the smallest problem that is found to reproduce it."""
    name, problem, violation = failure
    violations: dict[pw.Problem, ContractViolation | None] = {problem: violation}
    timeout, deadline = pool.time_limit, None
    if isinstance(violation, TimeoutViolation):
        timeout = min(timeout, HANG_TIMEOUT_SECONDS)

    def is_failing(candidate: pw.Problem) -> bool:
        nonlocal deadline
        deadline = deadline or monotonic() + SHRINK_TIMEOUT_SECONDS
        if candidate not in violations and monotonic() < deadline:
            violations[candidate] = pool.find_violation(name, candidate, timeout)
        return type(violations.get(candidate)) is type(violation)

    smallest, deadline = shrink_generated_problem(run_seed, problem, is_failing), None
    smallest = shrink_problem(smallest, is_failing)
    if timeout < pool.time_limit and smallest != problem:  # confirm it with the full time limit
        violations[smallest] = pool.find_violation(name, smallest, pool.time_limit)
    confirmed = violations[smallest]
    return Failure(name, smallest, confirmed) if confirmed else failure
