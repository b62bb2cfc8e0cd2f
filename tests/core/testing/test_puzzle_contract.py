"""`PuzzleContract` fails for puzzles with known bugs."""

from dataclasses import dataclass

import pytest

import placewise as pw
from placewise.testing import ContractViolation, PuzzleContract
from support.faulty_backends import TooStrictRule

ENCODING_TEST = PuzzleContract.test_encoding_matches_violations
SOLUTIONS_TEST = PuzzleContract.test_solutions_match_brute_force_and_known_counts
PICKLING_TEST = PuzzleContract.test_problem_is_hashable_and_picklable


@dataclass(frozen=True)
class WronglyLastingRule(pw.Rule):
    """Requires a piece, and wrongly marks the violation by an empty board as lasting."""

    def violations(self, solution):
        if not solution.cells:
            yield pw.Violation("the board is empty", lasting=True)

    def encode(self, choices):
        yield pw.Limit(choices.of(), 1, len(choices))


@pytest.mark.parametrize(
    ("rule_type", "counts", "run_test", "expected"),
    [
        (TooStrictRule, (), ENCODING_TEST, "the constraint 'the corner' forbids"),
        (TooStrictRule, (), SOLUTIONS_TEST, "only the rules allow"),
        (TooStrictRule, (), PICKLING_TEST, "frozen dataclass"),
        (WronglyLastingRule, (), ENCODING_TEST, "lasting violation that more pieces remove"),
        (pw.NoAttack, [(2, 6)], SOLUTIONS_TEST, "5 solutions, expected 6"),
    ],
)
def test_violation_is_reported(monkeypatch, rule_type, counts, run_test, expected):
    def build_problem(shape):
        return pw.Problem(pw.Board(*shape), pw.piece("king"), [rule_type()])

    puzzle = pw.Puzzle("faulty", "", build_problem)
    monkeypatch.setitem(pw.get_default_registry().puzzles, "faulty", puzzle)
    contract = PuzzleContract()
    contract.puzzle, contract.sizes, contract.counts = "faulty", [2], counts

    with pytest.raises(ContractViolation, match=expected):
        run_test(contract)
