"""Every installed backend and puzzle passes the contract that plugin authors use."""

import signal
import subprocess
import sys

import pytest

import placewise as pw
from placewise.testing import BackendContract, PuzzleContract


class TestBackend(BackendContract):
    @pytest.fixture(autouse=True, params=list(pw.get_default_registry().backends))
    def _select_backend(self, request):
        self.backend = request.param
        self.flat_memory = request.param != "branch-and-bound"  # `memory_mb` bounds its queue


class TestPuzzle(PuzzleContract):
    sizes = (1, 2, 3)

    @pytest.fixture(autouse=True, params=list(pw.get_default_registry().puzzles))
    def _select_puzzle(self, request):
        self.puzzle = request.param
        self.parameters = {"army": "king:1,knight:2"} if request.param == "chess" else {}


def test_iterator_closed_early_is_incomplete():
    with pw.solutions(pw.puzzle("queens", 8)) as solutions:
        next(solutions)

    assert not solutions.result.complete


INTERRUPTED_COMMAND = """
import os, signal, threading
from placewise.cli import main
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
main(["count", "queens", "30", "--backend", "backtrack"])
"""


def test_ctrl_c_ends_command_without_output():
    command = [sys.executable, "-c", INTERRUPTED_COMMAND]

    process = subprocess.run(command, capture_output=True, text=True, timeout=120)

    assert process.returncode == 128 + signal.SIGINT
    assert (process.stdout, process.stderr.strip()) == ("", "")
