"""The answers to one problem, derived once from its reference solutions for all backends."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import combinations

import placewise as pw
from placewise.testing.reference_solver import Assignment, compute_objective, enumerate_model


class ExpectedAnswers:
    """The answers to `problem`, whose `solutions` are those of `enumerate_solutions`.

    Attributes:
        objectives: The objective value of each solution.
        optimum: The greatest of those, or None if there is no solution.
        optimal_solutions: The solutions with that value.
        optimal_problem: The problem with `optimum` as its objective bound.
    """

    def __init__(self, problem: pw.Problem, solutions: Sequence[Assignment]) -> None:
        self.problem, self.solutions = problem, solutions
        self.objectives = {solution: compute_objective(problem, solution) for solution in solutions}
        self.optimum = max(self.objectives.values(), default=None)
        self.optimal_solutions = {
            solution for solution, value in self.objectives.items() if value == self.optimum
        }
        self.optimal_problem = problem
        if problem.goal and self.optimum is not None:
            self.optimal_problem = problem.with_objective_bound(self.optimum)
        self._is_filterable_by_types: dict[frozenset[type], bool] = {}

    @cached_property
    def symmetry_options(self) -> list[tuple[str, ...]]:
        """Each value of `symmetry=` that the problem accepts, starting with the empty one."""
        colour_count = len({piece.colour for piece in self.problem.pieces} - {None})
        options = {"colours": colour_count > 1, "shifts": self.problem.board.wrap != "none"}
        names = [name for name, is_accepted in options.items() if is_accepted]
        return [subset for size in range(len(names) + 1) for subset in combinations(names, size)]

    def is_filterable(self, constraint_types: frozenset[type]) -> bool:
        """Return whether the part of the model that has `constraint_types` is quick to list."""
        if constraint_types not in self._is_filterable_by_types:
            solutions = enumerate_model(self.problem.model.relax(constraint_types))
            self._is_filterable_by_types[constraint_types] = solutions is not None
        return self._is_filterable_by_types[constraint_types]

    @cached_property
    def burnside_counts(self) -> tuple[dict[tuple[str, ...], int], dict[pw.Problem, int]]:
        """The core's class count for each symmetry option, and each subproblem that it counted."""
        backend = _LookupBackend(self)
        class_counts = {
            symmetry: pw.count(self.problem, True, symmetry, backend=backend, jobs=1)
            for symmetry in self.symmetry_options
        }
        return class_counts, backend.count_by_subproblem


@lru_cache(maxsize=1)
def get_expected_answers(problem: pw.Problem, solutions: tuple[Assignment, ...]) -> ExpectedAnswers:
    """Return the answers to `problem`, which consecutive checks share."""
    return ExpectedAnswers(problem, solutions)


class _LookupBackend(pw.Backend):
    """Counts the known solutions that satisfy a subproblem's added rules, and records it."""

    name = "lookup"
    constraint_types = pw.ALL_CONSTRAINT_TYPES

    def __init__(self, answers: ExpectedAnswers) -> None:
        self.answers, self.count_by_subproblem = answers, dict[pw.Problem, int]()

    def optimum(self, search: pw.Search) -> int | None:
        return self.answers.optimum

    def count(self, search: pw.Search) -> int:
        problem, solutions = search.problem, self.answers.optimal_solutions
        if not (added_rules := problem.rules[len(self.answers.problem.rules) :]):
            return len(solutions)
        if problem not in self.count_by_subproblem:
            candidates = (pw.Solution(problem, solution) for solution in solutions)
            self.count_by_subproblem[problem] = sum(
                not any(violation for rule in added_rules for violation in rule.violations(item))
                for item in candidates
            )
        return self.count_by_subproblem[problem]
