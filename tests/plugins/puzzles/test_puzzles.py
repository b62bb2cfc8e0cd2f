import pickle
import shlex

import pytest

import placewise as pw
from placewise.cli import ProblemArguments

SMALL_INSTANCES = [
    "queens 4 pieces=max wrap=torus",
    "rooks 4 walls=b2 pieces=max symmetric=half-turn",
    "bishops 4 holes=b2",
    "kings 3x4 wrap=cylinder pieces=any",
    "knights 3 pieces=max",
    "amazons 5 pieces=3",
    "semiqueens 5",
    "nightriders 4 pieces=2",
    "chess 3 army=king:1,knight:2",
    "chess 2 piece=wazir dimensions=3 pieces=any",
    "domination 3x4 total=true",
    "peaceable 3",
    "no-three-in-line 4",
    "costas 3",
    "points 2 forbid=xx",
    "dominoes 4",
    "pentominoes 2x5 repeat=true",
]


def test_every_puzzle_has_small_instance():
    assert {arguments.split()[0] for arguments in SMALL_INSTANCES} == set(
        pw.get_default_registry().puzzles
    )


@pytest.mark.parametrize("arguments", SMALL_INSTANCES)
def test_backends_agree_with_geometric_check(arguments):
    problem = ProblemArguments(shlex.split(arguments)).load_single().problem
    assert pickle.loads(pickle.dumps(problem)) == problem
    report = pw.check(problem, "backtrack,python-constraint,bitset")
    assert report.agreed
    assert report.finished_results[0].solutions > 0
    assert len(report.finished_results) == 3


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("rooks 1x3 walls=b1 pieces=2", 1),  # a wall stops a rider
        ("rooks 1x3 holes=b1 pieces=2", 0),
        ("rooks 1x3 blocked=b1 pieces=2", 0),
        ("kings 1x3 pieces=2", 1),
        ("kings 1x3 pieces=2 wrap=cylinder", 0),
        ("kings 3x1 pieces=2 wrap=cylinder", 1),  # a cylinder joins only left to right
        ("queens 1 wrap=torus", 1),  # no piece attacks itself
        ("domination 1x3 piece=king blocked=b1 pieces=1", 0),
        ("domination 1x3 piece=king holes=c1 pieces=1", 2),
        ("chess 2x2 army=rook:2", 2),  # identical pieces are interchangeable
        ("chess 3 army=king:2,rook:1", 4),
        ("dominoes 2x2x2", 9),
    ],
)
def test_parameter_semantics(run_cli, arguments, expected):
    assert run_cli(f"count {arguments}").stdout == f"{expected}\n"


def test_domination_by_directed_piece():
    pawn = pw.Piece("pawn", leaps={(-1, 0)})
    problem = pw.Problem(pw.Board((3, 1)), pawn, [pw.Dominate()], pw.fewest())
    expected = {((0, 0), (2, 0)), ((1, 0), (2, 0))}
    assert {solution.cells for solution in pw.solutions(problem)} == expected


@pytest.mark.parametrize("piece", ["queen", "amazon", "nightrider", "rider:0:2", "semiqueen"])
def test_huge_board_has_same_violating_cells_as_small_board(piece):
    cells = [(row * 7 % 40, row * row % 37) for row in range(12)]

    def find_violating_cells(side, piece_count):
        problem = pw.puzzle("chess", side, piece=piece, pieces="any")
        violations = pw.verify(problem, pw.Solution.of(problem, cells[:piece_count]))
        return {cell for violation in violations for cell in violation.cells}

    for piece_count in range(2, len(cells)):
        assert find_violating_cells(10**6, piece_count) == find_violating_cells(40, piece_count)


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ("chess 5 piece=leaper:0:0", "goes nowhere"),
        ("chess 5 piece=nite", "unknown piece"),
        ("chess 5", "piece="),
        ("chess 5 army=king", "PIECE:COUNT"),
        ("queens 4x5 symmetric=quarter-turn", "square"),
        ("queens 5 wrap=tours", "did you mean 'torus'"),
        ("queens 5 holes=a1 given=a1", "hole"),
        ("queens 4x4 dimensions=3", "3 dimensions"),
        ("domination 5 total=perhaps", "true or false"),
    ],
)
def test_invalid_parameters_are_reported(run_cli, arguments, expected_message):
    status, _, stderr = run_cli(f"count {arguments}")
    assert status == 2
    assert expected_message in stderr
