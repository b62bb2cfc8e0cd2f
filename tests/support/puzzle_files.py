"""Sample puzzle files, and helpers for the tests of readers and writers."""

import json
from collections import defaultdict

import pytest

import placewise as pw
from support import paths

INPUT_DIRECTORY = paths.TEST_DATA / "faults" / "input"
EXAMPLE_PATHS = sorted(paths.EXAMPLES.glob("*.t[ox]*"))

GRID = pw.puzzle(INPUT_DIRECTORY / "grid4.txt")
SOLUTION_CELLS = ((0, 1), (1, 3), (2, 0), (3, 2))
AKARI_URL = "https://puzz.link/p?akari/2/2/gc"
AKARI = "- - 1 -\nx - - -\n- - 0 -\n"
BLOCKED_QUEENS = (
    "language ESSENCE' 1.0\n$ a comment\nletting n be 4\nletting blocks = [[1,2],\n[4,4]]\n"
)
ROWS = ["AAABBB", "ACCCBB", "ADDCBE", "DDFCEE", "DFFFEE", "DFFEEE"]
COLOUR_NAMES = dict(
    zip("ABCDEF", ["red", "sky blue", "green", "grey", "pink", "lime"], strict=True)
)
EMOJI = dict(zip("ABCDEF", ["🟥", "🟦", "🟩", "⬜\ufe0f", "👍🏽", "👍"], strict=True))


def format_rows(rows, separator="", format_cell=str, end="\n"):
    return "".join(separator.join(map(format_cell, row)) + end for row in rows)


def to_numbers(rows):
    """Replace the letters A, B, C by 8, 9, 10, so that some labels have two digits."""
    return [[ord(letter) - ord("A") + 8 for letter in row] for row in rows]


GRID_FORMS = {
    "letters": format_rows,
    "double-spaced": lambda rows: format_rows(rows, " ", end="\n\n"),
    "indented": lambda rows: format_rows([f"   {row}" for row in rows], end=" \r\n"),
    "quoted csv": lambda rows: format_rows(rows, ",", '"{}"'.format, ",,\n") + ",,,,\n",
    "excel": lambda rows: "sep=;\nLevel 4;;;;;\n" + format_rows(rows, ";"),
    "colour names": lambda rows: format_rows(rows, ", ", COLOUR_NAMES.get),
    "emoji": lambda rows: format_rows(rows, "", EMOJI.get),
    "signs": lambda rows: format_rows(rows, "", dict(zip("ABCDEF", "#@%&+$", strict=True)).get),
    "floats": lambda rows: format_rows(to_numbers(rows), "\t", "{:.1f}".format),
    "header": lambda rows: "6x6\n" + format_rows(to_numbers(rows), " "),
    "title as long as a row": lambda rows: "Queens\n" + format_rows(rows),
    "title in brackets": lambda rows: (
        "Day [12] (hard)\n======\n" + format_rows(rows) + "\nGood luck!"
    ),
    "underlined": lambda rows: "Level four\n----------\n" + format_rows(rows),
    "between lines": lambda rows: "------\n" + format_rows(rows) + "------\n",
    "trailing dots": lambda rows: format_rows(rows) + "...\n",
    "comments": lambda rows: "# from https://puzz.link/p?starbattle/6/6/1/0\n" + format_rows(rows),
    "code fence": lambda rows: f"```\n{format_rows(rows)}```\n",
    "markdown": lambda rows: (
        "|a|b|c|d|e|f|\n|-|-|-|-|-|-|\n" + format_rows(to_numbers(rows), " | ")
    ),
    "ruled": lambda rows: format_rows(
        [f"|{'|'.join(row)}|" for row in rows], end="\n+-+-+-+-+-+-+\n"
    ),
    "data frame": lambda rows: (
        ",0,1,2,3,4,5\n" + format_rows([[index, *row] for index, row in enumerate(rows)], ",")
    ),
    "numbered": lambda rows: format_rows(
        [f"Row {index}: {row}" for index, row in enumerate(rows, 1)]
    ),
    "slashes": "/".join,
    "words": " ".join,
    "one word": "".join,
    "flat under a header": lambda rows: "6\n" + ",".join("".join(rows)),
    "flat list": lambda rows: json.dumps(list("".join(rows))),
    "pretty json": lambda rows: json.dumps({"id": 4, "regions": to_numbers(rows)}, indent=2),
    "json of emoji": lambda rows: json.dumps([[EMOJI[letter] for letter in row] for row in rows]),
    "json of names": lambda rows: json.dumps(
        [[COLOUR_NAMES[letter] for letter in row] for row in rows]
    ),
    "json string": lambda rows: json.dumps({"title": "Level 4", "grid": "\n".join(rows)}),
    "json with its answer": lambda rows: json.dumps(
        {
            "answer": [[0, 1, 0, 0, 0, 0]] * 6,
            "rows": rows,
            "queens": [[row, row] for row in range(6)],
        }
    ),
    "python": lambda rows: f"grid = {[tuple(row) for row in rows]}",
    "numpy": lambda rows: "[[" + format_rows(to_numbers(rows), " ", end="]\n [")[:-3] + "]",
    "c": lambda rows: (
        "int g[6][6] = {\n{" + format_rows(to_numbers(rows), ",", end="},\n{")[:-1] + "};"
    ),
    "list a line": lambda rows: "".join(f"{row}\n" for row in to_numbers(rows)),
    "script variable": lambda rows: f"var task = '{','.join(''.join(rows))}';",
    "level source": lambda rows: (
        'import { red, lime } from "../colors";\n\n// Today\'s level\nconst level = {\n  size: 6,\n'
        + "  colorRegions: [\n"
        + "".join(f"    {json.dumps(list(row))}, // a row\n" for row in rows)
        + "  ],\n  regionColors: { A: red, B: lime },\n};\n\nexport default level;\n"
    ),
}
"""Each way to write a 6x6 region grid, as a function of its rows of letters."""


def get_regions(problem):
    (rule,) = (rule for rule in problem.rules if isinstance(rule, pw.PerRegion))
    return sorted(rule.cells_by_region.values())


def partition_cells(rows):
    """Return the cells of each label in `rows`, in the order of `get_regions`."""
    regions = defaultdict(list)
    for row, labels in enumerate(rows):
        for column, label in enumerate(labels):
            regions[label].append((row, column))
    return sorted(map(tuple, regions.values()))


def export_problem(format_name, problem):
    return "".join(pw.get_default_registry().writers[format_name].write(problem, ()))


def get_error_message(text):
    with pytest.raises(pw.BadInput) as error_info:
        pw.parse(text)
    return str(error_info.value)


def load_dataset(directory, name):
    return json.loads((directory / f"{name}.json").read_text())


def corrupt_text(rng, text):
    """Delete, duplicate or replace up to three random slices of `text`."""
    fragments = [*"\n \t,;/[](){}\"'#.-=019AQxn\x00²٣", "9" * 5000, "[" * 2000]
    fragments += ["-1", "true", "[]", "{}"]
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(text) + 1)
        end = start + rng.choice([0, 1, 1, 2, 10, 1000])
        replacement = rng.choice(["", text[start:end] * 2, *rng.sample(fragments, 3)])
        text = text[:start] + replacement + text[end:]
    return text
