"""`frontier` on linear constraints, defined variables, connectivity and the other topologies."""

from collections import Counter

import pytest

import placewise as pw
from placewise_native.frontier import Frontier
from support.extended_models import list_by_brute_force, make_extended_problem

FRONTIER = pw.Solver("frontier")


def make_domination_problem(size, rule):
    return pw.Problem(pw.Board(size), pw.piece("wazir"), [pw.Dominate(), rule])


@pytest.mark.parametrize("first_seed", range(0, 200, 50))
def test_every_task_matches_brute_force(first_seed):
    for seed in range(first_seed, first_seed + 50):
        problem = make_extended_problem(seed)
        expected = list_by_brute_force(problem)
        assert FRONTIER.count(problem).value() == len(expected), seed
        assert sorted(pw.solutions(problem, backend="frontier")) == expected, seed
        assert sorted(FRONTIER.sample(problem, len(expected) + 1)) == expected, seed
        counts = dict(enumerate(FRONTIER.count_by_pieces(problem).value()))
        assert +Counter(counts) == Counter(map(len, expected)), seed


def test_core_filters_by_other_global_constraints():
    """With a goal, the filter needs solutions below the optimum of the supported part."""
    for seed in range(60):
        problem = make_extended_problem(seed, has_parity=True)
        assert sorted(pw.solutions(problem, backend="frontier")) == list_by_brute_force(problem)


def test_connected_dominating_sets_of_grid():
    problem = make_domination_problem(7, pw.Connected())
    assert FRONTIER.count(problem).value() == 1436456861467  # A287690
    assert Frontier().assess(pw.Search(problem), pw.Task.COUNT).seconds < 1
    assert not any(pw.verify(problem, solution) for solution in FRONTIER.sample(problem, 5))


def test_chain_of_definitions_against_variable_order_stays_narrow():
    problem = pw.Problem(pw.Board(5), pw.piece("rook", blocks=True), [pw.Attacks(2)])
    result = FRONTIER.count(problem)
    assert result.value() == pw.count(problem, backend="bitset")
    assert result.stats["width"] < 10_000  # over 200,000 if each variable follows its inputs


def test_minimal_dominating_sets_of_grid():
    result = FRONTIER.count(make_domination_problem(6, pw.Minimal()))
    assert result.value() == 349178  # A290382
    assert result.stats["width"] < 25_000


@pytest.mark.parametrize("wrap", ["mobius", "klein"])
@pytest.mark.parametrize("shape", [(30, 4), (4, 30)])
def test_variable_order_follows_long_side_of_twisted_board(wrap, shape):
    problem = pw.Problem(pw.Board(shape, wrap), pw.piece("king"), [pw.NoAttack()])
    assert FRONTIER.count(problem).stats["width"] < 50


def test_estimates_rooks_on_triangle():
    problem = pw.Problem(pw.Board.triangle(10), pw.piece("rook"), [pw.NoAttack()])
    assert Frontier().assess(pw.Search(problem), pw.Task.COUNT).seconds < 0.1
    assert FRONTIER.count(problem).value() == 55432  # A289709
