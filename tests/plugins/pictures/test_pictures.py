"""Boards as SVG and PNG, and the picture formats."""

import io
import json
import struct
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from PIL import Image
from resvg_py import svg_to_bytes

import placewise as pw
from placewise import picture
from placewise.formats import BoardAnnotations
from placewise.formats.colours import PALETTE, Colour
from placewise.picture.layout import CELL_SIZE
from placewise.testing.strategies import problems
from placewise_pictures.heatmap import interpolate_colour
from support import paths

REGION_GRID = "AABB\nAABB\nCCDD\nCCDD\n"
SVG_NAMESPACE = "{http://www.w3.org/2000/svg}"


def rasterize(svg):
    """Return the RGB pixels of `svg`, rendered without any font."""
    data = svg_to_bytes(svg, skip_system_fonts=True)
    return np.asarray(Image.open(io.BytesIO(data)).convert("RGB"))


def find_cells_with_colour(colour, svg, problem, inset=1, min_pixels=20):
    """Return the cells with `min_pixels` of `colour` at least `inset` pixels from their edges."""
    layout, end = picture.BoardRenderer(problem).layout, CELL_SIZE - inset
    matches = (rasterize(svg) == list(bytes.fromhex(colour[1:]))).all(axis=2)
    corners = {cell: layout.get_corner(cell) for cell in layout.cells}
    return {
        cell
        for cell, (x, y) in corners.items()
        if matches[y + inset : y + end, x + inset : x + end].sum() >= min_pixels
    }


@pytest.mark.parametrize("size", [6, (4, 7), (3, 3, 3), (2, 2, 2, 2)])
def test_pieces_are_drawn_on_their_cells_without_a_font(size):
    problem = pw.puzzle("queens", size, pieces="max")
    solution = pw.solve(problem, backend="backtrack")
    svg = solution._repr_svg_()
    assert find_cells_with_colour(Colour.FOREGROUND, svg, problem, inset=5) == set(solution.cells)
    assert "<text" not in svg


def test_problem_is_drawn_with_its_givens_on_a_chessboard():
    problem = pw.puzzle("queens", 4, given="b4")
    svg = problem._repr_svg_()
    assert find_cells_with_colour(Colour.GIVEN, svg, problem, inset=8) == {(0, 1)}
    assert (3, 0) in find_cells_with_colour(Colour.DARK_CELL, svg, problem)
    assert (3, 3) in find_cells_with_colour(Colour.LIGHT_CELL, svg, problem)


def test_each_piece_type_is_drawn_differently():
    names = (
        "king queen rook bishop knight amazon semiqueen nightrider camel alfil blocker grasshopper"
    )
    pieces = [pw.piece(name) for name in names.split()]
    pieces += [pw.piece("king", colour=colour) for colour in ("white", "red")]
    problem = pw.Problem(pw.Board(1), pieces)
    solutions = [pw.Solution.of(problem, [placement]) for placement in problem.choices]
    images = {rasterize(picture.svg(solution)).tobytes() for solution in solutions}
    assert len(images) == len(pieces)


def test_regions_have_distinct_colours_and_thick_borders():
    problem = pw.parse(REGION_GRID)
    svg = picture.svg(problem)
    areas = {frozenset(find_cells_with_colour(colour, svg, problem)) for colour in PALETTE[:4]}
    rule = next(rule for rule in problem.rules if isinstance(rule, pw.PerRegion))
    assert areas == set(map(frozenset, rule.cells_by_region.values()))
    pixels, (x, y) = rasterize(svg), picture.BoardRenderer(problem).layout.get_centre((0, 1))
    assert pixels[y, x + CELL_SIZE // 2].tobytes().hex() == Colour.FOREGROUND[1:]
    assert pixels[y, x - CELL_SIZE // 2].tobytes().hex() != Colour.FOREGROUND[1:]


def test_adjacent_regions_differ_when_the_palette_is_exhausted():
    regions = {f"r{column}": [(0, column)] for column in range(len(PALETTE))}
    regions["below"] = [(1, 0), (1, 1)]
    problem = pw.Problem(pw.Board((2, 16)), pw.Piece("star"), [pw.PerRegion(1, regions=regions)])
    assert BoardAnnotations(problem).get_background_colour((1, 0)) in PALETTE[2:]


# Machado, Oliveira and Fernandes (2009), at full severity.
VISION_MATRICES = {
    "normal": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
RGB_TO_XYZ = np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]])


@pytest.mark.parametrize("vision", VISION_MATRICES)
def test_palette_is_distinguishable_with_colour_blindness(vision):
    srgb = np.array([[*bytes.fromhex(colour[1:])] for colour in PALETTE]) / 255
    linear_rgb = ((srgb + 0.055) / 1.055) ** 2.4
    perceived_rgb = np.clip(np.array(VISION_MATRICES[vision]) @ linear_rgb.T, 0, 1)
    x, y, z = np.cbrt(RGB_TO_XYZ @ perceived_rgb)
    lab = np.stack([116 * y, 500 * (x - y), 200 * (y - z)], axis=1)
    assert min(np.linalg.norm(first - second) for first, second in combinations(lab, 2)) > 10


def test_clues_are_drawn_on_their_walls():
    problem = pw.puzzle(str(paths.EXAMPLES / "akari.txt"))
    svg, clues = picture.svg(problem), BoardAnnotations(problem).clues
    assert find_cells_with_colour(Colour.WALL, svg, problem) == problem.board.walls
    assert find_cells_with_colour(Colour.BACKGROUND, svg, problem, inset=5) == set(clues)
    assert set(clues) < problem.board.walls


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ([pw.Among(0, cells="b1"), pw.Among(1, cells="b1")], {(0, 0): 0, (0, 2): 1}),
        ([pw.Among(1, cells="b1")], {(0, 0): 1}),
        ([pw.Among(1, cells="b1", label="around c1")], {(0, 2): 1}),
    ],
    ids=["in order", "first wall", "wall in the label"],
)
def test_clues_of_two_walls_with_the_same_neighbours(rules, expected):
    problem = pw.Problem(pw.Board((1, 3), walls="a1,c1"), pw.Piece("bulb"), rules)
    assert BoardAnnotations(problem).clues == expected


@pytest.mark.parametrize("row", ["x - 1", "1 - x", "1 - 1"])
def test_akari_round_trip_with_walls_that_have_the_same_neighbours(row):
    problem = pw.parse(f"2 3\n{row}\nx x x")
    url = "".join(pw.Registry().writers["puzzlink"].write(problem, []))
    assert pw.parse(url) == problem


def test_clues_of_published_akari_puzzles(shared_data):
    for entry in json.loads((shared_data / "akari.json").read_text())[:20]:
        expected = {
            (row, column): int(symbol)
            for row, line in enumerate(entry["puzzle"].splitlines()[1:])
            for column, symbol in enumerate(line.split())
            if symbol.isdigit()
        }
        assert BoardAnnotations(pw.parse(entry["puzzle"])).clues == expected


def test_each_pentomino_has_its_own_colour():
    problem = pw.puzzle("pentominoes", (6, 10))
    solution = pw.solve(problem)
    svg = picture.svg(solution)
    areas = {frozenset(find_cells_with_colour(colour, svg, problem)) for colour in PALETTE[:12]}
    assert areas == {frozenset(placement.cells) for placement in solution}


@settings(max_examples=60)
@given(problems())
def test_any_problem_can_be_drawn_with_every_variable_true(problem):
    solution = pw.Solution(problem, range(len(problem.choices)))
    root = ElementTree.fromstring(picture.svg(solution, solution.cells))
    assert root.tag == f"{SVG_NAMESPACE}svg"


def test_verify_marks_the_attacking_pair(run_cli):
    Path("solution").write_text("b4 d3 a2 d1")
    assert run_cli("verify queens 4 --solution solution --picture marked.svg").status == 1
    svg, problem = Path("marked.svg").read_text(), pw.puzzle("queens", 4)
    assert find_cells_with_colour(Colour.ERROR, svg, problem, min_pixels=200) == {(1, 3), (3, 3)}


@pytest.mark.parametrize("text", ["(9,9) (0,-1)", '{"pieces": [{"piece": "?", "cells": [[0]]}]}'])
def test_solution_with_pieces_off_the_board_is_drawn(run_cli, text):
    Path("solution").write_text(text)
    assert run_cli("verify queens 4 --solution solution --picture marked.png").status == 1
    assert Path("marked.png").read_bytes().startswith(b"\x89PNG")


def test_unique_draws_two_solutions_with_their_differences(run_cli):
    assert run_cli("unique queens 4 --picture two.svg").status == 1
    svg = Path("two.svg").read_text()
    assert ElementTree.fromstring(svg).get("width") == str(2 * (4 * CELL_SIZE + 60))
    assert len(find_cells_with_colour(Colour.ERROR, svg, pw.puzzle("queens", 4))) == 8


def test_picture_suffix_must_be_svg_or_png(run_cli):
    status, _, stderr = run_cli("verify queens 4 --solution none --picture marked.gif")
    assert status == 2
    assert "must end in .svg or .png" in stderr


def test_png_suffix_selects_the_format(run_cli):
    assert run_cli("solve queens 8 --output board.png").status == 0
    assert struct.unpack(">II", Path("board.png").read_bytes()[16:24]) == (888, 888)


def test_export_draws_the_unsolved_puzzle(run_cli):
    assert run_cli("export queens 4 given=b4 --output puzzle.svg").status == 0
    assert Path("puzzle.svg").read_text() == picture.svg(pw.puzzle("queens", 4, given="b4"))


def test_contact_sheet_has_the_twelve_distinct_solutions(run_cli):
    sheet = ElementTree.fromstring(run_cli("solve queens 8 --distinct --format svg").stdout)
    fills = [element.get("fill") for element in sheet.iter(f"{SVG_NAMESPACE}path")]
    assert fills.count(Colour.FOREGROUND) == 12 * 8
    assert int(sheet.get("width")) > int(sheet.get("height"))


@pytest.mark.parametrize("arguments", ["queens 10 --all", "queens 300"])
def test_oversized_picture_is_refused_and_keeps_the_existing_file(run_cli, arguments):
    Path("old.svg").write_text("existing")
    status, _, stderr = run_cli(f"solve {arguments} --output old.svg")
    assert (status, Path("old.svg").read_text()) == (2, "existing")
    assert "exceeds the maximum" in stderr


def test_heatmap_of_six_queens_is_zero_on_the_diagonals(run_cli):
    svg, problem = run_cli("solve queens 6 --all --format heatmap").stdout, pw.puzzle("queens", 6)
    diagonals = {(row, column) for row in range(6) for column in (row, 5 - row)}
    elements = ElementTree.fromstring(svg).iter(f"{SVG_NAMESPACE}path")
    path_by_fill = {element.get("fill"): element.get("d") for element in elements}
    layout = picture.BoardRenderer(problem).layout
    for fraction, cells in ((0, diagonals), (1, set(problem.board.cells) - diagonals)):
        expected = "".join(layout.iter_polygons(sorted(cells)))
        assert path_by_fill[interpolate_colour(fraction)] == expected
    assert "in 4 boards" in svg


def test_print_sheet_separates_the_puzzle_from_the_answer(run_cli):
    Path("grid.txt").write_text(REGION_GRID)
    puzzle, answer = run_cli("solve grid.txt --format sheet").stdout.split('id="answers"')
    assert "1 in each row; 1 in each column; 1 in each region; no two touch" in puzzle
    piece_fill = f'fill="{Colour.FOREGROUND}"'
    assert (puzzle.count(piece_fill), answer.count(piece_fill)) == (0, 4)


def test_print_sheet_states_the_rules_of_akari(run_cli):
    page = run_cli("solve --format sheet", paths.EXAMPLES / "akari.txt").stdout
    assert "lights no other bulb; every cell is lit; a number on a wall counts" in page


def test_print_sheet_escapes_names():
    problem = pw.Problem(pw.Board(1), pw.Piece("<i>&"), [pw.Total(1)])
    (page,) = pw.Registry().writers["sheet"].write(problem, [pw.solve(problem)])
    assert "&lt;i&gt;&amp;" in page
    assert "<i>" not in page


@pytest.mark.parametrize(
    ("format_name", "file_name"), [("heatmap", "a.svg"), ("png", "a.png"), ("sheet", "a")]
)
def test_stopped_enumeration_writes_no_picture(run_cli, monkeypatch, format_name, file_name):
    solutions = list(pw.solutions(pw.puzzle("queens", 6), backend="backtrack"))

    def time_out_after_two_solutions(backend, search):
        yield from (solution.true_variables for solution in solutions[:2])
        raise pw.TimeLimitExceeded

    monkeypatch.setattr("placewise_textbook.Backtrack.solutions", time_out_after_two_solutions)
    Path(file_name).write_text("existing")
    result = run_cli(f"solve queens 6 --all -b backtrack -f {format_name} -o {file_name}")
    assert result.status == pw.TimeLimitExceeded.status
    assert "no picture" in result.stderr
    assert Path(file_name).read_text() == "existing"


def test_notebook_runs_and_draws():
    import nbformat
    from nbclient import NotebookClient

    notebook = nbformat.read(paths.EXAMPLES / "tour.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    resources = {"metadata": {"path": paths.EXAMPLES}}
    NotebookClient(notebook, timeout=300, resources=resources).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    results = [output.get("data", {}) for output in outputs]
    assert sum("image/svg+xml" in result for result in results) == 8
    assert {"text/plain": "92"} in results
