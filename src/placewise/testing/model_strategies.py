"""Hypothesis strategies for arbitrary models, with constraints that no bundled rule need give."""

from itertools import combinations, compress

from hypothesis import strategies as st
from hypothesis.strategies import DrawFn

import placewise as pw
from placewise.testing.cases import make_row_problem
from placewise.testing.component_strategies import biased_booleans, goals, optional
from placewise.testing.raw_rules import (
    RawConnectivity,
    RawConstraint,
    RawLinear,
    RawParity,
    RawRule,
)

COEFFICIENTS = (1, 2, 3, -1, 5, -2, -7, 0, 1, 2)
LARGE_COEFFICIENTS = (1, 255, -256, 2**31, -(2**32) - 1, 2**53 + 1, -(2**53), 2)
"""They overflow narrow integers, and differ by less than the precision of a float."""


@st.composite
def models(draw: DrawFn) -> pw.Problem:
    """Problems with cardinality constraints, and half the time with the other constraint types."""
    size = draw(st.integers(1, 8))
    min_literal = -size if draw(st.booleans()) else 0
    literal_tuples = st.lists(st.integers(min_literal, size - 1), unique=True).map(tuple)
    common_bounds = st.sampled_from([(0, 1), (1, 1), (1, size)])
    bounds = common_bounds | st.tuples(st.integers(0, 3), st.integers(0, 5))
    extended_rules = draw(optional(st.lists(_extended_rules(size), min_size=1, max_size=3), 2))
    limits = st.lists(st.tuples(literal_tuples, bounds), max_size=1 if extended_rules else 5)
    rules = [RawConstraint(literals, lo, hi) for literals, (lo, hi) in draw(limits)]
    goal = draw(optional(goals(make_row_problem(size)), one_in=2))
    return make_row_problem(size, [*rules, *(extended_rules or ())], goal)


@st.composite
def _extended_rules(draw: DrawFn, size: int) -> RawRule:
    """A linear or global constraint on `size` placement variables and up to 3 defined ones."""
    nested = [draw(_linears(size + index)) for index in range(draw(st.sampled_from(range(4))))]
    definitions, variable_count = tuple(nested), size + len(nested)
    rule_type = draw(st.sampled_from([RawLinear, RawLinear, RawConnectivity, RawParity]))
    if rule_type is RawLinear:
        literals, coefficients, lo, hi, *_ = draw(_linears(variable_count))
        return RawLinear(tuple(literals), tuple(coefficients), lo, hi, definitions=definitions)
    scope = draw(_literal_tuples(variable_count))
    if rule_type is RawParity:
        return RawParity(scope, draw(st.booleans()), definitions=definitions)
    edges = tuple(pair for pair in combinations(range(len(scope)), 2) if draw(st.booleans()))
    return RawConnectivity(scope, edges, definitions=definitions)


@st.composite
def _literal_tuples(draw: DrawFn, variable_count: int) -> tuple[int, ...]:
    """Up to six literals of different variables. Most have the last, so that definitions nest."""
    others = draw(st.permutations(range(variable_count - 1)))
    variables = [variable_count - 1, *others][: draw(st.sampled_from([1, 2, 3, 3, 4, 5, 6, 0]))]
    return tuple(~item if draw(biased_booleans(one_in=3)) else item for item in variables)


@st.composite
def _linears(draw: DrawFn, variable_count: int) -> pw.Linear:
    """Linear constraints whose bounds are at or next to a sum that some literals have."""
    literals = draw(_literal_tuples(variable_count))
    has_repeat = draw(biased_booleans(one_in=8))
    if literals and has_repeat:
        literals += (draw(st.sampled_from([literals[0], ~literals[0]])),)
    values = st.sampled_from(draw(st.sampled_from([COEFFICIENTS, (1,), LARGE_COEFFICIENTS])))
    coefficients = tuple(draw(values) for _ in literals)
    total = sum(compress(coefficients, [draw(st.booleans()) for _ in literals]))
    maximum = sum(map(abs, coefficients))
    bounds = [(total, maximum), (-maximum, total), (total, total), (total - 1, total + 2)]
    bounds += [(total + 1, maximum), (-maximum, total - 1)]
    return pw.Linear(literals, coefficients, *draw(st.sampled_from(bounds)), "raw definition")
