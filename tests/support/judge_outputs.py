# ruff: noqa: E501 - one format per line, and some in other alphabets
"""Generates N-Queens output in the formats that submitted programs use, and judges it."""

import json
from functools import cache
from pathlib import Path

import placewise as pw
from placewise_judge.api import Judge, Saved

QUEENS_4_OUTPUT = "2 4 1 3\n3 1 4 2\n"


@cache
def solve_queens(size):
    """Return every solution as the column of each row, in ascending order."""
    solutions = pw.solutions(pw.puzzle("queens", size))
    return sorted([column for _, column in solution.cells] for solution in solutions)


def judge_text(text, problem=4, **settings):
    """Return the finding for `text` (str or bytes). An integer `problem` is an N-Queens size."""
    Path("out").write_bytes(text if isinstance(text, bytes) else text.encode())
    problem = pw.puzzle("queens", problem) if isinstance(problem, int) else problem
    return Judge(problem, **settings).report(Saved("out")).summary_verdict.finding


def format_output(style, template, size, solutions, total):
    """Fill one of OUTPUT_TEMPLATES, with `solutions` formatted by `FORMATTERS[style]`."""
    text = "".join(
        FORMATTERS[style](number, columns) for number, columns in enumerate(solutions, 1)
    )
    return template.format(solutions=text, total=total, n=size)


def format_list(columns, separator=" ", base=1):
    return separator.join(str(column + base) for column in columns)


def format_pairs(columns, template, separator=" ", base=0):
    pairs = (template.format(row + base, column + base) for row, column in enumerate(columns))
    return separator.join(pairs)


def format_rows(columns, queen="Q", empty=".", separator=" "):
    size = len(columns)
    rows = ([empty] * column + [queen] + [empty] * (size - 1 - column) for column in columns)
    return list(map(separator.join, rows))


def format_grid(columns, *marks, end="\n"):
    return "".join(row + end for row in format_rows(columns, *marks))


def format_chequered_grid(columns):
    size, lines = len(columns), []
    for row, queen_column in enumerate(columns):
        marks = ["□■"[(row + column) % 2] for column in range(size)]
        marks[queen_column] = "♛"
        lines.append(f"{size - row} {' '.join(marks)}\n")
    return "".join(lines)


FORMATTERS = {
    "from 1": lambda number, columns: format_list(columns) + "\n",
    "from 0, CRLF": lambda number, columns: format_list(columns, "\t", 0) + "\t\r\n",
    "list": lambda number, columns: f"{columns}\n",
    "floats": lambda number, columns: f"{[float(column) for column in columns]}\n" if columns[1:] else f"{columns}\n",
    "tuple, numbered": lambda number, columns: f"{number}. {tuple(columns)}\n",
    "numbered from 0": lambda number, columns: f"#{number - 1}: {format_list(columns, ', ')}\n",
    "numbered in a column": lambda number, columns: f"{number:4}   {format_list(columns, '  ')}\n",
    "numbered with no colon": lambda number, columns: f"Solution {number} {format_list(columns)}\n",
    "numbered above": lambda number, columns: f"No. {number}\n{format_list(columns)}\n\n",
    "numbered after": lambda number, columns: f"{format_list(columns)}   (solution {number})\n",
    "numbered in Chinese": lambda number, columns: f"第{number}种解法\uff1a{format_list(columns)}\n",
    "numbered in Finnish": lambda number, columns: f"Ratkaisu {number}: {format_list(columns, '-')}\n",
    "timed": lambda number, columns: f"[0.00{number}s] {format_list(columns)}\n",
    "digit string": lambda number, columns: format_list(columns, "") + "\n",
    "all on one line": lambda number, columns: f"{columns}, ",
    "pairs": lambda number, columns: format_pairs(columns, "({},{})", "") + "\n",
    "pairs from 1": lambda number, columns: f"Solution {number}: [{format_pairs(columns, '({}, {})', ', ', 1)}]\n",
    "bare pairs": lambda number, columns: format_pairs(columns, "{},{}") + "\n",
    "one pair per line": lambda number, columns: format_pairs(columns, "({}, {})", "\n") + "\n\n",
    "two numbers per line": lambda number, columns: format_pairs(columns, "{} {}", "\n", 1) + "\n\n",
    "labelled pairs": lambda number, columns: f"Solution {number}\n" + format_pairs(columns, "Queen {0}: row {0}, column {1}\n", "", 1),
    "assignments": lambda number, columns: format_pairs(columns, "x[{}]={}", base=1) + "\n",
    "dictionary": lambda number, columns: f"{dict(enumerate(columns))}\n",
    "squares": lambda number, columns: " ".join(f"{'abcdefgh'[row]}{column + 1}" for row, column in enumerate(columns)) + "\n",
    "grid": lambda number, columns: format_grid(columns) + "\n",
    "grid without spaces or separators": lambda number, columns: format_grid(columns, "Q", ".", ""),
    "grid, double spaced": lambda number, columns: f"Board {number}\n" + format_grid(columns, "X", "O", end="\n\n"),
    "matrix": lambda number, columns: f"No. {number}\n" + format_grid(columns, "1", "0"),
    "matrix without spaces": lambda number, columns: format_grid(columns, "1", "0", "") + "\n",
    "NumPy": lambda number, columns: "[[" + "]\n [".join(format_rows(columns, "1.", "0.")) + "]]\n",
    "numbered queens": lambda number, columns: "\n".join(format_rows(columns, str(row + 1), "0")[row] for row in range(len(columns))) + "\n\n",
    "stars and dashes": lambda number, columns: format_grid(columns, "*", "-") + "=" * len(columns) + "\n",
    "separator lines": lambda number, columns: format_grid(columns, "Q", "-", "") + "-" * len(columns) + "\n",
    "bars": lambda number, columns: "".join(f"|{row}|\n" for row in format_rows(columns, "Q", " ", "|")) + "\n",
    "boxes": lambda number, columns: format_grid(columns, "[Q]", "[ ]", "") + "\n",
    "framed": lambda number, columns: "┌──┐\n" + "".join(f"│ {row} │\n" for row in format_rows(columns)) + "└──┘\n",
    "coloured": lambda number, columns: format_grid(columns, "\x1b[1;31mQ\x1b[0m", "·") + "\n",
    "emoji": lambda number, columns: format_grid(columns, "👑", "⬜\ufe0f", "") + "\n",
    "chequered": lambda number, columns: format_chequered_grid(columns) + "  " + " ".join("abcdefgh"[: len(columns)]) + "\n\n",
    "column headers": lambda number, columns: f"  {format_list(range(len(columns)))}\n" + format_chequered_grid(columns) + "\n",
    "LeetCode": lambda number, columns: json.dumps(format_rows(columns, "Q", ".", "")) + ",",
    "Java": lambda number, columns: f"[{', '.join(format_rows(columns, 'Q', '.', ''))}]\n",
    "lists of marks": lambda number, columns: f"{[list(row) for row in format_rows(columns, 'Q', ' ', '')]}\n",
    "list and grid": lambda number, columns: f"Solution {number}: {columns}\n{format_grid(columns)}\n",
}  # fmt: skip
"""Each formats one solution, given its 1-based number and the column of each row."""

OUTPUT_TEMPLATES = [
    "{solutions}",
    "{solutions}\n{total}\n",
    "Enter the board size (4-12): {solutions}\nTotal solutions for N = {n}: {total}\nTime: 15 ms\n",
    "Homework 3: {n}-Queens\nFound {total} solutions on {n}x{n}\n{solutions}\nNodes visited: 2057\nDone\n",
    "请输入皇后的个数n\uff1a\n{solutions}\n{n}皇后问题共有{total}种方法\n用时0.013秒\n",
    "Anna n: {n}\n{solutions}\nRatkaisuja on {total} kpl\nAika 0,25 s\n",
]  # fmt: skip
