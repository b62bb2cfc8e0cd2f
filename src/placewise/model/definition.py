"""Defined variables. The placements determine them, so they are never part of a solution."""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from placewise.model.constraint import Limit
from placewise.model.implication import only_if
from placewise.model.linear import Linear, compute_sum, normalize_linear


class Definition(NamedTuple):
    """`variable` is true exactly when the `coefficients` of the true `literals` reach `threshold`.

    Attributes:
        variable: The defined variable.
        literals: Literals of different, earlier variables. There may be none.
        coefficients: A positive integer for each literal.
        threshold: The minimum sum. It is 0 or 1 if there is no literal, and otherwise from 1 to
            the sum of the coefficients.
        label: What messages call the variable.
        rule: The rule that defined it.
    """

    variable: int
    literals: Sequence[int]
    coefficients: Sequence[int]
    threshold: int
    label: str = ""
    rule: object = None

    def evaluate(self, true_variables: Container[int]) -> bool:
        """Return the variable's value, given the earlier variables that are true."""
        return compute_sum(self.literals, self.coefficients, true_variables) >= self.threshold

    def to_constraints(self) -> Iterator[Limit | Linear]:
        """Yield normalised constraints that hold exactly when `variable` has its defined value."""
        variable, literals, coefficients, threshold, label, rule = self
        reached = Linear(literals, coefficients, threshold, sum(coefficients), label)
        missed = Linear(literals, coefficients, 0, threshold - 1, label)
        for constraint in (*only_if(variable, reached), *only_if(~variable, missed)):
            yield normalize_linear(constraint, rule)


def extend_assignment(true_variables: Iterable[int], definitions: Iterable[Definition]) -> set[int]:
    """Return `true_variables` with those of the `definitions`, in order, that they make true."""
    assignment = set(true_variables)
    for definition in definitions:
        if definition.evaluate(assignment):
            assignment.add(definition.variable)
    return assignment
