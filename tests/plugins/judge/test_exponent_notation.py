"""Integers that NumPy or a spreadsheet saved in exponent notation."""

import io

import numpy as np
import pytest

from support.judge_outputs import judge_text, solve_queens


@pytest.mark.parametrize("delimiter", [" ", ","])
@pytest.mark.parametrize(("missing_count", "expected"), [(0, "right"), (1, "missing")])
def test_savetxt_output_is_read(delimiter, missing_count, expected):
    file = io.StringIO()
    np.savetxt(file, solve_queens(6)[missing_count:], delimiter=delimiter)
    assert judge_text(file.getvalue(), 6).kind == expected


def test_only_integral_values_are_converted():
    assert judge_text("2E+00,4,1,3\n3,1,4,2\n").kind == "right"
    assert judge_text("2.5E+00,4,1,3\n3,1,4,2\n").kind != "right"
