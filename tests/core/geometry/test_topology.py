"""The cells, steps, names, polygons and isometries of each topology."""

import pickle
from dataclasses import replace
from itertools import pairwise, product
from math import dist

import pytest

import placewise as pw
from placewise.counting.fingerprint import compute_fingerprint
from placewise.geometry.board import WRAP_MODES, follow_step
from placewise.rules.encoding_geometry import count_origins

HEXAGONAL_BOARDS = [
    create(side) for create in (pw.Board.hexagon, pw.Board.triangle) for side in range(6)
]
WRAPPED_BOARDS = [
    pw.Board(shape, wrap) for wrap in WRAP_MODES for shape in [(4, 4), (3, 5), (1, 2)]
]
STEPS = list(product(range(-6, 7), range(-11, 12)))

all_boards = pytest.mark.parametrize("board", HEXAGONAL_BOARDS + WRAPPED_BOARDS, ids=str)


def test_outlines_have_the_figurate_numbers_of_cells():
    assert [board.area for board in HEXAGONAL_BOARDS] == [0, 1, 7, 19, 37, 61, 0, 1, 3, 6, 10, 15]
    assert [board.side for board in HEXAGONAL_BOARDS] == [*range(6)] * 2
    for board in HEXAGONAL_BOARDS:
        assert len(board.cells) == board.area
        assert tuple(filter(board.is_in_bounds, product(range(-1, 11), repeat=2))) == board.cells
        assert not board.holes
        assert not board.is_plain


@pytest.mark.parametrize("board", [*HEXAGONAL_BOARDS, pw.Board.hexagon(14)], ids=str)
def test_names_parse_back(board):
    assert board.parse_cells(" ".join(map(board.name, board.cells))) == board.cells


def test_outline_survives_copies_and_identifies_the_board():
    board = pw.Board.triangle(5, holes="a5", walls="e1")
    assert (board.area, board.size, str(board)) == (13, "5", "a triangle of side 5")
    assert replace(board, holes=(), walls=()) == pw.Board.triangle(5)
    assert pickle.loads(pickle.dumps(board)) == board
    boards = [pw.Board(5, wrap) for wrap in WRAP_MODES]
    boards += [pw.Board.triangle(5), pw.Board.hexagon(3)]
    fingerprints = {compute_fingerprint(pw.Problem(board, pw.Piece("point"))) for board in boards}
    assert len(fingerprints) == len(set(boards)) == len(boards)


@pytest.mark.parametrize(
    ("create_board", "message"),
    [
        (lambda: pw.Board.hexagon(3, holes="e5"), "e5 is off the board, which is a hexagon of"),
        (lambda: pw.Board.triangle(3, walls=[(0, 1)]), "off the board"),
        (lambda: pw.Board.triangle(2, holes="Q1/2"), "FEN"),
        (lambda: pw.Board.hexagon((3, 3)), "the side of a hexagon"),
        (lambda: pw.Board.hexagon(-1), "the side of a hexagon"),
        (lambda: pw.Board((4, 4), outline="hexagon"), "not the bounding box"),
        (lambda: pw.Board((3, 4), outline="triangle"), "not the bounding box"),
        (lambda: pw.Board(3, "torus", outline="hexagon"), "wrap=torus"),
        (lambda: pw.Board((3, 3, 3), "mobius"), "needs two dimensions"),
        (lambda: pw.Board(3, outline="circle"), "outline"),
    ],
)
def test_invalid_board_is_refused(create_board, message):
    with pytest.raises(pw.BadInput, match=message):
        create_board()


@all_boards
def test_steps_of_encodings_and_checks_agree(board):
    for step in STEPS:
        results = [follow_step(board, cell, step) for cell in board.cells]
        for cell, result in zip(board.cells, results, strict=True):
            target, direction = board.topology.translate(cell, step)
            assert result == ((target, direction) if target in board else None)
        assert count_origins(board, step) == len(results) - results.count(None)


def test_twisted_edge_mirrors_the_row_and_the_direction():
    mobius, klein = pw.Board((4, 3), "mobius"), pw.Board((4, 3), "klein")
    assert follow_step(mobius, (0, 2), (1, 1)) == ((2, 0), (-1, 1))
    assert follow_step(mobius, (0, 2), (1, 4)) == ((1, 0), (1, 4))
    assert follow_step(mobius, (0, 0), (-1, -1)) is None
    assert follow_step(klein, (0, 0), (-1, -1)) == ((0, 2), (1, -1))
    assert follow_step(klein, (0, 0), (-1, 1)) == ((3, 1), (-1, 1))


@pytest.mark.parametrize("board", [*HEXAGONAL_BOARDS[3::6], pw.Board((2, 3))], ids=str)
def test_polygons_share_edges_with_neighbours_and_fill_the_extent(board):
    topology = board.topology
    for cell in board.cells:
        polygon, centre = topology.get_polygon(cell), topology.get_centre(cell)
        edges = pairwise([*polygon, polygon[0]])
        for edge, neighbour in zip(edges, topology.get_neighbours(cell), strict=True):
            sharing_cells = [
                other
                for other in board.cells
                if other != cell
                and all(
                    any(dist(end, vertex) < 1e-9 for vertex in topology.get_polygon(other))
                    for end in edge
                )
            ]
            assert sharing_cells == ([neighbour] if neighbour else [])
        index = topology.get_columns(cell[0]).index(cell[1])
        assert centre[0] == topology.get_indent(cell[0]) / 2 + index + 0.5
    vertices = [vertex for cell in board.cells for vertex in topology.get_polygon(cell)]
    xs, ys = zip(*vertices, strict=True)
    assert (min(xs), min(ys), max(xs), max(ys)) == pytest.approx((0, 0, *topology.extent))
