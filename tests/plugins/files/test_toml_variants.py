"""TOML expresses hexagonal and twisted boards, blocking pieces and the rules of the variants."""

from dataclasses import replace

import pytest

import placewise as pw
from support.puzzle_files import export_problem, get_error_message

ROOKS = 'board = 4\npieces = "rook"\n'
HEXAGON = pw.Board.hexagon(2, holes=[(0, 0)], walls=[(2, 2)])
DIRECTED = pw.Piece("pawn", leaps={(1, 1)}, rides={(0, 1)}, hops={(1, 0)}, blocks=True)


@pytest.mark.parametrize("picture", [" _ .\n. . .\n . #", "_.\n...\n.#", "  _,.\n.,.,.\n.,#"])
def test_hexagon_takes_its_side_from_its_picture(picture):
    problem = pw.parse(f'pieces = "rook"\n[board]\nshape = "hexagon"\npicture = """\n{picture}"""')

    assert problem == pw.Problem(HEXAGON, pw.piece("rook"), name="toml")


def test_triangle_takes_its_side_from_its_weights():
    problem = pw.parse(
        'board.shape = "triangle"\npieces = "rook"\n'
        'goal = { kind = "most", weights = """\n -12\n3  45""" }'
    )

    assert problem.board == pw.Board.triangle(2)
    assert problem.goal == pw.most(weights={(0, 0): -12, (1, 0): 3, (1, 1): 45})


def test_n_is_the_side_of_a_hexagon():
    text = 'board.shape = "hexagon"\npieces = "rook"\nrules = { kind = "total", exactly = "n" }'

    assert pw.parse(text, 3).rules == (pw.Total(3),)


def test_written_picture_is_the_text_output():
    problem = pw.Problem(HEXAGON, pw.piece("rook"))

    assert f'"""\n{pw.Solution.of(problem, [])}\n"""' in export_problem("toml", problem)


def test_steps_on_hexagonal_cells_are_literal():
    text = 'board = { shape = "triangle" }\npieces = { moves = "wazir", leaps = [[2, 1]] }'

    (piece,) = pw.parse(text, 3).pieces

    assert piece.leaps == {(2, 1), (0, 1), (1, 0), (1, 1), (0, -1), (-1, 0), (-1, -1)}


def test_maximal_refers_to_later_rules_by_default():
    problem = pw.parse(ROOKS + 'rules = ["maximal", "no-attack", { kind = "total", at_least = 1 }]')

    assert problem.rules[0] == pw.Maximal((pw.NoAttack(),))


@pytest.mark.parametrize(
    "board", [HEXAGON, pw.Board.triangle(3, walls=[(0, 0)]), pw.Board((3, 4), "klein")], ids=str
)
def test_pieces_round_trip(board):
    pieces = [
        pw.piece("queen", blocks=True),
        pw.piece("blocker"),
        pw.piece("blocker", colour="red"),
        pw.piece("grasshopper"),
        pw.Piece("post", blocks=True),
        replace(pw.piece("knight"), attackable=True),
        replace(pw.tile("L", "##/#.", flips=False), blocks=True),
        pw.tile("bar", "##", turns=False),
        replace(DIRECTED, tiling=board.topology.tiling),
    ]
    problem = pw.Problem(board, pieces)

    assert pw.parse(export_problem("toml", problem)) == problem


@pytest.mark.parametrize("board", [HEXAGON, pw.Board.triangle(3), pw.Board(3)], ids=str)
def test_rules_round_trip(board):
    weights = {(1, 0): -12, (1, 1): 3}
    regions = pw.PerRegion(at_most=1, regions={"AB": [(1, 0)], "C": [(1, 1), (2, 1)]})
    rules = [
        pw.PerLine(at_most=2, moves="rook"),
        pw.Attacks(at_least=1, piece="rook"),
        pw.Connected("rook", "wazir"),
        pw.Irredundant(),
        pw.DistinctDifferences(),
        pw.ForbiddenPattern(".#/##", turns=True, scalings=True),
        pw.ForbiddenPattern([(0, 0), (0, 99)], tilts=True, piece="rook"),
        pw.WeightedSum(-9, weights=weights),
        pw.WeightedSum(at_most=0, weights={}),
        pw.Maximal(),
        pw.Maximal(()),
        pw.Minimal([pw.Dominate(), regions, pw.WeightedSum(at_least=1, weights=weights)], "rook"),
    ]
    problem = pw.Problem(board, pw.piece("rook"), rules)

    assert pw.parse(export_problem("toml", problem)) == problem


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ('pieces = "rook"\nboard.shape = "hex"', "line 2: board: shape cannot be 'hex'"),
        ('pieces = "rook"\nboard = { shape = "hexagon", size = "3x4" }', "line 2: board: shape="),
        ('pieces = "rook"\nboard.picture = " . .\\n. . .\\n . ."', 'shape = "hexagon"'),
        (
            'pieces = "rook"\nboard = { shape = "hexagon", picture = "..\\n..\\n.." }',
            "row 2: this row has 2 cells, but it has 3 on a hexagon of side 2",
        ),
        (
            'pieces = "rook"\nboard = { shape = "hexagon", picture = "..\\n...\\n..\\n." }',
            "the picture has 4 rows, not 3",
        ),
        ('board = 4\npieces = { moves = "rook", blocks = "yes" }', "line 2: piece 1: blocks:"),
        (ROOKS + 'rules = "forbidden-pattern"', "line 3: rule 1: forbidden-pattern needs the key"),
        (ROOKS + 'rules = { kind = "forbidden-pattern", pattern = "#o" }', "line 3: rule 1: patt"),
        (ROOKS + 'rules = { kind = "per-line", moves = "king", exactly = 1 }', "line 3: rule 1:"),
        (ROOKS + 'rules = { kind = "maximal", rules = "no-atack" }', "rules: rule 1: unknown kind"),
        (ROOKS + 'rules = { kind = "maximal", rules = "minimal" }', "other than Maximal"),
        (ROOKS + 'rules = { for = "k in 1..1", ' + "a." * 999 + "a = 1 }", "nested too deeply"),
    ],
    ids=range(12),
)
def test_error_names_cause_and_line(text, expected_message):
    assert expected_message in get_error_message(text)


@pytest.mark.parametrize(
    "text",
    [
        'board = 3\npieces = { moves = "rook", attackable = true }',
        'board = { size = 3, shape = "triangle" }\n'
        'pieces = { name = "bulb", rides = [[0, 1], [0, -1], [1, 0], [-1, 0]] }',
    ],
)
def test_variant_of_akari_is_not_written_as_one(text):
    with pytest.raises(pw.BadInput):
        export_problem("puzzlink", pw.parse(f'{text}\nrules = ["no-attack", "dominate"]'))


def test_hexagonal_board_is_not_written_as_fen(run_cli):
    assert run_cli("solve rooks 2 shape=hexagon --format fen").status == 2
