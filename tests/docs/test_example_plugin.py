"""The third-party example, installed as its author would install it."""

import re
import shutil
import subprocess
import sysconfig
import venv
from pathlib import Path

import pytest

from support.paths import ROOT

EXAMPLE = ROOT / "examples" / "plugin"


def test_tutorial_shows_every_file_verbatim():
    page = (ROOT / "docs" / "plugins.md").read_text()
    documented_files = dict(re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)^```", page, re.M | re.S))
    files = [*EXAMPLE.glob("*.toml"), *EXAMPLE.glob("*.py"), *EXAMPLE.glob("placewise_*/*.py")]
    assert documented_files == {
        path.relative_to(EXAMPLE).as_posix(): path.read_text() for path in files
    }


def test_installed_plugin_is_used_by_commands_and_configuration(run_cli, tmp_path):
    for tool in ("pip", "hatchling"):
        pytest.importorskip(tool)
    # A new environment that reuses Placewise and its dependencies from this one.
    venv.create(prefix := tmp_path / "environment", symlinks=True)
    paths = sysconfig.get_paths("venv", {"base": prefix, "platbase": prefix})
    site_directive = f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})"
    Path(paths["purelib"], "parent.pth").write_text(site_directive)
    shutil.copytree(EXAMPLE, "source")

    def run_module(arguments):
        command = [Path(paths["scripts"], "python"), "-m", *arguments.split()]
        process = subprocess.run(command, capture_output=True, text=True, timeout=300)
        assert process.returncode == 0, process.stdout + process.stderr
        return process.stdout

    run_module("pip install --no-deps --no-index --no-build-isolation ./source")
    shutil.rmtree("source/placewise_example")  # only the installed copy is left to find
    assert "passed" in run_module("pytest -q source")
    check_output = run_module("placewise check derangements 4 --backend take-or-leave,backtrack")
    assert "agree: 2 backends and the geometry found 9 solutions" in check_output
    assert "take-or-leave" not in run_cli("list").stdout

    Path("placewise.toml").write_text('backend = "take-or-leave"')
    list_output = run_module("placewise list")
    assert "rooks, none on the diagonal" in list_output
    assert "backend in force: take-or-leave" in list_output
    assert '"backend": "take-or-leave"' in run_module("placewise count queens 5 --json")
