"""Judging on hexagonal and twisted boards, and with blockers."""

import json
import re
from functools import cache

import pytest

import placewise as pw
from placewise_judge.api import Exercise, Judge
from support.judge_outputs import judge_text

ROOK = pw.piece("rook")


def make_rooks(board, count):
    return pw.Problem(board, ROOK, [pw.NoAttack(), pw.Total(count)])


HEXAGON = make_rooks(pw.Board.hexagon(4), 7)
BLOCKED_ROOKS = pw.Problem(
    pw.Board(3),
    [ROOK, pw.piece("blocker")],
    [pw.NoAttack(), pw.Total(4, piece="rook"), pw.Total(2, piece="blocker")],
)
PROBLEMS = [
    HEXAGON,
    make_rooks(pw.Board.hexagon(2), 2),
    make_rooks(pw.Board.triangle(3), 2),
    make_rooks(pw.Board.triangle(5), 3),
    make_rooks(pw.Board((4, 3), "mobius"), 2),
]


def split_rows(solution):
    return [line.split() for line in str(solution).splitlines()]


def format_digits(solution):
    return str(solution).replace("R", "1").replace(".", "0")


FORMATTERS = {
    "picture": lambda solution: f"{solution}\n",
    "adjacent pictures": str,
    "labelled": lambda solution: f"Solution:\n{solution}\n{'-' * 20}",
    "no spaces": lambda solution: str(solution).replace(" ", "") + "\n",
    "digits": lambda solution: f"{format_digits(solution)}\n",
    "list of strings": lambda solution: json.dumps(list(map("".join, split_rows(solution)))),
    "lists of marks": lambda solution: str(split_rows(solution)),
    "pairs": lambda solution: str(list(solution.cells)),
    "squares": lambda solution: " ".join(map(solution.problem.board.name, solution.cells)),
    "jsonl": lambda solution: json.dumps(solution.to_json()),
}


@cache
def list_solutions(problem):
    return sorted(pw.solutions(problem, backend="backtrack"))


def judge_solutions(problem, solutions, style="picture", **settings):
    text = "".join(f"{FORMATTERS[style](solution)}\n" for solution in solutions)
    solver = pw.Solver("backtrack", jobs=1)
    text = f"n = {problem.board.side}\n{text}Total: {len(list_solutions(problem))}\n"
    return judge_text(text, problem, solver=solver, **settings)


@pytest.mark.parametrize("style", FORMATTERS)
@pytest.mark.parametrize("problem", PROBLEMS, ids=str)
def test_only_the_correct_set_passes(problem, style):
    solutions = list_solutions(problem)
    invalid = pw.Solution.of(problem, problem.board.cells[: max(2, len(solutions[0]))])
    assert judge_solutions(problem, solutions, style).kind == "right"
    assert judge_solutions(problem, solutions[1:], style).kind == "missing"
    assert judge_solutions(problem, [*solutions, solutions[0]], style).kind == "duplicated"
    finding = judge_solutions(problem, [*solutions, invalid], style)
    assert (finding.kind, finding.pattern) == ("invalid", "")


def test_distinct_uses_the_symmetries_of_the_hexagon():
    classes = list(pw.Solver("backtrack", jobs=1).solutions(HEXAGON, distinct=True))
    assert len(classes) == 5
    assert judge_solutions(HEXAGON, classes, expect="distinct").kind == "right"
    assert judge_solutions(HEXAGON, classes[1:], expect="distinct").kind == "missing"


@pytest.mark.parametrize(
    "extra_text", ["  R . . .\n . . R . .", ". . . R . . .\n" * 7, "1 3 5 7 2 4 6"]
)
def test_text_that_is_not_a_hexagon_is_not_ignored(extra_text):
    finding = judge_text("\n\n".join([*map(str, list_solutions(HEXAGON)), extra_text]), HEXAGON)
    assert finding.kind == "malformed"
    assert "on a hexagon of side 4, write pairs, squares" in finding.message


def test_submission_receives_the_side_of_a_hexagon():
    exercise = Exercise(HEXAGON)
    assert (str(exercise), exercise.default_stdin, exercise.arguments) == ("n = 4", "4\n", [4])


def test_columns_are_refused_on_a_hexagon():
    with pytest.raises(pw.BadInput, match="--read columns needs square cells"):
        Judge(HEXAGON, read="columns")


def test_blockers_are_read_and_an_unknown_symbol_gets_the_legend():
    solutions = list_solutions(BLOCKED_ROOKS)
    text = "4 rooks and 2 blockers\n" + "\n\n".join(map(str, solutions))
    assert judge_text(text, BLOCKED_ROOKS).kind == "right"
    assert judge_solutions(BLOCKED_ROOKS, solutions[1:]).kind == "missing"
    assert "R for rook, P for blocker" in judge_text(re.sub("P", "B", text), BLOCKED_ROOKS).message


@pytest.mark.parametrize(
    "board",
    [
        pw.Board.triangle(3, holes="a3"),
        pw.Board.hexagon(2, walls="b2"),
        pw.Board((3, 4), "klein", holes="a2,b2,c2,d2"),
    ],
    ids=["hole", "wall", "row of holes"],
)
@pytest.mark.parametrize(
    "rules", [[pw.NoAttack()], [pw.Total(0)], [pw.ExactCover()]], ids=["any", "empty", "full"]
)
def test_holes_and_walls_are_not_pieces(board, rules):
    problem = pw.Problem(board, ROOK, rules)
    assert judge_solutions(problem, list_solutions(problem)).kind == "right"


def test_blank_line_may_be_the_solution_without_pieces():
    problem = pw.Problem(pw.Board.triangle(3), ROOK, [pw.NoAttack()])
    text = "".join(f"{FORMATTERS['squares'](solution)}\n" for solution in list_solutions(problem))
    assert judge_text(text, problem).kind == "ambiguous"
    assert judge_text(text.lstrip(), problem).kind == "missing"
    assert judge_text(f"{text}Total: 99\n", problem).kind == "total"
