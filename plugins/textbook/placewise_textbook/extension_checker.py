"""Tests a partial assignment against linear constraints, definitions and global constraints.

The algorithms test cardinality constraints themselves, and use this only on an extended model.
Each weighted sum has a minimum and a maximum over the completions of the assignment. They decide a
defined variable as soon as both are on one side of its threshold.
"""

from collections.abc import Collection, Iterable, Sequence

import placewise as pw
from placewise.events import Conflict


class ExtensionChecker:
    """Remembers the last assignment, so that a test costs only the literals that differ from it.

    Attributes:
        update_count: The work so far, as the number of terms and of scope literals visited.
    """

    def __init__(self, model: pw.Model) -> None:
        self.model, self.update_count = model, 0
        # The definitions come first, so that sum i defines the variable `model.size + i`.
        self._sums: list[pw.Definition | pw.Linear] = [*model.definitions]
        self._sums += model.linear_constraints
        self._minima = [0] * len(self._sums)
        self._maxima = [sum(item.coefficients) for item in self._sums]
        self._terms_of: list[list[tuple[int, int]]] = [[] for _ in range(2 * model.variable_count)]
        """By literal, the index of each sum that it occurs in, with its coefficient."""
        for index, item in enumerate(self._sums):
            for literal, coefficient in zip(item.literals, item.coefficients, strict=True):
                self._terms_of[literal].append((index, coefficient))
        self._scopes = [
            (constraint, frozenset(map(pw.get_variable, constraint.literals)))
            for constraint in model.global_constraints
        ]
        self._true_variables, self._false_variables = set[int](), set[int]()
        self._trail: list[int] = []
        """The true literals in the order of assignment, including those of defined variables."""
        self._decisions: list[tuple[int, int]] = []
        """Each true placement literal, with its index in the trail."""
        self._root_conflict = self._propagate_sums(range(len(self._sums))) or self._check_globals(
            self._scopes
        )

    def find_conflict(self, literals: Sequence[int]) -> Conflict | None:
        """Return a constraint that no completion of the placement `literals` satisfies, or None.

        The test is exact for a complete assignment, and may miss a conflict in a partial one.
        """
        if self._root_conflict:
            return self._root_conflict
        shared_count = 0
        for (decision, _), literal in zip(self._decisions, literals, strict=False):
            if decision != literal:
                break
            shared_count += 1
        self._backtrack(shared_count)
        if conflict := self._extend_assignment(literals[shared_count:]):
            self._backtrack(shared_count)
        return conflict

    def check_solution(self, literals: Sequence[int]) -> Conflict | None:
        """Return `find_conflict` of `literals`, with every other placement variable false."""
        assigned = set(map(pw.get_variable, literals))
        others = (~variable for variable in range(self.model.size) if variable not in assigned)
        return self.find_conflict([*literals, *others])

    def _extend_assignment(self, literals: Sequence[int]) -> Conflict | None:
        trail_length = len(self._trail)
        for literal in literals:
            self._decisions.append((literal, len(self._trail)))
            if conflict := self._propagate_sums(self._assign(literal)):
                return conflict
        changed = list(map(pw.get_variable, self._trail[trail_length:]))
        return self._check_globals(pair for pair in self._scopes if not pair[1].isdisjoint(changed))

    def _backtrack(self, decision_count: int) -> None:
        if decision_count < len(self._decisions):
            _, trail_length = self._decisions[decision_count]
            del self._decisions[decision_count:]
            while len(self._trail) > trail_length:
                literal = self._trail.pop()
                self._get_variables(literal).remove(pw.get_variable(literal))
                self._update_sums(literal, -1)

    def _assign(self, literal: int) -> list[int]:
        """Make `literal` true. Return the indices of the sums whose bounds change."""
        self._trail.append(literal)
        self._get_variables(literal).add(pw.get_variable(literal))
        self._update_sums(literal, 1)
        return [index for index, _ in self._terms_of[literal] + self._terms_of[~literal]]

    def _update_sums(self, literal: int, sign: int) -> None:
        for index, coefficient in self._terms_of[literal]:
            self._minima[index] += sign * coefficient
        for index, coefficient in self._terms_of[~literal]:
            self._maxima[index] -= sign * coefficient

    def _get_variables(self, literal: int) -> set[int]:
        """Return the set that holds the variable of `literal` while `literal` is true."""
        return self._true_variables if literal >= 0 else self._false_variables

    def _is_true(self, literal: int) -> bool:
        return pw.get_variable(literal) in self._get_variables(literal)

    def _propagate_sums(self, indices: Iterable[int]) -> Conflict | None:
        """Test the sums at `indices`, and assign the defined variables that they determine."""
        pending = list(indices)
        for index in pending:  # it grows during the loop
            self.update_count += 1
            item, minimum, maximum = self._sums[index], self._minima[index], self._maxima[index]
            if isinstance(item, pw.Definition):
                if not minimum < item.threshold <= maximum:
                    literal = item.variable if minimum >= item.threshold else ~item.variable
                    if not self._is_true(literal):
                        pending += self._assign(literal)
            elif minimum > item.hi or maximum < item.lo:
                causes = item.literals if minimum > item.hi else [~term for term in item.literals]
                return Conflict(item, tuple(filter(self._is_true, causes)))
        return None

    def _check_globals(
        self, scopes: Iterable[tuple[pw.GlobalConstraint, Collection[int]]]
    ) -> Conflict | None:
        true_variables, false_variables = self._true_variables, self._false_variables
        for constraint, scope in scopes:
            self.update_count += len(scope)
            if any(item not in true_variables and item not in false_variables for item in scope):
                clauses = constraint.propagate(true_variables, false_variables)
                clause = next((item for item in clauses if self._is_false_clause(item)), None)
            elif constraint.is_satisfied(true_variables):
                clause = None
            else:
                clause = constraint.explain(true_variables)
            if clause is not None:
                return Conflict(constraint, tuple([~literal for literal in clause]))
        return None

    def _is_false_clause(self, clause: Sequence[int]) -> bool:
        return all(self._is_true(~literal) for literal in clause)
