"""Translates constraints to clauses and to MiniCard's native at-most constraints.

SAT variable i + 1 is variable i. A guard is a SAT literal that switches a constraint on.
"""

from collections.abc import Sequence
from itertools import chain, repeat

from pysat.solvers import Solver

import placewise as pw
from placewise.util import SizeLimit

MAX_AUXILIARY_VARIABLES = SizeLimit(2_000_000, "SAT auxiliary variable count of at least {}")
MAX_MEAN_REPETITIONS = 16
"""Up to this mean coefficient, an at-most constraint repeats each literal by its coefficient."""

convert_literals = pw.CnfFormula.convert_literals


class Encoder:
    """Adds constraints on `variable_count` variables to `solver`."""

    def __init__(self, solver: Solver, variable_count: int, tick: pw.Tick) -> None:
        self.solver = solver
        self.formula = pw.CnfFormula(variable_count, MAX_AUXILIARY_VARIABLES, tick)

    def add_limit(self, constraint: pw.Limit) -> None:
        """Enforce `constraint`. This is a faster `add_linear` for the most common case."""
        literals, lo, hi = convert_literals(constraint.literals), constraint.lo, constraint.hi
        if hi < len(literals):
            self.solver.add_atmost(literals, hi)
        if lo == 1:
            self.solver.add_clause(literals)
        elif lo:
            self.solver.add_atmost([-literal for literal in literals], len(literals) - lo)

    def add_linear(self, constraint: pw.Linear, guards: Sequence[int] = ()) -> None:
        """Enforce `constraint` if all `guards` are true."""
        literals, coefficients = convert_literals(constraint.literals), constraint.coefficients
        self._add_minimum(literals, coefficients, constraint.lo, guards)
        negations = [-literal for literal in literals]
        self._add_minimum(negations, coefficients, sum(coefficients) - constraint.hi, guards)

    def add_definition(self, definition: pw.Definition) -> None:
        """Tie the defined variable to its value."""
        variable, literals, coefficients, threshold, *_ = definition
        reached = pw.Linear(literals, coefficients, threshold, sum(coefficients))
        self.add_linear(reached, [variable + 1])
        self.add_linear(reached._replace(lo=0, hi=threshold - 1), [~variable])

    def _add_minimum(
        self, literals: list[int], coefficients: Sequence[int], minimum: int, guards: Sequence[int]
    ) -> None:
        """Enforce that the sum reaches `minimum`, if all `guards` are true."""
        if minimum <= 0:
            return
        unless = [-guard for guard in guards]
        saturated = [min(coefficient, minimum) for coefficient in coefficients]
        total = sum(saturated)
        if total < minimum:
            self.solver.add_clause(unless)
        elif min(saturated) == minimum:
            self.solver.add_clause(unless + literals)
        elif total - min(saturated) < minimum:
            for literal in literals:
                self.solver.add_clause([*unless, literal])
        elif total <= MAX_MEAN_REPETITIONS * len(literals):
            # The false literals sum to at most total - minimum, and a false guard adds minimum.
            negations = map(repeat, (-literal for literal in literals), saturated, strict=True)
            repeated = [*chain.from_iterable(negations), *list(guards) * minimum]
            self.solver.add_atmost(repeated, len(repeated) - minimum)
        else:
            formula, terms = self.formula, list(zip(literals, coefficients, strict=True))
            formula.add_clause(*unless, formula.encode_linear(terms, minimum, sum(coefficients)))
            for clause in formula.clauses:
                self.solver.add_clause(clause)
            formula.clauses.clear()
