"""Work units: the subproblems of a parallel count, which do not depend on the number of workers."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, closing
from functools import cached_property
from itertools import islice
from time import perf_counter
from typing import ClassVar, NamedTuple

from placewise.errors import Incomplete
from placewise.problem.problem import Problem
from placewise.search import Search
from placewise.util.cancellation import Tick

__all__ = ["Connect", "Counted", "Split", "Tally", "Workers", "count_units", "map_ordered"]

_PREFETCH_CHUNKS = 4
_POLL_SECONDS = 0.1


class Tally(NamedTuple):
    """The number of solutions and of search nodes in one unit."""

    solutions: int
    nodes: int = 0


class Counted(NamedTuple):
    """A finished unit: its index, its tally and its run time."""

    unit: int
    solutions: int
    nodes: int
    seconds: float


class Split(ABC):
    """A count divided into units 0 to `len` - 1, whose counts add up to the exact total.

    A split must be picklable, and the same in every process.

    Attributes:
        name: What an audit calls the split, when it is another's `twin`.
    """

    name: ClassVar[str] = "the scalar path"

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def count(self, unit: int, tick: Tick) -> Tally:
        """Count one `unit`, and call `tick` often. Several threads may call this at once."""

    @property
    def identity(self) -> str:
        """The split's key in a checkpoint. It must change if the meaning of a unit does.

        The default is the class name. Return a literal to keep checkpoints across a rename.
        """
        return type(self).__name__

    def supersedes(self, identity: str) -> bool:
        """Return whether an earlier release may have stored these units under `identity`.

        Such a checkpoint is migrated if its unit count matches and its finished units recount.
        """
        return False

    def as_problem(self, unit: int) -> Problem | None:
        """Return a problem with the count of `unit`, which another backend can audit, or None."""
        return None

    def twin(self) -> Split | None:
        """Return the same units counted by independent code, for an audit, or None."""
        return None

    def __getstate__(self) -> dict[str, object]:
        """Omit cached properties, since a split is sent with every task on a cluster."""
        return {
            name: value
            for name, value in vars(self).items()
            if not isinstance(getattr(type(self), name, None), cached_property)
        }

    def count_timed(self, unit: int, tick: Tick) -> Counted:
        """Return the result of `count` with its run time."""
        start_time = perf_counter()
        solutions, nodes = self.count(unit, tick)
        return Counted(unit, int(solutions), int(nodes), perf_counter() - start_time)


Workers = Callable[[Search, Split, Iterator[int]], Generator[list[Counted]]]
"""Counts each of the given units once, in any order, and takes them from the iterator on demand.

Several times a second it calls `search.tick()` and yields the units that have finished, even if
there are none. Closing the generator stops the work.
"""

Connect = Callable[[object, int], AbstractContextManager[Workers]]
"""The function of an `Executor`. It takes the user's `cluster` argument and the number of jobs.

It raises Declined for a cluster that it does not support.
"""


def count_units(search: Search, split: Split) -> int:
    """Return the total of every unit of `split`, counted on `search.jobs` threads."""
    solution_count = finished_count = 0
    workers = _count_serially if search.jobs == 1 or len(split) == 1 else count_on_threads
    with closing(workers(search, split, iter(range(len(split))))) as batches:
        for batch in batches:
            for counted in batch:
                solution_count += counted.solutions
                finished_count += 1
                search.add_solutions(counted.solutions)
                search.add_statistics(nodes=counted.nodes)
                search.progress(finished_count / len(split))
    return solution_count


def _count_serially(search: Search, split: Split, units: Iterator[int]) -> Generator[list[Counted]]:
    return ([split.count_timed(unit, search.tick)] for unit in units)


def count_on_threads(
    search: Search, split: Split, units: Iterator[int]
) -> Generator[list[Counted]]:
    """The local `Workers`: each of `search.jobs` threads takes a unit whenever it is idle."""
    from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
    from threading import Lock

    finished, units_lock, is_cancelled = deque[Counted](), Lock(), False

    def tick() -> None:
        search.tick()
        if is_cancelled:
            raise Incomplete("the count was cancelled")

    def run_worker() -> None:
        while True:
            with units_lock:
                if (unit := next(units, None)) is None:
                    return
            tick()
            finished.append(split.count_timed(unit, tick))

    with ThreadPoolExecutor(search.jobs) as pool:
        try:
            running = {pool.submit(run_worker) for _ in range(search.jobs)}
            while running:
                done, running = wait(running, _POLL_SECONDS, FIRST_EXCEPTION)
                yield [finished.popleft() for _ in range(len(finished))]
                for future in done:
                    future.result()
        finally:
            is_cancelled = True


def map_ordered[Chunk](search: Search, units: Iterable[Iterator[Chunk]]) -> Iterator[Chunk]:
    """Yield the chunks of each of `units` in order, while `search.jobs` threads prefetch.

    A unit must yield after each short piece of work, even an empty chunk. That bounds the memory,
    and no thread blocks on a consumer that has stopped.
    """
    if search.jobs == 1:
        for unit in units:
            for chunk in unit:
                search.tick()
                yield chunk
        return
    from concurrent.futures import ThreadPoolExecutor

    def prefetch(unit: Iterator[Chunk]) -> tuple[Iterator[Chunk], list[Chunk]]:
        return unit, list(islice(unit, _PREFETCH_CHUNKS))

    pending_units, pool = iter(units), ThreadPoolExecutor(search.jobs)
    try:
        futures = deque(
            pool.submit(prefetch, unit) for unit in islice(pending_units, 2 * search.jobs)
        )
        while futures:
            search.tick()
            unit, chunks = futures.popleft().result()
            if len(chunks) == _PREFETCH_CHUNKS:
                futures.appendleft(pool.submit(prefetch, unit))
            elif (next_unit := next(pending_units, None)) is not None:
                futures.append(pool.submit(prefetch, next_unit))
            yield from chunks
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
