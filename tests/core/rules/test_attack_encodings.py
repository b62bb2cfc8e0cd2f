"""Blocking, hops and the attack-based rules: the encodings agree with geometry."""

from dataclasses import replace
from itertools import compress, count, product
from random import Random

import pytest

import placewise as pw
from placewise.model.definition import extend_assignment

SEED_COUNT = 40
RULE_TYPES = [pw.NoAttack, pw.Dominate, pw.Attacks, pw.Connected, pw.PerLine, pw.Irredundant]
MOVES = [
    "queen",
    "rook",
    "bishop",
    "king",
    "amazon",
    "nightrider",
    "grasshopper",
    "rook+hopper:1:1",
]


def create_board(rng):
    if rng.random() < 0.2:
        board = rng.choice([pw.Board.hexagon(2), pw.Board.hexagon(3), pw.Board.triangle(4)])
    elif rng.random() < 0.1:
        board = pw.Board((2, 2, 3), rng.choice(["none", "torus"]))
    else:
        wrap = rng.choice(["none", "none", "cylinder", "torus", "mobius", "klein"])
        board = pw.Board((rng.randint(1, 4), rng.randint(1, 5)), wrap)
    if rng.random() < 0.3 and board.area > 2:
        hole, wall = rng.sample(board.cells, 2)
        return replace(board, holes=[hole], walls=[wall][: rng.randint(0, 1)])
    return board


def create_piece(rng, board, index):
    dimensions, choice = len(board.shape), rng.random()
    if choice < 0.15 and index:
        piece = pw.tile("tile", rng.choice(["##", "#.#", "##/#."]), dimensions=dimensions)
    elif choice < 0.3 and index:
        piece = pw.piece("blocker")
    elif choice < 0.55:
        steps = [step for step in product(range(-2, 3), repeat=dimensions) if any(step)]
        steps += [step for step in steps if max(map(abs, step)) == 1] * 3
        leaps, rides, hops = (rng.sample(steps, rng.randint(0, size)) for size in (1, 4, 1))
        piece = pw.Piece("custom", leaps, rides, hops=hops, tiling=board.topology.tiling)
    else:
        piece = pw.piece(rng.choice(MOVES), dimensions)
    colour, attackable = rng.choice(["white", "black"]), piece.attackable or rng.random() < 0.15
    name = f"{colour} {piece.name}{index}"
    return replace(
        piece, name=name, colour=colour, blocks=rng.random() < 0.7, attackable=attackable
    )


def create_rule(rng, rule_type, pieces):
    selected, bound = rng.choice(pieces), rng.randint(0, 3)
    bounds = rng.choice([{"exactly": bound}, {"at_most": bound}, {"at_least": bound}])
    arguments = {
        pw.NoAttack: {"between_colours": rng.random() < 0.3},
        pw.Dominate: {"total": rng.random() < 0.5},
        pw.Attacks: bounds,
        pw.Connected: {"moves": rng.choice([None, None, None, "rook", "grasshopper", "king"])},
        pw.PerLine: bounds | {"moves": rng.choice(["queen", "semiqueen", "nightrider"])},
        pw.Irredundant: {},
    }[rule_type]
    return rule_type(**arguments, piece=rng.choice([None, None, selected.name, selected.colour]))


def create_problem(rng, rule_type):
    while True:
        board = create_board(rng)
        pieces = [create_piece(rng, board, index) for index in range(rng.randint(1, 3))]
        try:
            return pw.Problem(board, pieces, [create_rule(rng, rule_type, pieces)])
        except pw.BadInput:
            continue


def iter_growing_solutions(rng, problem):
    """Yield the empty candidate, and then add one random piece at a time."""
    variables, occupied = [], set()
    yield pw.Solution(problem, ())
    for variable in rng.sample(range(len(problem.choices)), len(problem.choices)):
        if occupied.isdisjoint(cells := problem.choices[variable].cells):
            occupied.update(cells)
            variables.append(variable)
            yield pw.Solution(problem, sorted(variables))


def is_accepted(encoding, solution):
    assignment = extend_assignment(solution.true_variables, encoding.definitions)
    return all(constraint.holds(assignment) for constraint in encoding.constraints)


@pytest.mark.parametrize("rule_type", RULE_TYPES)
def test_encoding_agrees_with_geometry(rule_type):
    for seed in range(SEED_COUNT):
        problem = create_problem(rng := Random(seed), rule_type)
        encoding = problem.encode()
        for _ in range(3):
            has_lasting_violation = False
            for solution in iter_growing_solutions(rng, problem):
                violations = list(problem.violations(solution))
                assert is_accepted(encoding, solution) == (not violations), (seed, solution)
                assert violations or not has_lasting_violation, (seed, solution)
                has_lasting_violation |= any(violation.lasting for violation in violations)


@pytest.mark.parametrize(
    ("board", "pieces", "rule"),
    [
        (pw.Board(3), pw.piece("queen"), pw.Attacks(at_most=2)),
        (pw.Board(3), pw.piece("queen", blocks=True), pw.Attacks(at_most=1)),
        (pw.Board(3), pw.piece("queen", blocks=True), pw.Attacks(3)),
        (pw.Board.triangle(4), pw.piece("rook", blocks=True), pw.Attacks(at_most=2)),
        (pw.Board((1, 5)), [pw.piece("rook"), pw.piece("blocker")], pw.NoAttack()),
        (pw.Board((1, 5), "cylinder"), [pw.piece("rook"), pw.piece("blocker")], pw.NoAttack()),
        (
            pw.Board((1, 5)),
            [pw.piece("rook"), replace(pw.tile("gate", "#.#"), blocks=True, attackable=True)],
            pw.NoAttack(),
        ),
    ],
)
def test_implied_constraints_remove_no_solution(board, pieces, rule):
    problem = pw.Problem(board, pieces, [rule])
    encoding = problem.encode()
    for values in product([False, True], repeat=len(problem.choices)):
        solution = pw.Solution(problem, list(compress(count(), values)))
        assert is_accepted(encoding, solution) == (not any(problem.violations(solution))), solution


@pytest.mark.parametrize("rule_type", [pw.Attacks, pw.PerLine, pw.Irredundant])
def test_decomposition_is_equivalent_to_rule(rule_type):
    for seed in range(SEED_COUNT // 3):
        problem = create_problem(rng := Random(seed), rule_type)
        parts = replace(problem, rules=tuple(dict.fromkeys(problem.rules[0].decompose(problem))))
        encoding = parts.encode()
        for solution in iter_growing_solutions(rng, problem):
            expected = not any(problem.violations(solution))
            assert is_accepted(encoding, solution) == expected, (seed, solution)
            assert (not any(parts.violations(solution))) == expected, (seed, solution)


SYMMETRIC_BOARDS = [
    (pw.Board(4, walls="a1 a4 d1 d4"), (), 8),
    (pw.Board(3, "torus"), "shifts", 72),
    (pw.Board((3, 4), "mobius"), "shifts", 16),
    (pw.Board((4, 3), "klein"), (), 4),
    (pw.Board.hexagon(3), (), 12),
    (pw.Board.triangle(4), (), 6),
]
PIECE_LISTS = [
    [pw.piece("queen")],
    [pw.piece("queen", blocks=True)],
    [pw.piece("grasshopper")],
    [pw.piece("amazon"), pw.piece("blocker")],
    [pw.piece("rook+hopper:1:1", blocks=True), replace(pw.tile("domino", "##"), blocks=True)],
]
RULES = [
    pw.NoAttack(),
    pw.Dominate(total=True),
    pw.Attacks(1),
    pw.Connected(),
    pw.PerLine(at_most=2),
    pw.Irredundant(),
]


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: type(rule).__name__)
def test_whole_symmetry_group_is_found(rule):
    for (board, symmetry, order), pieces in product(SYMMETRIC_BOARDS, PIECE_LISTS):
        group = pw.compute_symmetry_group(pw.Problem(board, pieces, [rule]), symmetry)
        assert len(group) == order, (board, pieces[0].name)
