"""Evaluates constraints on bitmasks of true variables, with no code from the model's classes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple, Self

import placewise as pw


def to_mask(variables: Iterable[int]) -> int:
    """Return the bitmask of `variables`, which are different."""
    return sum([1 << variable for variable in variables])


def to_variables(mask: int) -> tuple[int, ...]:
    """Return the variables of `mask`, in increasing order."""
    return tuple([variable for variable in range(mask.bit_length()) if mask >> variable & 1])


class BoundedSum(NamedTuple):
    """Bounds on a sum, whose variables are in one mask for each coefficient."""

    terms: Sequence[tuple[int, int]]
    negated_mask: int
    lo: int
    hi: int

    @classmethod
    def from_terms(cls, terms: Iterable[tuple[int, int]], lo: int, hi: int) -> Self:
        """Create it from pairs of a literal and its coefficient, with no variable twice."""
        mask_by_coefficient, negated_mask = defaultdict[int, int](int), 0
        for literal, coefficient in terms:
            mask_by_coefficient[coefficient] |= 1 << pw.get_variable(literal)
            negated_mask |= 1 << ~literal if literal < 0 else 0
        return cls(list(mask_by_coefficient.items()), negated_mask, lo, hi)

    def holds(self, true_mask: int) -> bool:
        """Return whether the sum is within the bounds when exactly `true_mask` is true."""
        terms, negated_mask, lo, hi = self
        total, literal_mask = 0, true_mask ^ negated_mask
        for coefficient, mask in terms:
            total += coefficient * (literal_mask & mask).bit_count()
        return lo <= total <= hi


class GlobalTest(NamedTuple):
    """A global constraint, with the interface of `BoundedSum`."""

    constraint: pw.GlobalConstraint

    def holds(self, true_mask: int) -> bool:
        """Return whether the constraint is satisfied when exactly `true_mask` is true."""
        return self.constraint.is_satisfied(set(to_variables(true_mask)))


def list_terms(constraint: pw.Limit | pw.Linear | pw.Definition) -> list[tuple[int, int]]:
    """Return each literal of `constraint` with its coefficient."""
    if isinstance(constraint, pw.Limit):
        return [(literal, 1) for literal in constraint.literals]
    return list(zip(constraint.literals, constraint.coefficients, strict=True))


def compile_definition(definition: pw.Definition) -> tuple[int, BoundedSum]:
    """Return the mask of the defined variable, and the condition for it to be true."""
    terms, maximum = list_terms(definition), sum(definition.coefficients)
    return 1 << definition.variable, BoundedSum.from_terms(terms, definition.threshold, maximum)


def compile_constraint(constraint: pw.Constraint) -> BoundedSum | GlobalTest:
    """Return the test of a normalised `constraint`."""
    if isinstance(constraint, pw.GlobalConstraint):
        return GlobalTest(constraint)
    return BoundedSum.from_terms(list_terms(constraint), constraint.lo, constraint.hi)


class BitmaskModel:
    """Normalised `constraints` and `definitions`, compiled to test many assignments."""

    def __init__(
        self, constraints: Iterable[pw.Constraint], definitions: Iterable[pw.Definition]
    ) -> None:
        self._tests = [(compile_constraint(item).holds, item) for item in constraints]
        self._definitions = list(map(compile_definition, definitions))

    @classmethod
    def from_model(cls, model: pw.Model) -> Self:
        """Create it from all constraints of `model`."""
        parts = model.limits, model.linear_constraints, model.global_constraints
        return cls(chain[pw.Constraint](*parts), model.definitions)

    def extend_mask(self, true_mask: int) -> int:
        """Return the placement variables `true_mask` with the defined ones that they make true."""
        for variable_mask, condition in self._definitions:
            if condition.holds(true_mask):
                true_mask |= variable_mask
        return true_mask

    def find_violated(self, true_mask: int) -> pw.Constraint | None:
        """Return a constraint that the placement variables `true_mask` violate, or None."""
        true_mask = self.extend_mask(true_mask)
        for holds, constraint in self._tests:
            if not holds(true_mask):
                return constraint
        return None
