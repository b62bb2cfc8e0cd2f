"""The example backend of release 0.1.0, which knows only `Limit`s, is right on every variant."""

import runpy

import pytest

import placewise as pw
from support.paths import TEST_DATA

BACKEND = runpy.run_path(str(TEST_DATA / "plugin-0.1.0" / "backend.py"))["TakeOrLeave"]()


@pytest.mark.parametrize(
    ("name", "size", "parameters", "expected"),
    [
        ("rooks", 3, {"shape": "hexagon", "pieces": "2n-1"}, 6),  # A002047
        ("rooks", 5, {"shape": "triangle", "pieces": "any"}, 84),  # A289709
        ("queens", 5, {"wrap": "mobius", "pieces": 3}, 40),  # A137279
        ("queens", 5, {"pieces": "any", "maximal": True}, 58),  # A146303
        ("domination", 3, {"piece": "wazir", "pieces": "any", "minimal": True}, 16),  # A290382
        ("domination", 3, {"piece": "wazir", "pieces": "any", "connected": True}, 129),  # A287690
        ("costas", 5, {}, 40),  # A008404
        ("chess", 3, {"piece": "grasshopper", "pieces": 3}, 76),  # A190395
        ("rooks", (1, 4), {"pieces": 2, "blockers": 1}, 4),
        ("rooks", 4, {"weights": "row*column", "sum": 9}, 2),
    ],
)
def test_count_of_variant(name, size, parameters, expected):
    assert pw.count(pw.puzzle(name, size, **parameters), backend=BACKEND) == expected


def test_optimum_with_blocking():
    problem = pw.puzzle("queens", 3, attacks=3, blocking=True, pieces="max")
    assert pw.optimum(problem, backend=BACKEND) == 6  # A051756
