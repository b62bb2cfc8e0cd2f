"""Symmetry groups and tile placements on hexagonal and twisted boards."""

from itertools import combinations

import pytest

import placewise as pw
from placewise.problem.symmetry import generate_group
from placewise.rules.symmetric import get_motions
from placewise.util.cancellation import never_cancel


@pytest.mark.parametrize(
    ("board", "symmetry", "order"),
    [
        (pw.Board.hexagon(3), (), 12),
        (pw.Board.hexagon(3, walls="c3"), (), 12),
        (pw.Board.hexagon(3, holes="a5"), (), 2),
        (pw.Board.triangle(4), (), 6),
        (pw.Board.triangle(5), (), 6),
        (pw.Board(5, "mobius"), (), 4),
        (pw.Board(4, "klein"), (), 4),
        (pw.Board((3, 5), "mobius"), "shifts", 20),
        (pw.Board((4, 5), "mobius"), "shifts", 20),
        (pw.Board(5, "klein"), "shifts", 20),
        (pw.Board((4, 5), "klein"), "shifts", 40),
    ],
    ids=str,
)
@pytest.mark.parametrize("moves", ["wazir", "queen", "knight"])
def test_group_has_the_expected_order_and_preserves_adjacency(board, symmetry, order, moves):
    problem = pw.Problem(board, pw.piece(moves), [pw.NoAttack(), pw.Total(2)])
    group = pw.compute_symmetry_group(problem, symmetry)
    assert len(group) == order
    for permutation in group:
        images = dict(zip(board.cells, (board.cells[index] for index in permutation), strict=True))
        for cell, image in images.items():
            neighbours = images.keys() & board.topology.get_neighbours(cell)
            expected = images.keys() & board.topology.get_neighbours(image)
            assert {images[neighbour] for neighbour in neighbours} == expected

    solutions = pw.solutions(problem, backend="backtrack")
    orbits = {
        frozenset(frozenset(map(image.__getitem__, solution.true_variables)) for image in group)
        for solution in solutions
    }
    assert pw.count(problem, True, symmetry, backend="backtrack") == len(orbits)


@pytest.mark.parametrize("shape", [(0, 3), (3, 0), (1, 1), (1, 4), (2, 1), (2, 2), (4, 1)])
@pytest.mark.parametrize("wrap", ["mobius", "klein"])
def test_degenerate_twisted_board_has_a_group(shape, wrap):
    problem = pw.Problem(pw.Board(shape, wrap), pw.piece("queen"), [pw.NoAttack()])
    group = pw.compute_symmetry_group(problem, "shifts")
    assert generate_group(group, never_cancel) == group
    assert {permutation[0] for permutation in group if permutation} >= set(
        range(min(shape[1], problem.board.area))
    )


def test_asymmetric_piece_has_no_glides():
    """A piece has the same moves on both sides of the twist, so a glide changes its attacks."""
    problem = pw.Problem(pw.Board(5, "mobius"), pw.piece("semiqueen"), [pw.NoAttack()])
    assert len(pw.compute_symmetry_group(problem, "shifts")) == 2


@pytest.mark.parametrize("shape", [(3, 3), (4, 2), (2, 4), (3, 1)])
@pytest.mark.parametrize("wrap", ["mobius", "klein"])
@pytest.mark.parametrize("picture", ["##/#.", "#.#/..#", "#/#/#"])
def test_placements_of_a_fixed_tile_are_those_that_the_check_accepts(shape, wrap, picture):
    board = pw.Board(shape, wrap, holes=[(0, 0)] if shape == (3, 3) else ())
    problem = pw.Problem(board, pw.tile("tile", picture, turns=False, flips=False))
    candidates = [pw.Placement(cells, "tile") for cells in combinations(board.cells, 3)]
    accepted = [
        placement
        for placement in candidates
        if not any(problem.violations(pw.Solution.of(problem, [placement])))
    ]
    assert accepted == list(problem.choices)


def test_tile_across_the_twist_is_unmirrored_on_either_side():
    board = pw.Board((2, 4), "mobius")
    problem = pw.Problem(board, pw.tile("L", "##/#.", turns=False, flips=False))
    crossing = {cells for cells, _ in problem.choices if {0, 3} <= {column for _, column in cells}}
    assert crossing == {board.parse_cells("d2 d1 a1"), board.parse_cells("d2 d1 a2")}


@pytest.mark.parametrize(
    ("motion", "image"),
    [
        ("half-turn", "d1"),
        ("third-turn", "e2"),
        ("sixth-turn", "d4"),
        ("left-right", "b5"),
        ("top-bottom", "d1"),
        ("diagonal", "a4"),
        ("antidiagonal", "d4"),
        ("shallow-diagonal", "b2"),
        ("shallow-antidiagonal", "e2"),
    ],
)
def test_motion_moves_the_middle_of_the_top_row(motion, image):
    board = pw.Board.hexagon(3)
    problem = pw.Problem(board, pw.Piece("point"), [pw.Symmetric(motion)])
    violations = problem.violations(pw.Solution.of(problem, board.parse_cells("b5")))
    partners = [board.name(violation.cells[-1]) for violation in violations]
    assert partners == ([] if image == "b5" else [image])


@pytest.mark.parametrize(
    ("board", "motion"),
    [
        (pw.Board.hexagon(3), "quarter-turn"),
        (pw.Board.triangle(3), "half-turn"),
        (pw.Board(3), "third-turn"),
    ],
    ids=str,
)
def test_motion_that_the_board_lacks_is_refused(board, motion):
    with pytest.raises(pw.BadInput, match=f"symmetric={motion} .* use {get_motions(board)[0]}"):
        pw.Problem(board, pw.Piece("point"), [pw.Symmetric(motion)])
