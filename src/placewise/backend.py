"""The interface that a backend implements, with a default for every task but enumeration."""

from collections import Counter
from collections.abc import Generator, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from enum import StrEnum
from heapq import nsmallest
from itertools import batched
from math import inf
from random import Random
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from placewise.errors import Declined
from placewise.incremental import IncrementalSolver
from placewise.model.constraint import Limit
from placewise.model.model import Model, Picks
from placewise.problem.problem import Problem
from placewise.search import Search
from placewise.units import Split, Tally
from placewise.util.cancellation import Tick

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

BATCH_SIZE = 4096


class Task(StrEnum):
    """What a backend is asked to compute. LIST is `solutions` and `batches`."""

    LIST = "list"
    COUNT = "count"
    FIND = "find"
    OPTIMUM = "optimum"
    BY_PIECES = "by-pieces"
    SAMPLE = "sample"


class Offer(NamedTuple):
    """A backend's cost estimate for a task. `auto` runs the lowest estimate first.

    Attributes:
        seconds: The estimated run time, including start-up. Infinite means unknown.
        timeout: For an unreliable estimate, the seconds after which `auto` may preempt the backend.
        single_attempt: Whether `auto` must not return to the backend after preempting it.
    """

    seconds: float = inf
    timeout: float = inf
    single_attempt: bool = False


class Backend:
    """A search algorithm. A subclass needs only `name` and `solutions`.

    Its options are dataclass fields with defaults. `placewise list` shows the first line of its
    docstring. Any method may raise Declined for a problem that it does not support. A method that
    returns solutions or counts excludes those below `model.objective_lower_bound`; only
    `solutions` may leave that to the core.

    Attributes:
        name: The value of `--backend`.
        tasks: The tasks that it supports.
        least_seconds: A lower bound on its estimates, which lets `auto` skip `assess`.
        constraint_types: Those of `ALL_CONSTRAINT_TYPES`, or subclasses of `GlobalConstraint`,
            that it enforces. `Definition` needs `Linear`. On a model with others, the core calls
            only `solutions`, on the supported part, and filters them.
    """

    name: ClassVar[str]
    tasks: ClassVar[frozenset[Task]] = frozenset(Task)
    least_seconds: ClassVar[float] = 0.0
    constraint_types: ClassVar[frozenset[type]] = frozenset({Limit})

    def unavailable(self) -> str | None:
        """Return why the backend cannot run on this machine, such as a missing library, or None."""
        return None

    def assess(self, search: Search, task: Task) -> Offer:
        """Return a cost estimate for `task` on `search.problem`, quickly, or raise Declined."""
        return Offer()

    def solutions(self, search: Search) -> Iterable[Picks]:
        """Yield each solution of `search.model` once, and call `search.tick()` often."""
        raise Declined("it does not enumerate solutions")

    def count(self, search: Search) -> int:
        """Return the number of solutions."""
        solution_count = 0
        try:
            for _ in self.iter_solutions(search):
                solution_count += 1
        finally:
            search.add_solutions(solution_count)
        return solution_count

    def find(self, search: Search) -> Picks | None:
        """Return one solution, or None if there is none. Raise Incomplete if that is unknown."""
        with closing(self.iter_solutions(replace(search, solution_limit=1))) as solutions:
            return next(solutions, None)

    def optimum(self, search: Search) -> int | None:
        """Return the maximum objective value, or None if there is no solution.

        Each improvement is stored in `search.statistics.best_objective`, so that a stopped search
        can report it.
        """
        if is_incremental(self) and (
            solver := self.create_incremental_solver(search, search.model)
        ):
            with solver:
                return _maximize_incrementally(solver, search)
        best, problem = None, search.problem
        while (solution := self.find(search)) is not None:
            best = search.statistics.best_objective = search.model.compute_objective(solution)
            search = search.with_problem(problem.with_objective_bound(best + 1))
        return best

    def by_pieces(self, search: Search) -> Mapping[int, int]:
        """Return the number of solutions for each number of pieces."""
        return Counter(map(len, self.iter_solutions(search)))

    def sample(self, search: Search, size: int, seed: int) -> Iterable[Picks]:
        """Return `size` different solutions, or all if there are fewer, uniformly from `seed`."""
        rng = Random(seed)
        return nsmallest(size, self.iter_solutions(search), key=lambda _: rng.random())

    def batches(self, search: Search) -> Iterable[NDArray[np.int32]]:
        """Yield all solutions as arrays, with a row of true variables each, padded with -1."""
        import numpy as np

        with closing(self.iter_solutions(search)) as solutions:
            for batch in batched(solutions, BATCH_SIZE, strict=False):
                rows = np.full((len(batch), max(map(len, batch))), -1, np.int32)
                for row, solution in zip(rows, batch, strict=True):
                    row[: len(solution)] = solution
                yield rows

    def split(self, search: Search) -> Split | None:
        """Return the count as work units, or None to let the core split it by fixing variables."""
        return None

    def create_incremental_solver(self, search: Search, model: Model) -> IncrementalSolver | None:
        """Return a solver of `model` that `optimum` and `why` can call repeatedly, or None.

        `search` has the deadline and the statistics. `model` may differ from `search.model`.
        """
        return None

    def iter_solutions(self, search: Search) -> Generator[Picks]:
        """Yield the `solutions` that reach the objective bound, and check the deadline at each."""
        bound, tick = search.problem.objective_lower_bound, search.tick
        solutions = iter(self.solutions(search))
        try:
            for solution in solutions:
                tick()
                if bound is None or search.model.compute_objective(solution) >= bound:
                    yield solution
        finally:
            if isinstance(solutions, Generator):
                solutions.close()


def _maximize_incrementally(solver: IncrementalSolver, search: Search) -> int | None:
    """Tighten the objective bound after each solution, and keep the solver's learned clauses."""
    best, model = None, search.model
    enforced = {limit[:3] for limit in model.limits}
    while True:
        if model.objective_constraint:
            solver.add_constraint(model.objective_constraint)
        if (solution := solver.solve()) is None:
            return best
        best = search.statistics.best_objective = model.compute_objective(solution)
        # Presolve derives counting arguments from the bound, which resolution cannot find.
        model = search.problem.with_objective_bound(best + 1).build_model(search.tick)
        for limit in model.limits:
            if limit[:3] not in enforced:
                enforced.add(limit[:3])
                solver.add_constraint(limit)


def is_incremental(backend: Backend) -> bool:
    """Return whether `backend` overrides `create_incremental_solver`."""
    return type(backend).create_incremental_solver is not Backend.create_incremental_solver


def counts_by_enumeration(backend: Backend) -> bool:
    """Return whether `backend` inherits the default `count`, which visits every solution."""
    return type(backend).count is Backend.count


def count_subproblem(backend: Backend, problem: Problem, tick: Tick) -> Tally:
    """Count `problem` as one work unit, on one thread. `tick` is the enclosing search's."""
    search = Search(problem, check_preemption=tick)
    return Tally(backend.count(search), search.statistics.counters.get("nodes", 0))


@dataclass(frozen=True)
class SingleUnitSplit(Split):
    """One unit, for a backend that takes as long on a subproblem as on the whole problem."""

    backend: Backend
    problem: Problem

    def __len__(self) -> int:
        return 1

    @property
    def identity(self) -> str:
        return "Whole"  # part of checkpoint format 1

    def count(self, unit: int, tick: Tick) -> Tally:
        return count_subproblem(self.backend, self.problem, tick)

    def as_problem(self, unit: int) -> Problem:
        return self.problem
