"""A rule's constraints are validated before any backend reads them."""

from math import inf

import numpy as np
import pytest

import placewise as pw


class FixedLimit(pw.Rule):
    def __init__(self, *arguments):
        self.arguments = arguments

    def violations(self, solution):
        return []

    def encode(self, choices):
        return [pw.Limit(*self.arguments, "custom")]


def make_problem(*arguments):
    return pw.Problem(pw.Board(2), pw.piece("king"), [FixedLimit(*arguments)])


BACKENDS = ["auto", "backtrack", "bitset", "cp-sat", "frontier", "python-constraint", "sat"]


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("literal", [4, ~4, 1.5, "a1", None])
def test_literal_that_names_no_variable_is_bad_input(backend, literal):
    with pytest.raises(
        pw.BadInput, match=rf"of FixedLimit has the literal {literal!r}.*range\(4\)"
    ):
        pw.count(make_problem([0, literal], 1, 1), backend=backend)


def test_check_reports_an_invalid_literal_as_bad_input():
    with pytest.raises(pw.BadInput, match="has the literal 4"):
        pw.check(make_problem([0, 4], 1, 1), "scan,backtrack")


def test_fractional_bound_is_bad_input():
    with pytest.raises(pw.BadInput, match=r"non-integer bounds lo=0\.5"):
        pw.count(make_problem([0, 1], 0.5, 1))


@pytest.mark.parametrize("backend", BACKENDS)
def test_extreme_literals_and_integral_bounds_are_accepted(backend):
    assert pw.count(make_problem([np.int64(0), ~3], 1.0, inf), backend=backend) == 12
