"""Pieces and tiles take their meaning from the cells of the problem's board."""

from dataclasses import replace
from math import dist

import pytest

import placewise as pw
from placewise.rules.encoding_geometry import find_attack_targets

GLINSKI_BOARD, CENTRE = pw.Board.hexagon(6), (5, 5)


@pytest.mark.parametrize(
    ("moves", "target_count", "squared_distances"),
    [
        ("wazir", 6, {1}),
        ("ferz", 6, {3}),
        ("king", 12, {1, 3}),
        ("knight", 12, {7}),
        ("camel", 12, {13}),
        ("leaper:3:2", 12, {19}),
        ("rook", 30, {1, 4, 9, 16, 25}),
        ("bishop", 12, {3, 12}),
        ("queen", 42, {1, 3, 4, 9, 12, 16, 25}),
        ("rook+knight", 42, {1, 4, 7, 9, 16, 25}),
    ],
)
def test_moves_are_those_of_glinski(moves, target_count, squared_distances):
    (piece,) = pw.Problem(GLINSKI_BOARD, pw.piece(moves)).pieces
    targets = find_attack_targets(GLINSKI_BOARD, piece, CENTRE).intersection(GLINSKI_BOARD.cells)
    origin, *centres = map(GLINSKI_BOARD.topology.get_centre, [CENTRE, *targets])
    assert len(targets) == target_count
    assert {round(dist(origin, centre) ** 2) for centre in centres} == squared_distances


def test_adaptation_keeps_attributes_and_is_idempotent():
    piece = pw.piece("rook", colour="white", blocks=True)
    adapted = piece.adapt_to(GLINSKI_BOARD)
    assert (adapted.name, adapted.colour, adapted.blocks) == ("white rook", "white", True)
    assert adapted.adapt_to(pw.Board.triangle(3)) == adapted
    assert pw.Piece("bulb", rides=piece.rides).adapt_to(GLINSKI_BOARD).rides == adapted.rides
    assert piece.adapt_to(pw.Board(8, "klein")) == piece


def test_explicit_hexagonal_steps_are_literal():
    piece = pw.Piece("cross", leaps=pw.piece("wazir").leaps, tiling="hexagonal")
    assert pw.Problem(GLINSKI_BOARD, piece).pieces == (piece,)
    with pytest.raises(pw.BadInput, match="needs hexagonal cells"):
        pw.Problem(pw.Board(4), piece)


@pytest.mark.parametrize(
    "piece",
    [
        pw.piece("semiqueen"),
        pw.Piece("pawn", leaps={(-1, -1), (-1, 1)}),
        pw.Piece("copy", shapes=pw.tile("domino", "##").shapes),
        replace(pw.tile("replaced", "##"), shapes=pw.tile("I", "###").shapes),
    ],
    ids=lambda piece: piece.name,
)
def test_piece_without_an_equivalent_is_refused(piece):
    with pytest.raises(pw.BadInput, match=f"{piece.name} has no equivalent"):
        pw.Problem(GLINSKI_BOARD, piece)


@pytest.mark.parametrize(
    ("picture", "options", "orientation_count"),
    [
        ("##", {}, 3),
        ("#./##", {}, 2),
        ("##/#.", {}, 6),
        ("###/#..", {}, 12),
        ("###/#..", {"flips": False}, 6),
        ("###/#..", {"turns": False}, 2),
        ("#./##", {"turns": False}, 1),
    ],
)
def test_tiles_turn_by_60_degrees(picture, options, orientation_count):
    tile = pw.tile("tile", picture, **options).adapt_to(GLINSKI_BOARD)
    assert len(tile.shapes) == orientation_count


def test_triangle_has_a_tiling_by_triangles_for_the_sides_of_conway_and_lagarias():
    """The side must be 0, 2, 9 or 11 modulo 12."""
    problems = [
        pw.Problem(pw.Board.triangle(side), pw.tile("triangle", "#./##"), [pw.ExactCover()])
        for side in range(1, 13)
    ]
    sides = [problem.board.side for problem in problems if pw.solve(problem, backend="backtrack")]
    assert sides == [2, 9, 11, 12]
