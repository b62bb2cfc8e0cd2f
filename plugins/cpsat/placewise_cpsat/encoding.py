"""Translates a model to CP-SAT, with the same variable indices.

It adds no auxiliary variable, since a free one would multiply the solutions.
"""

from collections.abc import Sequence

from ortools.sat.python.cp_model import CpModel, LinearExpr

import placewise as pw


def encode_model(search: pw.Search) -> CpModel:
    """Return `search.model`, without its objective and its global constraints."""
    model, encoded = search.model, CpModel()
    for _ in range(model.variable_count):
        search.tick()
        encoded.new_bool_var("")
    for limit in model.limits:
        search.tick()
        _add_limit(encoded, limit)
    for variable, literals, coefficients, threshold, *_ in model.definitions:
        search.tick()
        reached = pw.Linear(literals, coefficients, threshold, sum(coefficients))
        _add_linear(encoded, reached, [variable])
        _add_linear(encoded, reached._replace(lo=0, hi=threshold - 1), [~variable])
    for constraint in model.linear_constraints:
        search.tick()
        _add_linear(encoded, constraint)
    if model.objective_constraint:
        _add_linear(encoded, model.objective_constraint)
    return encoded


def encode_objective(encoded: CpModel, weights: Sequence[int]) -> LinearExpr:
    """Return the sum of the first variables of `encoded`, times their `weights`."""
    variables = [encoded.get_bool_var_from_proto_index(index) for index in range(len(weights))]
    return LinearExpr.weighted_sum(variables, weights)


def add_clause(encoded: CpModel, literals: Sequence[int], conditions: Sequence[int] = ()) -> None:
    """Require one of `literals`, if all `conditions` are true."""
    # CP-SAT's protocol buffer also writes a negation as ~v.
    clause = [*(~condition for condition in conditions), *literals]
    encoded.proto.constraints.add().bool_or.literals.extend(clause)


def _add_limit(encoded: CpModel, limit: pw.Limit) -> None:
    literals, lo, hi, *_ = limit
    if lo == hi == 1:
        encoded.proto.constraints.add().exactly_one.literals.extend(literals)
    elif (lo, hi) == (0, 1):
        encoded.proto.constraints.add().at_most_one.literals.extend(literals)
    else:
        _add_linear(encoded, pw.Linear(literals, [1] * len(literals), lo, hi))


def _add_linear(encoded: CpModel, constraint: pw.Linear, conditions: Sequence[int] = ()) -> None:
    literals, coefficients, lo, hi, *_ = constraint
    total = sum(coefficients)
    if lo > hi:  # CP-SAT takes an empty sum with these bounds as satisfied
        add_clause(encoded, (), conditions)
    elif hi == total and 0 < lo <= min(coefficients):
        add_clause(encoded, literals, conditions)
    elif lo == 0 and 0 < total - hi <= min(coefficients, default=0):
        add_clause(encoded, [~literal for literal in literals], conditions)
    elif lo == total or hi == 0:
        proto = encoded.proto.constraints.add()
        proto.enforcement_literal.extend(conditions)
        proto.bool_and.literals.extend(literals if lo else [~literal for literal in literals])
    else:
        terms = list(zip(literals, coefficients, strict=True))
        offset = sum(value for literal, value in terms if literal < 0)  # c * ~v = c - c * v
        proto = encoded.proto.constraints.add()
        proto.enforcement_literal.extend(conditions)
        proto.linear.vars.extend([pw.get_variable(literal) for literal in literals])
        proto.linear.coeffs.extend([value if literal >= 0 else -value for literal, value in terms])
        proto.linear.domain.extend([lo - offset, hi - offset])
