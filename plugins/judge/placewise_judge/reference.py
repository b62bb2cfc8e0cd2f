"""The reference answers for one problem."""

from collections.abc import Callable, Sequence, Set
from functools import cached_property, wraps
from typing import Any

from placewise import Incomplete, Problem, Solution, Solver, Violation, compute_symmetry_group
from placewise_judge.parsing.matches import Placements

MAX_STORED_SOLUTIONS = 3_000_000


def _memoize[T](method: Callable[[ReferenceSolver], T]) -> Callable[[ReferenceSolver], T]:
    """Cache the result or the `Incomplete`, so that no submission repeats a timed-out search."""

    @wraps(method)
    def memoized(self: ReferenceSolver) -> T:
        if method not in self._cache:
            try:
                self._cache[method] = method(self)
            except Incomplete as error:
                self._cache[method] = error
        result: T | Incomplete = self._cache[method]
        if isinstance(result, Incomplete):
            raise result
        return result

    return memoized


class ReferenceSolver:
    """Computes each answer on first use. A search that does not finish raises Incomplete."""

    def __init__(self, problem: Problem, solver: Solver) -> None:
        self.problem, self._solver = problem, solver
        self._cache: dict[object, Any] = {}

    @_memoize
    def count_solutions(self) -> int:
        return self._solver.count(self.problem).value()

    @_memoize
    def count_classes(self) -> int:
        return self._solver.count(self.problem, distinct=True).value()

    @_memoize
    def find_solution(self) -> Solution | None:
        return self._solver.solve(self.problem).value()

    @_memoize
    def find_optimum(self) -> int | None:
        """Return the optimal objective value, or None if the problem has no objective."""
        return self._solver.optimum(self.problem).value() if self.problem.goal else None

    @_memoize
    def enumerate_solutions(self) -> frozenset[Placements]:
        if (solution_count := self.count_solutions()) > MAX_STORED_SOLUTIONS:
            raise Incomplete(
                f"{solution_count:,} solutions exceed the maximum of {MAX_STORED_SOLUTIONS:,}"
            )
        return frozenset(solution.placements for solution in self._solver.solutions(self.problem))

    @_memoize
    def enumerate_classes(self) -> frozenset[Placements]:
        """Return the canonical form of each symmetry class."""
        return frozenset(map(self.get_canonical_form, self.enumerate_solutions()))

    def find_missing_solution(self, printed: Set[Placements]) -> Solution:
        """Return a solution outside `printed`, without enumerating all of them. One must exist."""
        solutions = self._solver.solutions(self.problem, len(printed) + 1)
        return min(solution for solution in solutions if solution.placements not in printed)

    def get_canonical_form(self, placements: Placements) -> Placements:
        """Return the lexicographically smallest image of `placements` under the symmetries."""
        choices = self.problem.choices
        variables = [choices.variable_by_placement[placement] for placement in placements]
        images = (
            sorted([permutation[variable] for variable in variables])
            for permutation in self._symmetry_group
        )
        return choices.placements(min(images))

    def find_violation(self, placements: Placements) -> Violation | None:
        return next(self.problem.violations(Solution.of(self.problem, placements)), None)

    def is_solution(self, placements: Placements) -> bool:
        """Return whether `placements` is valid and, if the problem has an objective, optimal."""
        solution = Solution.of(self.problem, placements)
        if any(self.problem.violations(solution)):
            return False
        return self.problem.goal is None or solution.goal_value == self.find_optimum()

    @cached_property
    def _symmetry_group(self) -> Sequence[Sequence[int]]:
        return compute_symmetry_group(self.problem)
