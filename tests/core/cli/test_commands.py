"""The output and exit status of `solve`, `count`, `verify` and `list`."""

import json
from pathlib import Path

import pytest

import placewise as pw


def test_count_prints_a_number_or_a_b_file(run_cli):
    assert run_cli("count queens 8") == (0, "92\n", "")
    assert run_cli("count queens 3") == (0, "0\n", "")
    assert run_cli("count queens 2..6:2").stdout == "2 0\n4 2\n6 4\n"
    assert run_cli("count queens 2x3..4").stdout == "3 2\n4 6\n"
    assert run_cli("count queens 4 pieces=any").stdout == "87\n"
    assert run_cli("count queens 8 given=a8 blocked=e7").stdout == "3\n"


def test_count_json_has_the_documented_fields(run_cli):
    (record,) = run_cli("count queens 3 pieces=max --json -b backtrack").json_lines

    assert " ".join(record) == "puzzle size count optimum complete backend seconds stats"
    assert (record["size"], record["count"], record["optimum"]) == ("3", 8, 2)


def test_timed_out_count_prints_no_answer(run_cli):
    command_line = "count queens 14 -b scan --time-limit 0.05"

    result = run_cli(f"{command_line} --json")

    (record,) = result.json_lines
    assert (result.status, record["count"], record["complete"]) == (3, None, False)
    assert "found" in record
    assert run_cli(command_line)[:2] == (3, "")


def test_timed_out_solve_does_not_report_no_solution(run_cli):
    status, stdout, stderr = run_cli("solve queens 40 -b scan --time-limit 0.05")

    assert (status, stdout) == (3, "")
    assert "no solution" not in stderr


def test_solve_prints_the_requested_number_of_solutions(run_cli):
    assert run_cli("solve queens 3") == (1, "", "no solution\n")
    assert run_cli("solve queens 0").status == 0
    assert run_cli("solve queens 6 --all -f pairs").stdout.count("\n") == 4
    assert run_cli("solve queens 8 --limit 5 -f pairs").stdout.count("\n") == 5


def test_solve_json_names_the_puzzle_and_size(run_cli):
    records = run_cli("solve queens 4..5 --limit 2 --json").json_lines

    actual = [(record["puzzle"], record["size"], len(record["pieces"])) for record in records]
    assert actual == [("queens", str(size), size) for size in (4, 4, 5, 5)]
    Path("solution").write_text(run_cli("solve queens 6 --json").stdout)
    assert run_cli("verify queens 6 --solution solution").status == 0


@pytest.mark.parametrize(("name", "size"), [("queens", 6), ("dominoes", 4), ("queens", 0)])
def test_solve_json_matches_solution_to_json(run_cli, name, size):
    expected = [
        json.dumps({"puzzle": name, "size": str(size)} | solution.to_json())
        for solution in pw.solutions(pw.puzzle(name, size), backend="backtrack")
    ]

    assert run_cli(f"solve {name} {size} --all --json -b backtrack").stdout.splitlines() == expected


@pytest.mark.parametrize(
    ("format_name", "expected_prefix"),
    [
        ("board", ". Q . .\n. . . Q\nQ . . .\n. . Q .\n"),
        ("columns", "2\t4\t1\t3\n"),
        ("pairs", "(0,1) (1,3) (2,0) (3,2)\n"),
        ("jsonl", '{"pieces": [{"piece": "queen", "cells": [[0, 1]]}, {"piece": "queen", '),
    ],
)
def test_verify_reads_what_solve_writes(run_cli, format_name, expected_prefix):
    assert run_cli(f"solve queens 4 -b scan -f {format_name} -o solution.txt") == (0, "", "")
    assert Path("solution.txt").read_text().startswith(expected_prefix)
    assert run_cli("verify queens 4 --solution solution.txt") == (0, "valid\n", "")

    status, stdout, _ = run_cli("verify queens 4 blocked=b4 given=a1 --solution solution.txt")

    assert status == 1
    assert "blocked b4 is occupied" in stdout
    assert "given a1 holds no piece" in stdout


@pytest.mark.parametrize(("size", "has_more"), [(4, False), (60, True)])
def test_verify_reports_at_most_50_violations(run_cli, size, has_more):
    Path("diagonal.txt").write_text(" ".join(map(str, range(1, size + 1))))
    command_line = f"verify queens {size} --solution diagonal.txt"

    (record,) = run_cli(f"{command_line} --json").json_lines

    assert (record["more"], len(record["violations"]) == 50) == (has_more, has_more)
    assert ("- and more" in run_cli(command_line).stdout) == has_more


def test_list_shows_puzzles_backends_and_parameters(run_cli):
    stdout = run_cli("list").stdout

    assert all(text in stdout for text in ("queens", "pieces=", "cp-sat", "order=fifo", "auto"))
    assert "simd" in run_cli("list --json").json_lines[0]["backends"]
    assert "blocked" in run_cli("list queens").stdout


def test_list_shows_why_a_backend_is_unavailable(run_cli, monkeypatch):
    assert "sat cannot run" not in run_cli("list").stdout
    monkeypatch.setattr("placewise_sat.find_spec", lambda name: None)
    assert "sat cannot run here: it needs PySAT" in run_cli("list").stdout


@pytest.mark.parametrize(
    ("command_line", "expected_message"),
    [
        ("count quens 8", "did you mean 'queens'"),
        ("count queens", "needs a size"),
        ("count queens eight", "'eight' is not a size"),
        ("count queens 8 9", "one size"),
        ("count queens 9..4", "did you mean 4..9"),
        ("count queens 2..8:0", "at least 1"),
        ("count queens 1..2x1..2", "only one side"),
        ("count queens 99999999999", "exceeds the maximum"),
        ("count queens 5000 pieces=3", "exceeds the maximum"),
        ("count queens 8 peices=3", "did you mean 'pieces'"),
        ("count queens 8 pieces=some", "'some'"),
        ("count queens 8 pieces=-1", "at least 0"),
        ("count queens 8 pieces=1 pieces=2", "twice"),
        ("count queens 8 given=j1", "j1 is off the board"),
        ("count queens 8 given=11", "not a square"),
        ("count queens 8 --backend backtrak", "did you mean 'backtrack'"),
        ("count queens 8 --backend scan:fast=1", "unknown scan option"),
        ("count queens 8 --jobs 0", "at least 1"),
        ("count queens 8 --time-limit nan", "more than 0"),
        ("count queens 8 --output absent/out.txt", "cannot write"),
        ("count absent.txt", "absent.txt: No such file"),
        ("solve queens 8 --format colums", "did you mean 'columns'"),
        ("solve queens 4 pieces=2 --format columns", "one piece in each row"),
        ("verify queens 4..5 --solution x", "one size"),
    ],
)
def test_bad_input_prints_one_error_line(run_cli, command_line, expected_message):
    status, stdout, stderr = run_cli(command_line)

    assert (status, stdout, stderr.count("\n")) == (2, "", 1)
    assert expected_message in stderr
