"""The top-level queries. Each is one call on a new `Solver`, which also gives statistics.

A function that searches takes the keywords of `SolverOptions`. It raises BadInput for an invalid
argument, Declined if the selected backend does not support the problem, and Incomplete if the
search is stopped. If the problem has a goal, only its optimal solutions count.
"""

from collections.abc import Iterable
from os import PathLike
from typing import TYPE_CHECKING, TypedDict, Unpack

from placewise.backend import Backend
from placewise.crosscheck import DEFAULT_TIME_LIMIT
from placewise.problem.problem import Problem, Rule, Solution
from placewise.problem.symmetry import SymmetryOptions
from placewise.problem.violation import Violation
from placewise.registry.registry import Registry
from placewise.solver.result import Result, SolutionIterator
from placewise.solver.solver import Solver
from placewise.solver.uniqueness import Uniqueness
from placewise.util.source import Source

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from placewise.counting.estimation import Estimate
    from placewise.crosscheck.report import Report


class SolverOptions(TypedDict, total=False):
    """The arguments of `Solver` that the top-level functions accept."""

    backend: str | Backend | None
    jobs: int | None
    time_limit: float | None
    registry: Registry | None


def count(
    problem: Problem,
    distinct: bool = False,
    symmetry: SymmetryOptions = (),
    **options: Unpack[SolverOptions],
) -> int:
    """Return the number of solutions of `problem`.

    Args:
        problem: The problem to solve.
        distinct: Count symmetry classes under rotation and reflection.
        symmetry: "colours", "shifts" or both, as further symmetries. It implies `distinct`.
        **options: `backend`, `jobs`, `time_limit` and `registry`, as for `Solver`.

    Raises:
        BadInput: An argument is invalid, or the selected backend declines the problem.
        Incomplete: The search was stopped. A partial count is never returned.
    """
    return Solver(**options).count(problem, distinct, symmetry).value()


def count_by_pieces(
    problem: Problem,
    distinct: bool = False,
    symmetry: SymmetryOptions = (),
    **options: Unpack[SolverOptions],
) -> list[int]:
    """Return the counts for 0 pieces, 1 piece and so on. Arguments and errors are as in `count`."""
    return Solver(**options).count_by_pieces(problem, distinct, symmetry).value()


def solve(problem: Problem, **options: Unpack[SolverOptions]) -> Solution | None:
    """Return one solution of `problem`, or None. `options` and errors are as in `count`."""
    return Solver(**options).solve(problem).value()


def solutions(
    problem: Problem,
    limit: int | None = None,
    distinct: bool = False,
    symmetry: SymmetryOptions = (),
    **options: Unpack[SolverOptions],
) -> SolutionIterator[Solution]:
    """Return a lazy iterator over the solutions of `problem`, or over the first `limit`.

    With `distinct` or `symmetry` it yields the least solution of each class. Leaving the loop stops
    the search. The other arguments are as in `count`, and the iterator raises its errors.
    """
    return Solver(**options).solutions(problem, limit, distinct, symmetry)


def sample(
    problem: Problem, size: int, seed: int = 0, **options: Unpack[SolverOptions]
) -> list[Solution]:
    """Return `size` different solutions of `problem`, or all if there are fewer.

    They are drawn uniformly, as determined by `seed`. `options` and errors are as in `count`.
    """
    return list(Solver(**options).sample(problem, size, seed))


def batches(
    problem: Problem, **options: Unpack[SolverOptions]
) -> SolutionIterator[NDArray[np.int32]]:
    """Return a lazy iterator over arrays that together hold every solution of `problem`.

    A row has one solution's indices into `problem.choices`, padded with -1. `options` are as in
    `count`, and the iterator raises its errors.
    """
    return Solver(**options).batches(problem)


def unique(problem: Problem, **options: Unpack[SolverOptions]) -> Uniqueness:
    """Return a `Uniqueness`, which is true if `problem` has exactly one solution.

    `options` and errors are as in `count`.
    """
    return Solver(**options).unique(problem).value()


def why(problem: Problem, **options: Unpack[SolverOptions]) -> list[Rule] | None:
    """Return a minimal unsatisfiable set of the rules of `problem`, or None if it has a solution.

    `options` and errors are as in `count`.
    """
    return Solver(**options).why(problem).value()


def optimum(problem: Problem, **options: Unpack[SolverOptions]) -> int | None:
    """Return the optimal value of the goal of `problem`, or None if it has no solution.

    `options` and errors are as in `count`. A problem without a goal raises BadInput.
    """
    return Solver(**options).optimum(problem).value()


def verify(problem: Problem, board: Solution | str) -> list[Violation]:
    """Return the violations of the rules of `problem` by `board`, found without a search.

    `board` is a solution, or text in any form that the `verify` command reads. Text that cannot be
    read raises BadInput.
    """
    if isinstance(board, str):
        from placewise.formats.parse_solution import read_solution  # slow to import

        return list(problem.violations(read_solution(problem, Source("the board", board))))
    return list(problem.violations(Solution.of(problem, board.placements)))


def check(
    problem: Problem,
    backends: Iterable[str | Backend] | str | None = None,
    jobs: int | None = None,
    time_limit: float = DEFAULT_TIME_LIMIT,
    registry: Registry | None = None,
    distinct: bool = False,
    symmetry: SymmetryOptions = (),
) -> Report:
    """Run several backends on `problem`, each in its own process, and compare their solutions.

    Args:
        problem: The problem to solve.
        backends: Names or instances. The default is every backend that supports the problem.
        jobs: How many backends run at a time.
        time_limit: The timeout of each backend, in seconds. A timeout is noted in the report.
        registry: The plugins to use.
        distinct: Compare symmetry classes, as in `count`.
        symmetry: Further symmetries, as in `count`.

    Raises:
        BadInput: An argument is invalid.
    """
    from placewise.crosscheck.runner import cross_check  # slow to import

    solver = Solver(None, jobs, time_limit, registry)
    return cross_check(problem, backends, solver, distinct, symmetry)


def long_count(
    problem: Problem,
    checkpoint: str | PathLike[str] | None = None,
    cluster: object = None,
    audit: float | None = None,
    units: int | None = None,
    distinct: bool = False,
    symmetry: SymmetryOptions = (),
    **options: Unpack[SolverOptions],
) -> Result[int]:
    """Count `problem` by work units. The result has no answer if it stops or fails its audit.

    Args:
        problem: The problem to solve.
        checkpoint: A file in which to record finished units, and from which to resume.
        cluster: "local", a Dask scheduler's address or a Dask client.
        audit: The fraction of the units to recount with an independent algorithm.
        units: Split the count into this many subproblems, in place of the backend's own units.
        distinct: Count symmetry classes, as in `count`.
        symmetry: Further symmetries, as in `count`.
        **options: As in `count`.

    Raises:
        BadInput: An argument is invalid, or `checkpoint` is damaged or of another count.
    """
    from placewise.counting.counter import LongCount  # slow to import

    query = LongCount(checkpoint, cluster, audit, units, distinct, symmetry)
    return Solver(**options).run_query(problem, query)


def estimate(problem: Problem, seconds: float = 3.0, **options: Unpack[SolverOptions]) -> Estimate:
    """Estimate the count of `problem` and its run time, by sampling work units for `seconds`.

    `options` and errors are as in `count`.
    """
    from placewise.counting.estimation import estimate_count  # slow to import

    solver = Solver(**options)
    return solver.run_query(problem, lambda session: estimate_count(session, None, seconds)).value()
