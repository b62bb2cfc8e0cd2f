"""Checks the clauses that a global constraint gives against its `is_satisfied`."""

from collections.abc import Iterable, Sequence
from itertools import compress, product
from random import Random

import placewise as pw
from placewise.testing.violation import ContractViolation

MAX_EXHAUSTIVE_VARIABLES = 7
RANDOM_ASSIGNMENT_COUNT = 40
CALL_COUNT = 12
"""The number of calls of each of `explain` and `propagate`."""


def check_global_constraint(
    constraint: pw.GlobalConstraint, assignments: Iterable[Iterable[int]]
) -> None:
    """Raise ContractViolation if `explain` or `propagate` gives a wrong clause.

    No assignment that satisfies `constraint` may falsify a clause. Those tried are all of a small
    scope, and otherwise the true variables in `assignments` and random ones.
    """
    scope, rng = sorted({*map(pw.get_variable, constraint.literals)}), Random(0)
    candidates = [frozenset(scope).intersection(assignment) for assignment in assignments]
    if len(scope) <= MAX_EXHAUSTIVE_VARIABLES:
        candidates += [frozenset(compress(scope, bits)) for bits in product(*[(0, 1)] * len(scope))]
    else:
        candidates += [_draw_subset(scope, rng) for _ in range(RANDOM_ASSIGNMENT_COUNT)]
    verdicts = {item: constraint.is_satisfied(item) for item in dict.fromkeys(candidates)}
    satisfying = [item for item, is_satisfied in verdicts.items() if is_satisfied]
    violating = [item for item, is_satisfied in verdicts.items() if not is_satisfied]

    def check_clause(
        method: str, clause: Sequence[int], true: frozenset[int], false: frozenset[int]
    ) -> None:
        subject = f"{method} of the constraint {constraint.label!r} gave the clause {list(clause)}"
        positive = {literal for literal in clause if literal >= 0}
        negative = {~literal for literal in clause if literal < 0}
        if not (positive | negative).issubset(scope):
            raise ContractViolation(f"{subject}, which has a variable outside the scope {scope}")
        if len(positive - false) + len(negative - true) > (method == "propagate"):
            state = f"{sorted(true)} are true and {sorted(false)} are false"
            raise ContractViolation(f"{subject}, which has too few false literals when {state}")
        extremes = filter(constraint.is_satisfied, (negative, set(scope) - positive))
        for assignment in (*satisfying, *extremes):
            if negative <= assignment and positive.isdisjoint(assignment):
                state = f"exactly {sorted(assignment)} are true"
                raise ContractViolation(f"{subject}, which excludes the valid case that {state}")

    for true in rng.sample(violating, min(CALL_COUNT, len(violating))):
        check_clause("explain", constraint.explain(true), true, frozenset(scope) - true)
    for index in range(CALL_COUNT):
        assignment, assigned = rng.choice(candidates), _draw_subset(scope, rng)
        if index % 2:  # most propagators act only near a leaf
            assigned = frozenset(scope).difference(rng.sample(scope, min(1, len(scope))))
        true, false = assigned & assignment, assigned - assignment
        for clause in list(constraint.propagate(true, false))[:CALL_COUNT]:
            check_clause("propagate", clause, true, false)


def _draw_subset(variables: Sequence[int], rng: Random) -> frozenset[int]:
    return frozenset(rng.sample(variables, rng.randint(0, len(variables))))
