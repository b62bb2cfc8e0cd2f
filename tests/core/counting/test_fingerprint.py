"""What a problem's fingerprint depends on. test_checkpoint_format.py has the golden values."""

import os
import subprocess
import sys
from dataclasses import replace

import placewise as pw
from placewise.counting.fingerprint import compute_fingerprint


class ForbidVariable(pw.Rule):
    def __init__(self, variable):
        self.variable = variable

    def violations(self, solution):
        return ()

    def encode(self, choices):
        yield pw.Limit([self.variable], 0, 0)


def test_fingerprint_is_the_same_in_another_process():
    script = (
        "import placewise as pw; from placewise.counting.fingerprint import compute_fingerprint;"
        "print(compute_fingerprint(pw.puzzle('peaceable', 5, blocked='a1,b2')))"
    )
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert output.strip() == compute_fingerprint(pw.puzzle("peaceable", 5, blocked="b2,a1"))


def test_fingerprint_distinguishes_problems_but_not_names():
    queens = pw.puzzle("queens", 6)
    variants = [{"wrap": "torus"}, {"given": "a2"}, {"blocked": "a2"}]
    variants += [{"pieces": 5}, {"pieces": "max"}]
    problems = [queens, pw.puzzle("queens", 7), pw.puzzle("amazons", 6)]
    problems += [pw.puzzle("queens", 6, **parameters) for parameters in variants]
    problems += [queens.with_rules(ForbidVariable(0)), queens.with_rules(ForbidVariable(5))]

    fingerprints = list(map(compute_fingerprint, problems))

    assert len(set(fingerprints)) == len(problems)
    assert compute_fingerprint(replace(queens, name="renamed")) == fingerprints[0]
    assert compute_fingerprint(queens.with_rules(ForbidVariable(5))) == fingerprints[-1]
