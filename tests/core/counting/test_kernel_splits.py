"""The native backends' own splits, each compared with the scalar kernel that audits it."""

import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import placewise as pw
from placewise_native.bitset import hierarchical_split
from support.long_counts import count_each_unit
from support.problem_strategies import enumerable_problems


def create_split(backend_name, problem):
    return pw.get_default_registry().backends[backend_name]().split(pw.Search(problem))


@pytest.mark.parametrize("backend_name", ["simd", "colour-split", "bitset"])
@pytest.mark.parametrize(
    ("size", "parameters", "expected"),
    [
        (0, {}, 1),
        (1, {}, 1),
        (3, {}, 0),
        (8, {}, 92),
        (11, {}, 2680),
        (12, {}, 14200),
        (8, {"given": "a1"}, 4),
        (8, {"blocked": "a1,h8"}, 84),
    ],
)
def test_kernel_agrees_with_its_audit(backend_name, size, parameters, expected):
    result = pw.long_count(pw.puzzle("queens", size, **parameters), audit=1, backend=backend_name)
    assert result.answer == expected
    assert result.stats["audit"]["units"] == result.stats["units"]


@pytest.mark.parametrize(
    ("backend_name", "size"), [("simd", 22), ("colour-split", 22), ("bitset", 12)]
)
def test_pickled_split_is_small_and_keeps_its_identity(backend_name, size):
    split = create_split(backend_name, pw.puzzle("queens", size))
    identity, pickled = split.identity, pickle.dumps(split)
    assert len(pickled) < 2000
    assert pickle.loads(pickled).identity == identity


@settings(max_examples=120)
@given(enumerable_problems(), st.integers(0, 2))
def test_hierarchical_units_sum_to_the_count_and_match_the_audit_kernel(problem, depth):
    expected = pw.Solver("backtrack").count(problem)
    if expected.optimum is not None:
        problem = problem.with_objective_bound(expected.optimum * problem.goal.sign)
    split = hierarchical_split.HierarchicalSplit(problem, depth)
    audit_split = pickle.loads(pickle.dumps(split.twin()))

    counts = [tally.solutions for tally in count_each_unit(split)]

    assert sum(counts) == expected.answer
    assert [tally.solutions for tally in count_each_unit(audit_split)] == counts


@pytest.mark.parametrize(
    ("name", "size", "parameters"),
    [("amazons", 15, {}), ("kings", 6, {"pieces": "any"}), ("knights", 7, {"pieces": 6})],
)
def test_longer_count_is_split_into_balanced_units(monkeypatch, name, size, parameters):
    monkeypatch.setattr(hierarchical_split, "WORK_PER_TRIAL", 200_000)
    problem = pw.puzzle(name, size, **parameters)

    solution_counts, node_counts = zip(
        *count_each_unit(create_split("bitset", problem)), strict=True
    )

    assert len(node_counts) >= 4
    assert sum(solution_counts) == pw.count(problem, backend="bitset")
    assert max(node_counts) < 4 * sum(node_counts) / len(node_counts)
