"""Conditions, weight formulas and `for` make a TOML file depend on its size."""

import pytest

import placewise as pw
from support.puzzle_files import get_error_message

QUEENS = 'board = 4\npieces = "queen"\n'


def test_conditions_select_cells():
    problem = pw.parse(
        """
        board = { holes = "column > row", walls = "row == n-1 and column == 0" }
        pieces = "queen"
        rules = [
          { kind = "given", squares = "row + column == 2" },
          { kind = "per-region", at_most = 1, regions = { top = "row < 2", corner = "c1" } },
        ]
        """,
        3,
    )

    assert problem.board == pw.Board(3, holes="b3 c3 c2", walls="a1")
    assert problem.rules[0] == pw.Given(((1, 1),))  # not the hole or the wall
    assert problem.rules[1].cells_by_region == {
        "top": ((0, 0), (1, 0), (1, 1)),
        "corner": ((2, 2),),
    }


def test_condition_names_the_layer():
    problem = pw.parse('board = { size = [2, 1, 2], holes = "layer > column" }\npieces = "rook"')

    assert problem.board.holes == {(1, 0, 0)}


@pytest.mark.parametrize(
    ("weights", "expected"),
    [
        ('"2row - column + n"', {(0, 0): 2, (0, 1): 1, (1, 0): 4, (1, 1): 3}),
        ('{ "row == column" = "n", a1 = -1 }', {(0, 0): 2, (1, 1): 2, (1, 0): -1}),
        ("3", {(0, 0): 3, (0, 1): 3, (1, 0): 3, (1, 1): 3}),
    ],
)
def test_weights_are_given_by_formula(weights, expected):
    problem = pw.parse(f'pieces = "rook"\ngoal = {{ kind = "most", weights = {weights} }}', 2)

    assert problem.goal == pw.most(weights=expected)


def test_single_row_of_weights_is_a_picture():
    problem = pw.parse('pieces = "rook"\ngoal = { kind = "most", weights = "3 -1 2e+00" }')

    assert problem.goal == pw.most(weights={(0, 0): 3, (0, 1): -1, (0, 2): 2})


def test_loop_repeats_pieces_and_rules():
    problem = pw.parse(
        """
        pieces = [{ for = "k in 1..n-1", moves = "leaper:{k}:{k+1}" }, "king"]
        rules = [
          { for = "k in 1..2", kind = "total", exactly = "2k", piece = "leaper:{k}:{k+1}" },
          { for = "each piece", kind = "per-row", at_most = 1 },
          { for = ["i in 0..1", "j in i+1..2"], kind = "blocked", squares = [["i", "j"]] },
          { for = "k in 1..0", kind = "no-attack" },
        ]
        """,
        3,
    )

    names = ["leaper:1:2", "leaper:2:3", "king"]
    assert problem.pieces == tuple(map(pw.piece, names))
    assert problem.rules == (
        pw.Total(2, piece=names[0]),
        pw.Total(4, piece=names[1]),
        *(pw.PerRow(at_most=1, piece=name) for name in names),
        *(pw.Blocked((cell,)) for cell in [(0, 1), (0, 2), (1, 2)]),
    )


def test_braces_outside_a_loop_are_text():
    assert pw.parse('board = 2\npieces = { name = "{n}" }').pieces[0].name == "{n}"


def test_tile_is_given_by_its_size():
    problem = pw.parse('pieces = { name = "bar", tile = { size = "1xn" } }', 3)

    assert problem.pieces == (pw.tile("bar", "###"),)


def test_size_may_use_functions():
    assert pw.parse('board = "max(n,3)xmin(n,3)"\npieces = "rook"', 2).board == pw.Board((3, 2))


@pytest.mark.parametrize(
    ("entry", "expected_message"),
    [
        ("for = 'k in 1...3', kind = 'no-attack'", 'line 3: rule 1: for: expected "k in 1..n"'),
        ("for = 'n in 1..3', kind = 'no-attack'", "line 3: rule 1: for: the name 'n' is in use"),
        ("for = 'k in 1..m', kind = 'no-attack'", "line 3: rule 1: for: unknown name 'm'"),
        ("for = 3, kind = 'no-attack'", "for: expected one line of text"),
        ("for = 'each piece', kind = 'dominate', piece = 'queen'", "without the key piece"),
        ("for = 'each piece', kind = 'exact-cover'", "unknown key 'piece'"),
        ("for = 'k in 1..2', kind = 'dominate', piece = '{j}'", "line 3: rule 1: unknown name 'j'"),
        ("for = 'k in 1..2', kind = 'dominate', piece = 'q{k}'", "line 3: rule 1: unknown piece"),
        ("kind = 'given', squares = 'rwo < 2'", "line 3: rule 1: squares: unknown name 'rwo'"),
        ("kind = 'given', squares = 'layer < 2'", "unknown name 'layer'"),
        ("kind = 'given', squares = 'row <'", "is not a formula"),
        ("kind = 'given', squares = '1 // row < 2'", "divides by zero"),
    ],
)
def test_error_names_cause_and_line(entry, expected_message):
    assert expected_message in get_error_message(f"{QUEENS}rules = {{ {entry} }}")


@pytest.mark.parametrize(
    "text",
    [
        QUEENS + "rules = { for = 'k in 1..1000^6', kind = 'no-attack' }",
        QUEENS + "rules = { for = ['i in 1..1000^6', 'j in 1..0'], kind = 'no-attack' }",
        QUEENS + "rules = [{ for = 'k in 1..999', kind = 'maximal' }, 'no-attack']",
        "board = 4\npieces = { tile = { size = '1000^3' } }",
        "board = 2000\npieces = 'king'\nrules = { kind = 'given', squares = 'row < 1' }",
    ],
)
def test_expansion_is_bounded(text):
    with pytest.raises(pw.TooLarge, match="expansion size"):
        pw.parse(text)
