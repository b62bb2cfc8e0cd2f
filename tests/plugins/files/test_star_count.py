"""A region grid that does not give its number of stars."""

from pathlib import Path

import pytest

import placewise as pw
from placewise.cli import ProblemArguments
from placewise.loading import assumptions
from placewise_generate import Archive
from support.puzzle_files import INPUT_DIRECTORY, export_problem, format_rows

TWO_STAR_PATH = INPUT_DIRECTORY / "two-star-no-header.txt"
TWO_STAR_TEXT = TWO_STAR_PATH.read_text()


def create_stripes(side):
    return format_rows([[row] * side for row in range(side)], " ")


@pytest.mark.parametrize(
    "command",
    [
        "count",
        "count --json",
        "solve",
        "check -b backtrack",
        "trace",
        "export -f dimacs",
        "export -f regions",
        "verify --solution answer.txt",
        "judge --saved answer.txt",
        "unique --suggest",
        "unique --mended fixed.txt",
    ],
)
def test_every_command_rejects_an_ambiguous_grid(run_cli, command):
    Path("answer.txt").write_text("a1")
    status, output, message = run_cli(command, TWO_STAR_PATH)
    assert (status, output) == (2, "")
    assert "add stars=2 or stars=1" in message


def test_python_api_rejects_an_ambiguous_grid():
    with pytest.raises(pw.BadInput, match="stars=2"):
        pw.puzzle(TWO_STAR_PATH)
    for parameters in ({}, {"given": "a1"}, {"given": "b1"}):
        with pytest.raises(pw.BadInput, match="stars=2"):
            pw.parse(TWO_STAR_TEXT, **parameters)


def test_parameter_or_header_determines_the_star_count():
    assert pw.count(pw.parse(TWO_STAR_TEXT, stars=1)) == 164
    assert pw.count(pw.parse("8 8 1\n" + TWO_STAR_TEXT)) == 164
    assert pw.count(pw.parse(TWO_STAR_TEXT, stars=2)) == 1


def test_unique_answers_with_a_hint(run_cli):
    status, output, _ = run_cli("unique", TWO_STAR_PATH)
    assert status == 1
    assert output.startswith("several (assuming stars=1)")
    assert output.endswith("with stars=2 it is unique\n")


def test_grid_without_a_unique_star_count_has_one_star():
    assert pw.count(pw.parse(create_stripes(8))) == 5242  # OEIS A002464


def test_grid_with_no_space_for_two_stars_needs_no_search(monkeypatch):
    monkeypatch.delattr(assumptions, "Solver")
    assert pw.PerRow(1) in pw.parse(create_stripes(7)).rules
    assert pw.PerRow(1) in pw.parse(create_stripes(9).replace("0", "1", 7)).rules


def test_time_limit_bounds_the_comparison():
    Path("grid.txt").write_text(create_stripes(40))
    with pytest.raises(pw.Incomplete, match="add stars=1 or another value"):
        ProblemArguments(["grid.txt"], time_limit=1e-9).load_single()


def test_comparison_has_a_default_timeout(monkeypatch):
    monkeypatch.setattr(assumptions, "ASSUMPTION_TIMEOUT_SECONDS", 1e-9)
    with pytest.raises(pw.Incomplete, match="add stars=1 or another value"):
        pw.parse(create_stripes(40))


@pytest.mark.parametrize("stars", [1, 2])
@pytest.mark.parametrize("format_name", ["regions", "toml", "puzzlink"])
def test_exported_grid_is_not_ambiguous(format_name, stars):
    problem = pw.parse(TWO_STAR_TEXT, stars=stars)
    assert pw.parse(export_problem(format_name, problem)) == problem


def test_archive_compares_an_ambiguous_grid():
    Path("levels").mkdir()
    Path("levels/old.txt").write_text(TWO_STAR_TEXT)
    assert Archive("levels").like(pw.parse(TWO_STAR_TEXT, stars=2)) == [Path("levels/old.txt")]
