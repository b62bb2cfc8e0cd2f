"""The three solver libraries on linear, defined and global constraints, against brute force."""

from itertools import pairwise

import pytest

import placewise as pw
from placewise.testing import cases
from support.solver_models import Parity, YieldingRule, list_model_solutions, make_random_problem


@pytest.fixture(params=["cp-sat", "sat", "python-constraint"])
def backend(request):
    """The backend itself, so that no filter of the core corrects it."""
    backend = pw.get_default_registry().backends[request.param]()
    if reason := backend.unavailable():
        pytest.skip(reason)
    assert backend.constraint_types == pw.ALL_CONSTRAINT_TYPES
    return backend


def list_solutions(backend, problem):
    return sorted(tuple(sorted(solution)) for solution in backend.solutions(pw.Search(problem)))


def test_solutions_match_brute_force(backend):
    for seed in range(80):
        problem = make_random_problem(seed)
        expected, solution = list_model_solutions(problem.model), backend.find(pw.Search(problem))
        assert list_solutions(backend, problem) == expected
        assert backend.count(pw.Search(problem)) == len(expected)
        assert (None if solution is None else tuple(sorted(solution))) in (expected or [None])


def test_optimum_and_objective_bound_match_brute_force(backend):
    for seed in range(60):
        problem = make_random_problem(seed, has_goal=True)
        model, search = problem.model, pw.Search(problem)
        values = {item: model.compute_objective(item) for item in list_model_solutions(model)}
        optimum = max(values.values(), default=None)
        assert backend.optimum(search) == search.statistics.best_objective == optimum
        if values:
            optimal = [item for item in values if values[item] == optimum]
            assert list_solutions(backend, problem.with_objective_bound(optimum)) == optimal
            assert list_solutions(backend, problem.with_objective_bound(optimum + 1)) == []


def test_statistics_never_describe_a_rejected_assignment(backend):
    """Whenever the search may be stopped. The relaxation's optimum is 7, and the model's is 6."""
    rule = YieldingRule(lambda _: [Parity(range(7))])
    problem = pw.Problem(pw.Board((1, 7)), pw.Piece("token"), [rule], pw.most())
    snapshots = set()

    def record_statistics():
        snapshots.add((search.statistics.best_objective, search.statistics.objective_upper_bound))

    search = pw.Search(problem, check_preemption=record_statistics)

    assert backend.optimum(search) == 6
    assert {best for best, _ in snapshots} - {None, 0, 2, 4} == {6}
    assert all(bound is None or bound >= 6 for _, bound in snapshots)


def test_connectivity_prunes_the_search(backend):
    """A filter would have to test 2^30 assignments."""
    path = pw.Connectivity(range(30), pairwise(range(30)))
    problem = cases.make_row_problem(30, [YieldingRule(lambda _: [path])])
    assert pw.count(problem, backend=backend, time_limit=60) == 1 + 30 * 31 // 2


@pytest.mark.parametrize("max_remembered", [3, 1000])
def test_cp_sat_restart_neither_loses_nor_repeats_solutions(monkeypatch, max_remembered):
    monkeypatch.setattr("placewise_cpsat.solver.RESTART_COST", 0)
    monkeypatch.setattr("placewise_cpsat.solver.MAX_REMEMBERED_SOLUTIONS", max_remembered)
    backend = pw.get_default_registry().backends["cp-sat"]()
    for problem in map(make_random_problem, range(40)):
        assert list_solutions(backend, problem) == list_model_solutions(problem.model)


def test_cp_sat_presolve_preserves_the_solutions(monkeypatch):
    """With all its steps, it loses some where the coefficients sum to more than 2^31."""
    monkeypatch.setattr("placewise_cpsat.runner.MAX_SMALL_MODEL_VARIABLES", 0)
    backend = pw.get_default_registry().backends["cp-sat"]()
    for problem in map(make_random_problem, range(80)):
        assert list_solutions(backend, problem) == list_model_solutions(problem.model)
