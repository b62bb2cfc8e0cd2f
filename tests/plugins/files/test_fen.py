"""FEN as a completion puzzle and as an output format."""

import pytest

import placewise as pw
from placewise.formats import read_solution
from support.puzzle_files import GRID, SOLUTION_CELLS


def write_fen(problem, solution):
    return "".join(pw.get_default_registry().writers["fen"].write(problem, [solution]))


def test_fen_gives_the_preplaced_pieces():
    assert pw.count(pw.parse("8/8/8/8/8/8/8/Q7 w - - 0 1")) == 4
    assert pw.count(pw.parse("r3/4/4/4")) == 6
    assert pw.optimum(pw.parse("Q4/5/5/5/1q3", peaceable=True)) == 4
    mixed = pw.parse("K2/3/2N", pieces=2)
    assert list(map(str, pw.solutions(mixed))) == ["K . .\n. . .\n. . N"]


def test_peaceable_piece_count_includes_both_armies():
    problem = pw.parse("Q4/5/5/5/1q3", peaceable=True, pieces=4)
    assert pw.Total(4) in problem.rules
    assert problem.goal is None


@pytest.mark.parametrize(
    "moves", ["nightrider", "semiqueen", "queen+knight", "rider:1:3", "king+camel", "princess"]
)
def test_fen_gives_a_fairy_piece_no_chess_letter(moves):
    pieces = [pw.piece(moves), pw.piece("knight"), pw.piece("queen", colour="black")]
    problem = pw.Problem(pw.Board((2, 3)), pieces)
    placements = [pw.Placement(((0, index),), piece.name) for index, piece in enumerate(pieces)]
    solution = pw.Solution.of(problem, placements)

    fen = write_fen(problem, solution)

    assert fen[0].upper() not in "KQRBNP"
    assert fen[1:] == "Nq/3\n"
    assert read_solution(problem, pw.Source("solution", fen)) == solution


def test_fen_keeps_q_for_the_queens_of_a_region_grid():
    assert write_fen(GRID, pw.Solution.of(GRID, SOLUTION_CELLS)) == "1Q2/3Q/Q3/2Q1\n"
