"""Symmetry groups and the class counts that are computed from them."""

from itertools import permutations

import pytest
from hypothesis import assume, given, settings

import placewise as pw
from placewise.problem.symmetry import generate_group
from placewise.testing import (
    check_backend,
    check_symmetries,
    enumerate_solutions,
    strategies,
)
from support import paths

PUZZLE_DIRECTORY = paths.TEST_DATA / "faults" / "solving"
FRONTIER = pw.get_default_registry().backends["frontier"]()


@pytest.mark.parametrize("backend", ["auto", "backtrack", "bitset", "frontier"])
@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("rooks 5 wrap=cylinder --symmetry shifts", 8),
        ("rooks 4 wrap=cylinder --symmetry shifts", 3),
        ("rooks 5 wrap=cylinder --distinct", 23),
        ("rooks 5 wrap=torus --symmetry shifts", 4),
    ],
)
def test_class_count_on_wrapped_board(run_cli, backend, arguments, expected):
    assert run_cli(f"count {arguments} --backend {backend}") == (0, f"{expected}\n", "")


def test_class_count_of_queens_on_cylinder(run_cli):
    assert run_cli("count queens 13 wrap=cylinder --symmetry shifts") == (0, "96\n", "")


@pytest.mark.parametrize("backend", ["auto", "bitset"])
@pytest.mark.parametrize(
    ("file_name", "expected"), [("corner-weight.toml", 90), ("corner-weight-9.toml", 1397)]
)
def test_class_count_with_symmetric_rule_and_uneven_weights(run_cli, backend, file_name, expected):
    outcome = run_cli(f"count --distinct --backend {backend}", PUZZLE_DIRECTORY / file_name)

    assert outcome == (0, f"{expected}\n", "")


def test_generated_group_is_closed():
    generators = {(0, 1, 2, 3), (1, 0, 2, 3), (1, 2, 3, 0)}

    assert generate_group(generators, lambda: None) == sorted(permutations(range(4)))


def test_merged_constraints_do_not_hide_a_symmetry():
    board = pw.Board((2, 3), wrap="torus")
    problem = pw.Problem(board, pw.piece("knight"), [pw.NoAttack(), pw.PerRow(0)])

    assert len(pw.compute_symmetry_group(problem)) == 4


@settings(max_examples=40)
@given(strategies.symmetric_problems())
def test_class_count_equals_brute_force_orbit_count(problem):
    assume((solutions := enumerate_solutions(problem)) is not None)

    check_symmetries(problem, solutions)
    assert check_backend(FRONTIER, problem, solutions)
