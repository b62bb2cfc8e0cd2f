"""Maximal and minimal sets, forbidden patterns, weighted sums and distinct differences."""

from dataclasses import dataclass
from itertools import combinations, pairwise

import pytest

import placewise as pw
from placewise.util import size_limits

POINT, QUEEN, WAZIR = pw.Piece("point"), pw.piece("queen"), pw.piece("wazir")
SQUARE, CORNER = "##/##", "##/#."


@dataclass(frozen=True)
class AtMostOnePair(pw.Rule):
    """Has defined variables and a global constraint, on a board of one row."""

    def violations(self, solution):
        columns = sorted(column for _, column in solution.cells)
        if sum(column + 1 in columns for column in columns) > 1:
            yield pw.Violation("two adjacent pairs")
        if any(right - left > 2 for left, right in pairwise(columns)):
            yield pw.Violation("a gap")

    def encode(self, choices):
        size = len(choices)
        pairs = [choices.define_all([index, index + 1]) for index in range(size - 1)]
        yield pw.Limit(pairs, 0, 1)
        edges = [(left, right) for left, right in combinations(range(size), 2) if right - left <= 2]
        yield pw.Connectivity(range(size), edges)


def make_problems():
    weights = {(0, 0): 3, (0, 1): -2, (1, 1): 5, (1, 2): 1, (0, 2): 2}
    weighted = pw.WeightedSum(at_least=2, at_most=6, weights=weights)
    small_boards = [
        pw.Board((2, 4), wrap) for wrap in ("none", "cylinder", "torus", "mobius", "klein")
    ]
    small_boards += [pw.Board.hexagon(2), pw.Board.triangle(4), pw.Board((3, 3), "mobius")]
    for board in small_boards:
        for options in ({}, {"turns": True}, {"scalings": True}):
            yield pw.Problem(board, POINT, [pw.ForbiddenPattern(CORNER, **options)])
        yield pw.Problem(board, pw.piece("rook"), [pw.NoAttack(), pw.Maximal()])
        yield pw.Problem(board, WAZIR, [pw.Dominate(), pw.Minimal()])
        if not board.is_twisted:
            yield pw.Problem(board, POINT, [pw.DistinctDifferences(), pw.Maximal()])
        if board.wrap == "none":
            for pattern in (CORNER, "#.#", "#./##", "#"):
                yield pw.Problem(board, POINT, [pw.ForbiddenPattern(pattern, tilts=True)])
    domino, board = pw.tile("domino", "##"), pw.Board((2, 3))
    for extremal in (pw.Maximal(), pw.Minimal()):
        yield pw.Problem(board, POINT, [weighted, extremal])
        yield pw.Problem(board, domino, [weighted, extremal])
        yield pw.Problem(board, domino, [pw.ForbiddenPattern(CORNER), extremal])
        yield pw.Problem(pw.Board((1, 7)), POINT, [AtMostOnePair(), extremal])
        yield pw.Problem(board, POINT, [pw.Given("a1"), pw.Blocked("b2"), extremal])
    yield pw.Problem(pw.Board((1, 4)), [POINT, WAZIR], [pw.DistinctDifferences()])
    yield pw.Problem(pw.Board((1, 4)), [POINT, WAZIR], [pw.NoAttack(), pw.Maximal(piece="wazir")])


def test_encoding_accepts_what_the_geometric_check_accepts():
    for problem in make_problems():
        variables = range(len(problem.choices))
        for size in range(len(variables) + 1):
            for true_variables in combinations(variables, size):
                is_valid = not any(problem.violations(pw.Solution(problem, true_variables)))
                is_feasible = problem.model.find_violated(true_variables) is None
                assert is_valid == is_feasible, (problem.board, problem.rules, true_variables)


@pytest.mark.parametrize(
    ("piece", "rules", "goal", "size", "expected"),
    [
        (QUEEN, [pw.NoAttack(), pw.Maximal()], None, 5, 58),  # A146303
        (WAZIR, [pw.Dominate(), pw.Minimal()], None, 3, 16),  # A290382
        (pw.piece("rook"), [pw.NoAttack(), pw.Total(5), pw.DistinctDifferences()], None, 5, 40),
        (POINT, [pw.ForbiddenPattern(SQUARE, tilts=True)], pw.most(), 4, 10),  # A240443
        (POINT, [pw.ForbiddenPattern(CORNER, tilts=True)], pw.most(), 4, 6),  # A271906
        (pw.tile("domino", "##"), [pw.Maximal()], pw.fewest(), 4, 6),  # A280984
    ],
)
def test_published_value_and_full_symmetry_group(piece, rules, goal, size, expected):
    problem = pw.Problem(pw.Board(size), piece, rules, goal)
    assert (pw.optimum if goal else pw.count)(problem, backend="backtrack") == expected
    assert len(pw.compute_symmetry_group(problem)) == 8


def test_maximal_keeps_the_symmetry_of_a_global_constraint():
    problem = pw.Problem(pw.Board((1, 6)), POINT, [AtMostOnePair(), pw.Maximal()])
    assert len(pw.compute_symmetry_group(problem)) == 2


@pytest.mark.parametrize("rule_type", [pw.Maximal, pw.Minimal])
def test_repeated_constraint_does_not_hide_a_symmetry(rule_type):
    regions = pw.PerRegion(2, regions={"A": "a1,b1,c1", "B": "a1,b1,c1", "C": "d1,e1,f1"})
    problem = pw.Problem(pw.Board((1, 6)), POINT, [rule_type([regions])])
    assert pw.count(problem, distinct=True) == 6


def test_maximal_ignores_the_total_and_rules_that_are_added_later():
    problem = pw.Problem(pw.Board(4), QUEEN, [pw.NoAttack(), pw.Total(3), pw.Maximal()])
    assert pw.count(problem) == 16  # of the 18 maximal sets, two have four queens
    assert problem.with_rules(pw.Blocked("a1")).rules[2] == pw.Maximal((pw.NoAttack(),))


def test_verify_names_the_piece_that_can_be_added():
    problem = pw.Problem(pw.Board((2, 3)), QUEEN, [pw.NoAttack(), pw.Maximal()])
    messages = [violation.message for violation in pw.verify(problem, "a1")]
    assert messages == ["queen on c2 can be added"]


@pytest.mark.parametrize(
    ("board", "rule", "message"),
    [
        (pw.Board(3), pw.ForbiddenPattern("#o"), "not 'o'"),
        (pw.Board(3), pw.ForbiddenPattern("#" * 101), "cell count 101 exceeds"),
        (pw.Board(3, "torus"), pw.ForbiddenPattern("##", tilts=True), "no joined edge"),
        (pw.Board(3, "klein"), pw.DistinctDifferences(), "wrap=klein"),
        (pw.Board(3), pw.WeightedSum(weights={}), "needs either exactly"),
        (pw.Board(3), pw.WeightedSum(1, weights={"a1": 1, "a1 b1": 2}), "a1 has two weights"),
        (pw.Board(3), pw.WeightedSum(1, weights={"a1": 0.5}), "must be an integer"),
        (pw.Board(3), pw.Maximal([pw.Minimal()]), "other than Maximal and Minimal"),
    ],
)
def test_invalid_rule_is_rejected(board, rule, message):
    with pytest.raises(pw.BadInput, match=message):
        pw.Problem(board, POINT, [rule])


@pytest.mark.parametrize(
    ("size", "rule"),
    [
        (400, pw.ForbiddenPattern(SQUARE, tilts=True)),
        (400, pw.ForbiddenPattern(SQUARE, scalings=True)),
        (27, pw.DistinctDifferences()),
        (120, pw.Maximal([pw.NoAttack()])),
    ],
)
def test_large_model_is_refused_before_its_first_constraint(size, rule):
    problem = pw.Problem(pw.Board(size), QUEEN, [rule])
    with pytest.raises(pw.TooLarge, match="model is too large"):
        next(iter(problem.rules[0].encode(problem.choices)))
    assert size**2 <= size_limits.MAX_VARIABLES.maximum
