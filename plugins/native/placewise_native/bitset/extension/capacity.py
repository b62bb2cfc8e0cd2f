"""Derives bounds from the constraints `sum(riders) - sum(shields) <= 1` on the lines of a board.

For example, n + 1 queens with two blockers occupy at least n - 1 rows. Propagation cannot find
that, because it follows only from the sum of all the rows.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import placewise as pw


def add_capacity_bounds(model: pw.Model, tick: pw.Tick) -> tuple[pw.Model, set[int]]:
    """Return `model` with implied constraints, and the shields that the search should assign first.

    Until the shields are assigned, few attacks propagate. But where a line's constraint is an
    equality, the riders force the shields, which is faster than enumerating several of those.
    """
    lines = [limit for limit in model.limits if limit.hi == 1 + len(_get_shields(limit))]
    saturated = [line for line in lines if line.lo == line.hi and not line.is_positive]
    shields = set[int]().union(*map(_get_shields, saturated))
    for group in _iter_groups(lines):
        tick()
        if group_shields := set[int]().union(*map(_get_shields, group)):
            model = _bound_occupied_lines(model, [*map(_get_riders, group)], group_shields)
            shields |= group_shields
    occupied = [pw.Limit(riders, 1, len(riders)) for riders in map(_get_riders, saturated)]
    if saturated and _compute_maximum(model, shields) > 1:
        shields = set()
    return replace(model, limits=(*model.limits, *occupied)), shields


def _get_riders(line: pw.Limit) -> list[int]:
    return [literal for literal in line.literals if literal >= 0]


def _get_shields(line: pw.Limit) -> list[int]:
    return [~literal for literal in line.literals if literal < 0]


def _iter_groups(lines: list[pw.Limit]) -> Iterator[list[pw.Limit]]:
    """Yield the `lines` of each declared group, if they share no variable."""
    groups = defaultdict(list)
    for line in lines:
        if line.disjoint_group is not None:
            groups[line.disjoint_group, id(line.rule)].append(line)
    for group in groups.values():
        variables = [pw.get_variable(literal) for line in group for literal in line.literals]
        if len(set(variables)) == len(variables):
            yield group


def _bound_occupied_lines(model: pw.Model, rows: list[list[int]], shields: set[int]) -> pw.Model:
    """Add that the `rows` with a true variable number at least the riders minus the `shields`."""
    riders = set[int]().union(*rows)
    minimum = min(_compute_minimum(model, riders) - _compute_maximum(model, shields), len(rows))
    if minimum <= 0:
        return model
    variables = range(model.variable_count, model.variable_count + len(rows))
    definitions = [
        pw.Definition(variable, row, [1] * len(row), 1)
        for variable, row in zip(variables, rows, strict=True)
    ]
    bound = pw.Linear(variables, [1] * len(rows), minimum, len(rows))
    return replace(
        model,
        definitions=(*model.definitions, *definitions),
        linear_constraints=(*model.linear_constraints, bound),
    )


def _compute_maximum(model: pw.Model, variables: set[int]) -> int:
    """Return an upper bound on the number of true `variables`."""
    bounds = (
        limit.hi
        for limit in model.limits
        if len(limit.literals) >= len(variables) and variables.issubset(limit.literals)
    )
    return min([len(variables), *bounds])


def _compute_minimum(model: pw.Model, variables: set[int]) -> int:
    """Return a lower bound on the number of true `variables`."""
    bounds = (
        limit.lo - _compute_maximum(model, set(limit.literals) - variables)
        for limit in model.limits
        if limit.lo > 1 and len(limit.literals) >= len(variables) and limit.is_positive
    )
    return max(bounds, default=0)
