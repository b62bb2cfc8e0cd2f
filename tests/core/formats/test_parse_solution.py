"""The notations in which `verify` accepts a solution."""

import json
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import placewise as pw
from placewise.formats import read_solution
from placewise.testing.strategies import problems
from support.puzzle_files import (
    GRID,
    SOLUTION_CELLS,
    corrupt_text,
)

QUEENS = pw.puzzle("queens", 4)
REGION_PROBLEM = pw.parse("AABB\nACBB\nCCDD\nCCDD")
PICTURE = ". Q . .\n. . . Q\nQ . . .\n. . Q .\n"
MATRIX = [[int((row, column) in SOLUTION_CELLS) for column in range(4)] for row in range(4)]
SOLUTION_TEXTS = [
    *("2 4 1 3", "1,3,0,2", "[1, 3, 0, 2]", "(2, 4, 1, 3)", "2\n4\n1\n3\n", "2413", "{1,3,0,2}"),
    *("Solution 1: 2 4 1 3", "# 4\n2\t4\t1\t3\t\r\n", "Here is my board\n\nq = [2, 4, 1, 3]"),
    *("(0,1) (1,3)(2,0) (3,2)", "[(0, 1), (1, 3),\n (2, 0), (3, 2)]", json.dumps(SOLUTION_CELLS)),
    *("0 1\n1 3\n2 0\n3 2", "0,1; 1,3; 2,0; 3,2", "(1,2) (2,4) (3,1) (4,3)"),
    *("b4 d3 a2 c1", "Qb4, Qd3, Qa2, Qc1", "B4\nD3\nA2\nC1", '["b4", "d3", "a2", "c1"]'),
    *("1Q2/3Q/Q3/2Q1", "1q2/3q/q3/2q1 w - - 0 1"),
    *(
        PICTURE.replace("Q", symbol)
        for symbol in ["Q", "q", "x", "*", "o", "#", "♛", "♕\ufe0f", "👑"]
    ),
    *(PICTURE.replace(".", blank) for blank in "-_0*xo·"),
    *(PICTURE.replace(" ", separator) for separator in ["", ",", "\t", " | "]),
    *("2.0, 4.0, 1.0, 3.0", "```\n2 4 1 3\n```", f"```text\n{PICTURE}```"),
    "4 4\n" + PICTURE,
    "Solution:\n" + PICTURE + "Found in 3 ms",
    "  a b c d\n4 . Q . .\n3 . . . Q\n2 Q . . .\n1 . . Q .\n  a b c d",
    "+---+---+---+---+\n".join(
        ["", *(f"| {' | '.join(row.split())} |\n" for row in PICTURE.splitlines()), ""]
    ),
    "+-+-+-+-+\n| |Q| | |\n| | | |Q|\n|Q| | | |\n| | |Q| |\n+-+-+-+-+",
    ",Q,,\n,,,Q\nQ,,,\n,,Q,\n",
    "0100\n0001\n1000\n0010",
    json.dumps(MATRIX),
    json.dumps(MATRIX, indent=2),
    json.dumps(PICTURE.replace(" ", "").split()),
    pw.Solution.of(QUEENS, SOLUTION_CELLS).format([(0, 1), (0, 2)]),
    json.dumps(pw.Solution.of(QUEENS, SOLUTION_CELLS).to_json(), indent=1),
]
LABELLED_SOLUTION_TEXTS = [
    "AQBB\nACBQ\nQCDD\nCCQD",
    "a * b b\na c b *\n* c d d\nc c * d",
    "A A* B B\nA C B B*\nC* C D D\nC C D* D",
    "A[A]BB\nACB[B]\n[C]CDD\nCC[D]D",
    "aAbb\nacbB\nCcdd\nccDd",
    "1 Q 2 2\n1 3 2 Q\nQ 3 4 4\n3 3 Q 4",
    "🟥👑🟦🟦\n🟥🟩🟦👑\n👑🟩🟨🟨\n🟩🟩👑🟨",
]


def parse_solution(problem, text):
    return read_solution(problem, pw.Source("solution", text))


@pytest.mark.parametrize("text", SOLUTION_TEXTS)
def test_every_form_gives_the_same_solution(text):
    assert (
        parse_solution(QUEENS, text).cells
        == parse_solution(REGION_PROBLEM, text).cells
        == SOLUTION_CELLS
    )


@pytest.mark.parametrize("text", LABELLED_SOLUTION_TEXTS)
def test_pieces_are_found_among_region_labels(text):
    assert parse_solution(REGION_PROBLEM, text).cells == SOLUTION_CELLS


def test_region_label_may_be_a_piece_symbol():
    grid = pw.parse("OOXX\nOQXX\nQQDD\nQQDD")
    for text in (PICTURE, "O*XX\nOQX*\n*QDD\nQQ*D"):
        assert parse_solution(grid, text).cells == SOLUTION_CELLS
    with pytest.raises(pw.BadInput, match="both a region label and a piece symbol"):
        parse_solution(grid, "OQXX\nOQXQ\nQQDD\nQQQD")


@settings(max_examples=150)
@given(problems(), st.randoms(use_true_random=True))
def test_written_solution_round_trips_or_is_rejected_as_ambiguous(problem, rng):
    occupied, placements = set(), []
    sample_size = rng.randint(0, min(len(problem.choices), 8))
    for placement in rng.sample(list(problem.choices), sample_size):
        if occupied.isdisjoint(placement.cells):
            occupied.update(placement.cells)
            placements.append(placement)
    solution = pw.Solution.of(problem, placements)
    ambiguity_messages = {"board": "where one tile", "columns": "from 0 or"}
    for name in ("board", "columns", "pairs", "jsonl", "fen"):
        text = None
        with suppress(pw.BadInput):
            text = "".join(pw.get_default_registry().writers[name].write(problem, [solution]))
        try:
            assert text is None or parse_solution(problem, text) == solution, text
        except pw.BadInput as error:
            if name not in ambiguity_messages or ambiguity_messages[name] not in str(error):
                raise


def test_tiles_are_read_from_a_picture():
    dominoes = pw.puzzle("dominoes", 2)
    assert pw.verify(dominoes, "a a\nb b") == []
    assert "not the shape" in pw.verify(dominoes, "a b\nb a")[0].message
    with pytest.raises(pw.BadInput, match="where one domino ends"):
        parse_solution(dominoes, "D D\nD D")


@pytest.mark.parametrize(("size", "wrap"), [("4x5", "none"), ("3x4", "torus"), ("2x2x3", "none")])
def test_every_drawn_domino_tiling_round_trips(size, wrap):
    dominoes = pw.puzzle("dominoes", size, wrap=wrap)
    tilings = list(pw.solutions(dominoes))
    assert [parse_solution(dominoes, str(tiling)) for tiling in tilings] == tilings != []


def test_columns_with_an_ambiguous_base_are_rejected():
    assert parse_solution(pw.puzzle("rooks", "2x4"), "1\t2").cells == ((0, 0), (1, 1))
    with pytest.raises(pw.BadInput, match="from 0 or from 1"):
        parse_solution(pw.puzzle("rooks", "2x4", given="a2"), "1 2")


def test_long_list_of_columns_is_read():
    side = 50_000
    solution = parse_solution(pw.puzzle("rooks", side), "\t".join(map(str, range(side, 0, -1))))
    assert solution.cells == tuple((row, side - 1 - row) for row in range(side))


def test_piece_on_an_unavailable_cell_is_read():
    walled = pw.puzzle("queens", 4, holes="b4", walls="d3")
    for symbol in "Qx*1":
        assert parse_solution(walled, PICTURE.replace("Q", symbol)).cells == SOLUTION_CELLS
    assert "share b4" in pw.verify(QUEENS, "b4 b4 d3 a2 c1")[0].message


@pytest.mark.parametrize(
    ("problem", "text", "expected_message"),
    [
        (QUEENS, "", "it is empty"),
        (QUEENS, "no solution", "expected a list of columns"),
        (QUEENS, "2 4 1 3 1", "5 columns"),
        (QUEENS, "2,,1,3", "3 columns"),
        (REGION_PROBLEM, "AQBB\nXCBQ\nQCDD\nCCQD", "either 'Q' or 'X'"),
        (QUEENS, "2 4 1 3\n3 1 4 2", "several solutions"),
        (QUEENS, "(0,1) (1,3) (2,0) (3,2)\n(0,2) (1,0) (2,3) (3,1)", "several solutions"),
        (QUEENS, '{"pieces": []}\n{"pieces": []}', "several solutions"),
        (QUEENS, PICTURE + "\n" + PICTURE, "one solution at a time"),
        (QUEENS, "oQoo\noooQ\nQooo\nooQo\n" * 2, "one solution at a time"),
        (
            QUEENS,
            '{"pieces": [{"piece": "queen", "cells": [[0, 1.5]]}]}',
            "list of integer coordinates",
        ),
        (QUEENS, PICTURE.replace("Q . . .", "Q . ."), "line 3: this row has 3 cells"),
        (QUEENS, PICTURE.replace("Q", "K", 1), "cell b4: 'K' is not a piece"),
        (QUEENS, PICTURE.replace("Q", "x", 1), "either could be a piece"),
        (QUEENS, PICTURE.replace("Q", "x").replace(".", "o"), "either could be a piece"),
        (QUEENS, "1Q1/3/3", "the solution is 3x3, but the board is 4x4"),
        (
            REGION_PROBLEM,
            "AQBB\nACBQ\nQCDD\nCAQD",
            "region C is drawn as 'C' at b3 but as 'A' at b1",
        ),
        (
            REGION_PROBLEM,
            "AA*BB\nACBB*\nC*CDD\nCCD*D",
            "line 1: this row has 5 cells",
        ),  # a star could mark either neighbour
        (pw.puzzle("peaceable", 3), "(0,0) (1,2)", "the piece types are missing"),
        (pw.puzzle("peaceable", 3), "1 3 2", "one piece type"),
    ],
)
def test_error_names_the_cause(problem, text, expected_message):
    with pytest.raises(pw.BadInput) as error:
        parse_solution(problem, text)
    assert expected_message in str(error.value)


def test_corrupted_solution_raises_only_bad_input():
    others = [pw.puzzle("dominoes", 4), pw.puzzle("peaceable", 4), pw.puzzle("rooks", "2x2x4")]
    rng, outcomes = Random(0), set()
    for text in (SOLUTION_TEXTS + LABELLED_SOLUTION_TEXTS) * 40:
        try:
            violations = pw.verify(
                rng.choice([QUEENS, REGION_PROBLEM, *others]), corrupt_text(rng, text)
            )
            outcomes.add("invalid" if violations else "valid")
        except pw.BadInput:
            outcomes.add("rejected")
    assert outcomes == {"valid", "invalid", "rejected"}


@pytest.mark.parametrize(
    "text",
    [
        "A # B B\nA C B #\n# C B B\nC D # D\n",
        "A A# B B\nA C B B#\nC# C B B\nC D D# D\n",
        "SOLUTION FOUND\nA#BB\nACB#\n#CBB\nCD#D\n\nTIME: 3 MS\nCASES: 12\nSave it? (y/n)\n",
        "0.0,1.0,0.0,0.0\n0.0,0.0,0.0,1.0\n1.0,0.0,0.0,0.0\n0.0,0.0,1.0,0.0\n",
        "[[0. 1. 0. 0.]\n [0. 0. 0. 1.]\n [1. 0. 0. 0.]\n [0. 0. 1. 0.]]\n",
        "2.000e+00\n4.000e+00\n1.000e+00\n3.000e+00\n",
        "  a b c d\n4 a Q b b\n3 a c b Q\n2 Q c b b\n1 c d Q d\n",
        "row,column\n0,1\n1,3\n2,0\n3,2\n",
    ],
)
def test_program_output_forms_give_the_same_solution(text):
    assert parse_solution(GRID, text).cells == SOLUTION_CELLS


def test_hash_on_a_cell_in_no_region_is_not_a_piece():
    problem = pw.parse("#ABB\nACBB\nCCBB\nCDD#")
    solution = parse_solution(problem, "##BB\nACB#\n#CBB\nCD##")
    assert solution.cells == SOLUTION_CELLS


@pytest.mark.parametrize(
    "text",
    [
        "about 0,1\n1,3\n2,0\n3,2\n",
        "queen b4\nd3 a2 c1\n",
        "abcd\naQbb\nacbQ\nQcbb\ncdQd\n",
        ".,,Q,.,.\n.,.,.,Q,\nQ,.,.,.,\n.,.,Q,.,\n",
    ],
)
def test_solution_line_that_could_hold_cells_is_not_skipped(text):
    with pytest.raises(pw.BadInput):
        parse_solution(GRID, text)
