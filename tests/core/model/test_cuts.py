"""The explanations of global constraints are validated before a solver learns them."""

import pytest

import placewise as pw
from support.solver_models import Parity


def test_only_violated_constraints_give_cuts():
    assert list(pw.find_cuts([Parity([0, 1]), Parity([0, 2])], {0, 2})) == [(~0, 1)]


@pytest.mark.parametrize("clause", [[0], [~0, 7]], ids=["satisfied", "outside the scope"])
def test_invalid_explanation_is_rejected(clause):
    class Faulty(Parity):
        def explain(self, true_variables):
            return clause

    with pytest.raises(pw.BadInput, match=r"Faulty\.explain must return false literals"):
        list(pw.find_cuts([Faulty([0, 1])], {0}))
