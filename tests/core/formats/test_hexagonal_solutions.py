"""Solutions on hexagonal and twisted boards, and with blockers, are written and read back."""

import json
import re
from random import Random

import pytest

import placewise as pw
from placewise.formats import read_solution

ROOK, QUEEN, BLOCKER = map(pw.piece, ["rook", "queen", "blocker"])
HEXAGON = pw.Problem(pw.Board.hexagon(3), ROOK)
HEXAGON_CELLS = ((0, 1), (1, 3), (2, 0), (4, 2))
HEXAGON_TEXT = "  . R .\n . . . R\nR . . . .\n . . . .\n  R . ."
BOARDS = [
    *(pw.Board.hexagon(side) for side in (1, 2, 3, 14)),
    *(pw.Board.triangle(side) for side in (1, 2, 3, 5)),
    pw.Board.hexagon(3, holes="c3,a5", walls="e1"),
    pw.Board.triangle(4, holes="b2", walls="a4"),
]


def strip_lines(text):
    return re.sub(r"(?m)^ +", "", text)


def convert_to_digits(text):
    return re.sub("[._#]", "0", text).replace("R", "1")


RETYPINGS = {
    "unchanged": str,
    "no indentation": strip_lines,
    "first line stripped": str.strip,
    "no spaces": lambda text: text.replace(" ", ""),
    "double spaces": lambda text: text.replace(" ", "  "),
    "tabs": lambda text: text.replace(" ", "\t"),
    "commas": lambda text: strip_lines(text).replace(" ", ","),
    "staggered table": lambda text: re.sub(r"(?<=\S) ", "  ", text).replace(" ", ";"),
    "CRLF": lambda text: text.replace("\n", " \r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: text.replace("\n", "\n\n"),
    "title and footer": lambda text: f"Solution 1:\n{text}\nFound in 3 ms",
    "code fence": lambda text: f"```\n{text}\n```",
    "dashes": lambda text: text.replace(".", "-"),
    "digits": convert_to_digits,
    "digits without spaces": lambda text: convert_to_digits(text).replace(" ", ""),
    "nested list": lambda text: json.dumps([line.split() for line in text.splitlines()]),
}


def parse_solution(problem, text):
    return read_solution(problem, pw.Source("solution", text))


def write_solution(format_name, solution):
    writer = pw.get_default_registry().writers[format_name]
    return "".join(writer.write(solution.problem, [solution]))


def sample_solutions(problem):
    """Yield random placements, valid or not, from none to one on every cell."""
    random, names = Random(1), list(problem.pieces_by_name)
    for density in (0, 0.2, 0.5, 0.8, 1):
        cells = [cell for cell in problem.board.cells if random.random() < density]
        yield pw.Solution.of(
            problem, [pw.Placement((cell,), random.choice(names)) for cell in cells]
        )


def test_rows_are_staggered_with_and_without_marks():
    assert str(pw.Solution.of(HEXAGON, HEXAGON_CELLS)) == HEXAGON_TEXT
    triangle = pw.Problem(pw.Board.triangle(3, holes="a1", walls="c1"), ROOK)
    text = pw.Solution.of(triangle, [(1, 0), (1, 1), (0, 2)]).format(marked=[(1, 0), (1, 1)])
    assert text == "     .\n  [R] [R]\n _   .   #"


@pytest.mark.parametrize("retyping", RETYPINGS)
def test_retyped_picture_gives_the_same_solution(retyping):
    for board in BOARDS:
        for solution in sample_solutions(pw.Problem(board, ROOK)):
            text = RETYPINGS[retyping](str(solution))
            assert parse_solution(solution.problem, text) == solution, text


@pytest.mark.parametrize("pieces", [[ROOK], [QUEEN, BLOCKER, pw.piece("bishop")]], ids=len)
@pytest.mark.parametrize(
    "board", [*BOARDS, pw.Board((3, 4), "mobius"), pw.Board(4, "klein")], ids=str
)
def test_every_text_format_is_read_back(board, pieces):
    problem = pw.Problem(board, pieces)
    format_names = ["board", "pairs", "jsonl", *["fen"] * (board.outline == "box")]
    for solution in sample_solutions(problem):
        texts = [write_solution(format_name, solution) for format_name in format_names]
        for text in [*texts, solution.format(marked=board.cells[::2])]:
            assert parse_solution(problem, text) == solution, text


@pytest.mark.parametrize(
    "board", [pw.Board.triangle(5), pw.Board((3, 4), "mobius"), pw.Board((3, 4), "klein")], ids=str
)
def test_picture_of_identical_tiles_is_read_back(board):
    problem = pw.Problem(board, pw.tile("tromino", "#./##"), [pw.Total(3)])
    solutions = list(pw.Solver("backtrack", jobs=1).solutions(problem, 100))
    assert solutions
    assert [parse_solution(problem, str(solution)) for solution in solutions] == solutions


@pytest.mark.parametrize(
    "text",
    ["b5 d4 a3 c1", "[[0, 1], [1, 3], [2, 0], [4, 2]]", "0 1\n1 3\n2 0\n4 2", f"3\n{HEXAGON_TEXT}"],
)
def test_other_notations_on_a_hexagon(text):
    assert parse_solution(HEXAGON, text).cells == HEXAGON_CELLS


def test_marked_region_label_at_the_apex():
    regions = {"A": [(0, 0), (1, 0)], "B": [(1, 1), (2, 2)], "C": [(2, 0), (2, 1)]}
    problem = pw.Problem(pw.Board.triangle(3), pw.Piece("star"), [pw.PerRegion(1, regions=regions)])
    assert parse_solution(problem, "  A*\n A B\nC C* B*").cells == ((0, 0), (2, 1), (2, 2))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2 4 1 3 5", "a list of columns needs square cells, but the board is a hexagon of side 3"),
        ("2\n4\n1\n3\n5", "a list of columns needs square cells"),
        ("1R3/3R1/R4/5/2R2", "FEN needs square cells"),
        (". . . . .\n" * 5, "line 1: this row has 5 cells, but row 1 of a hexagon of side 3 has 3"),
        (HEXAGON_TEXT.replace("R . . . .", "R . . ."), "line 3: this row has 4 cells"),
        (HEXAGON_TEXT.rpartition("\n")[0], "the picture has 4 rows, but the board is a hexagon"),
        (f"{HEXAGON_TEXT}\n\n{HEXAGON_TEXT}", "give one solution at a time"),
        ("e5", "e5 is off the board"),
    ],
)
def test_text_that_does_not_fit_a_hexagon_is_rejected(text, message):
    with pytest.raises(pw.BadInput, match=message):
        parse_solution(HEXAGON, text)


@pytest.mark.parametrize("format_name", ["columns", "fen"])
def test_formats_for_square_cells_decline_a_hexagon(format_name):
    solution = pw.Solution.of(HEXAGON, [(row, row) for row in range(5)])
    with pytest.raises(pw.BadInput, match=f"the format {format_name} needs"):
        write_solution(format_name, solution)


@pytest.mark.parametrize("text", ["Q P Q\n. . #", "♛ ◆ ♛\n. . #", "Qa2 Pb2 Qc2", "QPQ/3"])
def test_blocker_differs_from_a_queen_and_a_wall(text):
    solution = parse_solution(pw.Problem(pw.Board((2, 3), walls="c1"), [QUEEN, BLOCKER]), text)
    assert [placement.piece for placement in solution] == ["queen", "blocker", "queen"]
    assert (str(solution), write_solution("fen", solution)) == ("Q P Q\n. . #", "QPQ/3\n")
