"""The search of the `python-constraint` backend on models with defined variables."""

import pytest

import placewise as pw
from placewise_python_constraint import PythonConstraint
from placewise_python_constraint.propagators import AtMostOnePropagator


@pytest.fixture
def tried_values(monkeypatch):
    """Each value that the search assigns or infers, with the size of its domain at that time."""
    records, propagate = [], AtMostOnePropagator.__call__

    def record_value(self, scope, domains, assignment, _=None):
        records.append((assignment[scope[0]], len(domains[scope[0]])))
        return propagate(self, scope, domains, assignment)

    monkeypatch.setattr(AtMostOnePropagator, "__call__", record_value)
    return records


def test_defined_variable_is_never_guessed(tried_values):
    """A cell's occupancy is in more constraints than either of the placements that define it."""
    pieces = [pw.Piece(f"{colour} token", colour=colour) for colour in ("white", "black")]
    rules = [pw.Total(at_most=2), pw.DistinctDifferences()]
    search = pw.Search(pw.Problem(pw.Board((2, 3)), pieces, rules))

    assert PythonConstraint().count(search) == 1 + 6 * 2 + 15 * 4
    defined = [size for value, size in tried_values if pw.get_variable(value) >= search.model.size]
    assert set(defined) == {1}


def test_defined_variables_prune_partial_placements(tried_values):
    """The solutions are the Golomb rulers, and a filter would test all 2^12 subsets."""
    problem = pw.Problem(pw.Board((1, 12)), pw.Piece("token"), [pw.DistinctDifferences()])
    search = pw.Search(problem)

    assert PythonConstraint().count(search) == pw.count(problem, backend="scan")
    assert sum(pw.get_variable(value) < search.model.size for value, _ in tried_values) < 2**12
