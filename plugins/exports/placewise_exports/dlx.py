"""The input of Knuth's exact-cover programs: constraints are items, and variables are options.

DLX1 suffices if every constraint is exactly-one or at-most-one. Others need DLX3's multiplicities.
"""

from collections.abc import Iterator

import placewise as pw
from placewise_exports.global_constraints import make_unsupported_error
from placewise_exports.labels import (
    escape_text,
    format_title,
    get_definition_names,
    get_variable_names,
)
from placewise_exports.linear_form import get_weighted_bound, reject_optimization


def iter_lines(problem: pw.Problem) -> Iterator[str]:
    """Yield the lines of the DLX file. Raise BadInput for what cardinalities cannot express."""
    reject_optimization(problem, "dlx")
    model = problem.model.flattened
    if unsupported := model.global_constraints or model.linear_constraints:
        raise make_unsupported_error("dlx", unsupported[0])
    if get_weighted_bound(model):
        raise pw.BadInput(
            "format 'dlx' supports only the weights -1, 0 and 1; use opb, minizinc or dimacs"
        )
    labels, primary_items, secondary_items = {}, [], []
    for index, (_, lo, hi, label, *_) in enumerate(model.limits, 1):
        if hi:  # otherwise its literals get no option
            labels[item := f"L{index}"] = escape_text(label)
            if (lo, hi) == (0, 1):
                secondary_items.append(item)
            else:
                primary_items.append(item if lo == hi == 1 else f"{lo}:{hi}|{item}")
    are_secondary = set(secondary_items).issuperset
    options = []
    defined_names = [f"(defined) {name}" for name in get_definition_names(problem)]
    for variable, name in enumerate(get_variable_names(problem) + defined_names):
        true_items, false_items = _get_items(model, variable), _get_items(model, ~variable)
        # A solver selects an option only to cover a primary item, so some variables need their own.
        if false_items != [] or (true_items is not None and are_secondary(true_items)):
            primary_items.append(own_item := f"C{variable + 1}")
            for items, description in ((true_items, name), (false_items, f"no {name}")):
                if items is not None:
                    options.append(([own_item, *items], description))
        elif true_items:
            options.append((true_items, name))
    if all(item.startswith("0:") for item in primary_items):  # solvers omit the empty solution
        primary_items.append("any")
        options.append((["any"], "no piece"))
    yield f"| {format_title(problem)}"
    yield from (f"| item {item}: {label}" for item, label in labels.items())
    yield " ".join([*primary_items, "|", *secondary_items] if secondary_items else primary_items)
    for index, (items, description) in enumerate(options, 1):
        yield f"| option {index}: {description}"
        yield " ".join(items)


def _get_items(model: pw.Model, literal: int) -> list[str] | None:
    """Return the items of the constraints that contain `literal`, or None if one forbids it."""
    indices = model.limits_of[literal]
    if all(model.limits[index].hi for index in indices):
        return [f"L{index + 1}" for index in indices]
    return None
