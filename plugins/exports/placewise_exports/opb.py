"""OPB, the format of the pseudo-Boolean competition. `x1` is variable 0."""

from collections.abc import Iterator

import placewise as pw
from placewise_exports.global_constraints import decompose_global_constraints
from placewise_exports.labels import format_title, get_definition_names, get_variable_names
from placewise_exports.linear_form import (
    Coefficients,
    LinearConstraint,
    get_objective,
    is_optimization,
    iter_linear_constraints,
    warn_of_overflow,
)


def iter_lines(problem: pw.Problem) -> Iterator[str]:
    """Yield the lines of the OPB file."""
    model = decompose_global_constraints(problem.model, "opb").flattened
    constraints = list(iter_linear_constraints(model))
    if not model.size:  # the format has no empty sum, so x1 must exist, and is fixed to 0
        constraints.append(LinearConstraint({0: 1}, 0, 0, "no variables"))
    blocks = [(constraint.label, _format_constraint(constraint)) for constraint in constraints]
    yield f"* #variable= {model.size or 1} #constraint= {sum(len(lines) for _, lines in blocks)}"
    yield f"* {format_title(problem)}"
    yield from warn_of_overflow(model, "clasp", "*")
    yield from (f"* x{index}: {name}" for index, name in enumerate(get_variable_names(problem), 1))
    for index, name in enumerate(get_definition_names(problem), problem.model.size + 1):
        yield f"* defined x{index}: {name}"
    if is_optimization(problem):
        yield f"min: {_format_sum(get_objective(model), -1)} ;"
    for label, lines in blocks:
        yield f"* constraint: {label}"
        yield from lines


def _format_constraint(constraint: LinearConstraint) -> list[str]:
    coefficients, lo, hi, _ = constraint
    if lo == hi:
        return [f"{_format_sum(coefficients)} = {lo} ;"]
    return [  # the format has no <=, so an upper bound is negated
        f"{_format_sum(coefficients, sign)} >= {sign * bound} ;"
        for sign, bound in ((1, lo), (-1, hi))
        if bound is not None
    ]


def _format_sum(coefficients: Coefficients, sign: int = 1) -> str:
    terms = (f"{sign * value:+} x{variable + 1}" for variable, value in coefficients.items())
    return " ".join(terms) or "+0 x1"
