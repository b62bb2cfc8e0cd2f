"""MiniZinc. `x[i + 1]` is variable i, and a solution prints as its pieces and their cells."""

import json
from collections.abc import Iterator

import placewise as pw
from placewise_exports.global_constraints import decompose_global_constraints
from placewise_exports.labels import format_title, get_definition_names, get_variable_names
from placewise_exports.linear_form import (
    Coefficients,
    get_objective,
    is_optimization,
    iter_linear_constraints,
    warn_of_overflow,
)


def iter_lines(problem: pw.Problem) -> Iterator[str]:
    """Yield the lines of the MiniZinc model."""
    model = decompose_global_constraints(problem.model, "minizinc").flattened
    placement_count, goal = problem.model.size, problem.goal
    yield f"% {format_title(problem)}"
    yield from warn_of_overflow(model, "Gecode", "%")
    yield f"set of int: Choice = 1..{placement_count};"
    index_set = "Choice" if model.size == placement_count else f"1..{model.size}"
    yield f"array[{index_set}] of var 0..1: x;"
    for index, name in enumerate(get_definition_names(problem), placement_count + 1):
        yield f"% defined x[{index}]: {name}"
    yield f"array[Choice] of string: name = {json.dumps(get_variable_names(problem))};"
    for coefficients, lo, hi, label in iter_linear_constraints(model):
        yield f"constraint {_format_sum(coefficients)} {_format_bounds(lo, hi)};  % {label}"
    if goal and is_optimization(problem):
        direction = "maximize" if goal.sign > 0 else "minimize"
        yield f"solve {direction} {_format_sum(get_objective(model, goal.sign))};"
    else:
        yield "solve satisfy;"
    yield 'output [join(", ", [name[c] | c in Choice where fix(x[c]) = 1]), "\\n"];'


def _format_bounds(lo: int | None, hi: int | None) -> str:
    if lo == hi:
        return f"= {lo}"
    if lo is None:
        return f"<= {hi}"
    return f">= {lo}" if hi is None else f"in {lo}..{hi}"


def _format_sum(coefficients: Coefficients) -> str:
    terms = (
        f"x[{variable + 1}]" if coefficient == 1 else f"{coefficient}*x[{variable + 1}]"
        for variable, coefficient in coefficients.items()
    )
    return f"sum([{', '.join(terms) or 0}])"  # MiniZinc's parser recurses on each + of a chain
