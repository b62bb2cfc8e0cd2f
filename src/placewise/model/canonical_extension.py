"""Compares the defined variables, and the linear and global constraints, with their images."""

from collections import Counter
from collections.abc import Hashable, Sequence

from placewise.model.definition import Definition
from placewise.model.linear import Linear
from placewise.model.model import Model

type Inequality = tuple[frozenset[tuple[int, int]], int]
"""Each literal with its coefficient, and the least sum."""


class CanonicalExtension:
    """The part of a model beyond its `limits`, in which equal definitions are one variable."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._variable_by_definition: dict[Inequality, int] = {}
        self._keys = self._compute_keys(range(model.size))

    def is_preserved_by(self, permutation: Sequence[int]) -> bool:
        """Return whether `permutation` of the placement variables permutes the constraints."""
        return self._compute_keys(permutation) == self._keys

    def _compute_keys(self, permutation: Sequence[int]) -> set[Hashable]:
        model, known = self._model, self._variable_by_definition
        images = [*permutation, *[0] * (2 * model.variable_count - model.size)]  # by literal
        for variable in range(model.variable_count):
            if variable >= model.size:
                definition = model.definitions[variable - model.size]
                key = _reduce_inequality(_map_terms(definition, images), definition.threshold)
                images[variable] = known.setdefault(key, model.size + len(known))
            images[~variable] = ~images[variable]
        keys = {constraint.canonicalize(images) for constraint in model.global_constraints}
        for constraint in model.linear_constraints:
            # Each bound is an at-least constraint, so that it does not matter which is negated.
            terms = _map_terms(constraint, images)
            if constraint.lo:
                keys.add((Linear, _reduce_inequality(terms, constraint.lo)))
            if minimum := sum(constraint.coefficients) - constraint.hi:
                negated = {~literal: coefficient for literal, coefficient in terms.items()}
                keys.add((Linear, _reduce_inequality(negated, minimum)))
        return keys


def _map_terms(constraint: Linear | Definition, images: Sequence[int]) -> dict[int, int]:
    terms = Counter[int]()
    for literal, coefficient in zip(constraint.literals, constraint.coefficients, strict=True):
        terms[images[literal]] += coefficient
    return terms


def _reduce_inequality(terms: dict[int, int], minimum: int) -> Inequality:
    """Return an equivalent inequality in which a repeated literal of an AND or an OR counts once.

    A literal repeats where a rule states a constraint twice, which must not hide a symmetry.
    """
    if not 0 < minimum <= sum(terms.values()):
        return frozenset(), int(minimum > 0)
    terms = {literal: min(coefficient, minimum) for literal, coefficient in terms.items()}
    slack = sum(terms.values()) - minimum
    terms = {literal: min(coefficient, slack + 1) for literal, coefficient in terms.items()}
    return frozenset(terms.items()), sum(terms.values()) - slack
