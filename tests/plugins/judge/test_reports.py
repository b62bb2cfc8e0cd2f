"""The text, JSON, CSV and JUnit reports."""

import csv
import io
import os
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support import paths
from support.judge_outputs import QUEENS_4_OUTPUT

PYTHON = [sys.executable, "-S"]
EXAMPLES = paths.EXAMPLES / "submissions"


def test_smallest_failure_is_drawn_with_its_attacking_pair(run_cli):
    status, stdout, _ = run_cli("judge queens 2..4 --", *PYTHON, EXAMPLES / "one_diagonal.py")
    assert status == 1
    assert "disagree: the smallest failure is n = 2\n" in stdout
    expected = "queen on b2 attacks queen on a1\n . [Q]\n[Q] .\npattern: every attack is along a / "
    assert expected in stdout


def test_json_has_an_object_for_each_size(run_cli):
    result = run_cli("judge queens 3..4 --json --", *PYTHON, EXAMPLES / "first_only.py")
    size_3, size_4 = result.json_lines
    assert (size_3["size"], size_3["verdict"], size_4["verdict"]) == ("3", "agree", "disagree")
    assert [piece["cells"] for piece in size_4["pieces"]] == [
        [[0, 2]],
        [[1, 0]],
        [[2, 3]],
        [[3, 1]],
    ]
    assert size_4["compared"].startswith("every solution")


def test_summary_table_has_a_row_for_each_submission(run_cli):
    status, stdout, _ = run_cli("judge queens 3..4 --each", EXAMPLES, "--", *PYTHON, "{submission}")
    assert status == 1
    assert [row.split()[1:3] for row in stdout.splitlines()[2:5]] == [
        ["missing", "1/2"],
        ["invalid", "0/2"],
        ["right", "2/2"],
    ]
    assert stdout.endswith("3 submissions: 1 agree, 2 disagree\n")


def test_long_rows_are_not_wrapped_in_a_pipe(run_cli):
    directory = Path("term-" * 40)
    directory.mkdir()
    for name, text in [("a", QUEENS_4_OUTPUT), ("b", "2 4 1 3\n")]:
        (directory / name).write_text(text)
    rows = run_cli(f"judge queens 4 --saved {directory}/*").stdout.splitlines()[2:4]
    assert [row.split()[:3] for row in rows] == [
        [f"{directory}/a", "right", "1/1"],
        [f"{directory}/b", "missing", "0/1"],
    ]


def test_untrusted_names_and_output_are_escaped(run_cli):
    names = ["=1+1;@x.out", "a\x1b[2J\x01<b>\n\u202e.out", os.fsdecode(b"\xff.out")]
    for name in names:
        Path(name).write_text("\x1b]title\x07 & <\x00\uffff")
    reports = {
        format_name: run_cli(
            f"judge queens 4 --saved *.out --details --format {format_name}"
        ).stdout
        for format_name in ("text", "json", "csv", "junit")
    }
    assert all(text.replace("\n", "").isprintable() for text in reports.values())
    rows = list(csv.DictReader(io.StringIO(reports["csv"])))
    assert [row["kind"] for row in rows] == ["unreadable"] * 3
    assert rows[0]["submission"] == "'=1+1;'@x.out"
    failures = ElementTree.fromstring(reports["junit"]).findall("testsuite/testcase/failure")
    assert [failure.get("type") for failure in failures] == ["unreadable"] * 3


@pytest.fixture
def ambiguous_command():
    Path("class").mkdir()
    Path("class/a.txt").write_text(QUEENS_4_OUTPUT)
    Path("class/b.txt").write_text(QUEENS_4_OUTPUT + "Vifundo: 17\n")
    return "judge queens 4 --saved class/*.txt"


def test_ambiguous_verdict_in_table_and_details(run_cli, ambiguous_command):
    status, stdout, _ = run_cli(f"{ambiguous_command} --details")
    assert status == 3
    assert "incomplete: no verdict on n = 4\nambiguous: line 3, 'Vifundo: 17', " in stdout
    assert re.search(r"class/b.txt +ambiguous +0/1 +n = 4: line 3, .* --ignore ", stdout)
    assert stdout.endswith("2 submissions: 1 agree, 1 incomplete\n")


def test_ambiguous_verdict_in_json_names_options_that_resolve_it(run_cli, ambiguous_command):
    fields = run_cli(f"{ambiguous_command} --json").json_lines[1]
    assert (fields["verdict"], fields["kind"], fields["line"]) == ("incomplete", "ambiguous", 3)
    assert [run_cli(ambiguous_command, *option).status for option in fields["options"]] == [0, 1]


def test_ambiguous_verdict_in_csv_and_junit(run_cli, ambiguous_command):
    assert run_cli(f"{ambiguous_command} -o grades.csv").status == 3
    row = list(csv.DictReader(io.StringIO(Path("grades.csv").read_text("utf-8"))))[1]
    assert (row["verdict"], row["kind"], row["passed"]) == ("incomplete", "ambiguous", "0")
    assert row["message"].startswith("n = 4: line 3, ")
    suite = ElementTree.fromstring(run_cli(f"{ambiguous_command} -f junit").stdout)[1]
    assert (suite.get("errors"), suite.find("testcase/error").get("type")) == ("1", "ambiguous")


def test_error_takes_precedence_over_ambiguity(run_cli, ambiguous_command):
    Path("class/c.txt").write_text("2 4 1 3\nVifundo: 17\n")
    result = run_cli(f"{ambiguous_command} --json")
    assert (result.status, result.json_lines[2]["kind"]) == (1, "missing")


def test_verbose_shows_the_roles_of_each_line(run_cli):
    lines = [
        ("prompt, size", "Enter n (4-12): 4"),
        ("numbering, board", "Solution 1: 2 4 1 3"),
        ("ignored", "debug 7"),
        ("numbering, board", "Solution 2: 3 1 4 2"),
        ("total, statistic", "2 solutions in 3 ms"),
        ("unexplained number", "Vifundo: 17"),
        ("text", "Bye"),
    ]
    Path("out").write_text("".join(f"{text}\n" for _, text in lines))
    command = "judge queens 4 --saved out --ignore ^debug --verbose"
    heading, *rows = run_cli(command).stderr.splitlines()
    assert heading == "out, n = 4:"
    assert [tuple(re.split("  +", row.strip())[1:]) for row in rows] == lines
    first_line = run_cli(f"{command} --json").json_lines[0]["lines"][0]
    assert first_line == {"line": 1, "roles": ["prompt", "size"], "text": lines[0][1]}


@pytest.mark.parametrize("format_name", ["text", "json", "csv", "junit"])
def test_report_file_is_utf_8_with_lf(run_cli, format_name):
    Path("解.txt").write_bytes("2 4 1 3\r\n3 1 4 2\r\n共 3\r\n".encode())
    result = run_cli(f"judge queens 4 --saved 解.txt --details -o report --format {format_name}")
    assert result.status == 1
    text = Path("report").read_bytes().decode("utf-8")
    assert "\r" not in text
    assert any(spelling in text for spelling in ("共", "\\u5171", "&#20849;"))


def test_output_suffix_selects_the_format(run_cli):
    Path("out").write_text(QUEENS_4_OUTPUT)
    assert run_cli("judge queens 4 --saved out -o grades.csv").status == 0
    assert Path("grades.csv").read_text().splitlines()[1].startswith("out,agree,right,1,1,,")


def test_table_row_does_not_refer_to_the_drawn_solution(run_cli):
    Path("solver.py").write_text(
        "solutions = [[1, 3, 0, 2], [2, 0, 3, 1]]\n"
        "def solve(n):\n    yield from solutions\n    solutions.pop()\n"
    )
    stdout = run_cli("judge queens 4 --function solver.py:solve").stdout
    assert re.search(r"(?m)^n = 4 +missing +called again, it gives 1 of the 2 solutions *$", stdout)
    assert "missing: called again, it gives 1 of the 2 solutions, and not this one\n" in stdout
