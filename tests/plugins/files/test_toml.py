"""The TOML format expresses every built-in rule, and its errors name their cause."""

from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings

import placewise as pw
from placewise.testing.cases import RawConstraint, make_row_problem
from placewise.testing.strategies import problems
from placewise_files.toml.rules import RULE_CLASS_NAMES
from support import paths
from support.puzzle_files import export_problem, get_error_message

QUEENS = 'board = 4\npieces = "queen"\n'


@settings(max_examples=200)
@given(problems())
def test_random_problem_round_trips(problem):
    assert pw.parse(export_problem("toml", problem)) == problem


@pytest.mark.parametrize(
    "problem",
    [
        pw.puzzle("queens", 0),
        pw.puzzle("queens", 1_000_000, given=[(5, 7)], holes=[(0, 0)]),
        pw.puzzle("pentominoes", "3x4x5"),
        pw.puzzle("peaceable", 5, wrap="torus"),
        pw.Problem(
            pw.Board((2, 1)),
            pw.Piece('a "♛" \\', colour="red"),
            [pw.PerRegion(1, regions={"x y": "a1 a2", "": [], ".": "a1"}), pw.Given([])],
            pw.fewest(weights={(0, 0): -12, (1, 0): 0}),
        ),
        pw.Problem(pw.Board(2), pw.Piece("L", shapes=frozenset({((0, 0), (0, 1)), ((0, 0),)}))),
        replace(pw.puzzle("kings", 2), goal=pw.most(weights={})),
    ],
    ids=str,
)
def test_edge_case_round_trips(problem):
    assert pw.parse(export_problem("toml", problem)) == problem


def test_export_is_readable():
    weights = {(0, 0): 12, (1, 1): -1}
    rule = pw.PerRegion(at_most=1, regions={"top row": "a2 b2", "left": "a1 a2"})
    problem = pw.Problem(pw.Board(2), pw.piece("rook"), [rule], pw.most(weights=weights), "demo")
    assert export_problem("toml", problem) == (
        'name = "demo"\n\n[board]\nsize = "2x2"\n\n[[pieces]]\nmoves = "rook"\n\n'
        '[[rules]]\nkind = "per-region"\nat_most = 1\n'
        'regions = { "top row" = "a2 b2", left = "a2 a1" }\n\n'
        '[goal]\nkind = "most"\nweights = """\n12  .\n . -1\n"""\n'
    )


def test_every_built_in_rule_has_a_kind():
    exports = [getattr(pw, name) for name in pw.__all__]
    rules = {item for item in exports if isinstance(item, type) and issubclass(item, pw.Rule)}
    assert {getattr(pw, name) for name in RULE_CLASS_NAMES.values()} == rules - {pw.Rule}
    with pytest.raises(pw.BadInput, match="cannot express the rule RawConstraint"):
        export_problem("toml", make_row_problem(2, [RawConstraint((0,), 0, 1)]))


def test_file_with_variable_size_gives_a_sequence(run_cli):
    Path("points.toml").write_text(
        'pieces = {name = "point"}\nrules = ["no-three-in-line", {kind = "total", exactly = "2n"}]'
    )
    assert run_cli("count points.toml 2..5").stdout == "2 1\n3 2\n4 11\n5 32\n"  # A000755
    Path("strip.toml").write_text('board = "2xn"\npieces = {tile = "##"}\nrules = "exact-cover"')
    assert run_cli("count strip.toml 1..5").stdout == "1 1\n2 2\n3 3\n4 5\n5 8\n"
    assert "needs a size" in run_cli("count strip.toml").stderr
    assert "one number for n" in run_cli("count strip.toml 3x3").stderr


def test_example_files_match_the_python_api():
    camels = pw.puzzle("chess", 5, piece="camel", wrap="torus")
    assert pw.puzzle(paths.EXAMPLES / "camels.toml", 5) == replace(camels, name="camels")
    yard = pw.puzzle(paths.EXAMPLES / "courtyard.toml").board
    assert yard == pw.Board(6, holes="c3 c4 d3 d4", walls="d6 b5 f4 a3 e2 c1")
    assert pw.count(pw.puzzle(paths.EXAMPLES / "tetrominoes.toml", 2)) == 2
    assert pw.puzzle(paths.EXAMPLES / "treasure.toml").goal.weights[5] == ((1, 1), 9)
    for name in ("grid.txt", "star-battle.txt", "akari.txt"):
        assert pw.count(pw.puzzle(paths.EXAMPLES / name), backend="backtrack") == 1


def test_pictures_and_formulas_give_cells():
    box = pw.parse('pieces = "rook"\nboard.picture = """\n.#\n..\n\n_.\n..\n"""')
    assert box.board == pw.Board((2, 2, 2), holes=[(1, 0, 0)], walls=[(0, 0, 1)])
    drawn = pw.parse('pieces = "rook"\nrules = {kind = "given", picture = "R.\\n.R"}')
    assert drawn.rules == (pw.Given(((0, 0), (1, 1))),)
    corner = pw.parse('pieces = "rook"\nboard = {dimensions = 3, holes = [[0, 0, "n-1"]]}', 3)
    assert corner.board.holes == {(0, 0, 2)}


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        (QUEENS + "ruels = []", "line 3: unknown key 'ruels'; did you mean 'rules'?"),
        (QUEENS + "[[rules]]\nkind = 'total'\nexacty = 4", "line 5: rule 1: unknown key 'exacty'"),
        (QUEENS + "rules = ['no-atack']", "did you mean 'no-attack'?"),
        (QUEENS + "rules = [{kin = 'total'}]", "the table has 'kin' but no key 'kind'"),
        (QUEENS + "rules = ['among']", "among needs the key 'cells'"),
        (QUEENS + "rules = [{kind = 'dominate', total = 'no'}]", "total: expected true or false"),
        (
            QUEENS + "rules = ['dominate', {kind = 'given', squares = 'e5'}]",
            "line 3: rule 2: squares:",
        ),
        (QUEENS + "rules = [{kind = 'given', squares = [0, 1]}]", "expected squares"),
        (QUEENS + "goal = {kind = 'most', wieghts = {}}", "did you mean 'weights'?"),
        (QUEENS + "goal = {kind = 'most', weights = {a4 = 1, '(0,0)' = 2}}", "two weights"),
        (QUEENS + "goal = {kind = 'most', weights = '1 2 3'}", "row 1: this row has 3 cells"),
        (QUEENS + "name = ", "line 3: not valid TOML"),
        ("board = 4\npieces = 'quen'", "line 2: piece 1: unknown piece 'quen'"),
        (QUEENS + "rules = {kind = 'dominate', piece = 'rok'}", "line 3: rule 1: unknown piece"),
        (QUEENS + "goal = {kind = 'most', piece = 'rok'}", "line 3: goal: unknown piece 'rok'"),
        ("pieces = 'queen'\nboard = [4, 'm']", "line 2: board: size: unknown name 'm'"),
        (QUEENS + "name = 'x'\nrules = 'x'", "the text: rule 1: unknown kind 'x'"),  # on two lines
        ("[board]\nsize = 4\npieces = 'queen'", "line 3: board: unknown key 'pieces'; move it"),
        ("[board]\nsize = 4", "the key pieces is missing"),
        ("pieces = 'queen'\nboard.picture = '.Q'", "the picture has 'Q'"),
        ("board = 4\npieces = {moves = 'queen', color = 'red'}", "did you mean 'colour'?"),
        ("board = 4\npieces = {tile = ' #/##'}", "row 2: this row has 2 cells"),
        ("board = 4\npieces = {shapes = [[[1, 1]]]}", "needs the cell [0, 0]"),
        ('board = 4\npieces = {name = "\\u001b[2J"}', "one line of text"),
    ],
)
def test_error_names_cause_and_line(text, expected_message):
    assert expected_message in get_error_message(text)
