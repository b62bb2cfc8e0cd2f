"""Runs each backend of a cross-check in its own process."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from threading import Event
from time import monotonic

from placewise.backend import Backend, Task
from placewise.crosscheck.comparison import find_differences
from placewise.crosscheck.geometry_backend import GeometryBackend
from placewise.crosscheck.report import GEOMETRY, BackendResult, Report
from placewise.crosscheck.worker import DISK_FULL_ERRORS, CheckJob, run_backend
from placewise.errors import BadInput, Declined, Incomplete
from placewise.problem.problem import Problem
from placewise.problem.symmetry import SymmetryOptions, parse_extra_symmetries
from placewise.registry.config import AUTO
from placewise.search import Search
from placewise.solver.filtering import adapt_backend
from placewise.solver.selection import request_offer
from placewise.solver.solver import Solver
from placewise.util import size_limits
from placewise.util.process import WorkerProcess

GRACE_PERIOD_SECONDS = 3.0
"""How long after the time limit a backend that has not stopped is killed."""


def cross_check(
    problem: Problem,
    backends: Iterable[str | Backend] | str | None,
    solver: Solver,
    distinct: bool = False,
    symmetry: SymmetryOptions = (),
) -> Report:
    """Implement `placewise.check`. `solver` has the jobs, time limit, registry and progress.

    Raises:
        BadInput: The problem or a backend's name is invalid.
        Declined: One of the named `backends` does not support the problem.
        Incomplete: The temporary directory cannot be created.
    """
    size_limits.MAX_VARIABLES.check(problem.board.area)
    extra_symmetries = parse_extra_symmetries(problem, symmetry)
    job = CheckJob(problem, solver.time_limit, distinct or bool(extra_symmetries), extra_symmetries)
    selected = _create_backends(backends, solver)
    if backends is not None:
        for backend in selected.values():
            if reason := _get_decline_reason(backend, problem):
                raise Declined(reason, backend.name)
    selected[GEOMETRY] = GeometryBackend()
    cancelled = Event()
    with _create_temporary_directory() as directory, ThreadPoolExecutor(solver.jobs) as pool:
        paths = {name: Path(directory, str(index)) for index, name in enumerate(selected)}
        try:
            futures = [
                pool.submit(_run_in_process, name, backend, job, paths[name], cancelled)
                for name, backend in selected.items()
            ]
            solver.progress(0)
            for done_count, _ in enumerate(as_completed(futures), 1):
                solver.progress(done_count / len(futures))
        finally:
            solver.progress(1)
            pool.shutdown(wait=False, cancel_futures=True)
            cancelled.set()
        results = tuple(future.result() for future in futures)
        differences = tuple(find_differences(problem, results, paths))
        return Report(problem, results, differences, job.distinct)


def _create_temporary_directory() -> TemporaryDirectory[str]:
    try:
        return TemporaryDirectory(prefix="placewise-")
    except OSError as error:
        raise Incomplete(f"check needs space in a temporary directory: {error.strerror}") from None


def _create_backends(
    specs: Iterable[str | Backend] | str | None, solver: Solver
) -> dict[str, Backend]:
    """Return the backends by name, which includes any options. The default is all of them."""
    if specs is None:
        specs = solver.registry.backends
    backends: dict[str, Backend] = {}
    for spec in specs.split(",") if isinstance(specs, str) else specs:
        name = spec.name if isinstance(spec, Backend) else spec.strip()
        if name == AUTO:
            raise BadInput(f"check needs backends from `placewise list`, got {name!r}")
        if name in backends:
            raise BadInput(f"check needs different backends, got {name!r} twice")
        if isinstance(spec, Backend):
            backends[name] = spec
        elif name != GEOMETRY:
            backends[name] = solver.config.create_backend(spec, solver.registry)
    backends.pop(GEOMETRY, None)  # the caller always adds it
    return backends


def _get_decline_reason(backend: Backend, problem: Problem) -> str | None:
    task = Task.LIST if Task.LIST in backend.tasks else Task.COUNT
    try:
        search = Search(problem)
        request_offer(adapt_backend(backend, search), search, task)
    except Declined as error:
        return error.reason
    except Exception:  # it will recur in the worker process, and be reported from there
        return None
    return None


def _run_in_process(
    name: str, backend: Backend, job: CheckJob, path: Path, cancelled: Event
) -> BackendResult:
    if reason := _get_decline_reason(backend, job.problem):
        return BackendResult(name, "skipped", reason)
    start_time, timeout = monotonic(), job.time_limit + GRACE_PERIOD_SECONDS
    try:
        with WorkerProcess(backend, cancelled) as worker:
            result = worker.call(run_backend, job, path, timeout=timeout)
        if isinstance(result, Exception):
            raise result
    except TimeoutError:
        note = "it was killed at the time limit"
        return BackendResult(name, "stopped", note, seconds=monotonic() - start_time)
    except ChildProcessError as error:
        return BackendResult(name, "crashed", str(error), seconds=monotonic() - start_time)
    except OSError as error:
        if error.errno not in DISK_FULL_ERRORS:
            raise
        note = f"no space is left in the temporary directory {gettempdir()}"
        return BackendResult(name, "stopped", note, is_disk_full=True)
    result.backend = name
    return result
