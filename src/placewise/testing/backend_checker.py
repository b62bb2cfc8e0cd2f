"""Checks each task of a backend on a problem whose solutions are known."""

import pickle
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import islice

import placewise as pw
from placewise.backend import counts_by_enumeration, is_incremental
from placewise.solver.filtering import adapt_backend
from placewise.solver.selection import request_offer
from placewise.testing.expected_answers import ExpectedAnswers, get_expected_answers
from placewise.testing.incremental_checker import check_incremental_solver
from placewise.testing.reference_solver import Assignment, compute_objective
from placewise.testing.unsat_core_checker import check_unsat_core
from placewise.testing.violation import ContractViolation

SAMPLE_SIZE = 3
MAX_WHY_VARIABLES = 6
MAX_INCREMENTAL_WHY_VARIABLES = 40
"""`why` solves subsets of the rules, on which a backend without learning may take 2**n nodes."""

TASK_BY_DERIVED_METHOD = {
    "count": pw.Task.COUNT,
    "split": pw.Task.COUNT,
    "batches": pw.Task.LIST,
    "by_pieces": pw.Task.BY_PIECES,
    "sample": pw.Task.SAMPLE,
}
"""The methods whose defaults add nothing to the check of the backend's enumeration."""


def check_backend(
    backend: pw.Backend,
    problem: pw.Problem,
    solutions: Sequence[Assignment],
    include_inherited: bool = False,
) -> bool:
    """Check each task that `backend` supports on `problem`, and return whether it answered any.

    A backend that lacks a constraint type of the model is checked through the core's filter, if
    the part that it supports has few solutions.

    Args:
        solutions: The result of `enumerate_solutions(problem)`.
        include_inherited: Whether to check the default methods that the backend inherits, too.

    Raises:
        ContractViolation: The backend gave a wrong answer or raised an unexpected exception.
    """
    answers = get_expected_answers(problem, tuple(solutions))
    adapted, has_answered = adapt_backend(backend, pw.Search(answers.problem)), False
    if adapted is not backend and not answers.is_filterable(backend.constraint_types):
        return False
    checker = BackendChecker(adapted, answers)
    for name, task in _select_checks(adapted, answers, include_inherited):
        has_bound = name not in ("optimum", "incremental")
        search = pw.Search(answers.optimal_problem if has_bound else answers.problem)
        try:
            request_offer(adapted, search, task)
            getattr(checker, f"check_{name}")(search)
            has_answered = True
        except pw.Declined, pw.TooLarge:
            pass
        except pw.Incomplete as error:
            if backend.tasks & {pw.Task.LIST, pw.Task.COUNT}:  # others may be incomplete
                raise ContractViolation(f"backend raised Incomplete: {error}", task=name) from None
        except ContractViolation as violation:
            violation.task = name
            raise
        except Exception as error:
            raise ContractViolation(f"backend raised {error!r}", task=name) from error
    return has_answered


def is_overridden(backend: pw.Backend, method_name: str) -> bool:
    """Return whether `backend` replaces the default method called `method_name`."""
    return getattr(type(backend), method_name) is not getattr(pw.Backend, method_name)


def _select_checks(
    backend: pw.Backend, answers: ExpectedAnswers, include_inherited: bool
) -> Iterator[tuple[str, pw.Task]]:
    """Yield the name of each applicable check, and the task that it needs."""
    if answers.problem.goal:
        yield "optimum", pw.Task.OPTIMUM
    yield "list", pw.Task.LIST
    yield "find", pw.Task.FIND
    for name, task in TASK_BY_DERIVED_METHOD.items():
        if include_inherited or is_overridden(backend, name) or pw.Task.LIST not in backend.tasks:
            yield name, task
    if answers.solutions and not counts_by_enumeration(backend):
        yield "count_classes", pw.Task.COUNT  # otherwise classes are counted by enumeration too
    if is_incremental(backend):
        yield "incremental", pw.Task.FIND
    max_variables = MAX_INCREMENTAL_WHY_VARIABLES if is_incremental(backend) else MAX_WHY_VARIABLES
    if not answers.solutions and len(answers.problem.choices) <= max_variables:
        yield "why", pw.Task.FIND


class BackendChecker:
    """Compares `backend` with `answers`, in a `check_NAME` method for each check's name."""

    def __init__(self, backend: pw.Backend, answers: ExpectedAnswers) -> None:
        self.backend, self.answers, self.problem = backend, answers, answers.problem
        self.optimum, self.expected = answers.optimum, answers.optimal_solutions

    def check_optimum(self, search: pw.Search) -> None:
        _check_equal("the optimal objective value", self.backend.optimum(search), self.optimum)

    def check_list(self, search: pw.Search) -> None:
        with closing(self.backend.iter_solutions(search)) as solutions:
            self._check_solutions(solutions, len(self.expected))

    def check_find(self, search: pw.Search) -> None:
        solution = self.backend.find(search)
        self._check_solutions([] if solution is None else [solution], 1)

    def check_count(self, search: pw.Search) -> None:
        _check_equal("the count", self.backend.count(search), len(self.expected))

    def check_count_classes(self, search: pw.Search) -> None:
        for subproblem, expected in self.answers.burnside_counts[1].items():
            with suppress(pw.Declined):
                request_offer(self.backend, subsearch := pw.Search(subproblem), pw.Task.COUNT)
                description = f"the count with the rule {subproblem.rules[-1]}"
                _check_equal(description, self.backend.count(subsearch), expected)

    def check_incremental(self, search: pw.Search) -> None:
        if solver := self.backend.create_incremental_solver(search, search.model):
            with solver:
                solutions, types = self.answers.solutions, self.backend.constraint_types
                check_incremental_solver(solver, search.model, solutions, types)

    def check_why(self, search: pw.Search) -> None:
        check_unsat_core(self.problem, pw.why(self.problem, backend=self.backend, jobs=1))

    def check_split(self, search: pw.Search) -> None:
        if (split := self.backend.split(search)) is not None:
            # Any process may count any unit in any order, so alternate two copies, backwards.
            copies = split, pickle.loads(pickle.dumps(split))
            units = reversed(range(len(split)))
            actual = sum(copies[unit % 2].count(unit, search.tick).solutions for unit in units)
            _check_equal("the sum over the work units", actual, len(self.expected))

    def check_batches(self, search: pw.Search) -> None:
        rows = (row[row != -1].tolist() for batch in self.backend.batches(search) for row in batch)
        self._check_solutions(rows, len(self.expected))

    def check_by_pieces(self, search: pw.Search) -> None:
        counts = sorted(self.backend.by_pieces(search).items())
        actual = {piece_count: count for piece_count, count in counts if count}
        _check_equal("the count by pieces", actual, dict(Counter(sorted(map(len, self.expected)))))

    def check_sample(self, search: pw.Search) -> None:
        samples = (self.backend.sample(pw.Search(search.problem), SAMPLE_SIZE, 1) for _ in range(2))
        first, second = (self._check_solutions(sample, SAMPLE_SIZE) for sample in samples)
        if first != second:
            raise ContractViolation("two samples with seed=1 differ")

    def _check_solutions(self, solutions: Iterable[pw.Picks], limit: int) -> set[Assignment]:
        """Require `limit` different expected solutions, or all if there are fewer. Return them."""
        actual, expected_count = set[Assignment](), min(limit, len(self.expected))
        for true_variables in islice(solutions, limit + 1):
            solution = tuple(sorted(map(int, true_variables)))
            if solution in actual:
                raise ContractViolation("duplicated solution", solution)
            if solution not in self.expected:
                raise self._explain_unexpected(solution)
            actual.add(solution)
        if len(actual) < expected_count:
            raise ContractViolation("missing solution", min(self.expected - actual))
        _check_equal("the number of solutions", len(actual), expected_count)
        return actual

    def _explain_unexpected(self, solution: Assignment) -> ContractViolation:
        if not set(solution) <= set(range(len(self.problem.choices))):
            message = f"solution {list(solution)} has a variable that is not in the model"
            return ContractViolation(message)
        if violation := next(self.problem.violations(pw.Solution(self.problem, solution)), None):
            return ContractViolation(f"invalid board: {violation.message}", solution)
        if self.optimum is not None and compute_objective(self.problem, solution) < self.optimum:
            return ContractViolation("extra solution: it is not optimal", solution)
        return ContractViolation("the rules accept a solution that the model forbids", solution)


def _check_equal(description: str, actual: object, expected: object) -> None:
    if actual != expected:
        raise ContractViolation(f"{description} is {actual}, expected {expected}")
