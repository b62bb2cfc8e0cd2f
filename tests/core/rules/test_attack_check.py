"""The fast attack checks agree with walking along each ride."""

import random
from itertools import product
from pathlib import Path

import pytest

import placewise as pw
from placewise.rules.attack_check import iter_attacks, iter_nearest_attacks
from placewise.rules.wrapped_attack_check import iter_wrapped_attacks


@pytest.mark.parametrize("wrap", ["torus", "cylinder", "mobius", "klein"])
def test_wrapped_check_finds_same_attackers_as_walking(wrap):
    rng = random.Random(1)
    steps = [step for step in product(range(-4, 5), repeat=2) if any(step)]
    for _ in range(400):
        board = pw.Board((rng.randint(2, 9), rng.randint(2, 9)), wrap)
        piece = pw.Piece("piece", rng.sample(steps, 1), rng.sample(steps, rng.randint(1, 2)))
        true_variables = sorted(rng.sample(range(board.area), rng.randint(2, 4)))
        solution = pw.Solution(pw.Problem(board, piece), true_variables)
        actual, expected = set(iter_wrapped_attacks(solution)), set(iter_attacks(solution))
        assert actual <= expected
        assert {source for source, _ in actual} == {source for source, _ in expected}


@pytest.mark.parametrize("dimensions", [2, 3])
def test_nearest_check_finds_same_attackers_as_walking(monkeypatch, dimensions):
    monkeypatch.setattr("placewise.rules.attack_check.MAX_CACHED_AREA", 0)
    rng = random.Random(2)
    steps = [step for step in product(range(-2, 3), repeat=dimensions) if any(step)]
    for _ in range(300):
        shape = [rng.randint(3, 5) for _ in range(dimensions)]
        hole, *walls = rng.sample(pw.Board(shape).cells, 3)
        pieces = [pw.Piece(name, rng.sample(steps, 1), rng.sample(steps, 3)) for name in "AB"]
        problem = pw.Problem(pw.Board(shape, holes=[hole], walls=walls), pieces)
        cells = rng.sample(problem.board.cells, 5)
        placements = [pw.Placement((cell,), rng.choice("AB")) for cell in cells]
        solution = pw.Solution.of(problem, placements)
        actual, expected = set(iter_nearest_attacks(solution)), set(iter_attacks(solution))
        assert actual <= expected
        assert {source for source, _ in actual} == {source for source, _ in expected}


@pytest.mark.parametrize("wrap", ["none", "torus", "klein"])
def test_large_board_check_reports_only_unblocked_attacks(monkeypatch, wrap):
    rng, pieces = random.Random(3), [pw.piece("queen"), pw.piece("blocker")]
    problem = pw.Problem(pw.Board(7, wrap), pieces, [pw.NoAttack()])
    solutions = [
        pw.Solution.of(
            problem,
            [
                pw.Placement((cell,), rng.choice(pieces).name)
                for cell in rng.sample(problem.board.cells, 8)
            ],
        )
        for _ in range(50)
    ]
    expected = [{frozenset(item.cells) for item in problem.violations(each)} for each in solutions]
    for module in "attack_check", "wrapped_attack_check", "no_attack":
        monkeypatch.setattr(f"placewise.rules.{module}.MAX_CACHED_AREA", 0)
    actual = [{frozenset(item.cells) for item in problem.violations(each)} for each in solutions]
    assert actual == expected


@pytest.mark.parametrize(("side", "status"), [(5003, 0), (5001, 1)])
def test_large_torus_is_verified(run_cli, side, status):
    """Queens a knight's move apart solve a torus unless 2 or 3 divides its side."""
    Path("board.txt").write_text(" ".join(str(2 * row % side) for row in range(side)))
    assert run_cli(f"verify queens {side} wrap=torus -s board.txt").status == status
