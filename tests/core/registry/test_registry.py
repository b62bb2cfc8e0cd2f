"""Plugin discovery."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import placewise as pw

CONFLICTING_PLUGIN = """
import placewise as pw
class Scan(pw.Backend): name = "scan"
class Fresh(pw.Backend): name = "fresh"
@pw.hookimpl
def placewise_backends(): return [Scan, Fresh]
@pw.hookimpl
def placewise_puzzles(): raise OSError("cannot list puzzles")
@pw.hookimpl
def placewise_backend(): return []
"""


def test_faulty_plugins_are_reported_and_others_keep_working(placewise_command):
    Path("a_conflict.py").write_text(CONFLICTING_PLUGIN)
    Path("a_broken.py").write_text("import missing_module")
    Path("external-1.dist-info").mkdir()
    Path("external-1.dist-info/METADATA").write_text("Name: external\nVersion: 1\n")
    entry_points = "[placewise]\na-conflict = a_conflict\na-broken = a_broken\n"
    Path("external-1.dist-info/entry_points.txt").write_text(entry_points)

    def run_command(arguments):
        environment = os.environ | {"PYTHONPATH": os.getcwd()}
        return subprocess.run(
            [*placewise_command, *arguments.split()],
            capture_output=True,
            text=True,
            env=environment,
        )

    process = run_command("count queens 6 --backend scan")
    assert (process.returncode, process.stdout) == (0, "4\n")
    for message in (
        "plugin 'a-broken' failed to load",
        "backend 'scan' of plugin 'a-conflict' is ignored: plugin 'textbook'",
        "plugin 'a-conflict' failed to supply its puzzles",
        "did you mean 'placewise_backends'",
    ):
        assert message in process.stderr
    assert "fresh" in run_command("list").stdout


@pytest.mark.parametrize("arguments", ["count queens 8", "solve queens 8"])
def test_small_problem_imports_no_heavy_library(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "placewise", *arguments.split()]
    timings = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in timings.splitlines()}
    assert "placewise.solver.solver" in imported
    assert not imported & {"numba", "numpy", "ortools", "constraint", "rich", "pydantic"}


@pytest.mark.parametrize("options", [{}, {"trylast": True}, {"tryfirst": True}])
def test_hook_order_does_not_let_a_plugin_replace_a_bundled_backend(options):
    class Scan(pw.Backend):
        name = "scan"

    class Plugin:
        @pw.hookimpl(**options)
        def placewise_backends(self):
            return [Scan]

    with pytest.warns(UserWarning, match="backend 'scan' of plugin 'other' is ignored"):
        backends = pw.Registry({"other": Plugin()}).backends

    assert backends["scan"].__module__ == "placewise_textbook.scan"
