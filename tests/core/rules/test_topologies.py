"""Rules on hexagonal cells and twisted boards."""

from itertools import combinations, product
from random import Random

import pytest

import placewise as pw
from placewise.rules.symmetric import get_motions

STEPS = [step for step in product(range(-2, 3), range(-4, 5)) if any(step)]


def make_random_board(rng):
    if rng.random() < 0.3:
        board = rng.choice([pw.Board.hexagon(rng.randint(1, 3)), pw.Board.triangle(4)])
    else:
        board = pw.Board((rng.randint(1, 5), rng.randint(1, 5)), rng.choice(["mobius", "klein"]))
    excluded = rng.sample(board.cells, rng.randint(0, min(3, board.area)))
    return pw.Board(board.shape, board.wrap, excluded[1::2], excluded[::2], board.outline)


def make_random_piece(rng, name, board, shared_rides):
    rides = {ride for ride in shared_rides if rng.random() < 0.7}
    leaps = rng.sample(STEPS, rng.randint(0, 2))
    return pw.Piece(name, leaps, rides, colour=name, tiling=board.topology.tiling)


def assert_encoding_matches_check(problem, variable_sets):
    for variables in variable_sets:
        is_accepted = not problem.model.find_violated(set(variables))
        solution = pw.Solution(problem, list(variables))
        assert is_accepted == (not any(problem.violations(solution))), (problem, solution)


@pytest.mark.parametrize("seed", range(60))
def test_attack_encodings_match_the_checks_for_asymmetric_pieces(seed):
    rng = Random(seed)
    board, (row, column) = make_random_board(rng), rng.choice([*STEPS, *[(1, 1)] * 20])
    rides = sorted(set(product((row, -row), (column, -column))))
    pieces = [make_random_piece(rng, name, board, rides) for name in ("white", "black")]
    problem = pw.Problem(board, pieces, [pw.NoAttack(between_colours=seed % 4 == 0)])
    assert_encoding_matches_check(problem, combinations(range(len(problem.choices)), 2))

    problem = pw.Problem(board, pieces[0], [pw.Dominate(total=True)])
    for variable in range(len(problem.choices)):
        violations = problem.violations(pw.Solution(problem, [variable]))
        rows = zip(board.cells, problem.rules[0].encode(problem.choices), strict=True)
        expected = [cell for cell, constraint in rows if variable not in constraint.literals]
        assert [violation.cells[0] for violation in violations] == expected


@pytest.mark.parametrize("board", [pw.Board.hexagon(3), *map(pw.Board.triangle, (4, 5))], ids=str)
def test_symmetric_encoding_matches_the_check(board):
    for motion in get_motions(board):
        problem = pw.Problem(board, pw.Piece("point"), [pw.Symmetric(motion)])
        solutions = list(pw.solutions(problem.with_rules(pw.Total(at_most=6)), backend="backtrack"))
        assert len(solutions) > 1
        assert not any(any(problem.violations(solution)) for solution in solutions)
        assert_encoding_matches_check(problem, combinations(range(board.area), 2))


def count_nonattacking(board, moves, total=None, **options):
    rules = [pw.NoAttack(), *([] if total is None else [pw.Total(total)])]
    problem = pw.Problem(board, pw.piece(moves), rules)
    return pw.count(problem, backend="backtrack", **options)


def test_rooks_on_a_hexagon_match_a002047_and_a309260():
    cases = [(pw.Board.hexagon(side), "rook", 2 * side - 1) for side in range(1, 6)]
    assert [count_nonattacking(*case) for case in cases] == [1, 2, 6, 28, 244]
    assert [count_nonattacking(*case, distinct=True) for case in cases] == [1, 1, 1, 5, 29]


def test_rooks_on_a_triangle_match_a289709():
    counts = [count_nonattacking(pw.Board.triangle(side), "rook") for side in range(1, 8)]
    assert counts == [2, 4, 10, 28, 84, 272, 946]


def test_queens_on_a_mobius_strip_match_a137279():
    counts = [count_nonattacking(pw.Board(n, "mobius"), "queen", (n + 1) // 2) for n in range(1, 9)]
    assert counts == [1, 4, 0, 16, 40, 192, 560, 3328]


@pytest.mark.parametrize("board", [pw.Board.hexagon(3, walls="c3"), pw.Board.triangle(7)], ids=str)
def test_no_three_in_line_matches_the_check_and_keeps_the_symmetries(board):
    problem = pw.Problem(board, pw.Piece("point"), [pw.NoThreeInLine()])
    assert_encoding_matches_check(problem, combinations(range(board.area), 3))
    assert len(pw.compute_symmetry_group(problem)) == len(board.topology.get_isometries())


def test_rows_and_columns_are_the_numbered_and_the_lettered_lines():
    rules = [pw.PerRow(1), pw.PerColumn(1)]
    triangle = pw.Problem(pw.Board.triangle(4), pw.Piece("point"), rules)
    (solution,) = pw.solutions(triangle, backend="backtrack")
    assert solution.cells == triangle.board.parse_cells("a4 b3 c2 d1")
    assert not any(triangle.violations(solution))
    mobius = pw.Problem(pw.Board(4, "mobius"), pw.Piece("point"), rules)
    assert pw.count(mobius, backend="backtrack") == 24
