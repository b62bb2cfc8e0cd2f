"""The meaning of blocking, hops and the attack-based rules: counts, messages and invalid input."""

from dataclasses import replace

import pytest

import placewise as pw
from placewise.counting.fingerprint import compute_fingerprint
from placewise.rules.attack_check import walk_attacks

QUEEN, BLOCKING_QUEEN = pw.piece("queen"), pw.piece("queen", blocks=True)
ROOK, BLOCKER, GRASSHOPPER = map(pw.piece, ["rook", "blocker", "grasshopper"])
ARMIES = [pw.piece("queen", colour=colour, blocks=True) for colour in ("white", "black")]


def create_solution(problem, **squares_by_name):
    placements = [
        pw.Placement((cell,), name)
        for name, squares in squares_by_name.items()
        for cell in problem.board.parse_cells(squares)
    ]
    return pw.Solution.of(problem, placements)


def get_messages(problem, **squares_by_name):
    return [
        item.message for item in problem.violations(create_solution(problem, **squares_by_name))
    ]


def create_blocker_problem(side, queen_count, blocker_count):
    totals = [pw.Total(queen_count, piece="queen"), pw.Total(blocker_count, piece="blocker")]
    return pw.Problem(pw.Board(side), [QUEEN, BLOCKER], [pw.NoAttack(), *totals])


@pytest.mark.parametrize(
    ("side", "piece", "rules", "expected"),
    [
        pytest.param(4, GRASSHOPPER, [pw.NoAttack(), pw.Total(3)], 516, id="A190395"),
        pytest.param(3, pw.piece("wazir"), [pw.Dominate(), pw.Connected()], 129, id="A287690"),
        pytest.param(3, QUEEN, [pw.Irredundant(), pw.Maximal()], 29, id="A291103"),
    ],
)
def test_published_count(side, piece, rules, expected):
    assert pw.count(pw.Problem(pw.Board(side), piece, rules), backend="sat") == expected


@pytest.mark.parametrize(
    ("piece", "rules", "goal", "expected"),
    [
        pytest.param(BLOCKING_QUEEN, [pw.Attacks(3)], pw.most(), 8, id="A051756"),
        pytest.param(QUEEN, [pw.Attacks(1)], pw.most(), 4, id="A051754"),
        pytest.param(QUEEN, [pw.PerLine(at_most=2), pw.Maximal()], pw.fewest(), 4, id="A219760"),
    ],
)
def test_published_optimum(piece, rules, goal, expected):
    assert pw.optimum(pw.Problem(pw.Board(4), piece, rules, goal), backend="sat") == expected


def test_published_count_with_one_blocker():
    assert pw.count(create_blocker_problem(6, 7, 1), backend="sat") == 16  # A103330


@pytest.mark.parametrize(
    ("queen_count", "label", "expected"),
    [(8, "row 4", [(0, 7)]), (9, "row 4", [(7, 7)]), (10, "room for 10 pieces", [(1, 1)])],
)
def test_rows_and_columns_bound_queens_minus_blockers(queen_count, label, expected):
    limits = create_blocker_problem(8, queen_count, 1).model.limits
    assert [(limit.lo, limit.hi) for limit in limits if limit.label == label] == expected


@pytest.mark.parametrize(
    ("pieces", "rule"),
    [
        ([BLOCKING_QUEEN], pw.NoAttack()),
        ([BLOCKING_QUEEN], pw.Dominate(total=True)),
        (ARMIES, pw.NoAttack(between_colours=True)),
    ],
)
def test_irrelevant_blocking_gives_plain_model(pieces, rule):
    plain_pieces = [replace(piece, blocks=False) for piece in pieces]
    plain, blocking = (pw.Problem(pw.Board(5), each, [rule]) for each in (plain_pieces, pieces))
    assert blocking.model == plain.model


@pytest.mark.parametrize(
    ("board", "hurdles", "expected"),
    [
        (pw.Board((1, 6)), "c1 d1 f1", "d1"),
        (pw.Board((1, 6)), "f1", ""),
        (pw.Board((1, 6), holes="b1"), "c1", "d1"),
        (pw.Board((1, 6), walls="b1"), "c1", ""),
        (pw.Board((1, 6), "cylinder"), "c1", "b1 d1"),
        (pw.Board((1, 6), "cylinder"), "f1", "e1"),
    ],
)
def test_grasshopper_attacks_cell_beyond_first_piece(board, hurdles, expected):
    solution = create_solution(
        pw.Problem(board, [GRASSHOPPER, ROOK]), grasshopper="a1", rook=hurdles
    )
    assert tuple(sorted(walk_attacks(solution, GRASSHOPPER, (0, 0)))) == board.parse_cells(expected)


def test_attack_is_lasting_only_if_no_blocker_fits_between():
    problem = pw.Problem(pw.Board((1, 5)), [ROOK, BLOCKER], [pw.NoAttack()])
    for squares, is_lasting in ("a1 b1", True), ("a1 c1", False):
        (violation,) = problem.violations(create_solution(problem, rook=squares))
        assert violation.lasting == is_lasting
    assert get_messages(problem, rook="a1 c1", blocker="b1") == []


def test_no_attack_ignores_unselected_pieces():
    problem = pw.Problem(pw.Board(3), [QUEEN, ROOK], [pw.NoAttack(piece="rook")])
    assert get_messages(problem, rook="a1 a3", queen="a2 b1") == ["rook on a3 attacks rook on a1"]


def test_dominate_stops_at_blocker():
    problem = pw.Problem(pw.Board((1, 3)), [ROOK, BLOCKER], [pw.Dominate(piece="rook")])
    assert get_messages(problem, rook="a1", blocker="b1") == ["c1 is neither occupied nor attacked"]


def test_attacks_counts_target_once_and_exempts_blockers():
    problem = pw.Problem(pw.Board(4, "torus"), [ROOK, BLOCKER], [pw.Attacks(1)])
    assert get_messages(problem, rook="a1 c1", blocker="a3") == []
    assert get_messages(problem, rook="a1", blocker="a3") == [
        "rook on a1 attacks 0 pieces but must attack exactly 1 piece"
    ]


def test_connected_uses_attack_in_either_direction_or_given_moves():
    problem = pw.Problem(pw.Board(3), [ROOK, BLOCKER], [pw.Connected()])
    assert get_messages(problem, rook="a1", blocker="a3 b3") == []
    problem = replace(problem, rules=(pw.Connected(moves="king"),))
    assert get_messages(problem, rook="a1", blocker="a3 b3") == [
        "rook on a1 is not connected to blocker on a3"
    ]


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        (pw.NoAttack(), "no piece attacks another, other than blockers"),
        (pw.NoAttack(piece="queen"), "no queen attacks another"),
        (pw.Attacks(at_least=1), "each queen attacks at least 1 piece"),
        (pw.Connected("queen", "king"), "the queens are connected by king moves"),
        (pw.PerLine(at_most=2, moves="rook"), "each rook line holds at most 2 pieces"),
        (pw.Irredundant("queen"), "each queen dominates a cell that no other does"),
    ],
)
def test_description(rule, expected):
    assert rule.describe(pw.Problem(pw.Board(3), [QUEEN, BLOCKER], [rule])) == expected


def test_unsatisfiable_core_names_one_cell():
    problem = pw.Problem(pw.Board(4), BLOCKING_QUEEN, [pw.Attacks(4), pw.Given("a1")])
    descriptions = [rule.describe(problem) for rule in pw.why(problem, backend="sat")]
    assert len(descriptions) == 2
    assert "any queen on a1 attacks exactly 4 pieces" in descriptions


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (pw.Attacks(), "needs either exactly"),
        (pw.Attacks(1, piece="blocker"), "needs a piece with moves, got blocker"),
        (pw.Connected(moves="blocker"), "moves must name a piece that has moves"),
        (pw.Connected(moves="qeen"), "qeen"),
        (pw.PerLine(1, moves="amazon"), "moves must name a rider"),
        (pw.Irredundant("rook"), "rook"),
        (pw.NoAttack(True, "white"), "two colours among those of piece='white'"),
    ],
)
def test_invalid_rule_is_rejected(rule, message):
    with pytest.raises(pw.BadInput, match=message):
        pw.Problem(pw.Board(3), [*ARMIES, BLOCKER], [rule])


@pytest.mark.parametrize("rule", [pw.NoAttack(), pw.Attacks(1), pw.Connected(), pw.Irredundant()])
@pytest.mark.parametrize("pieces", [[QUEEN, BLOCKER], [GRASSHOPPER]])
def test_large_model_is_refused_before_first_constraint(pieces, rule):
    choices = pw.Problem(pw.Board(200), pieces).choices
    with pytest.raises(pw.TooLarge):
        next(iter(rule.encode(choices)))


def test_fingerprint_depends_on_every_field():
    rules = [
        *(pw.NoAttack(), pw.NoAttack(piece="queen"), pw.Attacks(1), pw.Attacks(at_most=1)),
        *(pw.Connected(), pw.Connected("queen"), pw.Connected(moves="king")),
        *(pw.PerLine(1), pw.PerLine(1, moves="rook"), pw.Irredundant(), pw.Irredundant("queen")),
    ]
    pieces = [QUEEN, replace(QUEEN, hops=GRASSHOPPER.hops)]
    problems = [pw.Problem(pw.Board(3), piece, [rule]) for piece in pieces for rule in rules]
    assert len(set(map(compute_fingerprint, problems))) == len(problems)


@pytest.mark.parametrize(
    "piece", [replace(QUEEN, attackable=True), replace(QUEEN, hops=pw.piece("hopper:1:2").hops)]
)
def test_queens_backend_declines_modified_queen(piece):
    with pytest.raises(pw.Declined, match="the only supported piece is the queen"):
        pw.count(pw.Problem(pw.Board(4), piece, [pw.NoAttack(), pw.Total(4)]), backend="simd")
