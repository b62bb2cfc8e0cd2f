"""The clauses of a linear constraint, against its truth table."""

from itertools import product
from random import Random

import pytest

import placewise as pw
from placewise.util import SizeLimit

SIZE_LIMIT = SizeLimit(10_000, "auxiliary variable count {}")


def propagate(clauses, true_literals):
    """Return `true_literals` after unit propagation, which must not find a conflict."""
    previous_count = None
    while previous_count != len(true_literals):
        previous_count = len(true_literals)
        for clause in clauses:
            candidates = {literal for literal in clause if -literal not in true_literals}
            assert candidates
            if len(candidates) == 1:
                true_literals |= candidates
    return true_literals


@pytest.mark.parametrize("max_nodes", [0, 100], ids=["adders", "diagram"])
@pytest.mark.parametrize("max_weight", [1, 7, 10**9])
def test_inputs_determine_the_root_and_every_auxiliary_variable(max_nodes, max_weight):
    rng = Random(max_weight)
    for size in [0, 1, 2, 3, 3, 4, 4, 4]:
        terms = [(index + 1, rng.randint(-max_weight, max_weight)) for index in range(size)]
        totals = {
            literals: sum(weight for variable, weight in terms if variable in literals)
            for literals in product(*((variable, -variable) for variable, _ in terms))
        }
        formula, roots = pw.CnfFormula(size, SIZE_LIMIT), {}
        for _ in range(3):
            lo, hi = (rng.choice([*totals.values()]) + rng.randint(-1, 1) for _ in range(2))
            roots[lo, hi] = formula.encode_linear(terms, lo, hi, max_nodes)
        for literals, total in totals.items():
            true_literals = propagate(formula.clauses, set(literals))
            assert len(true_literals) == formula.variable_count
            for (lo, hi), root in roots.items():
                value = root if isinstance(root, bool) else root in true_literals
                assert value == (lo <= total <= hi)


def test_size_is_linear_in_the_bits_of_the_weights_and_adders_are_shared():
    rng, formula = Random(0), pw.CnfFormula(100, SIZE_LIMIT)
    terms = [(variable, rng.randrange(2**30)) for variable in range(1, 101)]
    for lo in range(2**35, 2**35 + 5):
        formula.encode_linear(terms, lo, 2**40)
    assert formula.variable_count < 100 * 30 * 1.2
