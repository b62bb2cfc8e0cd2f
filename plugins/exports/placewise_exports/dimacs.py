"""DIMACS CNF. Variable i + 1 is variable i of the model. The placements are the projection set."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import placewise as pw
from placewise.util import SizeLimit
from placewise_exports.global_constraints import decompose_global_constraints
from placewise_exports.labels import format_title, get_definition_names, get_variable_names
from placewise_exports.linear_form import get_weighted_bound, reject_optimization

MAX_AUXILIARY_VARIABLES = SizeLimit(500_000, "CNF auxiliary variable count of at least {}")
MAX_PAIRWISE_LITERALS = 16
"""The longest at-most-one constraint that gets the pairwise encoding."""


def iter_lines(problem: pw.Problem) -> Iterator[str]:
    """Yield the lines of the CNF file. Raise BadInput for an optimization problem."""
    reject_optimization(problem, "dimacs")
    model = decompose_global_constraints(problem.model, "dimacs")
    formula = _encode_model(model)
    yield f"c {format_title(problem)}"
    for variable, name in enumerate(get_variable_names(problem), 1):
        yield f"c variable {variable}: {name}"
    for variable, name in enumerate(get_definition_names(problem), model.size + 1):
        yield f"c defined {variable}: {name}"
    yield f"p cnf {formula.variable_count} {len(formula.clauses)}"
    # The model counting competition's form. Ganak rejects a file that also has `c ind`.
    yield "c t pmc"
    yield f"c p show {_format_literals(range(1, model.size + 1))}"
    yield from map(_format_literals, formula.clauses)


def _format_literals(literals: Sequence[int]) -> str:
    return " ".join(map(str, [*literals, 0]))


def _encode_model(model: pw.Model) -> pw.CnfFormula:
    formula = pw.CnfFormula(model.variable_count, MAX_AUXILIARY_VARIABLES)

    def get_remaining_count() -> int:
        return MAX_AUXILIARY_VARIABLES.maximum - (formula.variable_count - model.variable_count)

    for limit in model.limits:
        _add_cardinality(formula, limit, get_remaining_count())
    for definition in model.definitions:
        _add_definition(formula, definition)
    for literals, coefficients, lo, hi, *_ in model.linear_constraints:
        if max(coefficients, default=1) == 1:
            _add_cardinality(formula, pw.Limit(literals, lo, hi))
        else:
            terms = list(zip(formula.convert_literals(literals), coefficients, strict=True))
            _require(formula, formula.encode_linear(terms, lo, hi))
    if bound := get_weighted_bound(model):
        terms = [(variable + 1, weight) for variable, weight in bound.coefficients.items()]
        maximum = sum(abs(weight) for _, weight in terms)
        root = formula.encode_linear(terms, bound.lo or 0, maximum, get_remaining_count())
        _require(formula, root)
    return formula


def _add_cardinality(formula: pw.CnfFormula, limit: pw.Limit, max_nodes: int | None = None) -> None:
    """Encode `limit`, without auxiliary variables if that takes few clauses."""
    literals, lo, hi = formula.convert_literals(limit.literals), limit.lo, limit.hi
    if lo == 1 and literals:
        formula.clauses.append(literals)
        lo = 0
    if not lo and (hi == 0 or (hi == 1 and len(literals) <= MAX_PAIRWISE_LITERALS)):
        formula.clauses += map(list, combinations([-literal for literal in literals], hi + 1))
    else:
        terms = [(literal, 1) for literal in literals]
        _require(formula, formula.encode_linear(terms, lo, hi, max_nodes))


def _add_definition(formula: pw.CnfFormula, definition: pw.Definition) -> None:
    variable, literals = definition.variable + 1, formula.convert_literals(definition.literals)
    coefficients, threshold = definition.coefficients, definition.threshold
    if threshold == sum(coefficients):  # a conjunction, which is a negated disjunction
        variable, literals = -variable, [-literal for literal in literals]
    elif threshold > 1:
        terms = list(zip(literals, coefficients, strict=True))
        formula.add_equivalence(
            variable, formula.encode_linear(terms, threshold, sum(coefficients))
        )
        return
    formula.clauses += [[-variable, *literals], *([variable, -literal] for literal in literals)]


def _require(formula: pw.CnfFormula, root: int | bool) -> None:
    if root is False:  # some parsers reject the empty clause
        variable = formula.create_variable()
        formula.clauses += [[variable], [-variable]]
    else:
        formula.add_clause(root)
