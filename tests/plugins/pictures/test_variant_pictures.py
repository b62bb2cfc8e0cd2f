"""Pictures and print sheets of hexagonal and twisted boards, and of the variant rules."""

import io
import re
from math import cos, radians, sin

import pytest
from PIL import Image
from resvg_py import svg_to_bytes

import placewise as pw
from placewise import picture
from placewise.formats import BoardAnnotations
from placewise.formats.colours import PALETTE, Colour
from placewise_pictures.heatmap import draw_heatmap, interpolate_colour

ROOK, QUEEN = pw.piece("rook"), pw.piece("queen")
HEXAGONAL_BOARDS = [pw.Board.hexagon(3, holes="c3", walls="b4"), pw.Board.triangle(4)]


class Raster:
    """The pixels of a problem or a solution, addressed relative to the centres of its cells."""

    def __init__(self, shown, marked=()):
        data = svg_to_bytes(picture.svg(shown, marked), skip_system_fonts=True)
        self.image = Image.open(io.BytesIO(data)).convert("RGB")
        self.layout = picture.BoardRenderer(getattr(shown, "problem", shown)).layout

    def get_colour(self, cell, distance=0, degrees=0):
        """Return the colour at `distance` from the centre, `degrees` clockwise from the right."""
        (x, y), angle = self.layout.get_centre(cell), radians(degrees)
        position = round(x + distance * cos(angle)), round(y + distance * sin(angle))
        return f"#{bytes(self.image.getpixel(position)).hex()}"


@pytest.mark.parametrize("board", HEXAGONAL_BOARDS, ids=str)
def test_hexagonal_cells_hold_their_pieces_and_differ_from_their_neighbours(board):
    problem, occupied = pw.Problem(board, ROOK), set(board.cells[::3])
    raster = Raster(pw.Solution.of(problem, occupied))
    assert {
        cell for cell in board.cells if raster.get_colour(cell) == Colour.FOREGROUND
    } == occupied
    assert all(raster.get_colour(cell) == Colour.WALL for cell in board.walls)
    assert all(raster.get_colour(cell) == Colour.BACKGROUND for cell in board.holes)
    for cell in board.cells:
        (colour,) = {raster.get_colour(cell, 27, degrees) for degrees in range(30, 360, 60)}
        assert colour not in {raster.get_colour(cell, 32, degrees) for degrees in range(0, 360, 60)}


def test_hexagonal_tile_has_a_border_except_between_its_cells():
    problem = pw.Problem(pw.Board.hexagon(3), pw.tile("domino", "##"))
    raster = Raster(pw.Solution.of(problem, [pw.Placement(((2, 2), (3, 3)), "domino")]))
    angles = range(0, 360, 60)
    assert [
        angle for angle in angles if raster.get_colour((2, 2), 28, angle) != Colour.FOREGROUND
    ] == [60]


def test_mark_follows_the_edges_of_a_hexagon():
    raster = Raster(pw.Problem(pw.Board.triangle(3), ROOK), marked=[(1, 1), (0, 2)])
    assert {raster.get_colour((1, 1), 26, angle) for angle in range(0, 360, 60)} == {Colour.ERROR}


def test_clue_on_a_hexagonal_wall_counts_six_neighbours():
    rule = pw.Among(2, cells="a3,b3,a2,c2,b1,c1")
    assert BoardAnnotations(pw.Problem(pw.Board.hexagon(2, walls="b2"), ROOK, [rule])).clues == {
        (1, 1): 2
    }


def test_heatmap_of_a_triangle_has_only_its_cells():
    problem = pw.Problem(pw.Board.triangle(3), ROOK)
    svg = picture.document(draw_heatmap(problem, [pw.Solution.of(problem, [(0, 0)])]))
    paths = {colour: path for path, colour in re.findall(r'<path d="([^"]+)" fill="(#\w+)"', svg)}
    assert [paths[interpolate_colour(fraction)].count("z") for fraction in (0, 1)] == [5, 1]


@pytest.mark.parametrize("wrap", ["cylinder", "torus", "mobius", "klein"])
def test_arrows_of_joined_edges_are_opposed_by_a_twist(wrap):
    raster = Raster(pw.Problem(pw.Board(2, wrap), ROOK))

    def points_up(edge_x):  # the ends of an arrow's two strokes are behind its tip
        above, below = (raster.image.getpixel((edge_x - 7, 78 + dy))[0] < 80 for dy in (-5, 4))
        assert above != below
        return below

    assert (points_up(30), points_up(126)) == (True, wrap in ("cylinder", "torus"))


def test_tile_across_the_twist_has_no_border_there_and_keeps_its_colour():
    problem = pw.Problem(
        pw.Board((4, 3), "mobius"), pw.tile("L", "##/#.", turns=False, flips=False)
    )
    annotations = BoardAnnotations(problem)
    assert set(map(annotations.get_tile_colour, problem.choices)) == {PALETTE[0]}
    cells = {(0, 2), (1, 2), (3, 0)}
    borders = picture.BoardRenderer(problem).layout.iter_borders(cells, cells.__contains__)
    assert len(list(borders)) == 8


def get_instructions(problem):
    (page,) = (
        pw.get_default_registry().writers["sheet"].write(problem, [pw.Solution.of(problem, [])])
    )
    return re.search("</b> (.*)</figcaption>", page)[1]


@pytest.mark.parametrize(
    "rule",
    [
        pw.Attacks(2),
        pw.Connected(),
        pw.PerLine(at_most=2),
        pw.Irredundant(),
        pw.Maximal([pw.NoAttack()]),
        pw.Minimal([pw.Dominate()]),
        pw.ForbiddenPattern("##"),
        pw.WeightedSum(3, weights={"a1": 3}),
        pw.DistinctDifferences(),
    ],
    ids=lambda rule: type(rule).__name__,
)
def test_print_sheet_states_a_rule_once(rule):
    problem = pw.Problem(pw.Board(4), QUEEN, [rule])
    assert (
        get_instructions(problem) == f"Place queens on 4x4; {problem.rules[0].describe(problem)}."
    )


def test_print_sheet_does_not_repeat_the_rules_of_a_maximal_set():
    problem = pw.Problem(pw.Board(4), QUEEN, [pw.NoAttack(), pw.Maximal()])
    assert get_instructions(problem).count("attacks another") == 1


@pytest.mark.parametrize(
    ("wrap", "pieces", "expected"),
    [
        ("none", [pw.piece("queen", blocks=True)], "ends at the first piece on it"),
        ("none", [QUEEN, pw.piece("blocker")], "ends at the first blocker on it"),
        ("none", [pw.piece("grasshopper")], "just beyond the first piece"),
        ("mobius", [QUEEN], "joined to the right edge upside down"),
    ],
)
def test_print_sheet_explains_the_board_and_the_pieces(wrap, pieces, expected):
    assert expected in get_instructions(pw.Problem(pw.Board(4, wrap), pieces, [pw.NoAttack()]))


def test_weights_of_the_first_sum_are_drawn_and_the_others_are_listed():
    rules = [pw.WeightedSum(3, weights={"a1": 3}), pw.WeightedSum(at_most=9, weights={"b2": 7})]
    problem = pw.Problem(pw.Board(2), ROOK, rules)
    assert picture.svg(problem) == picture.svg(
        pw.Problem(pw.Board(2), ROOK, goal=pw.most(weights={(1, 0): 3}))
    )
    assert get_instructions(problem).endswith("at most 9, with the weights b2=7.")
