"""Candidate variable orders for the dynamic program. Each suits one family of puzzles."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

import placewise as pw
from placewise_native.frontier.definition_order import iter_extended_orders
from placewise_native.frontier.reduced_model import ReducedModel, needs_counter

type VariableOrder = list[int]


def iter_variable_orders(problem: pw.Problem, model: ReducedModel) -> Iterator[VariableOrder]:
    """Yield distinct orders of the variables of `model`, the reduction of `problem.model`."""
    for order in _iter_placement_orders(problem, model):
        yield from iter_extended_orders(order, model.extension) if model.extension else [order]


def _iter_placement_orders(problem: pw.Problem, model: ReducedModel) -> Iterator[VariableOrder]:
    component_of = _find_components(model)
    seen = []
    for order in (*_iter_line_orders(model), *_iter_axis_orders(problem, model)):
        for candidate in (_group_by_component(order, component_of), order):
            if candidate not in seen:
                seen.append(candidate)
                yield candidate


def _iter_axis_orders(problem: pw.Problem, model: ReducedModel) -> Iterator[VariableOrder]:
    """Yield a lexicographic order of the cells with each axis first."""
    shape, placements = problem.board.shape, problem.choices.table
    # A symmetry may link the board's two ends, and a twisted edge links each row to its mirror.
    has_linked_ends = problem.board.is_twisted or any(map(_is_equivalence, problem.model.limits))
    longest_first = sorted(range(len(shape)), key=lambda axis: -shape[axis])
    for major_axis in longest_first:
        axes = [major_axis, *(axis for axis in longest_first if axis != major_axis)]
        cell_keys = {cell: [cell[axis] for axis in axes] for cell in problem.board.cells}
        keys = {
            variable: min(map(cell_keys.__getitem__, placements[variable].cells))
            for variable in model.variables
        }
        yield (order := sorted(model.variables, key=keys.__getitem__))
        if has_linked_ends:  # alternate between them
            yield list(chain.from_iterable(zip(order, reversed(order), strict=True)))[: len(order)]


def _is_equivalence(constraint: pw.Limit) -> bool:
    """Return whether `constraint` is `x + ~y == 1`, which makes two variables equal."""
    literals = constraint.literals
    is_xor = len(literals) == 2 and constraint.lo == constraint.hi == 1
    return is_xor and (literals[0] < 0) != (literals[1] < 0)


def _iter_line_orders(model: ReducedModel) -> Iterator[VariableOrder]:
    """With exactly two groups of disjoint lines, as for bishops, follow each, shortest first."""
    groups = defaultdict(list)
    for constraint in model.constraints:
        if constraint.disjoint_group is not None and constraint.is_positive:
            groups[constraint.disjoint_group].append(constraint.literals)
    if len(groups) == 2:
        for lines in groups.values():
            lines.sort(key=len)
            on_lines = dict.fromkeys(chain.from_iterable(lines))
            off_lines = [variable for variable in model.variables if variable not in on_lines]
            yield [*off_lines, *on_lines]


def _find_components(model: ReducedModel) -> dict[int, int]:
    """Map each variable to a representative of its connected component, ignoring counters."""
    members = {variable: [variable] for variable in model.variables}
    for constraint in model.constraints:
        if not needs_counter(constraint):
            for variable in constraint.literals:
                first, second = members[constraint.literals[0]], members[variable]
                if first is not second:  # union by size
                    smaller, larger = sorted((first, second), key=len)
                    larger += smaller
                    members.update(dict.fromkeys(smaller, larger))
    return {variable: component[0] for variable, component in members.items()}


def _group_by_component(order: VariableOrder, component_of: dict[int, int]) -> VariableOrder:
    components = defaultdict(list)
    for variable in order:
        components[component_of[variable]].append(variable)
    return list(chain.from_iterable(components.values()))
