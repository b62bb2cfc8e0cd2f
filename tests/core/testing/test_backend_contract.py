"""`BackendContract` fails for backends with known bugs."""

import subprocess
import sys
from itertools import islice

import pytest

import placewise as pw
from placewise.testing import (
    BackendContract,
    ContractViolation,
    cases,
    check_backend,
    enumerate_solutions,
)
from placewise_textbook.backtrack import Backtrack
from support import extended_backends
from support.subtle_backends import WRONG_BACKENDS, OverflowsCount


def create_contract(backend):
    contract = BackendContract()
    contract.backend, contract.problems = backend, 1
    return contract


@pytest.mark.parametrize(
    "backend_type",  # no fixed problem has enough solutions to overflow a count
    [backend_type for backend_type in WRONG_BACKENDS if backend_type is not OverflowsCount],
)
def test_wrong_answer_is_a_violation(backend_type):
    with pytest.raises(ContractViolation):
        create_contract(backend_type()).test_answers_match_reference_solver()


@pytest.mark.parametrize("backend_type", extended_backends.WRONG_EXTENDED_BACKENDS)
def test_mishandled_constraint_type_is_a_violation(backend_type):
    with pytest.raises(ContractViolation, match=r"solution|invalid board|the count is"):
        create_contract(backend_type()).test_answers_match_reference_solver()


def test_undeclared_constraint_types_are_filtered_by_the_core():
    backend = extended_backends.CountsRelaxation()
    backend.constraint_types = frozenset({pw.Limit})
    extended = [problem for problem in cases.EDGE_CASES if problem.model.is_extended]

    answered = [check_backend(backend, item, enumerate_solutions(item)) for item in extended]

    assert len(answered) > 10
    assert all(answered)


@pytest.mark.parametrize(
    ("solver_type", "expected"),
    [
        (extended_backends.KeepsAssumptions, "of solve, with"),
        (extended_backends.IgnoresSelectors, "missed a solution|satisfiable rules"),
        (extended_backends.TruncatesCore, "satisfiable core"),
    ],
)
def test_wrong_incremental_solver_is_a_violation(solver_type, expected):
    contract = create_contract(extended_backends.IncrementalBackend(solver_type))

    with pytest.raises(ContractViolation, match=expected):
        contract.test_answers_match_reference_solver()


def test_correct_incremental_solver_passes():
    backend = extended_backends.IncrementalBackend(extended_backends.ListSolver)

    create_contract(backend).test_answers_match_reference_solver()


@pytest.mark.parametrize(
    ("select_core", "expected"),
    [
        (lambda rules: None, "why found a solution"),
        (lambda rules: rules[:1], "satisfiable rules"),
        (lambda rules: rules, "unsatisfiable without Total"),
    ],
)
def test_wrong_unsatisfiable_core_is_a_violation(monkeypatch, select_core, expected):
    problem = cases.make_row_problem(2, [pw.Given("a1"), pw.Total(at_most=2), pw.Blocked("a1")])
    monkeypatch.setattr(pw, "why", lambda problem, **_: select_core(problem.rules))

    with pytest.raises(ContractViolation, match=expected):
        check_backend(Backtrack(), problem, [])


class DeclinesEverything(Backtrack):
    def assess(self, search, task):
        raise pw.Declined("it supports no problem")


class IncompleteFinder(Backtrack):
    tasks = frozenset({pw.Task.FIND})

    def find(self, search):
        if search.problem.board.area % 2:
            raise pw.Incomplete("unknown")
        return super().find(search)


class IncompleteEnumerator(IncompleteFinder):
    tasks = frozenset(pw.Task)


class FindsNothing(IncompleteFinder):
    def find(self, search):
        return None


class RetainsSolutions(Backtrack):
    def solutions(self, search):
        retained = []
        for solution in super().solutions(search):
            retained.append(list(solution))
            yield solution


class OrderDependsOnJobs(Backtrack):
    def solutions(self, search):
        return sorted(super().solutions(search), reverse=search.jobs > 1)


class BiasedSampler(Backtrack):
    def sample(self, search, size, seed):
        return islice(self.iter_solutions(search), size)


class CatchesTimeout(Backtrack):
    caught_type = pw.Incomplete

    def count(self, search):
        try:
            return super().count(search)
        except self.caught_type:
            return 0


class CatchesInterrupt(CatchesTimeout):
    caught_type = KeyboardInterrupt


class WritesToStderrOnClose(Backtrack):
    def solutions(self, search):
        try:
            yield from super().solutions(search)
        except GeneratorExit:
            print("closed at exit", file=sys.stderr)
            raise


@pytest.mark.parametrize(
    ("backend_type", "test_name", "expected"),
    [
        (DeclinesEverything, "test_answers_match_reference_solver", "answered 0"),
        (IncompleteEnumerator, "test_answers_match_reference_solver", "raised Incomplete"),
        (FindsNothing, "test_answers_match_reference_solver", "missing solution"),
        (RetainsSolutions, "test_enumeration_is_lazy_and_memory_is_bounded", "memory use grows"),
        (OrderDependsOnJobs, "test_results_do_not_depend_on_jobs", "order of the solutions"),
        (BiasedSampler, "test_sampling_is_uniform", "one of 5 solutions was drawn"),
        (CatchesTimeout, "test_search_can_be_cancelled", "returned 0 after the time limit"),
        (CatchesInterrupt, "test_search_can_be_cancelled", "returned 0 after KeyboardInterrupt"),
        (WritesToStderrOnClose, "test_search_can_be_cancelled", "closed at exit"),
    ],
)
def test_violation_is_reported(backend_type, test_name, expected):
    with pytest.raises(ContractViolation, match=expected):
        getattr(create_contract(backend_type()), test_name)()


def test_backend_that_only_finds_may_be_incomplete():
    create_contract(IncompleteFinder()).test_answers_match_reference_solver()


def test_import_needs_neither_pytest_nor_hypothesis():
    script = "import sys, placewise.testing; print({'pytest', 'hypothesis'} & set(sys.modules))"

    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
