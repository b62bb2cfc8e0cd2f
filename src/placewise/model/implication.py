"""Conditional constraints, as cardinality and linear ones."""

from collections.abc import Iterable, Iterator, Sequence

from placewise.model.constraint import Limit
from placewise.model.linear import Linear, normalize_linear, to_linear


def implies(condition: int, consequence: int | Iterable[int], label: str = "") -> Limit:
    """Return the clause: if the literal `condition` is true, so is a literal of `consequence`."""
    consequences = consequence if isinstance(consequence, Iterable) else [consequence]
    literals = list(dict.fromkeys([~condition, *consequences]))
    return Limit(literals, 1, len(literals), label)


def only_if(condition: int, constraint: Limit | Linear) -> Iterator[Limit | Linear]:
    """Yield constraints that enforce `constraint` if the literal `condition` is true."""
    literals, coefficients, lo, hi, label, _ = to_linear(normalize_linear(constraint))
    if lo > hi:
        yield implies(condition, (), label)
        return
    yield from _require_sum(condition, literals, coefficients, lo, label)
    negations = [~literal for literal in literals]
    yield from _require_sum(condition, negations, coefficients, sum(coefficients) - hi, label)


def _require_sum(
    condition: int, literals: Sequence[int], coefficients: Sequence[int], minimum: int, label: str
) -> Iterator[Limit | Linear]:
    if minimum <= 0:
        return
    if minimum <= min(coefficients):
        yield implies(condition, literals, label)
    elif minimum > sum(coefficients) - min(coefficients):
        yield from (implies(condition, literal, label) for literal in literals)
    else:  # a false condition alone supplies the minimum
        coefficients = [minimum, *(min(coefficient, minimum) for coefficient in coefficients)]
        yield Linear([~condition, *literals], coefficients, minimum, sum(coefficients), label)
