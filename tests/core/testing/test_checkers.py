"""`check_encoding` and `check_symmetries` fail for rules and groups with known bugs."""

from dataclasses import dataclass
from itertools import product

import pytest

import placewise as pw
from placewise.testing import (
    ContractViolation,
    check_encoding,
    check_symmetries,
    enumerate_solutions,
    symmetry_checker,
)
from placewise.testing.cases import make_row_problem
from placewise.testing.isometries import generate_cell_maps
from placewise.testing.raw_rules import Parity, PropagatingParity, RawParity


class ExplainsTooBriefly(Parity):
    def explain(self, true_variables):
        return super().explain(true_variables)[1:]


class ExplainsAnotherAssignment(Parity):
    def explain(self, true_variables):
        return super().explain(())


class ExplainsOutsideScope(Parity):
    def explain(self, true_variables):
        return [*super().explain(true_variables), 99]


class PropagatesWrongValue(PropagatingParity):
    def propagate(self, true_variables, false_variables):
        for *reason, literal in super().propagate(true_variables, false_variables):
            yield [*reason, ~literal]


class PropagatesTooEarly(Parity):
    def propagate(self, true_variables, false_variables):
        yield self.literals


@dataclass(frozen=True)
class CustomParity(RawParity):
    constraint_type: type = Parity

    def create_constraint(self, literals):
        return self.constraint_type(literals, "parity")


@pytest.mark.parametrize("size", [4, 9])  # an exhaustive check, and a random one
@pytest.mark.parametrize(
    ("constraint_type", "expected"),
    [
        (ExplainsTooBriefly, "explain .* excludes the valid case"),
        (ExplainsAnotherAssignment, "explain .* too few false literals"),
        (ExplainsOutsideScope, "explain .* outside the scope"),
        (PropagatesWrongValue, "propagate .* excludes the valid case"),
        (PropagatesTooEarly, "propagate .* too few false literals"),
    ],
)
def test_wrong_clause_is_a_violation(constraint_type, expected, size):
    rule = CustomParity(tuple(range(size)), constraint_type=constraint_type)
    problem = make_row_problem(size, [rule])

    with pytest.raises(ContractViolation, match=expected):
        check_encoding(problem, enumerate_solutions(problem))


class OmitsFirstRow(pw.PerRow):
    def decompose(self, problem):
        return list(super().decompose(problem))[1:]


class DefinesWrongThreshold(pw.Total):
    def encode(self, choices):
        yield pw.Limit([choices.define(pw.Limit(choices.of(), 0, self.at_most + 1))], 1, 1)


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        (OmitsFirstRow(at_most=1), "the encoding of OmitsFirstRow.decompose allows"),
        (DefinesWrongThreshold(at_most=1), "the encoding of DefinesWrongThreshold allows"),
    ],
)
def test_wrong_encoding_is_a_violation(rule, expected):
    problem = pw.Problem(pw.Board(2), pw.Piece("token"), [rule])

    with pytest.raises(ContractViolation, match=expected):
        check_encoding(problem, enumerate_solutions(problem))


@pytest.mark.parametrize(
    ("board", "expected"),
    [
        (pw.Board.hexagon(3), (12, 12)),
        (pw.Board.triangle(4), (6, 6)),
        (pw.Board(3, "mobius"), (4, 12)),
        (pw.Board((3, 5), "klein"), (4, 20)),
        (pw.Board((4, 5), "klein"), (4, 40)),
        (pw.Board(3, "cylinder"), (8, 12)),
        (pw.Board(3, "torus"), (8, 72)),
    ],
    ids=str,
)
def test_number_of_isometries(board, expected):
    assert tuple(len(generate_cell_maps(board, shifts)) for shifts in (False, True)) == expected


class AsymmetricTotal(pw.Total):
    """Its encoding is correct, but it has a redundant constraint that no isometry preserves."""

    def encode(self, choices):
        yield from super().encode(choices)
        yield pw.Linear([0, 1, 3], [1, 2, 3], 0, 5)


@pytest.mark.parametrize(
    "board",
    [pw.Board.hexagon(2), pw.Board.triangle(3), pw.Board(3, "mobius"), pw.Board(4, "klein")],
    ids=str,
)
def test_encoding_that_is_not_equivariant_is_a_violation(board):
    problem = pw.Problem(board, pw.Piece("token"), [AsymmetricTotal(2)])

    with pytest.raises(ContractViolation, match="lacks an isometry"):
        check_symmetries(problem, enumerate_solutions(problem))


def compute_shifts_and_all_rotations(problem, symmetry):
    """Return the set that release 0.1.0 wrongly used as the group of a square cylinder."""
    torus = pw.Problem(pw.Board(5, wrap="torus"), problem.pieces)
    pairs = product(pw.compute_symmetry_group(torus), pw.compute_symmetry_group(problem, symmetry))
    return sorted({tuple(shift[index] for index in rotation) for rotation, shift in pairs})


def compute_group_of_square(problem, symmetry):
    return pw.compute_symmetry_group(pw.puzzle("rooks", 5))


@pytest.mark.parametrize(
    ("parameters", "compute_group", "expected"),
    [
        ({"wrap": "cylinder"}, compute_shifts_and_all_rotations, "no isometry of the board"),
        ({"wrap": "mobius"}, compute_group_of_square, "no isometry of the board"),
        ({"given": "a1"}, compute_group_of_square, "changes a solution's validity"),
    ],
)
def test_group_that_is_too_large_is_a_violation(monkeypatch, parameters, compute_group, expected):
    problem = pw.puzzle("rooks", 5, **parameters)
    monkeypatch.setattr(symmetry_checker, "compute_symmetry_group", compute_group)

    with pytest.raises(ContractViolation, match=expected):
        check_symmetries(problem, enumerate_solutions(problem))


def test_wrong_class_count_is_a_violation(monkeypatch):
    problem = pw.puzzle("rooks", 4)
    monkeypatch.setattr("placewise.solver.symmetry_classes.count_by_burnside", lambda *_: {0: 6})

    with pytest.raises(ContractViolation, match=r"count for symmetry=\[\] is 6, expected 7"):
        check_symmetries(problem, enumerate_solutions(problem))
