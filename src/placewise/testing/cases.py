"""Fixed test problems, and helpers that express any model as a problem."""

from collections.abc import Iterable

import placewise as pw
from placewise.testing.raw_rules import RawConnectivity, RawConstraint, RawLinear, RawParity


def make_row_problem(
    size: int, rules: Iterable[pw.Rule] = (), goal: pw.Goal | None = None
) -> pw.Problem:
    """Return a problem with `size` variables: one row, and a piece that does not attack."""
    return pw.Problem(pw.Board((1, size)), pw.Piece("token"), rules, goal)


def make_non_attacking_problem(piece: str, size: int) -> pw.Problem:
    """Return the problem of `size` non-attacking copies of `piece` on a square of side `size`."""
    return pw.Problem(pw.Board(size), pw.piece(piece), [pw.NoAttack(), pw.Total(size)])


_NESTED_DEFINITIONS = (  # variables 4, 5 and 6, after four cells
    pw.Linear((0, 1, ~2), (2, 1, 1), 2, 4),
    pw.Linear((4, 3, 2), (1, 1, 1), 1, 1),
    pw.Linear((~5, 4, 0), (3, -2, 1), -1, 1),
)
_CONSTANT_DEFINITIONS = (pw.Linear((), (), 0, 0), pw.Linear((), (), 1, 1))  # true and false
_PATH = ((0, 1), (1, 2), (2, 3))

EDGE_CASES = [
    make_row_problem(0),
    make_row_problem(0, [RawConstraint((), 1, 1)]),
    make_row_problem(0, goal=pw.most()),
    make_row_problem(3),
    make_row_problem(2, [RawConstraint((), 0, 0)]),
    make_row_problem(2, [RawConstraint((), 1, 0)]),
    make_row_problem(1, [RawConstraint((0,), 1, 1), RawConstraint((0,), 0, 0)]),
    make_row_problem(3, [RawConstraint((0, ~0, 1), 2, 2)]),
    make_row_problem(3, [RawConstraint((0, 1), 1, 1)], pw.most(weights={})),
    make_row_problem(
        3, [RawConstraint((0, 1, 2), 1, 2)], pw.fewest(weights={(0, 0): 2, (0, 1): 2, (0, 2): 3})
    ),
    make_row_problem(70, [pw.Total(1)]),  # more than 64 variables
    *(make_non_attacking_problem("queen", size) for size in range(9)),
    make_row_problem(4, [RawLinear((0, ~1, 2, 3), (2, 3, -4, 5), 1, 5)], pw.most()),
    make_row_problem(3, [RawLinear((0, 1, 2), (2, 4, 7), 5, 5)]),
    make_row_problem(3, [RawLinear((0, 1, 2), (2**53 + 1, 2**53, 2), 2**53 + 1, 2**53 + 2)]),
    make_row_problem(4, [RawConstraint((5, ~6, 1), 1, 2, definitions=_NESTED_DEFINITIONS)]),
    make_row_problem(4, [RawConstraint((0, 1), 1, 1, definitions=_NESTED_DEFINITIONS)]),  # unused
    make_row_problem(2, [RawConstraint((2, 3, 0), 2, 2, definitions=_CONSTANT_DEFINITIONS)]),
    make_row_problem(0, [RawConstraint((0, ~1), 2, 2, definitions=_CONSTANT_DEFINITIONS)]),
    make_row_problem(0, [RawConstraint((1,), 1, 1, definitions=_CONSTANT_DEFINITIONS)]),
    make_row_problem(2, [RawParity(())]),
    make_row_problem(2, [RawConnectivity((), ())]),
    make_row_problem(4, [RawParity((0, ~1, 3))], pw.most(weights={(0, 0): 2, (0, 3): 3})),
    make_row_problem(4, [RawParity((0, ~4, 6), True, definitions=_NESTED_DEFINITIONS)]),
    make_row_problem(5, [RawConnectivity((0, 1, ~2, 4), _PATH)]),
    make_row_problem(4, [RawConnectivity((0, 5, 3, ~6), _PATH, definitions=_NESTED_DEFINITIONS)]),
    make_row_problem(4, [RawConnectivity((0, 1, 2, 3), _PATH), pw.Given("a1 d1"), pw.Total(3)]),
    make_row_problem(70, [pw.Total(1), RawLinear(tuple(range(70)), tuple(range(70)), 62, 66)]),
]
"""Empty, contradictory and other boundary cases, on which backends most often fail."""

_ARMIES = [pw.piece("queen", colour=colour) for colour in ("white", "black")]
PUZZLE_CASES = [
    pw.Problem(pw.Board((3, 4), "torus"), pw.piece("king"), [pw.NoAttack()]),
    pw.Problem(pw.Board(4), pw.piece("queen"), [pw.Dominate(), pw.Total(at_most=3)], pw.fewest()),
    pw.Problem(pw.Board(3), _ARMIES, [pw.NoAttack(True), pw.EqualArmies()], pw.most("white")),
    pw.Problem(pw.Board((3, 4)), [pw.tile("I", "##"), pw.tile("L", "##/#.")], [pw.ExactCover()]),
    pw.Problem(pw.Board(4), pw.Piece("point"), [pw.NoThreeInLine(), pw.Total(8)]),
    pw.Problem(pw.Board(3, walls="b2"), pw.piece("rook"), [pw.NoAttack(), pw.Dominate()]),
    make_non_attacking_problem("queen", 5).with_rules(pw.Symmetric("quarter-turn")),
    make_non_attacking_problem("queen", 7).with_rules(pw.Given("b7"), pw.Blocked("d6")),
    pw.Problem(pw.Board.hexagon(2), pw.piece("rook"), [pw.NoAttack(), pw.Maximal()]),
    pw.Problem(pw.Board((2, 4), "mobius"), pw.piece("wazir"), [pw.Dominate(), pw.Minimal()]),
    pw.Problem(pw.Board(3), pw.piece("wazir"), [pw.Dominate(), pw.Connected()], pw.fewest()),
    pw.Problem(pw.Board(3), pw.piece("queen", blocks=True), [pw.Attacks(2)], pw.most()),
    make_non_attacking_problem("rook", 4).with_rules(pw.DistinctDifferences()),
]
"""One problem for each kind of model that puzzles give, which random problems might miss."""

SAMPLING_CASES = [
    make_row_problem(4, [pw.Total(at_most=1)]),
    make_non_attacking_problem("queen", 6),
]
"""Problems with few enough solutions to detect a biased sample."""

TOO_LARGE_TO_ENUMERATE = [
    make_row_problem(40),
    make_non_attacking_problem("rook", 15),
    make_non_attacking_problem("queen", 20),
]

TOO_HARD_TO_COUNT = [make_non_attacking_problem("queen", size) for size in (30, 26, 22)]
