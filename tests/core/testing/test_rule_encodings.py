"""The bundled rules' encodings accept the same assignments as their `violations`."""

from itertools import chain, combinations

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

import placewise as pw
from placewise import rules
from placewise.crosscheck.geometry_backend import GeometryBackend
from placewise.testing import (
    check_encoding,
    component_strategies,
    enumerate_solutions,
    rule_strategies,
    strategies,
)

RULE_NAMES = sorted({*pw.__all__} & {*rules.__all__} - {"Rule", "Violation"})


@pytest.mark.parametrize("rule_name", RULE_NAMES)
@settings(max_examples=25)
@given(st.data())
def test_single_rule_encoding(rule_name, data):
    board = data.draw(component_strategies.boards(5))
    problem = pw.Problem(board, data.draw(component_strategies.piece_lists(board)))
    try:
        rule = data.draw(rule_strategies.rules(problem, getattr(pw, rule_name)))
        problem = problem.with_rules(rule)
    except pw.BadInput:
        reject()

    check_encoding(problem, (enumerate_solutions(problem) or [])[::20])


@settings(max_examples=40)
@given(strategies.problems())
def test_combined_rules_encoding(problem):
    check_encoding(problem, (enumerate_solutions(problem) or [])[::7])


@settings(max_examples=80)
@given(strategies.mixed_problems(max_side=3) | strategies.models())
def test_reference_solvers_match_brute_force(problem):
    variables = range(len(problem.choices))
    if len(variables) > 10:
        return
    sizes = range(len(variables) + 1)
    expected = sorted(
        assignment
        for assignment in chain.from_iterable(combinations(variables, size) for size in sizes)
        if not any(problem.violations(pw.Solution(problem, assignment)))
    )

    solutions = enumerate_solutions(problem)

    assert solutions is None or sorted(solutions) == expected
    if not problem.goal:  # this also tests `lasting`, by which the geometry backend prunes
        assert sorted(GeometryBackend().iter_solutions(pw.Search(problem))) == expected
