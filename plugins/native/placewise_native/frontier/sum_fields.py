"""The state fields that hold a partial sum: of a cardinality or linear constraint, or a definition.

A constraint has one field object for each of its variables, which updates the same bits.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, Protocol

import placewise as pw


class Field(Protocol):
    """The update of one constraint's bits of the state when one variable is assigned."""

    def compute_next(self, bits: int, value: bool) -> int | None:
        """Return `bits` after assigning `value`: None if the constraint fails, 0 if it closes."""


class FieldPlan(NamedTuple):
    """The number of state bits of a constraint, and its field at each variable, in order."""

    bit_length: int
    fields: dict[int, Field]


class CounterField(NamedTuple):
    """A sum that must end in `lo`..`hi`. The variable adds `coefficient` if it equals `polarity`.

    The variables after this one can add at most `undecided_sum`.
    """

    lo: int
    hi: int
    polarity: bool
    coefficient: int
    undecided_sum: int

    def compute_next(self, bits: int, value: bool) -> int | None:
        lo, hi, polarity, coefficient, undecided_sum = self
        total = bits + coefficient if value == polarity else bits
        if total > hi or total + undecided_sum < lo:
            return None
        if total + undecided_sum <= hi:  # so all sums from `lo` are equivalent
            total = min(total, lo)
        return total if undecided_sum else 0


class DefinitionField(NamedTuple):
    """The sum of a definition's inputs, above one bit for the value of the defined variable.

    The defined variable may be assigned before its inputs, which must then agree with it.

    Attributes:
        coefficient: What the variable adds if it equals `polarity`; 0 for the defined variable.
        undecided_sum: The most that the later inputs can add.
        is_assigned: Whether the defined variable is this one or an earlier one.
    """

    threshold: int
    polarity: bool
    coefficient: int
    undecided_sum: int
    is_assigned: bool

    def compute_next(self, bits: int, value: bool) -> int | None:
        threshold, polarity, coefficient, undecided_sum, is_assigned = self
        total, is_true = bits >> 1, bits & 1 if coefficient else value
        if value == polarity:
            total = min(total + coefficient, threshold)
        is_reachable = total + undecided_sum >= threshold
        if not is_assigned:
            return total << 1 if is_reachable else 0
        if not (is_reachable if is_true else total < threshold):
            return None
        if not undecided_sum:
            return 0
        # A false variable that cannot reach its threshold merges with a true one that has.
        return total << 1 | is_true if is_reachable else threshold << 1 | 1


def plan_linear(constraint: pw.Linear, position_of: Mapping[int, int]) -> FieldPlan:
    """Return the fields of `constraint`. `position_of` has each variable's index in the order."""
    terms = dict(zip(constraint.literals, constraint.coefficients, strict=True))
    fields: dict[int, Field] = {
        variable: CounterField(constraint.lo, constraint.hi, *term)
        for variable, term in _iter_terms(terms, position_of)
    }
    max_total = constraint.hi if constraint.hi < sum(terms.values()) else constraint.lo
    return FieldPlan(max_total.bit_length(), fields)


def plan_definition(definition: pw.Definition, position_of: Mapping[int, int]) -> FieldPlan:
    """Return the fields of `definition`, at its inputs and at the defined variable."""
    terms = dict(zip(definition.literals, definition.coefficients, strict=True))
    own_position, threshold = position_of[definition.variable], definition.threshold
    fields: dict[int, Field] = {
        variable: DefinitionField(threshold, *term, position_of[variable] >= own_position)
        for variable, term in _iter_terms(terms | {definition.variable: 0}, position_of)
    }
    return FieldPlan(threshold.bit_length() + 1, fields)


def _iter_terms(
    coefficient_of: dict[int, int], position_of: Mapping[int, int]
) -> Iterator[tuple[int, tuple[bool, int, int]]]:
    """Yield each variable in order, with its polarity, its coefficient and the sum after it."""
    undecided_sum = sum(coefficient_of.values())
    for literal in sorted(coefficient_of, key=lambda item: position_of[pw.get_variable(item)]):
        undecided_sum -= coefficient_of[literal]
        yield pw.get_variable(literal), (literal >= 0, coefficient_of[literal], undecided_sum)
