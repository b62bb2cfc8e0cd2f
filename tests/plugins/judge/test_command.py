"""The arguments of `judge`: finding puzzles and submissions, reference limits and usage errors."""

import sys
from pathlib import Path

import pytest

import placewise as pw
from placewise_judge.api import Judge, Program
from support.judge_outputs import QUEENS_4_OUTPUT

PYTHON = [sys.executable, "-S"]


def test_directory_of_puzzle_files(run_cli):
    Path("levels").mkdir()
    Path("levels/a.txt").write_text("AAAAA\nBBBBB\nCCCCC\nDDDDD\nEEEEE\n")
    Path("levels/b.txt").write_text("AAAA\nBBBB\nCCCC\nDDDD\n")
    code = "import sys; assert open(sys.argv[1]).read() == sys.stdin.read(); print(2, 4, 1, 3)"
    result = run_cli("judge levels --expect one --json --", *PYTHON, "-c", code, "{file}")
    verdicts = [(fields["puzzle"], fields["verdict"]) for fields in result.json_lines]
    assert verdicts == [("levels/b.txt", "agree"), ("levels/a.txt", "disagree")]


def test_directory_per_submission(run_cli):
    for name in ("s10", "s2"):
        Path("class", name).mkdir(parents=True)
    Path("class/s2/4.txt").write_text(QUEENS_4_OUTPUT)
    result = run_cli("judge queens 4 --json --each class --saved {submission}/{n}.txt")
    verdicts = [(fields["submission"], fields["kind"]) for fields in result.json_lines]
    assert verdicts == [("class/s2", "right"), ("class/s10", "unloadable")]


def test_non_executable_submissions_are_a_usage_error(run_cli):
    Path("class").mkdir()
    script = Path("class/two.sh")
    script.write_text("#!/bin/sh\necho 2\n")
    command_line = "judge queens 4 --expect count --each class -f csv"
    result = run_cli(command_line)
    assert (result.status, "name an interpreter" in result.stderr) == (2, True)
    script.chmod(0o755)
    assert run_cli(command_line).status == 0


def test_reference_timeout_is_incomplete(run_cli):
    Path("out").write_text("666090624\n")
    reference_options = "-b backtrack --reference-limit 0.05"
    result = run_cli(f"judge queens 18 --expect count --saved out --json {reference_options}")
    assert (result.status, result.json_lines[0]["verdict"]) == (3, "incomplete")


def test_single_solution_is_checked_without_search():
    code = "n = 1000; print(*range(2, n + 1, 2), *range(1, n, 2)); print('Steps: 17')"
    judge = Judge(pw.puzzle("queens", 1000), "one", solver=pw.Solver(time_limit=1e-9))
    assert judge.report(Program([*PYTHON, "-c", code])).agreed


def test_missing_solution_is_found_above_max_stored_solutions(run_cli, monkeypatch):
    for module in ("comparison", "reference"):
        monkeypatch.setattr(f"placewise_judge.{module}.MAX_STORED_SOLUTIONS", 1)
    Path("out").write_text("2 4 1 3\n")
    assert run_cli("judge queens 4 --saved out --json").json_lines[0]["kind"] == "missing"
    assert run_cli("judge queens 4 --saved out --expect distinct").status == 3


@pytest.mark.parametrize(
    ("command_line", "expected_message"),
    [
        ("queens 4", "no submission"),
        ("queens 4 -- ./nothing", "'./nothing' was not found"),
        ("queens 4 -- ./out", "cannot be run"),
        ("queens 4 ./out", "after --"),
        ("queens 4 -- cat {file}", "requires a puzzle file"),
        ("queens 4 -- cat {submission}", "used together"),
        ("queens 4 --each . -- cat", "used together"),
        ("queens 4 --function out", "FILE:NAME"),
        ("queens 4 --saved missing", "missing"),
        ("queens 4..5 --saved out", "{n}"),
        ("queens 4 --saved out --stdin 4", "--stdin applies to"),
        ("queens 4 --saved out --expect some", "--expect"),
        ("queens 4 --saved out --expect first:0", "at least 1"),
        ("queens 4 --saved out --read columns:2", ":0 or :1"),
        ("queens 4 --saved out --total (", "regular expression"),
        ("queens 4 --saved out --time-limit 0", "time_limit must be positive, got 0.0"),
        ("queens 4 --saved out --output-limit inf", "output_limit must be in"),
        ("queens 4 --saved out --expect count --ordered", "--ordered cannot be used"),
        ("queens 4 --saved out --json --format csv", "--json conflicts"),
        ("queens 4 --saved out --encoding morse", "unknown encoding"),
        ("queens 4 --saved out --backend none", "backend"),
        ("queens 4 --saved out -o out", "would overwrite"),
    ],
)
def test_bad_usage(run_cli, command_line, expected_message):
    Path("out").write_text(QUEENS_4_OUTPUT)
    status, stdout, stderr = run_cli(f"judge {command_line}")
    assert (status, stdout, Path("out").read_text()) == (2, "", QUEENS_4_OUTPUT)
    assert expected_message in stderr
