"""The `colour-split` backend, against published counts, `simd` and its audit kernel."""

import json
import pickle
import subprocess
import sys
from random import Random

import numpy as np
import pytest

import placewise as pw
from placewise_native.colour_split import split as split_module
from placewise_native.colour_split.colour_classes import ColourClasses
from placewise_native.colour_split.kernel import ColourTables, resume_count
from placewise_native.colour_split.partition import SLOT_COUNT, CounterOverflow
from placewise_native.colour_split.split import CpuSplit
from placewise_native.colour_split.vector_search import SEARCHES_STARTED, QueueWorkspace
from placewise_native.queens_instance import QueensInstance
from support.oeis import A000170
from support.queens import (
    INSTRUCTION_SETS,
    count_by_unit,
    find_nonempty_unit,
    find_solution_cells,
    make_completion_problems,
    make_partial_board,
    run_with_instruction_set,
)

COUNT_SCRIPT = """
import json, sys, placewise as pw
from placewise_native.vector_ops import INSTRUCTION_SET
problems = [pw.puzzle("queens", n) for n in range(15)]
problems.append(pw.puzzle("queens", 32, **json.loads(sys.argv[1])))
counts = [pw.count(problem, backend="colour-split") for problem in problems]
print(json.dumps([INSTRUCTION_SET, counts]))
"""
ASSESS_SCRIPT = """
import sys, placewise as pw
backend = pw.get_default_registry().backends["colour-split"]()
backend.assess(pw.Search(pw.puzzle("queens", 30)), pw.Task.COUNT)
print({"numpy", "numba"} & set(sys.modules))
"""


class Cancelled(Exception):
    pass


def test_counts_match_a000170():
    counts = [pw.count(pw.puzzle("queens", n), backend="colour-split") for n in range(19)]

    assert counts == [*A000170[:17], 95_815_104, 666_090_624]


@pytest.mark.parametrize("n", range(4, 33))
def test_completion_problems_match_simd(n):
    for problem in make_completion_problems(n):
        assert pw.count(problem, backend="colour-split") == pw.count(problem, backend="simd") > 0


def test_small_random_problems_match_simd():
    rng, counts = Random(0), set()
    for n in [*range(1, 10)] * 20:
        cells = [(row, column) for row in range(n) for column in range(n)]
        sample = rng.sample(cells, rng.randint(1, 1 + n * n // 3))
        given_count = rng.choice([0, 0, 1, 2])
        problem = pw.puzzle("queens", n, given=sample[:given_count], blocked=sample[given_count:])
        counts.add(count := pw.count(problem, backend="colour-split"))
        assert count == pw.count(problem, backend="simd")
    assert counts > {0, 1, 2}


@pytest.mark.parametrize("n", [31, 32])
def test_large_board_without_given_queens_matches_simd(n):
    """All but eight rows and eight columns allow only the colour of one solution's queen."""
    fixed_cells = Random(n).sample(find_solution_cells(n), n - 8)
    row_colours = {row: (row + column) % 2 for row, column in fixed_cells}
    column_colours = {column: (row + column) % 2 for row, column in fixed_cells}
    wrong_colour_cells = {
        (row, column)
        for row in range(n)
        for column in range(n)
        if 1 - (row + column) % 2 in (row_colours.get(row), column_colours.get(column))
    }
    blocked = wrong_colour_cells.union(make_partial_board(n, n, 0.45)["blocked"])
    problem = pw.puzzle("queens", n, blocked=blocked)

    assert pw.count(problem, backend="colour-split") == pw.count(problem, backend="simd") > 1


@pytest.mark.parametrize("instruction_set", INSTRUCTION_SETS)
def test_counts_do_not_depend_on_instruction_set(instruction_set):
    parameters = make_partial_board(32, 16, 0.05)

    actual = run_with_instruction_set(instruction_set, COUNT_SCRIPT, json.dumps(parameters))

    expected = pw.count(pw.puzzle("queens", 32, **parameters), backend="simd")
    assert actual == [instruction_set, [*A000170[:15], expected]]


@pytest.mark.parametrize(("n", "blocked"), [(0, ()), (1, ()), (12, ()), (13, ()), (11, "a1,c5")])
def test_units_of_unpickled_split_match_audit_kernel_and_sum_to_count(n, blocked):
    problem = pw.puzzle("queens", n, blocked=blocked)
    split = CpuSplit(QueensInstance.from_problem(problem), steps_per_unit=3e4)
    assert len(split) > 1 or n < 2

    unpickled = pickle.loads(pickled := pickle.dumps(split))

    assert len(pickled) < 1000
    assert (unpickled.identity, repr(unpickled)) == (split.identity, repr(split))
    assert count_by_unit(unpickled) == count_by_unit(split.twin())
    assert sum(count_by_unit(unpickled)) == pw.count(problem, backend="simd")


def test_unit_of_large_plain_board_matches_audit_kernel():
    split = CpuSplit(QueensInstance.from_problem(pw.puzzle("queens", 24)), steps_per_unit=1)
    units = [find_nonempty_unit(split)]

    assert count_by_unit(split, units) == count_by_unit(split.twin(), units) != [0]


def test_tick_cancels_long_unit():
    split = CpuSplit(QueensInstance.from_problem(pw.puzzle("queens", 31)), steps_per_unit=1e13)
    remaining_ticks = iter(range(3))

    def tick():
        if next(remaining_ticks, None) is None:
            raise Cancelled

    with pytest.raises(Cancelled):
        split.count(0, tick)


def test_kernel_resumes_after_any_step(monkeypatch):
    monkeypatch.setattr(split_module, "STEPS_PER_CALL", 1)

    assert pw.count(pw.puzzle("queens", 12), backend="colour-split") == A000170[12]


def test_maximum_counters_multiply_exactly():
    max_counter = 2**31 - 1
    steps_between_checks = split_module.STEPS_PER_CHECK + 2 * split_module.STEPS_PER_CALL
    assert max_counter > split_module.OVERFLOW_THRESHOLD + steps_between_checks
    split = CpuSplit(QueensInstance.from_problem(pw.puzzle("queens", 16, blocked="a1")))
    subproblems = split.make_subproblems(0)
    even_counts = subproblems["even_stop"] - subproblems["even_start"]
    odd_counts = subproblems["odd_stop"] - subproblems["odd_start"]
    largest = subproblems[[np.argmax(even_counts * odd_counts)]]
    workspace = QueueWorkspace.allocate(16, counter_count=2 * SLOT_COUNT << 8)
    workspace.histograms[:] = max_counter
    workspace.cursor[SEARCHES_STARTED] = 2  # both colours have been searched

    is_done, low, high, _ = resume_count(largest, ColourTables.from_partition(split), workspace, 1)

    assert is_done
    assert low + (high << 32) == SLOT_COUNT * 70 * max_counter**2 > 2**64


def test_counter_above_threshold_raises_overflow(monkeypatch):
    for name, value in {"OVERFLOW_THRESHOLD": 3, "STEPS_PER_CHECK": 1, "STEPS_PER_CALL": 1}.items():
        monkeypatch.setattr(split_module, name, value)

    with pytest.raises(CounterOverflow):
        count_by_unit(CpuSplit(QueensInstance.from_problem(pw.puzzle("queens", 14))))


def test_assess_imports_neither_numpy_nor_numba():
    assert subprocess.check_output([sys.executable, "-c", ASSESS_SCRIPT], text=True) == "set()\n"


def test_estimate_is_below_simd_only_on_mostly_open_boards():
    def select_fastest(n, **parameters):
        backends = pw.get_default_registry().backends
        search = pw.Search(pw.puzzle("queens", n, **parameters))
        names = "colour-split", "simd"
        return min(names, key=lambda name: backends[name]().assess(search, pw.Task.COUNT))

    assert select_fastest(18) == "colour-split"
    assert select_fastest(19, blocked="a1,c5") == "colour-split"
    assert select_fastest(18, **make_partial_board(18, 18, 0.5)) == "simd"
    assert select_fastest(32, **make_partial_board(32, 18, 0)) == "simd"


def test_fully_blocked_row_needs_no_search():
    problem = pw.puzzle("queens", 32, blocked=[(20, column) for column in range(32)])

    assert ColourClasses(QueensInstance.from_problem(problem)).estimated_steps == 0
    assert pw.count(problem, backend="colour-split") == 0
