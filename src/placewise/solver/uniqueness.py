"""Decides whether a problem has exactly one solution."""

from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from placewise.backend import Backend, Task
from placewise.geometry.cell import Cells
from placewise.model.model import Picks
from placewise.problem.problem import Solution
from placewise.search import Search
from placewise.solver.session import SolveSession


@dataclass(frozen=True)
class Uniqueness:
    """The first two `solutions` of a problem, or fewer. It is true if there is exactly one."""

    solutions: tuple[Solution, ...]

    def __bool__(self) -> bool:
        return len(self.solutions) == 1

    @property
    def verdict(self) -> Literal["none", "unique", "several"]:
        """How many solutions there are."""
        return "unique" if self else "several" if self.solutions else "none"

    @property
    def differing(self) -> Cells:
        """The cells of the placements that are in only one of two solutions."""
        if len(self.solutions) < 2:
            return ()
        first, second = map(set, self.solutions)
        return tuple(sorted({cell for placement in first ^ second for cell in placement.cells}))


def check_uniqueness(session: SolveSession) -> Uniqueness:
    """Enumerate up to two solutions of the session's problem."""
    assignments = session.run_task(Task.LIST, session.optimal_problem, _find_two, solution_limit=2)
    return Uniqueness(tuple(Solution(session.problem, values) for values in assignments or ()))


def _find_two(backend: Backend, search: Search) -> list[Picks]:
    with closing(backend.iter_solutions(search)) as solutions:
        return list(islice(solutions, 2))
