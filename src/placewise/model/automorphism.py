"""Proves that a permutation of the variables preserves a model."""

from collections.abc import Iterator, Sequence

from placewise.model.canonical_extension import CanonicalExtension
from placewise.model.constraint import Limit
from placewise.model.model import Model

type CanonicalConstraint = tuple[frozenset[int], int, int]
"""The literals, `lo` and `hi`."""


class CanonicalModel:
    """A model's constraints, independent of how its rules grouped or negated the literals."""

    def __init__(self, model: Model) -> None:
        self._weights = model.weights or ()
        self._extension = CanonicalExtension(model) if model.is_extended else None
        self._constraints = {part for original in model.limits for part in _decompose(original)}
        # For each variable, the at-most-one constraints that contain it.
        self._cliques: list[list[frozenset[int]]] = [[] for _ in range(model.size)]
        for literals, lo, hi in self._constraints:
            if (lo, hi) == (0, 1) and min(literals) >= 0:
                for variable in literals:
                    self._cliques[variable].append(literals)

    def is_automorphism(self, permutation: Sequence[int]) -> bool:
        """Return True only if `permutation` preserves the constraints and the objective.

        The test is sound but incomplete: it compares constraints and does not search.
        """
        images = [*permutation, *(~image for image in reversed(permutation))]  # by literal
        return (
            self._preserves_objective(permutation)
            and all(
                self._implies(frozenset([images[literal] for literal in literals]), lo, hi)
                for literals, lo, hi in self._constraints
            )
            and (self._extension is None or self._extension.is_preserved_by(permutation))
        )

    def _implies(self, literals: frozenset[int], lo: int, hi: int) -> bool:
        if (literals, lo, hi) in self._constraints:
            return True
        negated = frozenset(~literal for literal in literals)
        if (negated, len(literals) - hi, len(literals) - lo) in self._constraints:
            return True
        # An at-most-one constraint also follows if each pair of its variables is in another.
        return (lo, hi) == (0, 1) and all(
            literal >= 0 and not literals.difference(*self._cliques[literal])
            for literal in literals
        )

    def _preserves_objective(self, permutation: Sequence[int]) -> bool:
        deltas = {
            variable: delta
            for variable, weight in enumerate(self._weights)
            if (delta := self._weights[permutation[variable]] - weight)
        }
        if len(set(map(abs, deltas.values()))) != 1:
            return not deltas
        # The changes cancel if a constraint balances them, as for two colours with equal counts.
        negative_count = sum(delta < 0 for delta in deltas.values())
        literals = [variable if delta > 0 else ~variable for variable, delta in deltas.items()]
        return self._implies(frozenset(literals), negative_count, negative_count)


def _decompose(constraint: Limit) -> Iterator[CanonicalConstraint]:
    literals, lo, hi = frozenset(constraint.literals), constraint.lo, constraint.hi
    if not literals:
        return
    if hi == 0 or lo == len(literals):
        yield from ((frozenset([literal if hi == 0 else ~literal]), 0, 0) for literal in literals)
    elif lo == hi == 1 and constraint.is_positive:
        yield from ((literals, 0, 1), (literals, 1, len(literals)))
    else:
        yield literals, lo, hi
