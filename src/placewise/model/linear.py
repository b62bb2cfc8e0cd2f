"""Linear constraints: bounds on a weighted sum of literals."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from math import gcd
from numbers import Integral
from typing import NamedTuple

from placewise.errors import BadInput
from placewise.model.constraint import Limit, normalize_constraint
from placewise.util import size_limits


class Linear(NamedTuple):
    """A linear constraint: the `coefficients` of the true `literals` sum to between `lo` and `hi`.

    Attributes:
        literals: Each is a variable `v` or its negation `~v`. A rule may repeat one.
        coefficients: An integer for each literal. In a model, each is positive.
        lo: The minimum sum. A rule may give `-math.inf`.
        hi: The maximum sum. A rule may give `math.inf`.
        label: What messages call the constraint.
        rule: The rule that produced the constraint. The encoder sets it.
    """

    literals: Sequence[int]
    coefficients: Sequence[int]
    lo: int
    hi: int
    label: str = ""
    rule: object = None

    def holds(self, true_variables: Container[int]) -> bool:
        """Return whether the constraint is satisfied when exactly `true_variables` are true."""
        return self.lo <= compute_sum(self.literals, self.coefficients, true_variables) <= self.hi


def compute_sum(
    literals: Iterable[int], coefficients: Iterable[int], true_variables: Container[int]
) -> int:
    """Return the sum of the coefficients of the literals that `true_variables` make true."""
    total = 0
    for literal, coefficient in zip(literals, coefficients, strict=True):
        if literal in true_variables if literal >= 0 else ~literal not in true_variables:
            total += coefficient
    return total


def to_linear(constraint: Limit | Linear) -> Linear:
    """Return `constraint` as a `Linear`. Each coefficient of a `Limit` is 1."""
    if isinstance(constraint, Linear):
        return constraint
    literals, lo, hi, label, _, rule = constraint
    return Linear(literals, (1,) * len(literals), lo, hi, label, rule)


def normalize_linear(constraint: Limit | Linear, rule: object = None) -> Limit | Linear:
    """Return `constraint` with coprime positive coefficients, no variable twice and clamped bounds.

    The result is owned by `rule`. It is a `Limit` if every coefficient is then 1, or if the
    constraint always or never holds. Raises BadInput for a coefficient or a bound that is not an
    integer, and TooLarge if the coefficients exceed the maximum.
    """
    constraint = to_linear(constraint)
    terms, offset = _collect_terms(constraint, rule)
    total, label = sum(terms.values()), constraint.label
    size_limits.MAX_COEFFICIENT_SUM.check(total)
    lo, hi = max(constraint.lo - offset, 0), min(constraint.hi - offset, total)
    if lo <= hi and (lo % 1 or hi % 1):
        bounds = f"lo={constraint.lo}, hi={constraint.hi}"
        raise BadInput(f"the constraint {label!r} of {rule!r} has non-integer bounds {bounds}")
    if lo > hi or (lo, hi) == (0, total):
        return Limit((), int(lo > hi), 0, label, rule=rule)
    divisor = gcd(*terms.values())
    lo, hi = -(-int(lo) // divisor), int(hi) // divisor
    if lo > hi:
        return Limit((), 1, 0, label, rule=rule)
    if total == divisor * len(terms):
        return normalize_constraint(Limit(tuple(terms), lo, hi, label), rule)
    coefficients = tuple([coefficient // divisor for coefficient in terms.values()])
    return Linear(tuple(terms), coefficients, lo, hi, label, rule)


def _collect_terms(constraint: Linear, rule: object) -> tuple[dict[int, int], int]:
    """Return a positive coefficient for each literal, and the constant that completes the sum."""
    literals, coefficients = constraint.literals, constraint.coefficients
    is_integral = all(type(value) is int or isinstance(value, Integral) for value in coefficients)
    if len(literals) != len(coefficients) or not is_integral:
        raise BadInput(
            f"the constraint {constraint.label!r} of {rule!r} needs one integer coefficient for "
            f"each of its {len(literals)} literals"
        )
    by_variable, offset = defaultdict[int, int](int), 0
    for literal, coefficient in zip(literals, map(int, coefficients), strict=True):
        if literal >= 0:
            by_variable[literal] += coefficient
        else:  # c * ~v = c - c * v
            by_variable[~literal] -= coefficient
            offset += coefficient
    terms = {
        variable if coefficient > 0 else ~variable: abs(coefficient)
        for variable, coefficient in by_variable.items()
        if coefficient
    }
    return terms, offset + sum(min(coefficient, 0) for coefficient in by_variable.values())
