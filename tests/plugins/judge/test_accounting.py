# ruff: noqa: E501, RUF001 - one output per line, and some in other alphabets
"""Every number and grid mark of an output is explained, or the verdict is not `right`."""

import random
import re
import shlex
from pathlib import Path

import pytest

import placewise as pw
from placewise_judge.api import Judge, Saved
from support import paths
from support.judge_outputs import (
    FORMATTERS,
    OUTPUT_TEMPLATES,
    format_grid,
    format_output,
    format_rows,
    judge_text,
    solve_queens,
)

FAULT_DIRECTORY = paths.TEST_DATA / "faults" / "judge"


def judge_template(template, size=6, **settings):
    """Judge `template` with all solutions as {lists} or {pictures}, or one as {list} or {picture}."""
    lists = [FORMATTERS["from 1"](0, columns) for columns in solve_queens(size)]
    pictures = [format_grid(columns) for columns in solve_queens(size)]
    text = template.format(
        *lists,
        lists="".join(lists),
        pictures="\n".join(pictures),
        list="".join(lists[:1]),
        picture="".join(pictures[:1]),
    )
    return judge_text(text, size, **settings)


@pytest.mark.parametrize(
    ("arguments", "file_name", "expected_kind"),
    [
        ("6", "total_first_equals_n.txt", "total"),
        ("4", "total_first_short_label.txt", "total"),
        ("4", "total_fraction.txt", "total"),
        ("4", "list_repeats_pictures_right.txt", "duplicated"),
        ("4", "unfinished_board_with_none.txt", "malformed"),
        ("4", "picture_extra_empty_row.txt", "malformed"),
        ("4", "picture_inverted.txt", "invalid"),
        ("3 --expect one", "no_solution_claims_one.txt", "total"),
        ("3 --expect count", "no_solution_todo.txt", "ambiguous"),
        ("4", "trailer_pruned.txt", "right"),
        ("4", "trailer_dead_ends.txt", "right"),
        ("4", "trailer_press_key.txt", "right"),
        ("8 --expect count", "shotgun-lines-8.txt", "total"),
        ("8", "wrong-total-before-8.txt", "ambiguous"),
    ],
)
def test_reported_faults(run_cli, arguments, file_name, expected_kind):
    result = run_cli(f"judge queens {arguments} --json --saved", FAULT_DIRECTORY / file_name)
    expected_status = {"right": 0, "ambiguous": 3}.get(expected_kind, 1)
    assert (result.json_lines[0]["kind"], result.status) == (expected_kind, expected_status)


# The board is 6x6 and has 4 solutions, in 1 symmetry class.
RIGHT_OUTPUTS = [
    "N = 6\n{lists}",
    "Enter N: 6\n{lists}",
    "Enter the number of queens: 6\n\n{pictures}",
    "Please enter a size between 4 and 12\n{lists}",
    "Enter board size (n >= 4, default 8): {lists}",
    "Board size [8]? {lists}",
    "6\n{lists}4\n",
    "4\n{lists}",
    "Solving the 6-Queens problem...\n{pictures}\nDone.\n",
    "Solving for a 6 x 6 chessboard\n{lists}",
    "Placing 6 queens on a 6 by 6 board (36 squares)\n{lists}",
    "All solutions for n=6:\n{lists}",
    "Solutions to the 6 queens problem:\n{lists}",
    "=== N-Queens v1.2 ===\nStudent ID: 20231234\nLab 4\n{lists}",
    "1. Show all solutions\n2. Count solutions\n3. Quit\nYour choice: {lists}",
    "user@host:~/cs101$ python3 queens2.py 6\n{lists}",
    "C:\\Users\\li\\hw3>queens.exe 6\n{lists}",
    "Case #1:\n{lists}",
    "Solution 1 of 4: {0}Solution 2 of 4: {1}Solution 3 of 4: {2}Solution 4 of 4: {3}",
    "[1/4] {0}[2/4] {1}[3/4] {2}[4/4] {3}",
    "1st solution: {0}2nd solution: {1}3rd solution: {2}4th solution: {3}",
    "--- Solution #1 ---\n{0}--- Solution #2 ---\n{1}--- Solution #3 ---\n{2}--- Solution #4 ---\n{3}",
    "Jibu 1\n{0}Jibu 2\n{1}Jibu 3\n{2}Jibu 4\n{3}",
    "{0}count = 1\n{1}count = 2\n{2}count = 3\n{3}count = 4\n",
    "Solution 1 (found after 31 steps): {0}Solution 2 (found after 63 steps): {1}Solution 3 (found after 90 steps): {2}Solution 4 (found after 122 steps): {3}",
    "{lists}Total: 4 (1 unique up to symmetry)\n",
    "{lists}4 distinct solutions, 1 fundamental\n",
    "{lists}Found 4 solution(s) in 0.002 seconds\n",
    "{lists}solutions=4 nodes=152 time=0.01\n",
    "{lists}solutions 4 nodes 152 backtracks 148\n",
    "{lists}152 nodes, 4 solutions, 148 backtracks\n",
    '{lists}{{"n": 6, "count": 4, "elapsed_ms": 12}}\n',
    "{lists}4 solutions took 12ms\n",
    "{lists}Recursive calls: 153\nMax depth: 6\nPeak memory: 1.2 MB\n",
    "{lists}Number of function calls = 1,153\n",
    "{lists}Checked 46656 boards, found 4\n",
    "{lists}Found 4 out of 720 possible arrangements\n",
    "{lists}Time to find all solutions: 0.003\n",
    "{lists}Partial solutions explored: 152\n",
    "{lists}--- 0.0012 seconds ---\n",
    "{lists}9.1e-05\n",
    "{lists}4\n1.52\n",
    "{lists}Execution time: 0:00:00.001200\n",
    "{lists}BUILD SUCCESSFUL (total time: 0 seconds)\n",
    "{lists}\nProcess finished with exit code 0\n",
    "{lists}--------------------------------\nProcess exited after 0.03 seconds with return value 0\nPress any key to continue . . .\n",
    "{lists}\nreal\t0m0.031s\nuser\t0m0.020s\nsys\t0m0.008s\n",
    "{lists}No of solutions: 4\n",
    "{lists}No. of solutions = 4\n",
    "{lists}Majibu: 4\n",
    "Ukubwa 6\n{lists}Majibu: 4\n",
    "{lists}Es gibt 4 Lösungen für 6 Damen.\nLaufzeit: 3 ms\n",
    "{lists}Всего решений: 4\nВремя работы: 0,01 сек\n",
    "{lists}共找到4个解，耗时3毫秒，回溯148次\n",
    "{lists}nodeCount=153 elapsedTime=12\n",
    "{lists}No duplicate solutions\n",
    "{lists}Try again? 1. Yes 2. No\n",
    "CS 101: the 8 Queens Problem\n{lists}",
    "Note: there is no solution for n = 2 or n = 3.\n{lists}",
    "{lists}\nThe first solution, drawn:\n{picture}",
    "{lists}\n{pictures}",
    "{pictures}- - - - - - - - - - - - - - - -\n",
]  # fmt: skip

WRONG_OUTPUTS = [
    ("Number of solutions: 6\n{lists}", "total"),
    ("{lists}Solutions(6):\n", "total"),
    ("{lists}A total of 6\n", "total"),
    ("{lists}Found 5 solution(s)\n", "total"),
    ("{lists}solution(s): 5\n", "total"),
    ("{lists}5 solutions took 12ms\n", "total"),
    ("{lists}solutions 5 nodes 152\n", "total"),
    ("{lists}152 nodes, total 5\n", "total"),
    ("{lists}Time: 3 ms, solutions: 5\n", "total"),
    ("{lists}Solutions found using 4 threads: 5\n", "total"),
    ("Found 0 solutions\n{0}#1\n{1}#2\n{2}#3\n{3}#4\n", "total"),
    ("0\n{0}#1\n{1}#2\n{2}#3\n{3}#4\n", "total"),
    ("{lists}Total: -4\n", "total"),
    ("{lists}Total: NaN\n", "total"),
    ("{lists}Total: 3-5\n", "total"),
    ("{lists}Total: 4\nTotal: 8\n", "total"),
    ("Total: 5\n{lists}Total: 4\n", "total"),
    ("{0}{1}Total: 5\n{2}{3}", "total"),
    ("{lists}6\n", "total"),
    ("5\n{lists}", "total"),
    ("{lists}Unique solutions: 3\n", "total"),
    ("{lists}Solution not found\n", "total"),
    ("{lists}[4, None, None, None, None, None]\n", "malformed"),
    ("{lists}[1, 3, 5, -1, -1]\n", "malformed"),
    ("{lists}2 4 6 ? ? ?\n", "malformed"),
    ("1 {0}{1}{2}{3}", "missing"),
    ("{pictures}. . . . . .\n", "malformed"),
    ("{pictures}\n. Q . . . .\n", "malformed"),
    ("{lists}\n{picture}\n{picture}", "duplicated"),
    ("{lists}\n" + format_grid(range(6)), "invalid"),
]  # fmt: skip

AMBIGUOUS_OUTPUTS = [
    ("{lists}Majibu: 5\n", 5),
    ("{lists}Majibu: 6\n", 5),
    ("{lists}Majibu: 2.5\n", 5),
    ("{lists}Total: 4\nVifundo: 152\n", 6),
    ("{lists}Total widgets: 152\n", 5),
    ("{lists}The function returned 5\n", 5),
    ("{lists}Solutions printed: 5\n", 5),
    ("{lists}Goal states: 5\n", 5),
    ("{lists}There are 6 board configurations\n", 5),
    ("{lists}Solution 5:\n", 5),
    ("{lists}Total: 4\nSymmetric solutions: 2\n", 6),
    ("{lists}4\n152\n", 6),
    ("152\n{lists}4\n", 1),
    ("4\n{lists}152\n", 6),
    ("{lists}4 152\n", 5),
    ("{lists}2.5\n", 5),
    ("{lists}4 solutions (score 17)\n", 5),
    ("{lists}it's 7 + (8)\tok\n", 5),
    ("6\n{lists}", 1),
    ("n = 8\n{lists}", 1),
    ("Enter n: 5\n{lists}", 1),
    ("a 11\nb 12\nc 13\nd 14\n{lists}Total: 4\n", 1),
    ("Solution 1: {0}Solution 1: {1}Solution 1: {2}Solution 1: {3}", 1),
    ("Solution 1 of 5: {0}Solution 2 of 5: {1}Solution 3 of 5: {2}Solution 4 of 5: {3}", 1),
    ("{0}{1}4\n{2}{3}", 3),
    ("{lists}\n{picture}", 2),
    ("{pictures}\n. . . . .\n", 29),
    ("{pictures}\nstuck . Q . . . .\n", 29),
]  # fmt: skip


@pytest.mark.parametrize("template", RIGHT_OUTPUTS)
def test_ordinary_output_is_right(template):
    finding = judge_template(template)
    assert finding.kind == "right", finding.message


@pytest.mark.parametrize(("template", "expected_kind"), WRONG_OUTPUTS)
def test_definite_error_is_not_ambiguous(template, expected_kind):
    finding = judge_template(template)
    assert finding.kind == expected_kind, finding.message


def assert_options_resolve(template, size=6, **settings):
    """Assert that the output is ambiguous, and that each proposed option resolves it."""
    finding = judge_template(template, size, **settings)
    assert finding.kind == "ambiguous", finding.message
    kinds = []
    for name, value in finding.options:
        assert f"--{name.replace('_', '-')} {shlex.quote(value)}" in finding.message
        kinds.append(judge_template(template, size, **settings | {name: value}).kind)
    assert kinds[0] == "right", finding.message
    assert "ambiguous" not in kinds, finding.message
    return finding


@pytest.mark.parametrize(("template", "expected_line"), AMBIGUOUS_OUTPUTS)
def test_ambiguous_output_names_its_line_and_options(template, expected_line):
    finding = assert_options_resolve(template)
    assert finding.line == expected_line
    assert finding.message.startswith(f"line {expected_line}, ")


@pytest.mark.parametrize(
    ("template", "size", "settings"),
    [
        ("Majibu: 4\nVifundo: 152\n", 6, {"expect": "count"}),
        ("4\n152\n", 6, {"expect": "count"}),
        ("{list}152\n", 6, {"expect": "one"}),
        ("{1}{picture}", 6, {"expect": "one"}),
        ("{lists}debug 1\nVifundo 152\n", 6, {"ignore": "^debug"}),
        ("Hakuna jibu\n", 3, {}),
        ("Enter n: Hakuna jibu\n", 3, {"expect": "one"}),
        ("Hakuna jibu\nTime: 3 ms\n", 3, {"expect": "count"}),
        ("Hakuna jibu kwa 3\n", 3, {"expect": "first:2"}),
        ("TODO\n", 2, {}),
        (". Q . .\n. . . Q\nQ . x .\n. . Q .\n", 4, {"expect": "one"}),
        (". Q . .\n\n. . . Q\nVifundo 7\nQ . . .\n\n. . Q .\n", 4, {"expect": "one"}),
        ("(0,1) (1,3) 77 (2,0) (3,2)\n", 4, {"expect": "one"}),
        ("Q\nVifundo 7\n", 1, {}),
        ("[0] vifundo 7\n", 1, {}),
    ],
)  # fmt: skip
def test_ambiguity_under_other_settings(template, size, settings):
    assert assert_options_resolve(template, size, **settings).options


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le"])
def test_utf_16_output_needs_no_option(encoding):
    content = "2 4 1 3\r\n3 1 4 2\r\n".encode(encoding)
    assert judge_text(content).kind == "right"


@pytest.mark.parametrize(
    ("text", "expect", "expected_kind"),
    [
        ("", "all", "right"),
        ("Enter n: ", "all", "right"),
        ("Solutions for n = 3:\n\nTime: 3 ms\n", "all", "right"),
        ("请输入皇后个数n：\n该皇后问题的解为：\n", "all", "right"),
        ("3\nNo solution exists for n = 2 or n = 3\n", "one", "right"),
        ("Could not find a solution.\n", "one", "right"),
        ("Solution: None\n", "one", "right"),
        ("Solution does not exist\nTrue\n", "one", "right"),
        ("Answer: -1\n", "count", "right"),
        ("Enter n: ", "count", "no-total"),
        ("No of solutions: 3\n", "count", "total"),
        ("No solutions. Total: 3\n", "count", "total"),
        ("There is a solution.\n", "one", "total"),
        ("Solution found!\n", "one", "total"),
        ("Enter n: YES\n", "one", "total"),
        ("Solving 3-queens...\nDone.\n", "all", "right"),
        ("Not implemented for n = 3\n", "one", "ambiguous"),
        ("Not implemented\n", "one", "ambiguous"),
    ],
)
def test_unsatisfiable_problem(text, expect, expected_kind):
    assert judge_text(text, 3, expect=expect).kind == expected_kind


def test_banner_shared_with_larger_board_is_not_an_answer():
    Path("3.txt").write_text("Queens solver\nBye\n")
    Path("4.txt").write_text("Queens solver\n2 4 1 3\n3 1 4 2\nBye\n")
    assert Judge([pw.puzzle("queens", size) for size in (3, 4)]).report(Saved("{n}.txt")).agreed


@pytest.mark.parametrize(
    ("text", "expected_kind"),
    [
        ("9 352\n", "right"),
        ("9 353\n", "total"),
        ("Enter n: 352\n", "right"),
        ("Total: 352\nUnique: 46\n", "right"),
        ("Unique solutions: 46\n", "total"),
        ("Nodes: 352\n", "no-total"),
        ("350\n351\n352\n353\n354\n355\n", "total"),
        ("351\n352\n353\n", "ambiguous"),
        ("Size\tSolutions\tTime\n9\t352\t0.00\n", "right"),
        ("9,352,0.25\n", "right"),
        ("maybe 351 or 352\n", "ambiguous"),
    ],
)
def test_count_requires_one_total(text, expected_kind):
    assert judge_text(text, 9, expect="count").kind == expected_kind


@pytest.mark.parametrize("label", ["Row {}: ", "{}: ", "Safu {}: "])
def test_consecutive_labels_belong_to_their_solution(label):
    lines = format_grid([1, 3, 0, 2]).splitlines(keepends=True)
    pairs = [f"({row}, {column})\n" for row, column in enumerate([1, 3, 0, 2])]
    for parts in (lines, pairs):
        for numbers, is_right in [((1, 2, 3, 4), True), ((1, 2, 9, 4), False)]:
            text = "".join(
                label.format(number) + part for number, part in zip(numbers, parts, strict=True)
            )
            assert (judge_text(text, expect="one").kind == "right") == is_right, text


@pytest.mark.parametrize(("piece", "empty"), [(".", "Q"), ("0", "1"), (".", "#"), ("X", "Q")])
def test_inverted_grid_is_invalid_unless_read_names_the_mark(piece, empty):
    text = "\n".join(format_grid(columns, piece, empty) for columns in solve_queens(4))
    assert judge_text(text).kind == "invalid"
    assert judge_text(text, read=f"picture:{piece}").kind == "right"


def test_board_of_size_zero_has_a_total_only():
    assert judge_text("Enter n: \n1\n", 0, expect="count").kind == "right"


def test_objective_value_may_accompany_single_solution():
    problem = pw.puzzle("kings", 3, pieces="max")
    template = "{}\nK . K\n. . .\nK . K\n"
    kinds = [judge_text(template.format(value), problem, expect="one").kind for value in (4, 5)]
    assert kinds == ["right", "ambiguous"]


def test_border_is_not_an_empty_row():
    text = " _ _ _ _\n" + "".join(f"|{row}|\n" for row in format_rows([1, 3, 0, 2], "Q", "_", "|"))
    assert judge_text(text, expect="one").kind == "right"
    assert judge_text(text + "|_|_|_|_|\n", expect="one").kind == "ambiguous"


def test_total_option_does_not_accept_a_fraction():
    assert judge_text("Total: 9.2\n", 8, expect="count", total="Total: (.*)").kind == "total"


def test_verbose_keeps_finding_when_reference_times_out():
    text = " ".join(map(str, range(18))) + "\nTotal: 5\n"
    solver = pw.Solver("backtrack", time_limit=0.01)
    finding = judge_text(text, 18, expect="one", verbose=True, solver=solver)
    assert (finding.kind, finding.lines[1].roles) == ("invalid", ("total",))


def corrupt_output(rng, style, template, size):
    """Return a correct output with one random corruption."""
    solutions = [list(columns) for columns in solve_queens(size)]
    total, index = len(solutions), rng.randrange(len(solutions))
    corruption = rng.choice(["total", "drop", "repeat", "move", "character", "number"])
    if corruption == "total":
        total = rng.choice([0, 1, size, total - 1, total + 1, 2 * total, f"{total}.5"])
    elif corruption == "drop":
        del solutions[index]
    elif corruption == "repeat":
        solutions.insert(rng.randrange(len(solutions)), solutions[index])
    elif corruption == "move":
        row = rng.randrange(size)
        solutions[index][row] = (solutions[index][row] + rng.randrange(1, size)) % size
    text = format_output(style, template, size, solutions, total)
    if corruption == "character":
        original = FORMATTERS[style](index + 1, solutions[index]).partition("(solution")[0]
        mark = list(re.finditer(r"[Q♛👑X*]|(?<![\[;])[1-9](?![;m])", original))[-1]
        return text.replace(original, original[: mark.start()] + original[mark.end() :])
    if corruption == "number":
        lines = text.split("\n")
        stray_line = rng.choice(["{}", "vifundo {}", "{} vifundo", "x = {}", "({})"])
        stray_line = stray_line.format(rng.randrange(total + size, 500))
        lines.insert(rng.randrange(len(lines) + 1), stray_line)
        return "\n".join(lines)
    return text


@pytest.mark.parametrize("style", FORMATTERS)
def test_corrupted_output_is_never_right(style):
    rng = random.Random(style)
    judges = {size: Judge(pw.puzzle("queens", size)) for size in (4, 5, 6)}
    for _ in range(20):
        size = rng.choice(list(judges))
        text = corrupt_output(rng, style, rng.choice(OUTPUT_TEMPLATES[1:]), size)
        Path("out").write_bytes(text.encode())
        assert not judges[size].report(Saved("out")).agreed, text
