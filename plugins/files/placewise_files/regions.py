"""Reads and writes region grids and Star Battles as text."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import product
from typing import Any

import placewise as pw
from placewise.formats import TextRow, is_axis_labels, make_region_grid, match_region_grid
from placewise.loading import has_unique_solution, parse_number
from placewise.util import format_count
from placewise_files.grid_from_text import NO_GRID_ERROR, GridMatch, find_grid_in_text
from placewise_files.label_grid import LabelGrid

PARAMETERS = {
    "stars": "the piece count of each row, column and region (default: the file's, or 1)",
    "given": "squares that already hold a piece, such as a1,c5; or none",
}

_MAX_SEARCHED_SIDE = 16
"""A larger grid is written with a header, since a proof that it needs none can be slow."""
_NUMBER_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4}
_STAR_COUNT = re.compile(
    r"""(?ix)
    # stars=2, "starCount": 2, Stars per row: 2
    (?<![a-z]) (?:num_?|n_?)? stars? (?:[ _-]? (?:count|per[ _a-z]{0,30}))?
    (?:["']? [ ]*+ [:=,;\t] [ \t"']*+ | (?<=s)[ ]) (?P<trailing>\d{1,4})\b (?!\.\d|[ ]?x[ ]?\d)
    # 2 stars, two-star, 2*; but not "No. 12 Star Battle"
    | (?<![\w.\#]) (?P<leading>\d{1,4}|one|two|three|four)
    (?:-stars?\b | [ ]?stars?\b(?![ ]battle|[ ]?[:=]) | [ ]?[\u2605\u2606\u2b50] | \*(?![ ]?\d))"""
)
_PREPLACED_SQUARE = re.compile(r"""(?i)\b(given|placed|fixed)["']? *+[:=][ "']*+[a-z]\d+\b""")


def make_region_puzzle(
    grid: LabelGrid, star_count: int | None, preplaced_error: pw.BadInput | None = None
) -> pw.Puzzle:
    """Return the puzzle family of `grid`.

    Args:
        grid: The regions.
        star_count: The number of stars, if the file gives it. `stars=` overrides it.
        preplaced_error: Raised on building a problem without `given=`.
    """

    def build_problem(stars: object = star_count or 1, given: Any = None) -> pw.Problem:
        if preplaced_error and given is None:
            raise preplaced_error
        stars = parse_number("stars", stars, pw.Board(grid.side), minimum=1)
        problem = make_region_grid(grid.side, grid.regions, stars)
        return problem if given in (None, "none") else problem.with_rules(pw.Given(given))

    assumed = {} if star_count else {"stars": _get_feasible_star_counts(grid)}
    return pw.Puzzle(
        "regions", "a region grid", build_problem, PARAMETERS, sized=False, assumed=assumed
    )


def _get_feasible_star_counts(grid: LabelGrid) -> range:
    """Return 1 and each larger star count that two bounds allow, without a search.

    Two adjacent rows hold 2K stars in non-adjacent columns and the next row needs other columns,
    so K stars need a side of 4K. A 2x2 block holds at most one star.
    """
    maximum = grid.side // 4
    for cells in grid.regions.values():
        for row_offset, column_offset in product((0, 1), repeat=2) if maximum > 1 else ():
            blocks = {
                ((row + row_offset) // 2, (column + column_offset) // 2) for row, column in cells
            }
            maximum = min(maximum, len(blocks))
    return range(1, max(maximum, 1) + 1)


def read_regions(source: pw.Source) -> pw.Puzzle:
    """Return the region grid in `source`. Raise BadInput if there is none or it is malformed."""
    grid, other_lines = find_grid(source)
    line_by_star_count: dict[int, int] = {}
    for row in other_lines:
        for count in _iter_star_counts(source, row, grid.side):
            line_by_star_count.setdefault(count, row.line_number)
    if len(line_by_star_count) > 1:
        first, second, *_ = line_by_star_count
        cause = f"conflicting star counts: {format_count(first, 'star')} earlier, and {second} here"
        raise source.make_error(cause, line_by_star_count[second])
    if 0 in line_by_star_count:
        raise source.make_error("stars must be at least 1, got 0", line_by_star_count[0])
    star_count = next(iter(line_by_star_count), None)
    preplaced_error = _make_preplaced_error(source, grid.side, star_count or 1)
    return make_region_puzzle(grid, star_count, preplaced_error)


def _make_preplaced_error(source: pw.Source, side: int, star_count: int) -> pw.BadInput | None:
    """Return an error if the file lists preplaced pieces: their axis order and base are unknown."""

    def make_error(key: str, line_number: int) -> pw.BadInput:
        hint = "name their squares, as in given=a1,c5, or add given=none"
        return source.make_error(
            f"{key!r} seems to hold pieces already placed; {hint}", line_number
        )

    if match := _PREPLACED_SQUARE.search(source.text):
        return make_error(match[1], source.text.count("\n", 0, match.start()) + 1)
    if "[" in source.text:
        from placewise_files.grid_from_lists import find_preplaced_pieces

        if node := find_preplaced_pieces(source, side, star_count):
            return make_error(node.name, node.line_number)
    return None


def find_grid(source: pw.Source) -> GridMatch:
    """Return the grid in the lists or the plain text of `source`, or raise BadInput."""
    if re.search(r"[\[{(]|[=:] ?[\"']", source.text):
        from placewise_files.grid_from_lists import find_grid_in_lists

        try:
            grid = find_grid_in_lists(source)
        except pw.TooLarge:
            raise
        except pw.BadInput:
            with suppress(pw.BadInput):  # the brackets may be in a title
                if (match := find_grid_in_text(source)).grid.side > 3:
                    return match
            raise
        if grid:
            lines = enumerate(source.text.splitlines(), 1)
            return GridMatch(grid, [TextRow(line_number, text, []) for line_number, text in lines])
        if re.search(r"(?m)[=:] \{$", source.text):
            raise source.make_error(f"{NO_GRID_ERROR}: no list has rows of region labels")
    return find_grid_in_text(source)


def _iter_star_counts(source: pw.Source, row: TextRow, side: int) -> Iterator[int]:
    """Yield each star count in a header or title. Raise BadInput for a header of another size."""
    if row.cells and (numbers := row.header_numbers) and not is_axis_labels(row.cells):
        star_counts = numbers[1:] if numbers[1:2] != [side] else numbers[2:]
        is_rectangle = len(numbers) == 2 and 2 * sum(star_counts) > side  # `10 2` gives 2 stars
        if numbers[0] != side or len(star_counts) > 1 or is_rectangle:
            cause = f"as a header (rows, columns, stars), this does not fit a grid of {side}x{side}"
            raise source.make_error(cause, row.line_number)
        yield from star_counts
        return
    has_emphasis = row.text.count("*") > 1  # Markdown, as in **Puzzle 4**
    for match in _STAR_COUNT.finditer(row.text):
        prefix = row.text[max(0, match.start() - 14) : match.start()]
        is_serial_number = match["leading"] and re.search(r"(?i)\b(?:level|day|no\.?) $", prefix)
        is_rating = re.search(r"(?i)difficulty|rating|rated", prefix)
        if not (is_serial_number or is_rating or (has_emphasis and match[0].endswith("*"))):
            numeral = (match["trailing"] or match["leading"]).lower()
            yield _NUMBER_WORDS.get(numeral) or int(numeral)


def match_label_grid(problem: pw.Problem) -> tuple[LabelGrid, int] | None:
    """Return the grid and the star count if `problem` has the structure of a region grid."""
    if not (match := match_region_grid(problem)):
        return None
    (regions, star_count), side = match, problem.board.rows
    if all(re.fullmatch("[A-Z]", label) for label in regions):
        return LabelGrid(side, {label: list(cells) for label, cells in regions.items()}), star_count
    return LabelGrid.from_regions(list(regions.values()), side), star_count


def write_regions(problem: pw.Problem, solutions: Iterable[pw.Solution] = ()) -> Iterator[str]:
    """Yield `problem` as rows of labels. Raise BadInput if it is not a region grid."""
    if not (match := match_label_grid(problem)):
        raise pw.BadInput("the format regions needs a region grid or a Star Battle")
    grid, star_count = match
    has_header = star_count > 1 or not _is_evidently_one_star(problem, grid)
    yield (f"{grid.side} {grid.side} {star_count}\n" if has_header else "") + f"{grid}\n"


def _is_evidently_one_star(problem: pw.Problem, grid: LabelGrid) -> bool:
    """Whether the grid reads back as one star without a header and without a long search."""
    if len(_get_feasible_star_counts(grid)) == 1:
        return True
    with suppress(pw.Incomplete):
        return grid.side <= _MAX_SEARCHED_SIDE and has_unique_solution(problem)
    return False
