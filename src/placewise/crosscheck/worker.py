"""The part of a cross-check that runs in a backend's worker process."""

import errno
from collections.abc import Iterable
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from time import monotonic
from typing import NamedTuple, TextIO

from placewise.backend import Backend, Task, counts_by_enumeration
from placewise.crosscheck.report import BackendResult
from placewise.errors import BadInput, Declined, Incomplete, TooLarge
from placewise.problem.problem import Problem, Solution
from placewise.registry.registry import Registry
from placewise.search import Search
from placewise.solver.filtering import adapt_backend
from placewise.solver.solver import Solver

DISK_FULL_ERRORS = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}


class CheckJob(NamedTuple):
    """What every backend of a cross-check is asked, with the arguments of `placewise.check`."""

    problem: Problem
    time_limit: float
    distinct: bool
    symmetry: set[str]


def run_backend(backend: Backend, job: CheckJob, path: Path) -> BackendResult | BadInput | OSError:
    """Run `job`, and write the true variables of each solution as a line of the file `path`.

    An invalid problem or a full disk is not the backend's crash, so that error is returned.
    """
    try:
        with path.open("w") as solutions_file:
            return _compute_result(backend, job, solutions_file)
    except BadInput as error:
        return error
    except OSError as error:
        if error.errno not in DISK_FULL_ERRORS:
            raise
        return error


def _compute_result(backend: Backend, job: CheckJob, solutions_file: TextIO) -> BackendResult:
    problem, time_limit, distinct, symmetry = job
    # For Burnside's lemma, a specialised backend needs another to count the symmetric solutions.
    solver = Solver(backend, 1, time_limit, Registry(installed=distinct))
    result = BackendResult(backend.name, "finished")
    try:
        if is_filtered := adapt_backend(backend, Search(problem)) is not backend:
            result.note = "the core filtered its solutions"
        if Task.LIST in backend.tasks:
            solutions = solver.solutions(problem, None, distinct, symmetry)
            outcome = solutions.result
            with suppress(Incomplete):
                _record_solutions(solutions, result, solutions_file)
        else:
            outcome = solver.count(problem, distinct, symmetry)
    except Declined as error:
        return BackendResult(backend.name, "skipped", error.reason)
    except TooLarge as error:
        return BackendResult(backend.name, "skipped", str(error))
    result.solutions = outcome.solution_count if outcome.answer is None else outcome.answer
    result.optimum, result.stats = outcome.optimum, outcome.stats
    result.seconds += outcome.seconds
    if not outcome.complete:
        result.state, result.note, result.digest = "stopped", outcome.stopped, None
    elif result.digest and not (is_filtered or counts_by_enumeration(backend)):
        solver.time_limit -= outcome.seconds
        with suppress(Declined):
            result.direct_count = solver.count(problem, distinct, symmetry).answer
    return result


def _record_solutions(solutions: Iterable[Solution], result: BackendResult, file: TextIO) -> None:
    """Write `solutions` to `file`, check them against the rules, and set `result.digest`."""
    digest = 0
    for solution in solutions:
        start_time = monotonic()
        variables = sorted(map(int, solution.true_variables))
        line = " ".join(map(str, variables))
        file.write(line + "\n")
        # In a sum, unlike an exclusive or, two copies of a solution do not cancel.
        digest += int.from_bytes(blake2b(line.encode(), digest_size=16).digest())
        if variables and not 0 <= variables[0] <= variables[-1] < len(solution.problem.choices):
            raise ValueError(f"solution {variables} has a variable that is not in the model")
        if result.first_invalid is None and any(solution.problem.violations(solution)):
            result.first_invalid = tuple(variables)
        result.seconds -= monotonic() - start_time  # checking is not the backend's time
    result.digest = f"{digest % 2**128:032x}"
