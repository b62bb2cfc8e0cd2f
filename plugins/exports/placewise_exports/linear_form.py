"""A model's constraints and objective as linear expressions over 0/1 variables."""

import warnings
from collections.abc import Iterator
from typing import NamedTuple

import placewise as pw
from placewise_exports.labels import escape_text

MAX_SOLVER_INTEGER = 2**31 - 2
"""Gecode's largest integer, which is one less than clasp's."""

type Coefficients = dict[int, int]
"""The non-zero coefficients of a linear expression, by variable."""


class LinearConstraint(NamedTuple):
    """`lo <= sum(coefficient * variable) <= hi`, where None is no bound."""

    coefficients: Coefficients
    lo: int | None
    hi: int | None
    label: str


def iter_linear_constraints(model: pw.Model) -> Iterator[LinearConstraint]:
    """Yield every constraint of the flattened `model`, including its objective bound."""
    for literals, lo, hi, label, *_ in model.limits:
        yield _remove_negations(pw.Linear(literals, [1] * len(literals), lo, hi, label))
    yield from map(_remove_negations, model.linear_constraints)
    if bound := get_weighted_bound(model):
        yield bound


def _remove_negations(constraint: pw.Linear) -> LinearConstraint:
    literals, coefficients, lo, hi, label, _ = constraint
    terms = list(zip(literals, coefficients, strict=True))
    offset = sum(value for literal, value in terms if literal < 0)  # c * ~x = c - c * x
    has_upper_bound = hi < sum(coefficients)
    return LinearConstraint(
        {pw.get_variable(literal): value if literal >= 0 else -value for literal, value in terms},
        lo - offset if lo or not has_upper_bound else None,
        hi - offset if has_upper_bound else None,
        escape_text(label),
    )


def get_weighted_bound(model: pw.Model) -> LinearConstraint | None:
    """Return the objective bound, or None if there is none or `model.limits` includes it."""
    if model.objective_lower_bound is None or model.has_unit_weights:
        return None
    return LinearConstraint(get_objective(model), model.objective_lower_bound, None, "the goal")


def get_objective(model: pw.Model, sign: int = 1) -> Coefficients:
    """Return the expression that `model` maximizes, multiplied by `sign`."""
    weights = enumerate(model.weights or ())
    return {variable: sign * weight for variable, weight in weights if weight}


def is_optimization(problem: pw.Problem) -> bool:
    """Return whether `problem` has a goal that no objective bound replaces."""
    return problem.goal is not None and problem.objective_lower_bound is None


def reject_optimization(problem: pw.Problem, format_name: str) -> None:
    """Raise BadInput if `problem` needs an objective, for a format that has none."""
    if is_optimization(problem):
        raise pw.BadInput(
            f"format {format_name!r} cannot express an objective; "
            "add --reaching VALUE, with the value that `placewise optimum` prints"
        )


def warn_of_overflow(model: pw.Model, solver_name: str, comment_marker: str) -> Iterator[str]:
    """Warn, and yield a comment, if a sum can overflow a solver's 32-bit integers."""
    total_weight = sum(map(abs, model.weights or ()))
    magnitude, subject = max(
        [
            (max(total_weight, abs(model.objective_lower_bound or 0)), "the objective"),
            *((sum(item.coefficients), "a linear constraint") for item in model.linear_constraints),
        ]
    )
    if magnitude > MAX_SOLVER_INTEGER:
        message = (
            f"{subject}'s magnitude {magnitude:,} exceeds {MAX_SOLVER_INTEGER:,} and "
            f"overflows the 32-bit integers of {solver_name}; use a solver with 64-bit integers"
        )
        warnings.warn(message, stacklevel=2)
        yield f"{comment_marker} {message}"
