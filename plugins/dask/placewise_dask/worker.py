"""The code that runs on a Dask worker."""

import signal
from functools import lru_cache
from time import monotonic

from distributed import get_worker

import placewise as pw
from placewise.units import Counted
from placewise_dask.manifest import ManifestMismatch, load_split

MAX_TASK_SECONDS = 2.0
"""After this time a task returns its finished units, so that a dying worker loses little."""


def dask_setup(worker: object) -> None:
    """Dask's preload hook for a local cluster: ignore Ctrl-C, which the client handles."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


_load_split = lru_cache(maxsize=4)(load_split)


def count_batch(pickled_split: bytes, manifest: str, units: list[int]) -> list[Counted] | str:
    """Count `units` in order until `MAX_TASK_SECONDS` have passed, and at least one.

    Return a description of the difference instead if this worker does not match `manifest`.
    """
    try:
        split = _load_split(pickled_split, manifest)
    except ManifestMismatch as mismatch:
        return str(mismatch)
    worker, finished = get_worker(), []
    task = worker.state.tasks[worker.get_current_task()]

    def tick() -> None:
        if task.state == "cancelled":  # Dask cannot stop a thread, so the thread polls
            raise pw.Incomplete("the count was cancelled")

    deadline = monotonic() + MAX_TASK_SECONDS
    for unit in units:
        finished.append(split.count_timed(unit, tick))
        if monotonic() > deadline:
            break
    return finished
