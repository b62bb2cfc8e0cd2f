"""Every backend that splits a count stops in one process and resumes in another."""

import json
import os
import subprocess
import sys

import pytest

import placewise as pw

# Stopping after two units, and not at a time limit, does not depend on the machine's speed.
STOPPING_PROGRAM = """
from itertools import islice
from placewise.__main__ import run_program
from placewise.counting.checkpoint import Checkpoint

iter_pending_units = Checkpoint.iter_pending_units
Checkpoint.iter_pending_units = lambda *arguments: islice(iter_pending_units(*arguments), 2)
run_program()
"""

CASES = {
    "bitset": ("amazons 17", 1_330_622),
    "simd": ("queens 16", 14_772_512),
    "colour-split": ("queens 18", 666_090_624),
    "cuda": ("queens 21", 314_666_222_712),
    "backtrack": ("queens 8 --units 9", 92),
    "cp-sat": ("queens 6 --units 5", 4),
}


def run_with_heap_pattern(command, pattern):
    """glibc fills fresh memory with `pattern`, so uninitialised data differs between processes."""
    environment = os.environ | {"MALLOC_PERTURB_": str(pattern), "PYTHONHASHSEED": str(pattern)}
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_every_backend_with_its_own_split_has_a_case():
    backends = pw.get_default_registry().backends.items()
    names = {name for name, cls in backends if cls.split is not pw.Backend.split}
    assert names - CASES.keys() == {"frontier"}  # one unit, so it cannot stop part-way


@pytest.mark.parametrize("backend", CASES)
def test_count_resumes_in_another_process(placewise_command, backend):
    if reason := pw.get_default_registry().backends[backend]().unavailable():
        pytest.skip(reason)
    puzzle, expected = CASES[backend]
    arguments = f"count {puzzle} --backend {backend} --checkpoint count.sqlite --json".split()

    stopped = run_with_heap_pattern([sys.executable, "-c", STOPPING_PROGRAM, *arguments], 17)
    resumed = run_with_heap_pattern([*placewise_command, *arguments], 99)

    assert stopped.stdout == ""
    assert (resumed.returncode, resumed.stderr) == (0, "")
    result = json.loads(resumed.stdout)
    assert result["count"] == expected
    assert 2 == result["stats"]["units_resumed"] < result["stats"]["units"]
