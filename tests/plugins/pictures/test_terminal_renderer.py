"""Boards in a colour terminal."""

import io
import os
import re
import subprocess

import pytest
from hypothesis import given, settings
from rich.text import Text

import placewise as pw
from placewise.cli import print_solution
from placewise.testing.strategies import problems


class FakeTerminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def _enable_colour(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    for name, value in {"TERM": "xterm", "COLORTERM": "truecolor", "COLUMNS": "80"}.items():
        monkeypatch.setenv(name, value)


def capture_output(solution, marked=(), stream_type=FakeTerminal):
    print_solution(stream := stream_type(), solution, marked)
    return stream.getvalue()


def test_regions_pieces_and_marks_are_coloured():
    problem = pw.parse("AABB\nAABB\nCCDD\nCCDD\n")
    output = capture_output(pw.Solution.of(problem, [(0, 1), (1, 3)]), marked=[(1, 3)])
    assert Text.from_ansi(output).plain.splitlines()[:2] == ["4  a  ♛  b  b ", "3  a  a  b [♛]"]
    background_colours = set(re.findall(r"48;2;\d+;\d+;\d+", output))
    assert len(background_colours) == 4 + 1  # the regions and the mark


def render_plain_lines(solution, marked=()):
    lines = Text.from_ansi(capture_output(solution, marked)).plain.splitlines()
    return [line.rstrip() for line in lines]


def test_hexagon_is_staggered_with_labels_at_the_ends_of_its_lines():
    problem = pw.Problem(pw.Board.hexagon(2), [pw.piece("rook"), pw.piece("blocker")])
    solution = pw.Solution.of(problem, [(0, 1), pw.Placement(((2, 1),), "blocker")])
    assert render_plain_lines(solution, marked=[(0, 1)]) == [
        "     ·  [♜]  3",
        "   ·   ·   ·   2",
        " a   ◆   ·   1",
        "   b   c",
    ]


def test_arrows_show_the_joined_edges_of_a_klein_bottle():
    solution = pw.Solution.of(pw.Problem(pw.Board((1, 2), "klein"), pw.piece("rook")), [(0, 0)])
    assert render_plain_lines(solution) == ["    »  »", "1 ↑ ♜    ↓", "    »  »", "    a  b"]


@settings(max_examples=60)
@given(problems())
def test_any_problem_can_be_printed_with_every_variable_true(problem):
    assert capture_output(pw.Solution(problem, range(len(problem.choices)))).endswith("\n")


def test_pipe_gets_plain_text():
    solution = pw.solve(pw.puzzle("queens", 4))
    assert capture_output(solution, stream_type=io.StringIO) == f"{solution}\n"


@pytest.mark.parametrize(("name", "value"), [("COLUMNS", "10"), ("NO_COLOR", "1")])
def test_narrow_or_colourless_terminal_gets_plain_text(monkeypatch, name, value):
    solution = pw.solve(pw.puzzle("queens", 4))
    monkeypatch.setenv(name, value)
    assert capture_output(solution) == f"{solution}\n"


def test_solve_uses_colour_on_a_pseudoterminal(placewise_command):
    parent_fd, child_fd = pytest.importorskip("pty").openpty()
    command = [*placewise_command, "solve", "queens", "4"]
    subprocess.run(command, stdout=child_fd, check=True, timeout=60)
    os.close(child_fd)
    with open(parent_fd, "rb", buffering=0) as terminal:
        output = terminal.read(4096).decode()
    assert "\x1b[" in output
    assert output.count("♛") == 4
