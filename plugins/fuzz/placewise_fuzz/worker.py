"""Runs the checks of one problem in a worker process, where all backends share its model."""

import gc
from collections.abc import Mapping, Sequence
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

import placewise as pw
from placewise.testing import (
    ContractViolation,
    WorkerProcess,
    check_backend,
    check_encoding,
    check_symmetries,
)

GEOMETRY = "geometry"
"""The name under which the checks of the encoding and of the symmetry groups are reported."""
GC_THRESHOLD = 100_000
"""The threshold of the `placewise` process: models allocate many objects and little garbage."""

type Solutions = list[tuple[int, ...]]
"""The result of `enumerate_solutions`."""

type CheckOutcomes = dict[str, bool | ContractViolation]
"""By name: True for a pass, False if the backend declined the problem, or else the violation."""


class TimeoutViolation(ContractViolation):
    """The backend gave no answer within the time limit."""


class CrashViolation(ContractViolation):
    """The backend's process exited."""


class Worker:
    """A process that holds `backends`. It restarts after a crash or a timeout."""

    def __init__(self, backends: Mapping[str, pw.Backend], cancelled: Event) -> None:
        self._process, self._cancelled = WorkerProcess(dict(backends), cancelled), cancelled
        self._directory = TemporaryDirectory(prefix="placewise-")
        self._status_path = Path(self._directory.name, "status")

    def close(self) -> None:
        """End the process."""
        self._process.kill()
        self._directory.cleanup()

    def check_problem(
        self, names: Sequence[str], problem: pw.Problem, solutions: Solutions, timeout: float
    ) -> CheckOutcomes:
        """Return the outcome of each of `names`, with `timeout` seconds for each backend."""
        if not names or self._cancelled.is_set():
            return {}
        self._status_path.write_bytes(b"")
        arguments = names, problem, solutions, self._status_path
        outcomes: CheckOutcomes = {}
        try:
            limit = inf if list(names) == [GEOMETRY] else timeout
            return self._process.call(_run_checks, *arguments, timeout=limit)
        except TimeoutError as error:
            if len(names) == 1:
                return {names[0]: TimeoutViolation(str(error))}
            for name in names:  # they shared one timeout, so none is at fault yet
                outcomes |= self.check_problem([name], problem, solutions, timeout)
        except ChildProcessError as error:
            crashed = names[max(self._status_path.stat().st_size - 1, 0)]
            others = [name for name in names if name != crashed]
            outcomes = self.check_problem(others, problem, solutions, timeout)
            outcomes[crashed] = CrashViolation(str(error))
        return outcomes


def _run_checks(
    backends: Mapping[str, pw.Backend],
    names: Sequence[str],
    problem: pw.Problem,
    solutions: Solutions,
    status_path: Path,
) -> CheckOutcomes:
    """Return the outcomes. Append a byte to `status_path` before each, to attribute a crash."""
    gc.set_threshold(GC_THRESHOLD)
    outcomes: CheckOutcomes = {}
    with status_path.open("ab", buffering=0) as status_file:
        for name in names:
            status_file.write(b".")
            try:
                if name == GEOMETRY:
                    check_encoding(problem, solutions)
                    check_symmetries(problem, solutions)
                outcomes[name] = name == GEOMETRY or check_backend(
                    backends[name], problem, solutions
                )
            except ContractViolation as violation:
                outcomes[name] = violation
    return outcomes
