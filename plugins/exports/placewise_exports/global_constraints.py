"""Replaces global constraints with defined variables, which keep one assignment per solution."""

from dataclasses import replace

import placewise as pw
from placewise.util import SizeLimit

MAX_REACHABILITY_LITERALS = SizeLimit(
    1_000_000, "literal count {} of an exported connectivity constraint", "use a smaller board"
)


def decompose_global_constraints(model: pw.Model, format_name: str) -> pw.Model:
    """Return an equivalent model with no global constraint. Raise BadInput if none is known."""
    if not model.global_constraints:
        return model
    definitions, constraints = list(model.definitions), list(model.linear_constraints)
    for constraint in model.global_constraints:
        if type(constraint) is not pw.Connectivity:  # a subclass may have another meaning
            raise make_unsupported_error(format_name, constraint)
        reached = _define_reachability(model, constraint, definitions)
        constraints += [
            pw.Linear((~vertex, is_reached), (1, 1), 1, 2, constraint.label)
            for vertex, is_reached in zip(constraint.literals, reached, strict=True)
        ]
    return replace(
        model,
        definitions=tuple(definitions),
        linear_constraints=tuple(constraints),
        global_constraints=(),
    )


def make_unsupported_error(format_name: str, constraint: pw.Constraint) -> pw.BadInput:
    """Return the error for a format that cannot express `constraint`."""
    is_portable = type(constraint) in (pw.Linear, pw.Connectivity)
    return pw.BadInput(
        f"format {format_name!r} cannot express the {type(constraint).__name__} constraint "
        f"{constraint.label!r}{'; use opb, minizinc or dimacs' if is_portable else ''}"
    )


def _define_reachability(
    model: pw.Model, constraint: pw.Connectivity, definitions: list[pw.Definition]
) -> list[int]:
    """Append a breadth-first search from the first true vertex, and return its last layer."""

    def define(literals: list[int], threshold: int) -> int:
        variable, coefficients = model.size + len(definitions), [1] * len(literals)
        label = f"reachability for {constraint.label}"
        definitions.append(pw.Definition(variable, literals, coefficients, threshold, label))
        return variable

    vertices, step_count = constraint.literals, _get_max_true_count(model, constraint) - 1
    MAX_REACHABILITY_LITERALS.check(step_count * (3 * len(vertices) + 2 * len(constraint.edges)))
    reached, has_earlier = [], define([], 1)
    for vertex in vertices:
        reached.append(define([vertex, ~has_earlier], 2))
        has_earlier = define([vertex, has_earlier], 1)
    for _ in range(step_count):
        reached = [
            define([vertex, define([reached[other] for other in (index, *neighbours)], 1)], 2)
            for index, (vertex, neighbours) in enumerate(
                zip(vertices, constraint.neighbours, strict=True)
            )
        ]
    return reached


def _get_max_true_count(model: pw.Model, constraint: pw.Connectivity) -> int:
    """Return an upper bound on the true vertices of a solution, such as its number of pieces."""
    scope = set(constraint.literals)
    bounds = [limit.hi for limit in model.limits if scope.issubset(limit.literals)]
    bounds += [
        len(limit.literals) - limit.lo  # the form of an objective bound on the fewest pieces
        for limit in model.limits
        if scope.issubset(~literal for literal in limit.literals)
    ]
    return min([len(scope), *bounds])
