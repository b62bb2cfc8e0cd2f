"""Encodes "changing this one variable violates a constraint", for maximal and minimal sets.

Where the variable occurs only directly, the constraint is violated if it has too little slack.
One defined variable can say that for all of its literals. Otherwise the constraint and the
definitions on the way to it are copied with the variable's new value: their Shannon cofactors.
"""

from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Mapping, Sequence
from functools import cached_property, reduce
from operator import or_

from placewise.model.constraint import Limit, get_variable
from placewise.model.definition import Definition
from placewise.model.global_constraint import GlobalConstraint, LiteralMap, is_true
from placewise.model.linear import Linear, to_linear
from placewise.model.model import Constraint
from placewise.problem.choices import Choices
from placewise.util import size_limits
from placewise.util.bits import iter_set_bits


class FlipEncoder:
    """Forbids setting one of `variables` to `new_value` unless one of `constraints` then fails.

    The encoding assumes that `constraints` hold before the change. Raises TooLarge if it would
    exceed the model's size limits.
    """

    def __init__(
        self,
        choices: Choices,
        constraints: Sequence[Constraint],
        variables: Iterable[int],
        new_value: bool,
    ) -> None:
        self._choices, self._new_value, self._selected = choices, new_value, set(variables)
        self._terms = defaultdict[int, list[tuple[Linear, int, int]]](list)
        """By variable, each constraint in which it occurs only directly, with its term."""
        self._cones = defaultdict[int, list[Definition | Linear | GlobalConstraint]](list)
        """By variable, the definitions and the other constraints that depend on it, in order."""
        self._slack_variables: dict[tuple[int, int, int], int] = {}
        self._support: dict[int, int] = {}
        """By defined variable, the mask of the placement variables on which it depends."""
        self._literal_count = 0
        for definition in _select_definitions(choices, constraints):
            self._support[definition.variable] = self._compute_support(definition.literals)
            self._add_to_cones(definition, self._support[definition.variable])
        for constraint in constraints:
            if isinstance(constraint, GlobalConstraint):
                self._add_to_cones(constraint, self._compute_support(constraint.literals))
            else:
                self._add_linear(to_linear(constraint))

    def forbid_flip(self, variable: int, label: str) -> Constraint:
        """Return: `variable` has the new value, or giving it that value violates a constraint."""
        clause = [variable if self._new_value else ~variable]
        for constraint, literal, coefficient in self._terms[variable]:
            increases = (literal >= 0) == self._new_value
            if increases and coefficient > constraint.hi:
                return Limit((), 0, 0, label)
            clause += self._encode_lack_of_slack(constraint, coefficient, increases)
        copies: dict[int, int] = {}
        global_constraints = []
        for item in self._cones[variable]:
            if isinstance(item, GlobalConstraint):
                global_constraints.append(item)
            elif isinstance(item, Definition):
                copies[item.variable] = self._define_cofactor(item, variable, copies)
            else:
                clause.append(~self._define_cofactor(item, variable, copies))
        clause = list(dict.fromkeys(clause))
        if global_constraints:
            copies[variable] = self._true_variable if self._new_value else ~self._true_variable
            return _ClauseOrViolation(clause, global_constraints, copies, label)
        return Limit(clause, 1, len(clause), label)

    @cached_property
    def _true_variable(self) -> int:
        return self._choices.define_all([], "true")

    def _compute_support(self, literals: Iterable[int]) -> int:
        variables = map(get_variable, literals)
        masks = (self._support[item] if item in self._support else 1 << item for item in variables)
        return reduce(or_, masks, 0)

    def _add_to_cones(self, item: Definition | Linear | GlobalConstraint, support: int) -> None:
        for variable in self._selected.intersection(iter_set_bits(support)):
            self._cones[variable].append(item)
            self._count_literals(len(item.literals) + size_limits.CONSTRAINT_OVERHEAD)

    def _add_linear(self, constraint: Linear) -> None:
        defined = [item for item in constraint.literals if get_variable(item) in self._support]
        self._add_to_cones(constraint, indirect := self._compute_support(defined))
        for literal, coefficient in zip(constraint.literals, constraint.coefficients, strict=True):
            if (
                variable := get_variable(literal)
            ) in self._selected and not indirect >> variable & 1:
                self._terms[variable].append((constraint, literal, coefficient))
                is_inlined = (literal >= 0) == self._new_value and coefficient == constraint.hi == 1
                self._count_literals(len(constraint.literals) - 1 if is_inlined else 0)

    def _count_literals(self, literal_count: int) -> None:
        self._literal_count += literal_count
        size_limits.MAX_LITERALS.check(self._literal_count)

    def _encode_lack_of_slack(
        self, constraint: Linear, coefficient: int, increases: bool
    ) -> Sequence[int]:
        """Return literals, one of which is true if a change by `coefficient` breaks a bound."""
        total = sum(constraint.coefficients)
        if constraint.hi == total if increases else constraint.lo == 0:
            return ()
        if increases and coefficient == constraint.hi == 1:
            # As one clause, the encoding does not depend on how conflicts are grouped in cliques.
            return constraint.literals
        lo = constraint.hi - coefficient + 1 if increases else 0
        hi = total if increases else constraint.lo + coefficient - 1
        if (key := (id(constraint), lo, hi)) not in self._slack_variables:
            tight = constraint._replace(lo=lo, hi=hi, label=f"no slack in {constraint.label}")
            self._slack_variables[key] = self._choices.define(tight)
        return [self._slack_variables[key]]

    def _define_cofactor(
        self, item: Definition | Linear, variable: int, copies: Mapping[int, int]
    ) -> int:
        literals, coefficients, constant = [], [], 0
        for literal, coefficient in zip(item.literals, item.coefficients, strict=True):
            if get_variable(literal) != variable:
                literals.append(_substitute(literal, copies))
                coefficients.append(coefficient)
            elif (literal >= 0) == self._new_value:
                constant = coefficient
        if isinstance(item, Linear):
            lo, hi = item.lo, item.hi
        else:
            lo, hi = item.threshold, sum(item.coefficients)
        cofactor = Linear(literals, coefficients, lo - constant, hi - constant, item.label)
        return self._choices.define(cofactor)


def _select_definitions(choices: Choices, constraints: Iterable[Constraint]) -> list[Definition]:
    """Return the definitions on which `constraints` depend, in order."""
    used = {get_variable(literal) for item in constraints for literal in item.literals}
    selected = []
    for definition in reversed(choices.definition_table.definitions):
        if definition.variable in used:
            used.update(map(get_variable, definition.literals))
            selected.append(definition)
    return selected[::-1]


def _substitute(literal: int, copies: Mapping[int, int]) -> int:
    return copies.get(literal, literal) if literal >= 0 else ~copies.get(~literal, ~literal)


class _ClauseOrViolation(GlobalConstraint):
    """A literal of `clause` is true, or one of `constraints` fails on the variables' `copies`."""

    def __init__(
        self,
        clause: list[int],
        constraints: list[GlobalConstraint],
        copies: Mapping[int, int],
        label: str,
    ) -> None:
        self.clause, self.constraints = clause, constraints
        scope = {get_variable(literal) for item in constraints for literal in item.literals}
        self.copies = {variable: copies.get(variable, variable) for variable in sorted(scope)}
        literals = (*clause, *self.copies.values())
        super().__init__(dict.fromkeys(map(get_variable, literals)), label)

    def is_satisfied(self, true_variables: Container[int]) -> bool:
        if any(is_true(literal, true_variables) for literal in self.clause):
            return True
        changed = {key for key, copy in self.copies.items() if is_true(copy, true_variables)}
        return not all(constraint.is_satisfied(changed) for constraint in self.constraints)

    def canonicalize(self, images: LiteralMap) -> Hashable:
        composed = {variable: images[copy] for variable, copy in self.copies.items()}
        composed |= {~variable: ~image for variable, image in composed.items()}
        keys = frozenset(constraint.canonicalize(composed) for constraint in self.constraints)
        return _ClauseOrViolation, frozenset(map(images.__getitem__, self.clause)), keys
