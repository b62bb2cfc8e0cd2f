"""Translates a model to a finite-domain constraint satisfaction problem (CSP), and solves it.

The values of a CSP variable are literals of the model. An exactly-one constraint, such as a row,
becomes one CSP variable whose domain is its literals, which is many times faster than a Boolean
for each cell. Every other variable `v` of the model gets the domain `[v, ~v]`.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain

from constraint import BacktrackingSolver, Problem

import placewise as pw
from placewise_python_constraint.propagators import (
    AtMostOnePropagator,
    DefinedVariablePropagator,
    GlobalPropagator,
    LinearPropagator,
    Propagator,
)


def iter_solutions(search: pw.Search) -> Iterator[pw.Picks]:
    """Yield the true placement variables of each solution."""
    model, placement_count = search.model.flattened, search.model.size
    constraints: list[pw.Limit | pw.Linear] = [*model.limits, *model.linear_constraints]
    if model.objective_constraint:
        constraints.append(model.objective_constraint)
    # The library would apply a constraint without variables to all of them.
    if any(
        not item.literals and not item.holds(())
        for item in (*constraints, *model.global_constraints)
    ):
        return
    exactly_one_sets = _select_exactly_one_sets(model)
    covered = set(chain.from_iterable(exactly_one_sets))
    domains = [list(literals) for literals in exactly_one_sets]
    domains += [[variable, ~variable] for variable in range(model.size) if variable not in covered]
    csp_variable_of = {value: index for index, domain in enumerate(domains) for value in domain}
    saturated_groups = _find_saturated_groups(model, exactly_one_sets)
    at_most_one_constraints = []
    propagators: list[LinearPropagator | GlobalPropagator] = []
    for constraint in constraints:
        search.tick()
        if not constraint.literals:
            continue
        if isinstance(constraint, pw.Limit) and constraint.hi == 1 and constraint.is_positive:
            at_most_one_constraints.append(constraint)
            if constraint.lo == 0 or constraint.disjoint_group in saturated_groups:
                continue
        propagator = LinearPropagator(constraint, domains, csp_variable_of, search.tick)
        if len(propagator.csp_variables) > 1:
            propagators.append(propagator)
        elif not propagator.filter_unary(domains):  # the library raises on an empty domain
            return
    for global_constraint in model.global_constraints:
        if global_constraint.literals:
            propagators.append(GlobalPropagator(global_constraint, csp_variable_of, search.tick))
    if not domains:  # the library finds no solution without variables, but there is one
        yield []
        return

    csp = Problem(BacktrackingSolver())  # never reused: it loses solutions after an early exit
    at_most_one_model = pw.Model(model.size, tuple(at_most_one_constraints))
    at_most_one_propagators = []
    for csp_variable, domain in enumerate(domains):
        search.tick()
        at_most_one_propagators.append(
            AtMostOnePropagator(at_most_one_model, csp_variable_of, search.tick)
        )
        csp.addVariable(csp_variable, domain[::-1])  # the library tries the last value first
    scopes: list[tuple[Propagator, list[int]]] = [
        (at_most_one, [index]) for index, at_most_one in enumerate(at_most_one_propagators)
    ]
    scopes += [(propagator, propagator.csp_variables) for propagator in propagators]
    placement_variables = {csp_variable_of[variable] for variable in range(placement_count)}
    _add_propagators(csp, scopes, len(domains), placement_variables)
    try:
        for solution in csp.getSolutionIter():
            yield [value for value in solution.values() if 0 <= value < placement_count]
    finally:
        node_count = sum(at_most_one.call_count for at_most_one in at_most_one_propagators)
        search.add_statistics(nodes=node_count)


def _add_propagators(
    csp: Problem,
    scopes: list[tuple[Propagator, list[int]]],
    variable_count: int,
    placement_variables: set[int],
) -> None:
    """Add each propagator with its scope. The defined variables share one constraint instead."""
    propagators_of_defined = defaultdict(list)
    for propagator, scope in scopes:
        if placement_scope := [variable for variable in scope if variable in placement_variables]:
            csp.addConstraint(propagator, placement_scope)
        for variable in scope:
            if variable not in placement_variables:
                propagators_of_defined[variable].append(propagator)
    if propagators_of_defined:
        defined_variable_propagator = DefinedVariablePropagator(propagators_of_defined)
        for variable in range(variable_count):
            csp.addConstraint(defined_variable_propagator, [variable])


def _select_exactly_one_sets(model: pw.Model) -> list[Sequence[int]]:
    """Greedily select disjoint exactly-one constraints of positive literals."""
    selected, covered = [], set[int]()
    for constraint in model.limits:
        is_exactly_one = constraint.lo == constraint.hi == 1 and constraint.is_positive
        if is_exactly_one and covered.isdisjoint(constraint.literals):
            selected.append(constraint.literals)
            covered.update(constraint.literals)
    return selected


def _find_saturated_groups(model: pw.Model, exactly_one_sets: list[Sequence[int]]) -> set[Hashable]:
    """Return the disjoint groups whose lower bounds follow from the pigeonhole principle.

    For example, eight queens in eight columns, at most one in each, leave no column empty.
    """
    groups = defaultdict(list)
    for constraint in model.limits:
        if constraint.disjoint_group is not None and constraint.hi == 1:
            groups[constraint.disjoint_group].append(constraint.literals)
    covered = sorted(chain.from_iterable(exactly_one_sets))
    return {
        key
        for key, members in groups.items()
        if len(members) == len(exactly_one_sets) and sorted(chain.from_iterable(members)) == covered
    }
