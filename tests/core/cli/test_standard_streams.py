"""Closed pipes, closed descriptors and encodings, in a real process."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from placewise.__main__ import expand_wildcards
from support import paths

NON_ASCII_PUZZLE = paths.TEST_DATA / "faults" / "output" / "non-ascii.toml"

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX descriptors")


def run_into_closed_pipe(command, closes_stderr=False):
    read_descriptor, write_descriptor = os.pipe()
    os.close(read_descriptor)
    with open(write_descriptor, "wb") as pipe:
        stderr = pipe if closes_stderr else subprocess.PIPE
        return subprocess.run(command, stdout=pipe, stderr=stderr, text=True, timeout=120)


@pytest.mark.parametrize(
    ("arguments", "expected_status"),
    [
        ("judge queens 4 --saved solution.txt", 1),
        ("verify queens 4 --solution solution.txt", 1),
        ("unique queens 1..2", 1),
        ("check queens 4 --backend scan", 3),
        ("solve queens 3 --why", 1),
        ("solve queens 3..100", 1),
        ("solve queens 1..3", 3),
        ("optimum domination 1..100", 3),
        ("count queens 4..100", 0),
        ("solve rooks 20 --all", 0),
        ("--help", 0),
    ],
)
def test_closed_pipe_does_not_change_the_status(placewise_command, arguments, expected_status):
    Path("solution.txt").write_text("1 2 3 4\n")

    process = run_into_closed_pipe([*placewise_command, *arguments.split()])

    assert process.returncode == expected_status
    assert process.stderr in ("", "no solution\n", "3: no solution\n")


@pytest.mark.parametrize(("arguments", "expected"), [("solve queens 3", 1), ("solve quens 3", 2)])
def test_closed_error_pipe_does_not_change_the_status(placewise_command, arguments, expected):
    process = run_into_closed_pipe([*placewise_command, *arguments.split()], closes_stderr=True)

    assert process.returncode == expected


@pytest.mark.parametrize("backend", ["backtrack", "simd"])
def test_pipe_closed_during_enumeration_exits_silently(placewise_command, backend):
    command = [*placewise_command, "solve", "queens", "14", "--all", "-f", "columns", "-b", backend]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert len(process.stdout.readline().split()) == 14
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def run_with_closed_descriptor(program, arguments, descriptor):
    command = [*program, *arguments.split()]
    return subprocess.run(
        command, preexec_fn=lambda: os.close(descriptor), capture_output=True, text=True
    )


@pytest.mark.parametrize("arguments", ["count queens 4", "solve queens 4", "--version", "--help"])
def test_closed_standard_output_is_named(placewise_command, arguments):
    process = run_with_closed_descriptor(placewise_command, arguments, 1)

    assert process.returncode == 2
    assert process.stderr == "placewise: cannot write standard output: it is closed\n"


@pytest.mark.parametrize("descriptor", [0, 1, 2])
def test_unused_closed_descriptor_is_harmless(placewise_command, descriptor):
    process = run_with_closed_descriptor(
        placewise_command, "count queens 4 -v --output out.txt", descriptor
    )

    assert (process.returncode, Path("out.txt").read_text()) == (0, "2\n")


def test_closed_standard_input_is_empty(placewise_command):
    process = run_with_closed_descriptor(placewise_command, "count -", 0)

    assert (process.returncode, process.stderr) == (2, "placewise: standard input: it is empty\n")


@pytest.mark.parametrize("encoding", ["cp1252", "ascii", "utf-16"])
def test_output_is_utf8_in_any_locale(placewise_command, run_cli, encoding):
    expected = run_cli("export --format toml", NON_ASCII_PUZZLE).stdout
    command = [*placewise_command, "export", NON_ASCII_PUZZLE, "--format", "toml"]

    actual = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": encoding})

    assert not expected.isascii()
    assert actual == expected.encode()


def test_only_matching_wildcards_are_expanded():
    for name in ("b.txt", "a.txt"):
        Path(name).touch()
    literals = ["*.toml", "https://puzz.link/p?akari/2/2/gc", "given=a1"]

    assert expand_wildcards(["unique", "*.txt", *literals]) == [
        "unique",
        "a.txt",
        "b.txt",
        *literals,
    ]
