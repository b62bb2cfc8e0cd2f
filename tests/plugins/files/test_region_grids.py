"""Region grids in the forms that people type, save and paste."""

import json
from itertools import batched
from random import Random

import pytest

import placewise as pw
from placewise.loading.puzzles import read_puzzle
from support.puzzle_files import (
    AKARI_URL,
    GRID_FORMS,
    ROWS,
    export_problem,
    format_rows,
    get_error_message,
    get_regions,
    partition_cells,
    to_numbers,
)


def number_rows(rows, first=1):
    return [[index, *row] for index, row in enumerate(rows, first)]


@pytest.mark.parametrize("form", GRID_FORMS)
def test_every_form_gives_the_same_grid(form):
    problem = pw.parse(GRID_FORMS[form](ROWS))
    assert get_regions(problem) == partition_cells(ROWS)
    assert pw.PerRow(1) in problem.rules


@pytest.mark.parametrize("form", GRID_FORMS)
def test_missing_or_extra_row_or_cell_is_rejected(form):
    for index, row in enumerate(ROWS):
        for replacement in ([], [row, row], [row[1:]], [row + row[-1]]):
            with pytest.raises(pw.BadInput):
                pw.parse(GRID_FORMS[form]([*ROWS[:index], *replacement, *ROWS[index + 1 :]]))


@pytest.mark.parametrize("form", GRID_FORMS)
def test_random_grids_are_read_exactly(form):
    rng = Random(form)
    for _ in range(20):
        letters = [*"ABCDEF", *rng.choices("ABCDEF", k=30)]
        rng.shuffle(letters)
        rows = ["".join(row) for row in batched(letters, 6, strict=True)]
        assert get_regions(pw.parse(GRID_FORMS[form](rows))) == partition_cells(rows)


def test_dataset_forms_have_the_same_solution(shared_data, run_cli):
    form_paths = sorted((shared_data / "forms" / "same").iterdir())
    assert len(form_paths) >= 14
    for path in form_paths:
        result = run_cli("solve --all -f pairs -b backtrack", path)
        assert result.stdout == (shared_data / "forms" / "solution.txt").read_text(), path.name


def test_malformed_dataset_forms_are_rejected(shared_data, run_cli):
    expected_messages = {
        "empty.txt": "it is empty",
        "short-row-4.txt": "line 4: this row has 6 cells",
        "six-colours.txt": "need 7 regions (colours), but there are 6",
        "six-rows.txt": "6 rows of 7 cells",
    }
    directory = shared_data / "forms" / "refused"
    assert {path.name for path in directory.iterdir()} == expected_messages.keys()
    for name, expected_message in expected_messages.items():
        status, stdout, stderr = run_cli("count", directory / name)
        assert (status, stdout) == (2, "")
        assert expected_message in stderr


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        (format_rows([ROWS[0][1:], *ROWS[1:]]), "line 1: this row has 5 cells"),
        (format_rows([*ROWS[:5], ROWS[5] + "E"]), "line 6: this row has 7 cells"),
        (format_rows(ROWS).replace("DDFC", "DD\u0410C"), "line 4: 6 rows need 6 regions"),
        (format_rows(ROWS).replace("DDFC", "DD\x1bC"), r"line 4: '\x1b' cannot name"),
        (format_rows(ROWS, ",").replace("A,C,C", "A,,C"), "line 2: row 2 has an empty cell"),
        ("7\n" + format_rows(ROWS), "line 1: as a header"),
        ("6 7\n" + format_rows(ROWS), "line 1: as a header"),
        ("6 6 0\n" + format_rows(ROWS), "line 1: stars must be at least 1, got 0"),
        (
            "6 6 1\nstars=2\n" + format_rows(ROWS),
            "line 2: conflicting star counts: 1 star earlier, and 2 here",
        ),
        (format_rows(ROWS) + "\n" + format_rows(ROWS), "one grid per file"),
        (format_rows(ROWS) + "\nWWXX\nWWXX\nYYZZ\nYYZZ", "line 8: this looks like a second grid"),
        (json.dumps([ROWS, ROWS[::-1]]), "a second grid"),
        (json.dumps([to_numbers(ROWS), to_numbers(ROWS[::-1])]), "a second grid"),
        (json.dumps(to_numbers([*ROWS[:2], "ABC", *ROWS[3:]])).replace("],", "],\n"), "line 3"),
        ("AABBAABBCCDDCCDD\nAABCD", "line 2: this row has"),
        (format_rows(ROWS, ";").replace("D;D;F", "D;D{;F"), "line 4: 6 rows need 6 regions"),
        ("AABBAABBCCDDCCDD\nEEFFEEFFE", "1 row of 16 cells"),
        ("hello", "1 row of 5 cells"),
    ],
)
def test_error_names_cause_and_line(text, expected_message):
    assert expected_message in get_error_message(text)


@pytest.mark.parametrize(
    "text",
    [
        "a b c d e f\n" + format_rows(ROWS, " "),
        "A B C D E F\n" + format_rows(ROWS),
        "1,2,3,4,5,6\n" + format_rows(ROWS, ","),
        "V1,V2,V3,V4,V5,V6\n" + format_rows(ROWS, ","),
        "  A B C D E F\n" + format_rows(number_rows(ROWS), " ") + "  A B C D E F\n",
        "row,A,B,C,D,E,F\n" + format_rows(number_rows(ROWS), ","),
        ",0,1,2,3,4,5\n" + format_rows(number_rows(to_numbers(ROWS), 0), ","),
        "1 2 3 4 5 6\n" + format_rows(number_rows(to_numbers(ROWS)), " "),
        "|A|B|C|D|E|F|\n|-|-|-|-|-|-|\n" + format_rows([f"|{'|'.join(row)}|" for row in ROWS]),
        "LEVEL\n" + format_rows(ROWS),
        "########\n" + format_rows(ROWS) + "########\n",
        "**Puzzle 4**\n" + format_rows(ROWS),
        "Level 4 \N{WHITE MEDIUM STAR}\n" + format_rows(ROWS),
        format_rows(to_numbers(ROWS), " ", "{:.18e}".format),
        json.dumps({"palette": ["scarlet", "magenta", "apricot"] * 2 + ["crimson"], "rows": ROWS}),
        json.dumps({"source": AKARI_URL, "rows": ROWS}),
        f"from colours import (\n{format_rows(['scarlet,', 'magenta,'] * 4)})\ngrid = {ROWS}",
    ],
)
def test_text_that_cannot_be_a_row_is_skipped(text):
    problem = pw.parse(text)
    assert get_regions(problem) == partition_cells(ROWS)
    assert pw.PerRow(1) in problem.rules


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("A B C D E F\n" + format_rows(ROWS, " "), "7 rows of 6 cells"),
        (
            "1,2,3,4,5,6\n" + format_rows(to_numbers(ROWS), ","),
            "if one of them is a title or a header",
        ),
        ("a b c d e f\n" + format_rows(ROWS[1:], " "), "5 rows of 6 cells"),
        ("XXYYZZ\n" + format_rows(ROWS), "7 rows of 6 cells"),
        (format_rows(ROWS) + "FEDCBA\n", "7 rows of 6 cells"),
        ("aabbcc\n" + format_rows(ROWS), "7 rows of 6 cells"),
        ("AAB\n" + format_rows(ROWS), "line 1: this row has 3 cells"),
        ("X Y X Y X Y X\n" + format_rows(ROWS, " "), "line 1: this row has 7 cells"),
        (format_rows(ROWS) + "The end\nDFFEE\n", "this row has"),
        ("0 1 2 3\n1 1 1 2\n2 1 2 2\n3 3 3 3\n", "could be labels or cells"),
        ("A,A,,B,B\n,A,C,B,B\nC,C,B,B,\nC,,D,D,D\n", "rows 1 to 4 have an empty cell"),
        (json.dumps([[*row, ""] for row in ROWS] + [[*"GGGGGGG"]]), "rows 1 to 6 have an empty"),
        (json.dumps([[], *to_numbers(ROWS)]), "this row has 0 cells"),
        (json.dumps(["ABCDEF", *to_numbers(ROWS)]), "7 rows of 6 cells"),
        (json.dumps(to_numbers(ROWS)).replace("13", "null"), "'NULL' cannot name a region"),
        (json.dumps({"rows": ROWS, "given": [".Q....", *["......"] * 5]}), "already placed"),
        (json.dumps({"rows": ROWS, "given": "b6"}), "already placed"),
        ("const level = {\n  size: 6,\n  regions: [],\n};\n", "no grid was found"),
        ("1 2 3\n- - -\n- x -\n", "the first row could be labels or cells"),
        ("1 - -\n2 - x\n3 - -\n", "the first column could be labels or cells"),
        ("ooo-\n----\n-x--\n--1-\n", "line 1: cell 1 is 'o'"),
        ("-,,x,-\n-,1,,-\n", "rows 1 to 2 have an empty cell"),
        ("pzprv3\nlightup\n2\n2\n. 2\n. .\n. .\n", "line 7: this row is past the 2"),
    ],
)
def test_text_that_could_be_a_row_is_not_skipped(text, expected_message):
    assert expected_message in get_error_message(text)


@pytest.mark.parametrize(
    ("heading", "stars"),
    [
        *(("6 6 2", 2), ("6,6,2,,,", 2), ("6 2", 2), ("6x6 2", 2), ("6 6 1", 1), ("Stars: 3", 3)),
        *(("stars=2", 2), ("# 6x6, 2 stars", 2), ("No. 7 (2★)", 2), ("Two-star battle", 2)),
        *(("6x6/2*", 2), ("6", None), ("No. 12 Star Battle", None), ("Difficulty: 3 stars", None)),
    ],
)
def test_star_count_is_read_or_assumed(heading, stars):
    family = read_puzzle(pw.Source("grid", f"{heading}\n{format_rows(ROWS)}"))
    assert pw.PerRow(stars or 1) in family.build().rules
    assert list(family.assumed.get("stars", ())) == ([] if stars else [1])
    assert pw.PerColumn(4) in family.build(stars="4").rules


def test_star_count_is_read_from_json():
    assert pw.PerRow(2) in pw.parse(json.dumps({"starCount": 2, "rows": ROWS})).rules


def test_regions_that_are_rows_or_columns_are_not_axis_labels():
    for rows in (["1111", "2222", "3333", "4444"], ["1234"] * 4, ["abcd"] * 4):
        for separator in ("", " ", ","):
            assert get_regions(pw.parse(format_rows(rows, separator))) == partition_cells(rows)


@pytest.mark.parametrize("side", [1, 2, 3, 4, 9, 26, 30])
@pytest.mark.parametrize("stars", [1, 2])
def test_exported_grid_round_trips(side, stars):
    rows = [[(row + column) % side + 1 for column in range(side)] for row in range(side)]
    problem = pw.parse(f"{side} {side} {stars}\n" + format_rows(rows, " "))
    reloaded = pw.parse(export_problem("regions", problem))
    assert (get_regions(reloaded), reloaded.rules[0]) == (get_regions(problem), pw.PerRow(stars))
    assert pw.parse(export_problem("regions", reloaded)) == reloaded


def test_export_rejects_other_puzzles():
    grid = pw.parse(format_rows(ROWS))
    for other in (pw.puzzle("queens", 6), grid.with_rules(pw.Given("a1"))):
        for name in ("regions", "puzzlink"):
            with pytest.raises(pw.BadInput, match="needs a region grid"):
                export_problem(name, other)
    with pytest.raises(pw.BadInput, match="connected"):
        export_problem("puzzlink", pw.parse("ABAB\nCCCC\nDDDD\nDDDD"))


def test_exported_grid_whose_first_row_looks_like_labels_round_trips():
    problem = pw.parse("ABCD\nABCD\nAACD\nAACD")
    assert pw.parse(export_problem("regions", problem)) == problem
