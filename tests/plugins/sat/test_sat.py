"""The PySAT backend."""

from itertools import batched
from random import Random
from unittest import SkipTest
from unittest.mock import Mock

import pytest

import placewise as pw
from placewise.testing import BackendContract, cases
from placewise.testing.reference_solver import enumerate_solutions
from placewise_sat import Sat
from support.solver_models import Parity, YieldingRule, list_model_solutions, make_random_problem


def test_contract_is_skipped_without_pysat(monkeypatch):
    class SatContract(BackendContract):
        backend = "sat"

    monkeypatch.setattr("placewise_sat.find_spec", lambda name: None)

    with pytest.raises(SkipTest, match="PySAT"):
        SatContract().test_answers_match_reference_solver()


@pytest.mark.parametrize("command", ["count queens 6", "fuzz"])
def test_backend_declines_without_pysat(run_cli, monkeypatch, command):
    monkeypatch.setattr("placewise_sat.find_spec", lambda name: None)

    outcome = run_cli(f"{command} --backend sat")

    assert outcome.status == 2
    assert "pip install '.[sat]'" in outcome.stderr


def test_splitting_a_subproblem_neither_loses_nor_repeats_solutions(monkeypatch):
    pytest.importorskip("pysat")
    monkeypatch.setattr("placewise_sat.solver.MAX_BLOCKING_CLAUSES", 2)
    for problem in (cases.make_row_problem(6), cases.make_non_attacking_problem("queen", 7)):
        solutions = pw.solutions(problem, backend="sat")
        actual = [tuple(solution.true_variables) for solution in solutions]
        assert sorted(actual) == sorted(enumerate_solutions(problem))


def test_cuts_carry_over_to_the_next_subproblem(monkeypatch):
    pytest.importorskip("pysat")
    monkeypatch.setattr("placewise_sat.solver.MAX_BLOCKING_CLAUSES", 2)
    explained = []

    class RecordingParity(Parity):
        def explain(self, true_variables):
            explained.append(frozenset(true_variables))
            return super().explain(true_variables)

    problem = cases.make_row_problem(6, [YieldingRule(lambda _: [RecordingParity(range(6))])])

    assert pw.count(problem, backend="sat", jobs=1) == 32
    assert len(explained) == len(set(explained)) == 32


def test_selectors_and_cores_match_brute_force():
    pytest.importorskip("pysat")
    for seed in range(150):
        check_random_assumptions(make_random_problem(seed), Random(seed))


def check_random_assumptions(problem, rng):
    model = problem.model
    bare_model = pw.Model(model.size, (), definitions=model.definitions)
    assignments = list(map(model.extend_assignment, list_model_solutions(bare_model)))

    def list_satisfying(assumptions):
        required = [constraints[literal] for literal in assumptions]
        return [true for true in assignments if all(item.holds(true) for item in required)]

    with Sat().create_incremental_solver(pw.Search(problem), bare_model) as solver:
        literals = rng.sample(range(-model.variable_count, model.variable_count), 2)
        constraints = {literal: pw.Limit([literal], 1, 1) for literal in literals}
        for constraint in (*model.limits, *model.linear_constraints, *model.global_constraints):
            solver.add_constraint(constraint, selector := solver.create_selector())
            constraints[selector] = constraint
        for _ in range(8):
            assumptions = [literal for literal in constraints if rng.random() < 0.7]
            if (solution := solver.solve(assumptions)) is None:
                assert set(core := solver.get_core()) <= set(assumptions)
                assert not list_satisfying(core)
            else:
                assert model.extend_assignment(solution) in list_satisfying(assumptions)


def make_pigeonhole_problem(hole_count):
    """Presolve cannot refute it, since its constraints have no disjoint groups."""
    size = hole_count * (hole_count + 1)
    pigeons = [
        pw.Limit(row, 1, hole_count) for row in batched(range(size), hole_count, strict=True)
    ]
    holes = [pw.Limit(range(hole, size, hole_count), 0, 1) for hole in range(hole_count)]
    return cases.make_row_problem(size, [YieldingRule(lambda _: pigeons + holes)])


def test_long_solver_call_is_interrupted_and_the_solver_stays_usable():
    pytest.importorskip("pysat")
    search = pw.Search(make_pigeonhole_problem(30))
    with Sat().create_incremental_solver(search, pw.Model(search.model.size, ())) as solver:
        selector = solver.create_selector()
        for limit in search.model.limits:
            solver.add_constraint(limit, selector)
        search.check_preemption = Mock(side_effect=[None, None, KeyboardInterrupt, None])

        with pytest.raises(KeyboardInterrupt):
            solver.solve([selector])

        assert solver.solve([~selector]) is not None


def test_solver_calls_on_a_thread_give_the_same_answers(monkeypatch):
    pytest.importorskip("pysat")
    monkeypatch.setattr("placewise_sat.incremental.MAX_CONFLICTS_WITHOUT_THREAD", 1)
    assert Sat().find(pw.Search(make_pigeonhole_problem(5))) is None
    assert Sat().count(pw.Search(pw.puzzle("queens", 7))) == 40


def test_only_finding_a_solution_with_defined_variables_has_an_estimate():
    rule = YieldingRule(lambda choices: [pw.implies(choices.define_any([0, 1]), 2)])
    defined, plain = (pw.Search(cases.make_row_problem(3, rules)) for rules in ([rule], []))

    assert Sat().assess(defined, pw.Task.FIND).timeout < 1
    assert Sat().assess(defined, pw.Task.COUNT) == Sat().assess(plain, pw.Task.FIND) == pw.Offer()
