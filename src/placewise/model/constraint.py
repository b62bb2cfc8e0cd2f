"""Literals and cardinality constraints."""

from collections.abc import Container, Hashable, Sequence
from typing import NamedTuple

from placewise.errors import BadInput


def get_variable(literal: int) -> int:
    """Return the variable of `literal`, which is `variable` or its negation `~variable`."""
    return literal if literal >= 0 else ~literal


class Limit(NamedTuple):
    """A cardinality constraint: at least `lo` and at most `hi` of `literals` are true.

    Attributes:
        literals: Each is a variable `v` or its negation `~v`.
        lo: The minimum number of true literals.
        hi: The maximum number of true literals.
        label: What messages call the constraint.
        disjoint_group: A key that a rule gives to constraints with no variable in common, such as
            its rows, so that presolve can add up their bounds.
        rule: The rule that produced the constraint. The encoder sets it.
    """

    literals: Sequence[int]
    lo: int
    hi: int
    label: str = ""
    disjoint_group: Hashable = None
    rule: object = None

    @property
    def is_positive(self) -> bool:
        """Whether no literal is negated."""
        return not self.literals or min(self.literals) >= 0

    def holds(self, true_variables: Container[int]) -> bool:
        """Return whether the constraint is satisfied when exactly `true_variables` are true."""
        true_count = sum(
            literal in true_variables if literal >= 0 else ~literal not in true_variables
            for literal in self.literals
        )
        return self.lo <= true_count <= self.hi


def normalize_constraint(constraint: Limit, rule: object = None) -> Limit:
    """Return `constraint` without complementary literals, with clamped bounds, owned by `rule`.

    Raises BadInput for a repeated literal or a fractional bound.
    """
    literals, lo, hi, label, disjoint_group, _ = constraint
    literal_set = set(literals)
    if (length := len(literal_set)) < len(literals):
        raise BadInput(f"the constraint {label!r} of {rule!r} names a literal twice")
    if literals and min(literals) < 0:  # exactly one of a complementary pair is true
        literals = [literal for literal in literals if ~literal not in literal_set]
        pair_count = (length - len(literals)) // 2
        lo, hi, length = lo - pair_count, hi - pair_count, len(literals)
    lo, hi = lo if lo > 0 else 0, hi if hi < length else length
    if not type(lo) is type(hi) is int:  # each backend would round differently
        if lo % 1 or hi % 1:
            raise BadInput(
                f"the constraint {label!r} of {rule!r} has non-integer bounds {lo=}, {hi=}"
            )
        lo, hi = int(lo), int(hi)
    # `Limit._make` would add a Python call for each constraint of every model.
    return tuple.__new__(Limit, (tuple(literals), lo, hi, label, disjoint_group, rule))
