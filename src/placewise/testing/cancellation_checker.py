"""Cancels a backend in each way that users do. It runs in a subprocess, since a failure hangs."""

import os
import signal
import sys
from contextlib import suppress
from threading import Timer

import placewise as pw
from placewise.testing import cases
from placewise.testing.violation import ContractViolation
from placewise.util.process import WorkerProcess

CANCEL_DELAY_SECONDS = 0.15
HANG_TIMEOUT_SECONDS = 120

_open_iterators: list[pw.SolutionIterator[pw.Solution]] = []
"""Keeps an iterator alive until the subprocess exits."""


def check_cancellation(backend: pw.Backend) -> bool:
    """Return whether `backend` supports any problem that runs long enough to be cancelled.

    Raise ContractViolation if it answers a cancelled count, hangs, crashes or writes to stderr.
    """
    timeout, stage = HANG_TIMEOUT_SECONDS, "a time limit"
    with WorkerProcess(backend) as worker:
        try:
            if problem := worker.call(_count_until_time_limit, timeout=timeout):
                stage = "Ctrl-C"
                worker.call(_count_until_interrupt, problem, timeout=timeout)
            stage = "an exit with an open iterator"
            has_iterator = worker.call(_open_iterator, timeout=timeout)
            worker.shut_down(timeout)
        except (TimeoutError, ChildProcessError) as error:
            raise ContractViolation(f"while testing {stage}: {error}\n{worker.stderr}") from None
    if worker.stderr:
        raise ContractViolation(f"backend wrote to standard error:\n{worker.stderr}")
    return problem is not None or has_iterator


def _count_until_time_limit(backend: pw.Backend) -> pw.Problem | None:
    """Return the problem whose count was stopped, or None if the backend declines them all."""
    with suppress(pw.Declined):  # warm up, so that a search is cancelled and not an import
        pw.count(cases.make_non_attacking_problem("queen", 6), backend=backend)
    for problem in cases.TOO_HARD_TO_COUNT:
        with suppress(pw.Declined):
            result = pw.Solver(backend, time_limit=CANCEL_DELAY_SECONDS).count(problem)
            if result.complete:
                raise ContractViolation(f"backend returned {result.answer} after the time limit")
            return problem
    return None


def _count_until_interrupt(backend: pw.Backend, problem: pw.Problem) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = Timer(CANCEL_DELAY_SECONDS, _send_interrupt)
    try:
        timer.start()
        count = pw.count(problem, backend=backend)
    except KeyboardInterrupt, pw.Declined:
        return
    finally:
        timer.cancel()
    raise ContractViolation(f"backend returned {count} after KeyboardInterrupt")


def _send_interrupt() -> None:
    if sys.platform == "win32":  # where os.kill would terminate the process
        signal.raise_signal(signal.SIGINT)
    else:
        os.kill(os.getpid(), signal.SIGINT)


def _open_iterator(backend: pw.Backend) -> bool:
    for problem in cases.TOO_LARGE_TO_ENUMERATE:
        with suppress(pw.Declined):
            next(iterator := pw.solutions(problem, backend=backend))
            _open_iterators.append(iterator)
            return True
    return False
