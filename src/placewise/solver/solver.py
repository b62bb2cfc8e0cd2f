"""The queries that a problem can be given."""

import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from typing import TYPE_CHECKING, Any

from placewise.backend import Backend, Task
from placewise.errors import BadInput, Incomplete
from placewise.model.model import Picks
from placewise.problem.problem import Problem, Rule, Solution
from placewise.problem.symmetry import SymmetryOptions
from placewise.search import Search
from placewise.solver.result import Result, SolutionIterator
from placewise.solver.session import SolveSession
from placewise.solver.settings import SolverSettings
from placewise.solver.symmetry_classes import count_classes, iter_representatives
from placewise.solver.uniqueness import Uniqueness, check_uniqueness
from placewise.util.validation import parse_int

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Solver(SolverSettings):
    """Answers queries with statistics. Each method mirrors the top-level function of its name.

    Each query gets the whole time limit. A stopped search gives a `Result` that is not `complete`;
    only an iterator raises Incomplete. The constructor's arguments are those of `SolverSettings`.
    """

    def count(
        self, problem: Problem, distinct: bool = False, symmetry: SymmetryOptions = ()
    ) -> Result[int]:
        """Count the solutions of `problem`, or with `distinct` or `symmetry` their classes."""
        with self._open_session(problem) as session:
            if distinct or symmetry:
                session.result.answer = sum(count_classes(session, symmetry, Task.COUNT).values())
            else:
                session.result.answer = session.run_task(Task.COUNT, session.optimal_problem) or 0
        return session.result

    def count_by_pieces(
        self, problem: Problem, distinct: bool = False, symmetry: SymmetryOptions = ()
    ) -> Result[list[int]]:
        """Like `count`, with a count for each number of pieces from 0 to the largest."""
        with self._open_session(problem) as session:
            if distinct or symmetry:
                counts = count_classes(session, symmetry, Task.BY_PIECES)
            else:
                counts = session.run_task(Task.BY_PIECES, session.optimal_problem) or {}
            maximum = max((piece_count for piece_count in counts if counts[piece_count]), default=0)
            session.result.answer = [counts.get(index, 0) for index in range(maximum + 1)]
        return session.result

    def solve(self, problem: Problem) -> Result[Solution | None]:
        """Find one solution of `problem`. The answer is None if there is none."""
        return self.run_query(problem, SolveSession.find_solution)

    def optimum(self, problem: Problem) -> Result[int | None]:
        """Find the goal's optimal value, or None. Raise BadInput if `problem` has no goal."""
        if problem.goal is None:
            raise BadInput(f"{problem} has no goal, so there is no optimum")
        with self._open_session(problem) as session:
            session.result.answer = session.result.optimum if session.optimal_problem else None
        return session.result

    def unique(self, problem: Problem) -> Result[Uniqueness]:
        """Decide whether `problem` has exactly one solution. The search stops at the second."""
        return self.run_query(problem, check_uniqueness)

    def why(self, problem: Problem) -> Result[list[Rule] | None]:
        """Find a minimal unsatisfiable set of rules. The answer is None if there is a solution."""
        from placewise.solver.unsat_core import find_unsat_core

        return self.run_query(problem, find_unsat_core)

    def solutions(
        self,
        problem: Problem,
        limit: int | None = None,
        distinct: bool = False,
        symmetry: SymmetryOptions = (),
    ) -> SolutionIterator[Solution]:
        """Enumerate up to `limit` solutions, or with `distinct` or `symmetry` one of each class."""
        limit = None if limit is None else min(parse_int("limit", limit), sys.maxsize)

        def enumerate_solutions(session: SolveSession) -> Iterator[Solution]:
            if distinct or symmetry:
                return islice(iter_representatives(session, symmetry, limit), limit)
            return islice(session.iter_solutions(limit), limit)

        return self.stream_query(problem, enumerate_solutions)

    def sample(self, problem: Problem, size: int, seed: int = 0) -> SolutionIterator[Solution]:
        """Draw `size` different solutions, or all if there are fewer, uniformly from `seed`."""

        def draw_sample(backend: Backend, search: Search) -> list[Picks]:
            return list(backend.sample(search, parse_int("sample size", size), seed))

        def create_solutions(session: SolveSession) -> list[Solution]:
            sample = session.run_task(Task.SAMPLE, session.optimal_problem, draw_sample) or ()
            return [Solution(problem, true_variables) for true_variables in sample]

        return self.stream_query(problem, create_solutions)

    def batches(self, problem: Problem) -> SolutionIterator[NDArray[np.int32]]:
        """Enumerate the solutions as arrays, with a row of true variables each, padded with -1."""
        return self.stream_query(
            problem,
            lambda session: session.stream_task(lambda backend, search: backend.batches(search)),
            count_solutions=len,
        )

    def run_query[Answer](
        self, problem: Problem, query: Callable[[SolveSession], Answer]
    ) -> Result[Answer]:
        """Return the result of `query` on a new session. For the core's own queries."""
        with self._open_session(problem) as session:
            session.result.answer = query(session)
        return session.result

    def stream_query[Item](
        self,
        problem: Problem,
        query: Callable[[SolveSession], Iterable[Item]],
        count_solutions: Callable[[Any], int] | None = None,
    ) -> SolutionIterator[Item]:
        """Like `run_query`, for a query that yields. The time limit starts at the first `next`."""
        session = SolveSession(self, problem)

        def generate_items() -> Generator[Item]:
            result = session.result
            with session.record_result():
                for item in query(session):
                    result.solution_count += count_solutions(item) if count_solutions else 1
                    yield item
                result.answer = result.solution_count

        return SolutionIterator(generate_items(), session.result)

    @contextmanager
    def _open_session(self, problem: Problem) -> Iterator[SolveSession]:
        session = SolveSession(self, problem)
        with session.report_progress(), suppress(Incomplete), session.record_result():
            yield session
