"""Rewrites linear constraints and definitions as pseudo-Boolean inequalities.

A definition is encoded only in the directions in which it can cause a failure (Plaisted and
Greenbaum, 1986). That suffices, because the search never branches on a defined variable.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import placewise as pw


class Inequality(NamedTuple):
    """The positive `coefficients` of the true `literals` sum to at least `threshold`."""

    literals: Sequence[int]
    coefficients: Sequence[int]
    threshold: int

    @property
    def is_clause(self) -> bool:
        return 0 < self.threshold <= min(self.coefficients, default=0)

    def negate(self) -> Inequality:
        """Return the inequality that holds exactly when this one does not."""
        negations = [~literal for literal in self.literals]
        return Inequality(negations, self.coefficients, sum(self.coefficients) - self.threshold + 1)


class LoweredConstraints(NamedTuple):
    """Constraints that are together equivalent to a model's `limits` and `linear_constraints`."""

    limits: list[pw.Limit]
    """Those for the kernel's own tables."""
    inequalities: list[Inequality]
    pair_groups: list[list[tuple[int, int]]]
    """In each group of pairs of literals, at most one pair is true in both."""


def lower_constraints(model: pw.Model, tick: pw.Tick) -> LoweredConstraints:
    """Divide the constraints of `model` between the kernel and the extension."""
    lowered, linear_constraints = LoweredConstraints([], [], []), [*model.linear_constraints]
    for limit in model.limits:
        literals, lo, hi = limit[:3]
        # The kernel scans each constraint of mixed signs at every node. That is worthwhile only for
        # an equivalence, and for equal totals, from which it derives bounds.
        is_exploited = lo == hi and (len(literals) == 2 or 4 * len(literals) > model.size)
        if limit.is_positive or max(literals) < 0 or is_exploited:
            lowered.limits.append(limit)
        else:
            linear_constraints.append(pw.Linear(literals, [1] * len(literals), lo, hi))
    for inequality in iter_inequalities(linear_constraints):
        tick()
        if variables := _expand_clause(model, inequality):
            lowered.limits.append(pw.Limit(variables, 1, len(variables)))
        elif pairs := _expand_pairs(model, inequality):
            lowered.pair_groups.append(pairs)
        else:
            lowered.inequalities.append(inequality)
    _add_definitions(model, lowered, tick)
    return lowered


def iter_inequalities(constraints: Iterable[pw.Linear]) -> Iterator[Inequality]:
    """Yield each bound of `constraints` that can be violated."""
    for literals, coefficients, lo, hi, *_ in constraints:
        if lo > 0:
            yield Inequality(literals, coefficients, lo)
        if hi < sum(coefficients):
            yield Inequality(literals, coefficients, hi + 1).negate()


def _add_definitions(model: pw.Model, lowered: LoweredConstraints, tick: pw.Tick) -> None:
    """Make each defined literal whose falsity can cause a failure imply its condition."""
    used = set(chain.from_iterable(inequality.literals for inequality in lowered.inequalities))
    used.update(~literal for pair in chain(*lowered.pair_groups) for literal in pair)
    for constraint in model.global_constraints:
        used.update(constraint.literals, (~literal for literal in constraint.literals))
    for variable in reversed(range(model.size, model.variable_count)):
        tick()
        for literal in variable, ~variable:
            if literal in used:
                literals, coefficients, threshold = _get_condition(model, literal)
                if threshold > 0:
                    used.update(literals)
                    terms = [~literal, *literals], [threshold, *coefficients]
                    lowered.inequalities.append(Inequality(*terms, threshold))


def _get_condition(model: pw.Model, literal: int) -> Inequality:
    """Return the inequality that is equivalent to `literal`, whose variable is defined."""
    definition = model.definitions[pw.get_variable(literal) - model.size]
    condition = Inequality(definition.literals, definition.coefficients, definition.threshold)
    return condition if literal >= 0 else condition.negate()


def _expand_clause(model: pw.Model, inequality: Inequality) -> list[int] | None:
    """Return the variables of the equivalent clause of positive placements, or None.

    The kernel branches on such a clause, and uses it in its set-cover bounds.
    """
    pending, visited, variables = [inequality], set(), []
    while pending:
        if not (clause := pending.pop()).is_clause:
            return None
        for literal in clause.literals:
            if -model.size <= literal < 0:
                return None
            if literal not in visited:
                visited.add(literal)
                if 0 <= literal < model.size:
                    variables.append(literal)
                else:
                    pending.append(_get_condition(model, literal))
    return sorted(variables)


def _expand_pairs(model: pw.Model, inequality: Inequality) -> list[tuple[int, int]] | None:
    """Return the pairs if `inequality` allows at most one of some conjunctions of two literals."""
    literals, coefficients, threshold = inequality
    if not sum(coefficients) == len(literals) == threshold + 1:
        return None
    pairs = []
    for literal in literals:
        if pw.get_variable(literal) < model.size:
            return None
        if not (clause := _get_condition(model, literal)).is_clause or len(clause.literals) != 2:
            return None
        pairs.append((~clause.literals[0], ~clause.literals[1]))
    return pairs
