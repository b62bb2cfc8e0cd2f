"""Input that is easy to misread gives the right value, or an error that names the cause."""

import json
from random import Random

import pytest

import placewise as pw
from placewise.loading.puzzles import read_puzzle
from placewise.sizes import parse_sizes
from support.puzzle_files import (
    AKARI,
    BLOCKED_QUEENS,
    EXAMPLE_PATHS,
    GRID_FORMS,
    INPUT_DIRECTORY,
    ROWS,
    corrupt_text,
    export_problem,
    get_error_message,
)


@pytest.mark.parametrize(
    ("command", "expected_message"),
    [
        ("unique one-row-too-many.txt", "6 rows of 5 cells"),
        ("unique blank-cells.csv", "rows 2 to 5 have an empty cell"),
        ("count two-star-no-header.txt", "add stars=2 or stars=1"),
        ("unique variant-url.txt", "the v: flag declares variant rules"),
        ("count queens 4x4..4x6", "the size '4x4..4x6' is ambiguous"),
        ("solve screenshot.png", "images are not a supported input"),
    ],
)
def test_invalid_input_is_rejected(run_cli, monkeypatch, command, expected_message):
    monkeypatch.chdir(INPUT_DIRECTORY)
    status, output, message = run_cli(command)
    assert (status, output) == (2, "")
    assert expected_message in message


@pytest.mark.parametrize(
    ("command", "expected_output"),
    [
        ("unique imports-ragged.ts", "unique (assuming stars=1)\n"),
        ("unique imports-second-grid.ts", "unique (assuming stars=1)\n"),
        ("unique floats.json", "unique (assuming stars=1)\n"),
        ("unique preset.json", "unique (assuming stars=1)\n"),
        ("verify grid4.txt --solution answered-with-hash.txt", "valid\n"),
        ("verify grid4.txt --solution answer-with-footer.txt", "valid\n"),
        ("count epd.fen", "4\n"),
        ("unique query-url.txt", "unique\n"),
        ("unique duplicate-url.txt", "unique\n"),
        ("unique kanpen-url.txt", "unique\n"),
    ],
)
def test_unusual_but_valid_input_is_accepted(run_cli, monkeypatch, command, expected_output):
    monkeypatch.chdir(INPUT_DIRECTORY)
    assert run_cli(command) == (0, expected_output, "")


def test_middle_side_of_box_varies_with_explicit_step():
    assert parse_sizes("2x3..4:1x5") == [(3, (2, 3, 5)), (4, (2, 4, 5))]
    assert parse_sizes("2x2x3..4") == [(3, (2, 2, 3)), (4, (2, 2, 4))]


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        (AKARI.replace("x -", "x"), "line 2: this row has 3 cells"),
        (AKARI.replace("0", "5"), "line 3: cell 3 is '5'"),
        (AKARI.replace("x", "o"), "line 2: cell 1 is 'o'"),
        ("4 4\n" + AKARI, "line 1: this header does not fit a grid of 3x4"),
        ("https://puzz.link/p?lightup/4/3/h6.", "ends after 5 of its 12 cells"),
        ("https://puzz.link/p?lightup/4/3/h6.kaz", "encodes more than its 12 cells"),
        ("https://puzz.link/p?lightup/99999/99999/z", "exceeds the maximum"),
        ("https://puzz.link/p?starbattle/4/4/1/000", "must have 6 characters, got 3"),
        ("https://puzz.link/p?starbattle/4/4/1/000000", "enclose 1 region, not 4"),
        ("https://puzz.link/p?nurikabe/4/4/z", "got 'nurikabe'"),
        ("https://example.com/grid.txt", "nothing is fetched"),
        ("pzprv3\nlightup\n2\n2\n. .\n.\n", "line 6: this row has 1 cell"),
        (BLOCKED_QUEENS.replace("[4,4]", "[0,4]"), "line 5: 0,4 is off the board"),
        (BLOCKED_QUEENS.replace("[4,4]", "[4]"), "line 5: expected a square"),
        (BLOCKED_QUEENS.replace("]]", "],"), "never closed"),
        (BLOCKED_QUEENS.replace("blocks", "init"), "line 4: unknown parameter 'init'"),
        ("letting n = 4", "`letting blocks = ...` is missing"),
        ("4/Q4/4/4", "row 2 of the FEN has 5 squares"),
        ("4/P3/4/4", "'P' is not one of the pieces"),
        ("4/Q3/4/2q1", "peaceable="),
        ("4/Q3/4/2K1", "pieces="),
        ("4/Q3/4/4\n4/4/Q3/4", "line 2: this is a second position"),
    ],
)
def test_error_names_cause_and_line(text, expected_message):
    assert expected_message in get_error_message(text)


def test_corrupted_file_raises_only_bad_input():
    grid = pw.parse("\n".join(ROWS))
    samples = [form(ROWS) for form in GRID_FORMS.values()] + 3 * [
        *(path.read_text() for path in EXAMPLE_PATHS),
        *(export_problem("puzzlink", problem) for problem in (grid, pw.parse(AKARI))),
        *(BLOCKED_QUEENS, "4/Q3/4/4 w - - 0 1", "pzprv3/starbattle/2/2/1/2/0 0/1 1/# ./. ./"),
    ]
    rng, outcomes = Random(0), set()
    for sample in samples * 30:
        try:
            family = read_puzzle(pw.Source("file", corrupt_text(rng, sample)))
            outcomes.add(type(family.build((4,)) if family.sized else family.build()))
        except pw.BadInput:
            outcomes.add(pw.BadInput)
    assert outcomes == {pw.Problem, pw.BadInput}


OVERSIZED_GRIDS = {
    "letters": lambda: ("AB" * 999 + "A\n") * 1999,
    "one line": lambda: "/".join(["AB" * 999 + "A"] * 1999),
    "one row too large": lambda: ("A" * 501 + "\n") * 501,
    "csv": lambda: ("1," * 600 + "\n") * 600,
    "json": lambda: json.dumps([[1] * 600] * 600),
    "json strings": lambda: json.dumps(["A" * 1990] * 1990),
    "akari": lambda: ("-x" * 999 + "-\n") * 1999,
    "pzprv3": lambda: "pzprv3\nlightup\n600\n600\n" + (". " * 600 + "\n") * 600,
    "fen": lambda: "/".join(["Q" * 600] * 600) + " w",
    "toml": lambda: 'pieces = "queen"\nboard.picture = """\n' + ("." * 1999 + "\n") * 1999 + '"""',
}


@pytest.mark.parametrize("name", OVERSIZED_GRIDS)
def test_oversized_grid_is_rejected_by_the_reader(name):
    with pytest.raises(pw.TooLarge, match="250,000"):
        pw.parse(OVERSIZED_GRIDS[name]())
