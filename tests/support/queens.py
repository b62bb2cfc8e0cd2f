"""Helpers for the tests of the queens backends."""

import json
import os
import platform
import subprocess
import sys
from functools import cache
from random import Random

import pytest

import placewise as pw

_CPU_TARGETS = {"avx2": ("haswell", "+avx2"), "portable": ("generic", "")}
INSTRUCTION_SETS = ["avx512f", *_CPU_TARGETS]


@cache
def find_solution_cells(n):
    return pw.solve(pw.puzzle("queens", n), backend="simd").cells


def make_partial_board(n, open_row_count, blocked_fraction):
    """Return the `given` and `blocked` parameters of a satisfiable queens puzzle."""
    rng, solution = Random(f"{n} 0"), find_solution_cells(n)
    cells = [(row, column) for row in range(n) for column in range(n)]
    empty_cells = [cell for cell in cells if cell not in solution]
    return {
        "given": rng.sample(solution, n - open_row_count),
        "blocked": rng.sample(empty_cells, int(blocked_fraction * len(empty_cells))),
    }


def make_completion_problems(n):
    """Return satisfiable puzzles of `n` rows, with several mixes of given and blocked cells."""
    mixes = [(min(n, 14), 0.05), (min(n - 1, 13), 0), (min(n, 16), 0.5), (0, 0)]
    return [pw.puzzle("queens", n, **make_partial_board(n, *mix)) for mix in mixes]


def count_by_unit(split, units=None):
    """Return the solution count of each of `units`, by default of all."""
    return [split.count(unit, lambda: None).solutions for unit in units or range(len(split))]


def find_nonempty_unit(partition):
    """Return a unit near the middle of a colour split that has a subproblem."""
    units = range(len(partition) // 2, len(partition), 997)
    return next(unit for unit in units if len(partition.make_subproblems(unit)))


def run_with_instruction_set(instruction_set, script, *arguments):
    """Return the JSON that `script` prints. Skip the test if the CPU lacks `instruction_set`."""
    from numba.core.codegen import get_host_cpu_features

    host_features = get_host_cpu_features().split(",")
    if instruction_set != "portable" and f"+{instruction_set}" not in host_features:
        pytest.skip(f"this {platform.machine()} CPU has no {instruction_set}")
    environment = dict(os.environ)
    if instruction_set in _CPU_TARGETS:
        name, features = _CPU_TARGETS[instruction_set]
        environment |= {"NUMBA_CPU_NAME": name, "NUMBA_CPU_FEATURES": features}
    command = [sys.executable, "-c", script, *arguments]
    return json.loads(subprocess.check_output(command, env=environment))
