"""The project's samples, saved with other line endings, encodings, separators and empty cells."""

import json
from pathlib import Path
from random import Random

import pytest

import placewise as pw
from placewise.formats import read_solution
from support.puzzle_files import (
    AKARI,
    BLOCKED_QUEENS,
    EXAMPLE_PATHS,
    GRID,
    INPUT_DIRECTORY,
    ROWS,
    SOLUTION_CELLS,
    format_rows,
    to_numbers,
)

PUZZLES = {
    **{path.name: path.read_text("utf-8") for path in EXAMPLE_PATHS},
    **{
        name: (INPUT_DIRECTORY / name).read_text()
        for name in ("imports-ragged.ts", "floats.json", "epd.fen", "duplicate-url.txt")
    },
    "blocked.param": BLOCKED_QUEENS,
    "saved.txt": "pzprv3\nlightup\n3\n4\n. # 1 .\n- + . .\n. . 0 .\n",
}
SOLUTIONS = {
    "columns": "2 4 1 3\n",
    "pairs": "(0,1) (1,3)\n(2,0) (3,2)\n",
    "squares": "b4 d3\na2 c1\n",
    "picture": ". Q . .\n. . . Q\nQ . . .\n. . Q .\n",
    "labels": (INPUT_DIRECTORY / "answer-with-footer.txt").read_text(),
    "fen": "1Q2/3Q/Q3/2Q1\n",
    "jsonl": json.dumps(pw.Solution.of(GRID, SOLUTION_CELLS).to_json()) + "\n",
    "pzprv3": "pzprv3\nlightup\n4\n4\n. # . .\n. . . #\n# . . .\n. . # .\n",
}
PUZZLE_TABLES = {
    "letters": [list(row) for row in ROWS],
    "numbers": [list(map(str, row)) for row in to_numbers(ROWS)],
    "akari": [row.split() for row in AKARI.splitlines()],
}
SOLUTION_TABLES = {
    "picture": [row.split() for row in SOLUTIONS["picture"].splitlines()],
    "matrix": [list(row) for row in ("0100", "0001", "1000", "0010")],
    "labels": [list(row) for row in ("A#BB", "ACB#", "#CBB", "CD#D")],
}
DELIMITERS = [",", ";", "\t", ", ", " | "]


def read_puzzle_file(path):
    return pw.puzzle(path, 4) if "camels" in path.name or "tetro" in path.name else pw.puzzle(path)


def read_solution_file(path):
    return read_solution(GRID, pw.Source.read(path)).cells


def save_file(name, text, encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return Path(name)


def vary_line_ends(text, rng):
    yield from (text.replace("\n", end) for end in ("\r\n", "\r", " \n"))
    yield from (text.rstrip("\n"), text + "\n \n", f"```text\n{text}```\n")
    yield "".join(line + rng.choice(["\n", "\r\n"]) for line in text.splitlines())


def vary_separators(table):
    yield from (
        format_rows(table, separator) for separator in [*DELIMITERS, " ", "\N{NO-BREAK SPACE}"]
    )
    for delimiter in DELIMITERS:
        yield format_rows(table, delimiter, '"{}"'.format)
        yield format_rows([["", *row, ""] for row in table], delimiter) + delimiter * 5


TEXT_SAMPLES = pytest.mark.parametrize(
    ("read_file", "name", "text"),
    [
        pytest.param(read_file, name, text, id=name)
        for read_file, samples in ((read_puzzle_file, PUZZLES), (read_solution_file, SOLUTIONS))
        for name, text in samples.items()
    ],
)


@TEXT_SAMPLES
def test_line_ends_and_byte_order_mark_do_not_matter(read_file, name, text):
    expected = read_file(save_file(name, text))
    for variant in vary_line_ends(text, Random(name)):
        for encoding in ("utf-8", "utf-8-sig"):
            assert read_file(save_file(name, variant, encoding)) == expected, variant


@TEXT_SAMPLES
def test_other_encodings_are_rejected_by_name(read_file, name, text):
    for encoding in ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"):
        accented = text + "# caf\N{LATIN SMALL LETTER E WITH ACUTE}\n" * (encoding == "cp1252")
        with pytest.raises(pw.BadInput, match="is not UTF-8 text"):
            read_file(save_file(name, accented, encoding))


def test_string_is_read_like_a_file():
    text = PUZZLES["courtyard.toml"]
    assert pw.parse("\N{BYTE ORDER MARK}" + text.replace("\n", "\r")) == pw.parse(text)


@pytest.mark.parametrize("name", PUZZLE_TABLES)
def test_separators_do_not_change_a_puzzle(name):
    expected = pw.parse(format_rows(PUZZLE_TABLES[name], " "))
    for text in vary_separators(PUZZLE_TABLES[name]):
        assert pw.parse(text) == expected, text


@pytest.mark.parametrize("name", SOLUTION_TABLES)
def test_separators_do_not_change_a_solution(name):
    for text in vary_separators(SOLUTION_TABLES[name]):
        assert read_solution(GRID, pw.Source(name, text)).cells == SOLUTION_CELLS, text


@pytest.mark.parametrize("name", PUZZLE_TABLES)
def test_puzzle_with_empty_cells_is_rejected(name):
    rng = Random(name)
    for _ in range(100):
        table = [row.copy() for row in PUZZLE_TABLES[name]]
        for _ in range(rng.randint(1, 2)):
            rng.choice(table)[rng.randrange(len(table[0]))] = ""
        with pytest.raises(pw.BadInput, match="an empty cell"):
            pw.parse(format_rows(table, rng.choice(DELIMITERS[:4])))


@pytest.mark.parametrize("name", ["picture", "matrix"])
def test_empty_cells_of_a_solution_hold_no_piece(name):
    rng = Random(name)
    for _ in range(100):
        table = [
            [rng.choice([cell, ""]) if cell in ".0" else cell for cell in row]
            for row in SOLUTION_TABLES[name]
        ]
        text = format_rows(table, rng.choice(DELIMITERS[:4]))
        assert read_solution(GRID, pw.Source(name, text)).cells == SOLUTION_CELLS, text


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [("-,1,-\n,,\n-,-,x\n", "line 2: every cell of this row"), ("-,,1\n-,,x\n", "of column 2")],
)
def test_empty_line_inside_an_akari_needs_a_header(text, expected_message):
    with pytest.raises(pw.BadInput, match=expected_message):
        pw.parse(text)


def test_header_disambiguates_an_empty_line_inside_an_akari():
    assert pw.parse("2 3\n-,1,-\n,,\n-,-,x\n") == pw.parse("-1-\n--x\n")
