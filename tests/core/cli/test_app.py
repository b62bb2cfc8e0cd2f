"""Parsing, help, exit statuses and the loading of commands."""

import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import click
import pytest

import placewise as pw
from placewise.cli import ExitStatus
from placewise.cli.app import placewise
from support import paths

HEAVY_PACKAGES = {"constraint", "hypothesis", "numba", "numpy", "ortools", "pydantic", "rich"}


@click.command
@click.argument("status", type=int)
def return_status(status):
    """Return STATUS. The summary has two sentences."""
    return ExitStatus(status)


@click.command
def interrupt():
    raise KeyboardInterrupt


@pytest.fixture
def register_command(monkeypatch):
    def register(name, path):
        monkeypatch.setitem(pw.get_default_registry().commands, name, pw.Command(name, path))

    return register


@pytest.mark.parametrize("name", placewise.list_commands(click.Context(placewise)))
def test_help_has_a_one_line_example(run_cli, name):
    example_lines = run_cli(f"{name} --help").stdout.partition("Example: ")[2].splitlines()

    assert f"placewise {name} " in example_lines[0]
    assert not example_lines[1], "an example that wraps cannot be pasted"


def test_version_is_printed(run_cli):
    assert run_cli("--version") == (0, f"placewise {version('placewise')}\n", "")


def test_options_may_come_between_arguments(run_cli):
    assert run_cli("count -j 1 queens -b scan 4 --time-limit=60 pieces=any") == (0, "87\n", "")


def test_double_dash_ends_the_options(run_cli):
    Path("-grid.txt").write_text((paths.EXAMPLES / "grid.txt").read_text())

    assert run_cli("count -- -grid.txt") == run_cli("count ./-grid.txt")
    assert run_cli("count -- -grid.txt").status == 0


@pytest.mark.parametrize(
    ("command_line", "expected_message"),
    [
        ("", "Commands:"),
        ("cuont queens 8", "'count'"),
        ("count", "Missing argument"),
        ("count queens 8 --bakend scan", "--backend"),
        ("count queens 8 --jobs two", "'two'"),
        ("solve queens 8 --limit 0", "--limit"),
        ("verify queens 4", "--solution"),
        ("unique queens 4 --picture out.pdf", "must end in .svg or .png"),
    ],
)
def test_usage_error_exits_with_status_2(run_cli, command_line, expected_message):
    status, stdout, stderr = run_cli(command_line)

    assert (status, stdout) == (2, "")
    assert expected_message in stderr


@pytest.mark.parametrize("name", ["solve", "count", "unique"])
def test_verbose_logs_the_backend_of_that_command_only(run_cli, name):
    assert run_cli(f"{name} queens 1 --verbose --jobs two").status == 2
    assert run_cli(f"{name} queens 1 -b scan --verbose").stderr.count("using scan") == 1
    assert run_cli(f"{name} queens 1 -b scan").stderr == ""


@pytest.mark.parametrize(
    ("statuses", "expected"), [([], 0), ([0, 3], 3), ([3, 1, 0], 1), ([1, 2, 3], 2)]
)
def test_combined_status_is_the_most_severe(statuses, expected):
    assert ExitStatus.combine(map(ExitStatus, statuses)) == expected


@pytest.mark.parametrize("name", ["extra", "count"])
def test_plugin_adds_or_replaces_a_command(run_cli, register_command, name):
    register_command(name, f"{__name__}:return_status")

    assert run_cli(f"{name} 3") == (3, "", "")
    assert "Return STATUS. The summary has two sentences." in run_cli("--help").stdout


def test_keyboard_interrupt_exits_silently_with_status_130(run_cli, register_command):
    register_command("extra", f"{__name__}:interrupt")

    assert run_cli("extra") == (130, "", "")


@pytest.mark.parametrize(
    ("path", "expected_message"),
    [("absent_module:command", "ModuleNotFoundError"), ("os:getcwd", "must be a click.Command")],
)
def test_broken_command_is_reported_and_others_work(
    run_cli, register_command, path, expected_message
):
    register_command("broken", path)

    command_result, help_result = run_cli("broken"), run_cli("--help")

    assert (command_result.status, help_result.status) == (2, 0)
    for result in (command_result, help_result):
        assert "command 'broken' failed to load" in result.stderr
        assert expected_message in result.stderr
    assert "optimum" in help_result.stdout
    assert run_cli("count queens 4") == (0, "2\n", "")


def get_imported_modules(arguments):
    """Run the command line `arguments` in a new process, and return its `sys.modules`."""
    program = (
        "import atexit, sys; from placewise.__main__ import run_program; "
        "atexit.register(lambda: print(*sys.modules, file=sys.stderr)); run_program()"
    )
    command = [sys.executable, "-c", program, *map(os.fspath, arguments)]
    process = subprocess.run(command, input="2 4 1 3", capture_output=True, text=True, check=True)
    return set(process.stderr.split())


@pytest.mark.parametrize(
    "arguments",
    [
        ["count", "queens", "6", "--jobs", "2"],
        ["solve", "queens", "8", "--json"],
        ["optimum", "domination", "3", "--time-limit", "60"],
        ["verify", "queens", "4", "--solution", "-"],
        ["unique", paths.EXAMPLES / "grid.txt", "--output", "out.txt"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_small_command_with_options_imports_only_itself(arguments):
    modules = get_imported_modules(arguments)

    assert not modules & HEAVY_PACKAGES
    command_modules = [
        name
        for name in modules
        if name.startswith("placewise") and (".commands." in name or name.endswith("command"))
    ]
    assert len(command_modules) == 1


def test_help_imports_no_heavy_package():
    modules = get_imported_modules(["--help"])

    assert "placewise.cli.commands.solve" in modules
    assert not modules & HEAVY_PACKAGES
