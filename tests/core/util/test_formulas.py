"""Formulas are evaluated as documented, and anything else is rejected."""

import subprocess
import sys

import pytest

import placewise as pw
from placewise.util import evaluate_formula

VARIABLES = {"n": 5, "k": 2, "row": 3, "column": 1}


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("n", 5),
        ("2n", 10),
        ("2n - 2", 8),
        ("n(n-1)/2", 10),
        ("2k(k+1)^2", 36),
        ("n^2 // 4", 6),
        ("-n % 3", 1),
        ("abs(column - row)", 2),
        ("2max(k, row) + min(n, 9, 4)", 10),
        ("row == 3", 1),
        ("row = 2", 0),
        ("row != 3", 0),
        ("column < k <= row < n", 1),
        ("column < row < k", 0),
        ("row >= 3 and column > 1", 0),
        ("(row > 3) or (column < 2)", 1),
        ("not row > 3", 1),
        ("k == 2 or 1 // (k - 2) > 0", 1),
        ("7(row > column)", 7),
    ],
)
def test_formula_is_evaluated(formula, expected):
    value = evaluate_formula(formula, VARIABLES)

    assert (value, type(value)) == (expected, int)


@pytest.mark.parametrize(
    "formula",
    [
        *("n/2", "1//0", "9^9^9", "m", "print(1)", "n.real", "1.5", "True", "", 2.0, True),
        *("min(n)", "abs(n, k)", "max(n, k, key=1)", "max(*n, k)", "n in k", "n is k", "n << 9"),
    ],
)
def test_invalid_formula_is_rejected(formula):
    with pytest.raises(pw.BadInput):
        evaluate_formula(formula, VARIABLES)


def test_integer_parameters_import_neither_the_evaluator_nor_the_formats():
    program = (
        "import sys, placewise as pw; pw.puzzle('queens', 8, pieces='3', holes='a1'); "
        "sys.exit(bool({'placewise.util.formulas', 'placewise.formats'} & set(sys.modules)))"
    )

    assert subprocess.run([sys.executable, "-c", program], timeout=60).returncode == 0
