"""The linear constraints, definitions and connectivity constraints of a reduced model."""

from collections.abc import Iterator, Set
from typing import NamedTuple

import placewise as pw


class Extension(NamedTuple):
    """The part of a model beyond its cardinality constraints. Each constraint has a literal."""

    linear_constraints: tuple[pw.Linear, ...] = ()
    definitions: tuple[pw.Definition, ...] = ()
    connectivities: tuple[pw.Connectivity, ...] = ()


def iter_negated_vertices(model: pw.Model) -> Iterator[int]:
    """Yield the variables that select a vertex by being false, so that they cannot be removed."""
    for constraint in model.global_constraints:
        yield from (~literal for literal in constraint.literals if literal < 0)


def reduce_extension(model: pw.Model, false_variables: Set[int]) -> Extension | None:
    """Return the extension of `model` without `false_variables` and the unused definitions.

    Return None if a constraint cannot be satisfied. Global constraints other than `Connectivity`
    are omitted: on a model that has one, the core filters the solutions.
    """
    linear_constraints = []
    for constraint in filter(None, (*model.linear_constraints, model.objective_constraint)):
        literals, coefficients, constant = _remove_false_terms(constraint, false_variables)
        total = sum(coefficients)
        lo, hi = max(constraint.lo - constant, 0), min(constraint.hi - constant, total)
        if lo > hi:
            return None
        if (lo, hi) != (0, total):
            linear_constraints.append(pw.Linear(literals, coefficients, lo, hi))
    connectivities = [
        _remove_false_vertices(constraint, false_variables)
        for constraint in model.global_constraints
        if isinstance(constraint, pw.Connectivity)
    ]
    connectivities = [constraint for constraint in connectivities if constraint.literals]
    used_variables = {
        pw.get_variable(literal)
        for constraints in (linear_constraints, connectivities)
        for constraint in constraints
        for literal in constraint.literals
    }
    definitions = []
    for definition in reversed(model.definitions):
        if definition.variable in used_variables:
            literals, coefficients, constant = _remove_false_terms(definition, false_variables)
            threshold = max(definition.threshold - constant, 0)
            definitions.append(
                pw.Definition(definition.variable, literals, coefficients, threshold)
            )
            used_variables.update(map(pw.get_variable, literals))
    return Extension(tuple(linear_constraints), tuple(definitions[::-1]), tuple(connectivities))


def _remove_false_terms(
    terms: pw.Linear | pw.Definition, false_variables: Set[int]
) -> tuple[list[int], list[int], int]:
    """Return the remaining literals, their coefficients, and the sum of the removed terms."""
    literals, coefficients, constant = [], [], 0
    for literal, coefficient in zip(terms.literals, terms.coefficients, strict=True):
        if ~literal in false_variables:
            constant += coefficient
        elif literal not in false_variables:
            literals.append(literal)
            coefficients.append(coefficient)
    return literals, coefficients, constant


def _remove_false_vertices(graph: pw.Connectivity, false_variables: Set[int]) -> pw.Connectivity:
    if false_variables.isdisjoint(graph.literals):
        return graph
    kept = [vertex for vertex, item in enumerate(graph.literals) if item not in false_variables]
    index_of = {vertex: index for index, vertex in enumerate(kept)}
    edges = [
        (index_of[first], index_of[second])
        for first, second in graph.edges
        if first in index_of and second in index_of
    ]
    return pw.Connectivity(map(graph.literals.__getitem__, kept), edges)
