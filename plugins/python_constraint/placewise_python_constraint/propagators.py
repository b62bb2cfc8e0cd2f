"""Propagators for python-constraint, whose own sum constraints raise on many unsatisfiable inputs.

`csp_variable_of` maps each literal that is a value to the CSP variable whose domain contains it.
"""

from collections import defaultdict
from itertools import repeat
from typing import Any

from constraint import Constraint

import placewise as pw

type Domains = Any
"""The remaining values of each CSP variable, as the library's `Domain` lists."""


class Propagator(Constraint):  # type: ignore[misc]
    """A constraint that the library calls on each assignment of a CSP variable in its scope."""

    def preProcess(self, *_: object) -> None:
        """Do nothing. The default evaluates a unary constraint once and then removes it."""


class AtMostOnePropagator(Propagator):
    """Forward-checks one CSP variable against all constraints of `model`, which are at-most-one."""

    def __init__(self, model: pw.Model, csp_variable_of: dict[int, int], tick: pw.Tick) -> None:
        self.model, self.csp_variable_of, self.tick = model, csp_variable_of, tick
        self.call_count = 0
        self.conflicts: dict[int, list[tuple[int, set[int]]]] = {}

    def __call__(
        self, scope: list[int], domains: Domains, assignment: dict[int, int], _: object = None
    ) -> bool:
        self.tick()  # the library has no time limit of its own
        self.call_count += 1
        value = assignment[scope[0]]
        if value not in self.conflicts:
            self.conflicts[value] = self._find_conflicts(value)
        for csp_variable, conflicting_values in self.conflicts[value]:
            if csp_variable not in assignment:
                domain = domains[csp_variable]
                for conflicting_value in conflicting_values.intersection(domain):
                    domain.hideValue(conflicting_value)
                if not domain:
                    return False
        return True

    def _find_conflicts(self, value: int) -> list[tuple[int, set[int]]]:
        """Return the values that share a constraint with `value`, grouped by CSP variable."""
        conflicts = defaultdict(set)
        for index in self.model.limits_of[value]:
            for literal in self.model.limits[index].literals:
                conflicts[self.csp_variable_of[literal]].add(literal)
        return list(conflicts.items())


class LinearPropagator(Propagator):
    """Bounds propagation: removes the values that force a constraint's sum out of range."""

    def __init__(
        self,
        constraint: pw.Limit | pw.Linear,
        domains: Domains,
        csp_variable_of: dict[int, int],
        tick: pw.Tick,
    ) -> None:
        self.lo, self.hi, self.tick = constraint.lo, constraint.hi, tick
        self.contributions: dict[int, dict[int, int]] = {}
        """For each CSP variable and value, the amount that it adds to the sum."""
        coefficients = constraint.coefficients if isinstance(constraint, pw.Linear) else repeat(1)
        for literal, coefficient in zip(constraint.literals, coefficients, strict=False):
            csp_variable = csp_variable_of[pw.get_variable(literal)]
            if csp_variable not in self.contributions:
                self.contributions[csp_variable] = dict.fromkeys(domains[csp_variable], 0)
            amounts = self.contributions[csp_variable]
            for value in amounts if literal < 0 else amounts.keys() & {literal}:
                amounts[value] += coefficient * (value != ~literal)
        self.csp_variables = list(self.contributions)

    def filter_unary(self, domains: Domains) -> bool:
        """Filter the domain of its only CSP variable, and return whether any value remains."""
        ((csp_variable, amounts),) = self.contributions.items()
        values = [value for value in domains[csp_variable] if self.lo <= amounts[value] <= self.hi]
        domains[csp_variable] = values
        return bool(values)

    def __call__(
        self, scope: list[int], domains: Domains, assignment: dict[int, int], _: object = None
    ) -> bool:
        self.tick()
        min_sum = max_sum = 0
        undecided = []
        for csp_variable, amounts in self.contributions.items():
            if csp_variable in assignment:
                min_amount = max_amount = amounts[assignment[csp_variable]]
            else:
                domain_amounts = [amounts[value] for value in domains[csp_variable]]
                min_amount, max_amount = min(domain_amounts), max(domain_amounts)
                if min_amount < max_amount:
                    undecided.append((domains[csp_variable], amounts, min_amount, max_amount))
            min_sum, max_sum = min_sum + min_amount, max_sum + max_amount
        if min_sum > self.hi or max_sum < self.lo:
            return False
        for domain, amounts, min_amount, max_amount in undecided:
            deficit, slack = self.lo - (max_sum - max_amount), self.hi - (min_sum - min_amount)
            if min_amount < deficit or max_amount > slack:
                for value in [value for value in domain if not deficit <= amounts[value] <= slack]:
                    domain.hideValue(value)
                if not domain:
                    return False
        return True


class GlobalPropagator(Propagator):
    """Tests a global constraint: by its `propagate` until its scope is assigned, then exactly."""

    def __init__(
        self, constraint: pw.GlobalConstraint, csp_variable_of: dict[int, int], tick: pw.Tick
    ) -> None:
        self.constraint, self.tick = constraint, tick
        variables = map(pw.get_variable, constraint.literals)
        self.csp_variable_of = {variable: csp_variable_of[variable] for variable in variables}
        self.csp_variables = sorted(set(self.csp_variable_of.values()))

    def __call__(
        self, scope: list[int], domains: Domains, assignment: dict[int, int], _: object = None
    ) -> bool:
        self.tick()
        true_variables, false_variables = set[int](), set[int]()
        for variable, csp_variable in self.csp_variable_of.items():
            if csp_variable in assignment:
                is_true = assignment[csp_variable] == variable
                (true_variables if is_true else false_variables).add(variable)
        if len(true_variables) + len(false_variables) == len(self.csp_variable_of):
            return self.constraint.is_satisfied(true_variables)
        false_literals = false_variables.union(~variable for variable in true_variables)
        clauses = self.constraint.propagate(true_variables, false_variables)
        return not any(map(false_literals.issuperset, clauses))


class DefinedVariablePropagator(Propagator):
    """Runs the propagators of each defined variable as soon as its domain has one value.

    It must be the last constraint of every CSP variable, and the only one of a defined variable.
    The library branches on the variables with the most constraints first, so it then never guesses
    a defined variable ahead of the placements that determine it.
    """

    def __init__(self, propagators_of: dict[int, list[Propagator]]) -> None:
        self.propagators_of = propagators_of
        self.pending_by_depth = {0: set(propagators_of)}
        """For each depth of the current branch, the defined variables not yet propagated."""

    def __call__(
        self, scope: list[int], domains: Domains, assignment: dict[int, int], _: object = None
    ) -> bool:
        depth = len(assignment)
        pending = self.pending_by_depth[depth] = self.pending_by_depth[depth - 1] - {scope[0]}
        if not self._run_propagators(scope[0], domains, assignment):
            return False
        implied_assignment = dict(assignment)
        while fixed := [variable for variable in pending if len(domains[variable]) == 1]:
            pending.difference_update(fixed)
            for variable in fixed:
                implied_assignment[variable] = domains[variable][0]
                if not self._run_propagators(variable, domains, implied_assignment):
                    return False
        return True

    def _run_propagators(self, variable: int, domains: Domains, assignment: dict[int, int]) -> bool:
        propagators = self.propagators_of.get(variable, ())
        return all(propagator([variable], domains, assignment) for propagator in propagators)
