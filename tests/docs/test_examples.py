"""The example scripts run."""

import subprocess
import sys

import pytest

from support.paths import EXAMPLES, ROOT


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("search_trees.py", "8 16777216 40320 2057 46752 15720 5508 92"),
        ("swap_backends/count.py", "92 solutions, by backtrack"),
        ("swap_backends/count.py", "12 solutions, by cp-sat"),
        ("variant.py", "] agree"),
        ("new_rule.py", "geometry 184 agree"),
    ],
)
def test_example_prints_expected_output(script, expected):
    path = EXAMPLES / script
    output = subprocess.check_output([sys.executable, path], cwd=path.parent, text=True)
    assert expected in " ".join(output.split())


def test_manual_shows_the_rule_example_verbatim():
    page = (ROOT / "docs" / "rules.md").read_text()
    assert (EXAMPLES / "new_rule.py").read_text() in page
