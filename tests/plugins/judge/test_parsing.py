# ruff: noqa: RUF001 - some outputs are in other alphabets
"""In every output format, correct solutions pass and a corrupted set fails."""

from pathlib import Path

import pytest

import placewise as pw
from placewise_judge.api import Judge, Saved
from support.judge_outputs import (
    FORMATTERS,
    OUTPUT_TEMPLATES,
    format_grid,
    format_list,
    format_output,
    judge_text,
    solve_queens,
)


@pytest.mark.parametrize("style", FORMATTERS)
def test_correct_solutions_pass_in_every_template(style):
    judge = Judge([pw.puzzle("queens", size) for size in range(1, 7)])
    for template in OUTPUT_TEMPLATES:
        for size in range(1, 7):
            text = format_output(style, template, size, solve_queens(size), len(solve_queens(size)))
            Path(f"{size}.txt").write_bytes(text.encode())
        verdict = judge.report(Saved("{n}.txt")).summary_verdict
        assert verdict.kind == "right", (template, verdict.exercise.size, verdict.finding)


@pytest.mark.parametrize("style", FORMATTERS)
def test_corrupted_solutions_fail_in_every_template(style):
    correct, judge = solve_queens(5), Judge(pw.puzzle("queens", 5))
    solutions_by_kind = {
        "missing": correct[:4] + correct[5:],
        "duplicated": [*correct, correct[3]],
        "invalid": [*correct[:6], [0, 2, 1, 4, 3], *correct[6:]],
        "total": correct,
    }
    for template in OUTPUT_TEMPLATES[1:]:
        for expected_kind, solutions in solutions_by_kind.items():
            total = 11 if expected_kind == "total" else len(solutions)
            Path("out").write_bytes(format_output(style, template, 5, solutions, total).encode())
            assert judge.report(Saved("out")).summary_verdict.kind == expected_kind, template


@pytest.mark.parametrize("style", FORMATTERS)
def test_solution_of_another_size_is_not_ignored(style):
    for other_size_solution in ([1, 3, 0, 2], [1, 3, 5, 0, 2, 4]):
        solutions = [*solve_queens(5)[:6], other_size_solution, *solve_queens(5)[6:]]
        text = format_output(style, "{solutions}", 5, solutions, 10)
        assert judge_text(text, 5).kind != "right", other_size_solution


@pytest.mark.parametrize("style", FORMATTERS)
def test_single_solution_is_parsed(style):
    for template in (OUTPUT_TEMPLATES[0], OUTPUT_TEMPLATES[2]):
        text = format_output(style, template, 6, solve_queens(6)[2:3], 1)
        assert judge_text(text, 6, expect="one").kind == "right", template
    text = format_output(style, "{solutions}", 2, [[0, 1]], 1)
    assert judge_text(text, 2, expect="one").kind != "right"


@pytest.mark.parametrize("line", ["2 4 1", "2 4 x 3", "2 4 1 3 5", "2 4", "2413", "(1,2) (2,4)"])
def test_malformed_line_between_solutions_is_reported(line):
    finding = judge_text(f"2 4 1 3\n{line}\n3 1 4 2\n")
    assert finding.kind in ("malformed", "invalid")
    assert "line 2" in finding.message
    assert judge_text(f"2 4 1 3\n{line} #\n3 1 4 2\n", ignore="#$").kind == "right"


@pytest.mark.parametrize(
    "text",
    [
        "{}",
        "6 {}",
        "Case 1: {}",
        "n=6: {} solutions in 4 ms",
        "Enter n (at least 4): {}",
        "Enter a number between 4 and 12: There are {} ways to place 6 queens.",
        "Number of solutions for 6: {}\nBacktracks: 4\nElapsed: 4",
        "Backtracking found {} solutions (1 unique solution)",
        "Total solutions: {}\nTotal comparisons: 4",
        "6x6 -> {}",
        "Q(6) = {}",
        "Количество решений: {}\nВремя: 4",
        "解の個数: {}",
        "Ratkaisuja: {}",
        "2031-04-04 04:04:04 count={}",
        "2 4 6 1 3 5\n{}",
    ],
)
def test_total_is_distinguished_from_other_numbers(text):
    assert judge_text(text.format(4), 6, expect="count").kind == "right"
    for wrong_total in (0, 5, 6, 40):
        assert judge_text(text.format(wrong_total), 6, expect="count").kind != "right", wrong_total


@pytest.mark.parametrize(
    "line",
    [
        "Mon Jan  6 09:30:39 2031",
        "real\t0m0.003s",
        "Process returned 0 (0x0)   execution time : 0.05 s",
        "Play again? (1 = yes, 0 = no)",
        "Enter 0 to exit:",
        "Total queens: 4",
        "Queens placed: 16",
        "2 of 24 permutations are solutions",
        "Total 2 solutions, 1 unique",
        "Q = queen, . = empty",
        "....",
        "None",
    ],
)
def test_trailing_text_is_not_a_total_or_solution(line):
    for style in ("from 1", "grid"):
        text = format_output(style, "{solutions}" + line, 4, solve_queens(4), 2)
        assert judge_text(text).kind == "right"


def test_long_output():
    text = format_output("grid", OUTPUT_TEMPLATES[2], 10, solve_queens(10), 724)
    assert judge_text(text, 10).kind == "right"
    assert judge_text(text[:-500] + text[-500:].replace("Q", ".", 1), 10).kind == "invalid"


@pytest.mark.parametrize("text", ["2680", "2,680", "Anzahl: 2.680", "2 680 solutions", "2680.0"])
def test_total_with_digit_groups(text):
    assert judge_text(text, 11, expect="count").kind == "right"


@pytest.mark.parametrize("text", ["No solution.", "NO", "-1", "[]", "无解", "0", "Total: 0"])
@pytest.mark.parametrize("expect", ["all", "one", "count"])
def test_no_solution_claim_is_checked(text, expect):
    assert judge_text(text, 3, expect=expect).kind == "right"
    assert judge_text(text, 4, expect=expect).kind == "no-solution"


@pytest.mark.parametrize(
    ("text", "settings", "expected_kind"),
    [
        ("2\n", {}, "no-boards"),
        ("2\n", {"expect": "one"}, "no-boards"),
        ("2\n", {"expect": "first:1"}, "no-boards"),
        ("2\n", {"expect": "distinct"}, "no-boards"),
        ("hello\n", {}, "unreadable"),
        ("2 4 1 3\n3 1 4 2\n", {"expect": "count"}, "no-total"),
        ("2 4 1 3\n3 1 4 2\n", {"expect": "one"}, "extra"),
        ("2 4 1 3\n3 1 4 2\n", {"expect": "distinct"}, "duplicated"),
        ("2 4 1 3\n3 1 4 2\nTotal: 4\n", {}, "total"),
        ("2 4 1 3\n3 1 4 2\nNo solution\n", {}, "total"),
        ("2 4 1 3\n3 1 4 2\nNo more solutions\n", {}, "right"),
        ("2 4 1 3\n2 0 3 1\n", {}, "invalid"),
        ("3 1 4 2\n2 4 1 3\n", {}, "right"),
        ("3 1 4 2\n2 4 1 3\n", {"ordered": True}, "order"),
        ("3 1 4 2\n", {"expect": "first:1"}, "no-total"),
        ("3 1 4 2\n1\n", {"expect": "first:1"}, "total"),
        ("3 1 4 2\n2\n", {"expect": "first:1"}, "right"),
        ("3 1 4 2\n2\n", {"expect": "first:1", "ordered": True}, "order"),
        ("3 1 4 2\n2\n", {"expect": "first:3"}, "missing"),
        ("2 4 1 3\n3 1 4 2\n", {"read": "columns:0"}, "invalid"),
        ("2 4 1 3\n3 1 4 2\n", {"read": "picture"}, "malformed"),
        ("2 4 1 3\n3 1 4 2\nSolmuja 17\n", {"total": "none"}, "right"),
        ("a=2 b=3\n", {"expect": "count", "total": r"b=(\d+)"}, "total"),
        ("2 4 1 3\n3 1 4 2\nQ . . .\n. Q . .\n. . Q .\n. . . Q\n", {}, "invalid"),
        ("Machine: 33 °C, 38 W, 14 m2, No 63\n2 4 1 3\n", {"expect": "one"}, "ambiguous"),
        ("2\n4\n1\n3\n", {"expect": "one"}, "right"),
        (
            "Initial board:\n" + "0 0 0 0\n" * 4 + format_grid([1, 3, 0, 2], "1", "0"),
            {"expect": "one"},
            "right",
        ),
        (
            "0 0 0 0\n" * 4 + "\n" + format_grid([1, 3, 0, 2], "1", "0"),
            {"expect": "one"},
            "invalid",
        ),
        ("Enter n " + format_grid([1, 3, 0, 2]), {"expect": "one"}, "right"),
    ],
)
def test_expect_and_parse_options(text, settings, expected_kind):
    assert judge_text(text, **settings).kind == expected_kind


@pytest.mark.parametrize("encoding", ["gbk", "shift_jis", "utf-16", "utf-8-sig"])
def test_encodings(encoding):
    text = "入力 n: 2 4 1 3\r\n3 1 4 2\r\n合計 {}\r\n"
    assert judge_text(text.format(2).encode(encoding), encoding=encoding).kind == "right"
    assert judge_text(text.format(3).encode(encoding), encoding=encoding).kind == "total"


@pytest.mark.parametrize("encoding", ["gbk", "shift_jis"])
def test_undecodable_labels_do_not_hide_solutions_or_wrong_total(encoding):
    text = "入力 n: 2 4 1 3\r\n3 1 4 2\r\n合計 {}\r\n"
    assert judge_text(text.format(2).encode(encoding)).kind == "right"
    finding = judge_text(text.format(3).encode(encoding))
    assert (finding.kind, "--encoding" in finding.message) == ("ambiguous", True)


def test_grid_marks_in_explicit_encoding():
    text = "\n".join(format_grid(columns, "●", "□", "") for columns in solve_queens(4)).encode(
        "gbk"
    )
    assert judge_text(text, encoding="gbk").kind == "right"


def test_transposed_lists_are_detected():
    problem = pw.puzzle("queens", 6, blocked="b6")
    text = ""
    for solution in pw.solutions(problem):
        cells = sorted(solution.cells, key=lambda cell: cell[1])
        text += format_list(row for row, _ in cells) + "\n"
    assert judge_text(text, problem).read_as == "each column's row, counted from 1"
    assert judge_text(text, problem).kind == "right"
    assert judge_text(text, problem, read="columns").kind == "invalid"


@pytest.mark.parametrize("format_name", ["board", "pairs", "jsonl"])
@pytest.mark.parametrize(
    "arguments",
    [
        "knights 3",
        "rooks 2",
        "kings 2 pieces=max",
        "queens 3x5",
        "domination 4",
        "peaceable 3",
        "chess 3 army=king:2,rook:1",
        "no-three-in-line 4",
        "rooks 2x2x2",
    ],
)
def test_output_of_solve_command_for_other_puzzles(run_cli, arguments, format_name):
    limit = int(run_cli(f"count {arguments}").stdout) - 1
    Path("all").write_text(run_cli(f"solve {arguments} --all --format {format_name}").stdout)
    Path("fewer").write_text(
        run_cli(f"solve {arguments} --limit {limit} --format {format_name}").stdout
    )
    assert run_cli(f"judge {arguments} --saved all --json").json_lines[0]["kind"] == "right"
    assert run_cli(f"judge {arguments} --saved fewer --json").json_lines[0]["kind"] == "missing"


@pytest.mark.parametrize(
    "text", ["AAB\nCCB\n\nABB\nACC\n\nABC\nABC\n", "1 1 2\n3 3 2\n\n1 2 2\n1 3 3\n\n1 2 3\n1 2 3\n"]
)
def test_tiling_grid_with_one_mark_per_tile(text):
    problem = pw.puzzle("dominoes", "2x3")
    assert judge_text(text, problem).kind == "right"
    assert judge_text(text.partition("\n\n")[2], problem).kind == "missing"


def test_suboptimal_solution_is_extra():
    finding = judge_text("(0,0) (2,2)\n", pw.puzzle("kings", 3, pieces="max"), expect="one")
    assert finding.kind == "extra"
    assert finding.message.endswith("the optimum is 4")


def test_grid_with_region_letters():
    grid = "AABB\nAABB\nCCDD\nCCDD\n"
    problem = pw.parse(grid)
    text = f"{grid}\nSolved\nA#BB\nAAB#\n#CDD\nCC#D\n\nCases checked: 17\n"
    assert judge_text(text, problem, expect="one").kind == "right"
    assert judge_text("#ABB\nAAB#\nC#DD\nCC#D\n", problem, expect="one").kind == "invalid"


@pytest.mark.parametrize("name", ["columns-8", "columns-and-total-8", "pairs-8"])
def test_textbook_programs(shared_data, name):
    content = (shared_data / "program-output" / f"{name}.txt").read_bytes()
    assert judge_text(content, 8, ordered=True).kind == "right"
    lines = content.splitlines(keepends=True)
    assert judge_text(b"".join(lines[:50] + lines[51:]), 8).kind == "missing"
