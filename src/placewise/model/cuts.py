"""Lazy constraint generation: how a solver that knows only clauses enforces a global constraint."""

from collections.abc import Container, Iterable, Iterator

from placewise.errors import BadInput
from placewise.model.global_constraint import GlobalConstraint


def find_cuts(
    constraints: Iterable[GlobalConstraint], true_variables: Container[int]
) -> Iterator[tuple[int, ...]]:
    """Yield a clause for each of `constraints` that `true_variables` violate, which excludes them.

    Raises BadInput if an explanation does not exclude them, since the solver would never finish.
    """
    for constraint in constraints:
        if not constraint.is_satisfied(true_variables):
            clause = set(constraint.explain(true_variables))
            if not clause.issubset(GlobalConstraint.explain(constraint, true_variables)):
                raise BadInput(
                    f"{type(constraint).__name__}.explain must return false literals of the "
                    f"constraint's scope, got {sorted(clause)}"
                )
            yield tuple(sorted(map(int, clause)))
