"""Submits batches of units to a cluster's compatible workers, which may join and leave."""

import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from itertools import islice
from math import inf
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any, NamedTuple

from distributed import Client, Future, KilledWorker
from distributed.client import ClosedClientError

import placewise as pw
from placewise.units import Counted, Split
from placewise_dask.manifest import serialize_split

SECONDS_PER_BATCH = 0.5
"""The target run time of a task, which amortises Dask's overhead of a few milliseconds."""
BATCHES_PER_THREAD = 3
POLL_SECONDS, REFRESH_SECONDS, NO_WORKER_WARNING_SECONDS = 0.2, 1.0, 10.0
FETCH_TIMEOUT_SECONDS = 3.0

type TaskResult = list[Counted] | dict[str, str]
"""The finished units, or the worker's address and how its code differs from the client's."""


class _Batch(NamedTuple):
    units: list[int]
    allowed_workers: frozenset[str]


def count_on_cluster(
    client: Client, search: pw.Search, split: Split, units: Iterator[int]
) -> Generator[list[Counted]]:
    """The `Workers` function for `client`. Dask itself retries the tasks of a dead worker."""
    dispatcher = _Dispatcher(client, split, units)
    try:
        while dispatcher.submit_batches():
            search.tick()
            yield dispatcher.collect_result()
    except KilledWorker:
        raise pw.Incomplete("several Dask workers died while counting the same units") from None
    except CancelledError, ClosedClientError, OSError:
        if client.status == "running" and not dispatcher.is_disconnected():
            raise
        raise pw.Incomplete("the connection to the Dask scheduler was lost") from None
    finally:
        for future in dispatcher.running:
            future.release()


class _Dispatcher:
    def __init__(self, client: Client, split: Split, units: Iterator[int]) -> None:
        self.client, self.units = client, units
        self.task_function = _make_task_function(*serialize_split(split))
        self.running: dict[Future[TaskResult], _Batch] = {}
        self.finished: SimpleQueue[Future[TaskResult]] = SimpleQueue()
        self.pending_units: list[int] = []
        self.unit_seconds = deque[float](maxlen=1000)
        self.refusals: dict[str, str] = {}
        """The error message for each incompatible worker, by address."""
        self.thread_counts: dict[str, int] = {}
        """The thread count of each accepted worker, by address."""
        self.refresh_time, self.last_worker_time = -inf, monotonic()
        self.placeholder_task: Future[int] | None = None

    def submit_batches(self) -> bool:
        """Keep a few batches running for each thread. Return False once every unit is counted."""
        if monotonic() > self.refresh_time + REFRESH_SECONDS:
            self._refresh_workers()
        capacity = BATCHES_PER_THREAD * sum(self.thread_counts.values())
        while len(self.running) < capacity and (units := self._take_units()):
            # Restricted, since the task's bytecode can crash a worker that has not been checked.
            workers = list(self.thread_counts)
            future = self.client.submit(self.task_function, units, pure=False, workers=workers)
            self.running[future] = _Batch(units, frozenset(workers))
            future.add_done_callback(self.finished.put)
        self.pending_units = self.pending_units or list(islice(self.units, 1))
        return bool(self.running or self.pending_units)

    def collect_result(self) -> list[Counted]:
        """Return the units of one finished batch, or nothing after `POLL_SECONDS`."""
        try:
            future = self.finished.get(timeout=POLL_SECONDS)
        except Empty:
            return []
        if future not in self.running:  # it was released
            return []
        try:
            result = future.result(FETCH_TIMEOUT_SECONDS)
        except TimeoutError:  # its worker died with the result, and all allowed workers may be gone
            if future.status == "error":
                raise
            self.finished.put(future)
            return []
        self._release_batch(future, finished_count=0 if isinstance(result, dict) else len(result))
        if isinstance(result, dict):
            self._refresh_workers(result)
            return []
        self.unit_seconds.extend(record.seconds for record in result)
        return list(result)

    def is_disconnected(self) -> bool:
        """Return whether a request to the scheduler fails."""
        with suppress(Exception):
            self.client.nthreads()
            return False
        return True

    def _take_units(self) -> list[int]:
        """Return the next batch. Its size starts at 1, and grows with the sample of unit times."""
        sample_size = len(self.unit_seconds)
        target_size = int(SECONDS_PER_BATCH * sample_size / (sum(self.unit_seconds) + 1e-9))
        size = max(min(target_size, 2 * sample_size), 1)
        units, self.pending_units = self.pending_units[:size], self.pending_units[size:]
        return units + list(islice(self.units, size - len(units)))

    def _release_batch(self, future: Future[TaskResult], finished_count: int = 0) -> None:
        """Release `future`, and requeue all but the first `finished_count` of its units."""
        self.pending_units += self.running.pop(future).units[finished_count:]
        future.release()

    def _refresh_workers(self, mismatches: dict[str, str] | None = None) -> None:
        """Check new workers, refuse those in `mismatches`, and requeue batches with no worker."""
        connected, self.refresh_time = self.client.nthreads(), monotonic()
        mismatches, checked = dict(mismatches or {}), set(self.thread_counts)
        if connected.keys() - checked - self.refusals.keys():
            python_mismatches = self._compare_python_versions()
            checked |= python_mismatches.keys()
            mismatches |= {address: text for address, text in python_mismatches.items() if text}
        messages = {
            address: f"the worker at {address} is refused: {mismatch}"
            for address, mismatch in mismatches.items()
            if address not in self.refusals
        }
        # A worker that has left is dropped, since an upgraded one may reuse its address.
        refusals = self.refusals | messages
        self.refusals = {address: refusals[address] for address in refusals.keys() & connected}
        if connected and connected.keys() == self.refusals.keys():
            raise pw.BadInput(f"{self.refusals[min(connected)]}; no other worker is left")
        for message in messages.values():
            warnings.warn(message, stacklevel=2)
        accepted = checked & connected.keys() - refusals.keys()
        self.thread_counts = {address: connected[address] for address in accepted}
        for future, batch in list(self.running.items()):
            if accepted.isdisjoint(batch.allowed_workers):
                self._release_batch(future)
        self._wait_for_workers(has_workers=bool(connected))

    def _compare_python_versions(self) -> dict[str, str]:
        """Return how each worker's Python differs from the client's, or "" where it does not."""
        versions: Any = self.client.get_versions()
        expected = _get_python_version(versions["client"])

        def describe_mismatch(node: dict[str, Any]) -> str:
            actual = _get_python_version(node)
            message = f"it has Python {actual}, and the client has Python {expected}"
            return message if actual != expected else ""

        if mismatch := describe_mismatch(versions["scheduler"]):
            raise pw.BadInput(f"the Dask scheduler is refused: {mismatch}")
        return {address: describe_mismatch(node) for address, node in versions["workers"].items()}

    def _wait_for_workers(self, has_workers: bool) -> None:
        if has_workers:
            self.last_worker_time, self.placeholder_task = self.refresh_time, None
            return
        if (
            self.placeholder_task is None
        ):  # an adaptive cluster starts a worker only for a queued task
            self.placeholder_task = self.client.submit(abs, 0, pure=False)
        if self.refresh_time > self.last_worker_time + NO_WORKER_WARNING_SECONDS:
            warnings.warn("the scheduler has no workers; waiting for one to join", stacklevel=2)
            self.last_worker_time = inf


def _get_python_version(node: dict[str, Any]) -> str:
    """Return the major and minor version, which determine the bytecode."""
    return ".".join(node["host"]["python"].split(".")[:2])


def _make_task_function(pickled_split: bytes, manifest: str) -> Callable[[list[int]], TaskResult]:
    # A nested function is pickled by value, so it runs even on a worker that has no Placewise.
    # Its name is the task's name in Dask's dashboard and logs.
    def placewise(units: list[int]) -> TaskResult:
        from distributed import get_worker

        try:
            from placewise_dask.worker import count_batch
        except ImportError:
            return {get_worker().address: "it has no Placewise, or an incompatible release"}
        result = count_batch(pickled_split, manifest, units)
        return {get_worker().address: result} if isinstance(result, str) else result

    return placewise
