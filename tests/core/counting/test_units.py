"""How a count is split into work units, and how they run on threads."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import placewise as pw
from placewise.counting import planning
from placewise.counting.prefix_split import PrefixSplit
from placewise.solver.session import SolveSession
from placewise.units import Split, Tally, count_units
from support.long_counts import QUEENS, Backtrack, FixedSplitBackend, count_each_unit
from support.problem_strategies import enumerable_problems


def list_solutions(problem):
    return sorted(map(sorted, Backtrack().iter_solutions(pw.Search(problem))))


@settings(max_examples=60)
@given(enumerable_problems(), st.integers(1, 12))
def test_prefixes_partition_the_solutions(problem, unit_count):
    split, expected = PrefixSplit(Backtrack(), problem, unit_count), list_solutions(problem)

    solutions_by_unit = [list_solutions(split.as_problem(unit)) for unit in range(unit_count)]

    assert sorted(solution for part in solutions_by_unit for solution in part) == expected
    assert [tally.solutions for tally in count_each_unit(split)] == [*map(len, solutions_by_unit)]
    cube = split.as_problem(0).rules[-1]
    for solution in expected[:40]:
        violations = list(cube.violations(pw.Solution(problem, solution)))
        assert (solution in solutions_by_unit[0]) == (not violations)


@pytest.mark.parametrize(
    "backend", ["scan", "permutation", "branch-and-bound", "python-constraint", "cp-sat", "bitset"]
)
def test_general_backend_counts_prefixes(backend):
    result = pw.long_count(QUEENS, units=9, backend=backend)
    assert (result.answer, result.stats["units"]) == (40, 9)


@pytest.mark.parametrize(
    ("name", "size", "parameters"),
    [("queens", 9, {}), ("kings", 5, {"pieces": "any"}), ("domination", 6, {"pieces": 4})],
)
def test_prefixes_are_balanced_and_add_little_work(name, size, parameters):
    problem = pw.puzzle(name, size, **parameters)
    node_counts = [tally.nodes for tally in count_each_unit(PrefixSplit(Backtrack(), problem, 32))]
    assert max(node_counts) < 4 * sum(node_counts) / 32
    assert sum(node_counts) < 1.1 * pw.Solver("backtrack").count(problem).stats["nodes"]


def test_cubes_are_computed_lazily_and_in_any_order():
    problem, units = pw.puzzle("queens", 14), [0, 10**14, 10**15 - 1]
    forward, backward = (PrefixSplit(Backtrack(), problem, 10**15) for _ in range(2))
    assert [*map(forward.get_cube, units)] == [*map(backward.get_cube, units[::-1])][::-1]


def test_slow_count_gets_more_units(monkeypatch):
    class SlowBackend(pw.Backend):
        name = "slow"

        def solutions(self, search):
            solutions = list(Backtrack().solutions(search))
            if len(solutions) > 10:  # simulates a unit that exceeds its timeout
                raise pw.TimeLimitExceeded
            return solutions

    monkeypatch.setattr(planning, "CALIBRATION_SAMPLE_SIZE", 100)
    result = pw.long_count(QUEENS, backend=SlowBackend())
    assert (result.answer, result.stats["units"]) == (40, 16)


def test_specialised_backend_declines_a_unit_count(run_cli):
    outcome = run_cli("count queens 8 --backend simd --units 5")
    assert outcome.status == 2
    assert "simd declines: it cannot count prefixes, as units=5 requires" in outcome.stderr


def test_auto_measures_an_unreliable_estimate():
    class HugeSplit(Split):
        def __len__(self):
            return 10**15

        def count(self, unit, tick):
            return Tally(0)

    class OptimisticBackend(pw.Backend):
        name = "optimistic"

        def assess(self, search, task):
            return pw.Offer(0.001, timeout=1)

        def split(self, search):
            return HugeSplit()

    class ReliableBackend(FixedSplitBackend):
        name = "reliable"

        def assess(self, search, task):
            return pw.Offer(60)

    session = SolveSession(pw.Solver(), QUEENS, [OptimisticBackend(), ReliableBackend([2])])
    plan, _ = planning.create_plan(session)
    assert plan.backend == "reliable"


def test_failing_unit_cancels_the_other_threads():
    class FailingSplit(Split):
        def __len__(self):
            return 10**18

        def count(self, unit, tick):
            while unit == 0:
                tick()
            return Tally(1 // (unit - 5))

    with pytest.raises(ZeroDivisionError):
        count_units(pw.Search(QUEENS, jobs=2), FailingSplit())
