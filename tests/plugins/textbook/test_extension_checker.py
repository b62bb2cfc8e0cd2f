"""The textbook backends on linear constraints, defined variables and global constraints."""

from dataclasses import dataclass

import pytest

import placewise as pw
from placewise.testing.cases import make_row_problem
from placewise_textbook import Backtrack
from support.extended_models import RandomExtension, list_by_brute_force, make_extended_problem

GENERAL_BACKENDS = ["scan", "backtrack", "branch-and-bound", "branch-and-bound:order=least-cost"]


def make_rook_problem(size, rule):
    return pw.Problem(pw.Board(size), pw.piece("rook"), [pw.PerRow(1), pw.PerColumn(1), rule])


@pytest.mark.parametrize("backend", GENERAL_BACKENDS)
def test_solutions_match_brute_force(backend):
    for seed in range(80):
        problem = make_extended_problem(seed, has_parity=seed % 3 == 0, size=6)
        assert sorted(pw.solutions(problem, backend=backend)) == list_by_brute_force(problem), seed


def test_permutation_matches_brute_force():
    for seed in range(40):
        problem = make_rook_problem(3, RandomExtension(seed, has_parity=seed % 3 == 0))
        expected = list_by_brute_force(problem)
        assert sorted(pw.solutions(problem, backend="permutation")) == expected, seed


@pytest.mark.parametrize("backend", [*GENERAL_BACKENDS, "permutation"])
def test_defined_variables_prune_partial_assignments(backend):
    result = pw.Solver(backend).count(make_rook_problem(5, pw.DistinctDifferences()))
    assert result.answer == 40  # A008404
    assert result.stats["nodes_by_depth"] == [1, 5, 20, 52, 72, 40]  # unpruned: 60, 120, 120


@dataclass(frozen=True)
class ConnectedRow(pw.Rule):
    def violations(self, solution):
        columns = [column for _, column in solution.cells]
        if columns and columns[-1] - columns[0] >= len(columns):
            yield pw.Violation("the pieces are not consecutive")

    def encode(self, choices):
        size = len(choices)
        yield pw.Connectivity(range(size), [(index - 1, index) for index in range(1, size)])


@pytest.mark.parametrize("backend", GENERAL_BACKENDS)
def test_propagator_prunes_partial_assignments(backend):
    result = pw.Solver(backend).count(make_row_problem(20, [ConnectedRow()]))
    assert result.answer == result.stats["nodes"] == 1 + 20 * 21 // 2  # of 2**20 subsets


def test_estimate_includes_time_of_checker():
    def estimate_seconds(rule):
        return Backtrack().assess(pw.Search(make_rook_problem(7, rule)), pw.Task.COUNT).seconds

    assert estimate_seconds(pw.DistinctDifferences()) > 2 * estimate_seconds(pw.Total(7))
