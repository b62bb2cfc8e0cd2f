import io
import json
import os
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from placewise.cli import main
from support import paths

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


class CommandResult(NamedTuple):
    status: int
    stdout: str
    stderr: str

    @property
    def json_lines(self):
        return [json.loads(line) for line in self.stdout.splitlines()]


@pytest.fixture(autouse=True)
def _isolate_configuration(tmp_path, monkeypatch):
    """Run each test in an empty directory, without the developer's settings."""
    monkeypatch.delenv("PLACEWISE_BACKEND", raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run_cli():
    """Run a command line in this process: run_cli("count queens 8", *further_arguments)."""

    def run_command(command_line, *arguments):
        streams = [io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2)]
        with (
            redirect_stdout(streams[0]),
            redirect_stderr(streams[1]),
            pytest.raises(SystemExit) as exit_info,
        ):
            main([*command_line.split(), *map(os.fspath, arguments)])
        outputs = (stream.buffer.getvalue().decode(errors="replace") for stream in streams)
        return CommandResult(exit_info.value.code or 0, *outputs)

    return run_command


@pytest.fixture(scope="session")
def placewise_command():
    """The arguments that start Placewise in a subprocess."""
    return [sys.executable, "-m", "placewise"]


@pytest.fixture(scope="session")
def shared_data():
    """The directory of third-party puzzle collections, which the repository does not hold."""
    if not paths.SHARED_DATA.is_dir():
        pytest.skip("the reference data is not in ../shared/data")
    return paths.SHARED_DATA
