"""Reads and writes Star Battle and Akari in the formats of puzz.link: URLs and pzprv3 text.

The encodings are those of pzprjs (github.com/robx/pzprjs), the program behind the site.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import batched, product
from math import ceil

import placewise as pw
from placewise.formats import read_pzprv3
from placewise.util import MAX_VARIABLES, format_count, parse_int
from placewise_files.akari import Walls, make_akari, match_akari, parse_akari_rows
from placewise_files.label_grid import LabelGrid
from placewise_files.regions import make_region_puzzle, match_label_grid
from placewise_files.urls import URL_PREFIX, find_puzzle_url

_BASE36_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


def read_puzzlink(source: pw.Source) -> pw.Puzzle | None:
    """Return the puzzle in `source`; None for another format. Raise BadInput if it is malformed."""
    if puzzle := _read_saved_text(source):
        return puzzle
    if not (url := find_puzzle_url(source)):
        return None
    if url["variant"] or url["leading_variant"]:
        raise source.make_error("the v: flag declares variant rules that the URL does not hold")
    if url["saved"]:
        return _read_saved_text(pw.Source(source.name, url["saved"]))
    if url["kanpen"]:  # the grid of pzprv3, with _ for a space and 5 for a wall without a clue
        height, width, grid = url["kanpen"].split("/", 2)
        cells = grid.replace("_", " ").replace("5", "-")
        return _read_saved_text(pw.Source(source.name, f"pzprv3/lightup/{height}/{width}/{cells}"))
    with source.locate_errors():
        return _decode_url(url)


def _read_saved_text(source: pw.Source) -> pw.Puzzle | None:
    if not (file := read_pzprv3(source)):
        return None
    if file.star_count is None:  # the answer's bulbs (#) and dots (+) are on open cells
        return parse_akari_rows(source, file.puzzle_rows, set(".+#"), {"-"})
    return make_region_puzzle(LabelGrid.from_rows(source, file.puzzle_rows), file.star_count)


def _decode_url(url: re.Match[str]) -> pw.Puzzle:
    if (puzzle_type := url["type"] or "lightup") not in ("starbattle", "lightup", "akari"):
        raise pw.BadInput(
            f"the puzzle type must be starbattle, lightup or akari, got {puzzle_type!r}"
        )
    height = parse_int("the height", url["height"], 1)
    width = parse_int("the width", url["width"], 1)
    MAX_VARIABLES.check(height * width)
    if puzzle_type != "starbattle":
        return make_akari((height, width), _decode_walls(url["body"].rstrip("/"), height, width))
    if height != width:
        raise pw.BadInput(f"a Star Battle must be square, got {height}x{width}")
    stars, _, borders = url["body"].partition("/")
    grid = LabelGrid.from_regions(_decode_regions(borders.rstrip("/"), height), height)
    if len(grid.regions) != height:
        region_count = format_count(len(grid.regions), "region")
        raise pw.BadInput(f"the borders enclose {region_count}, not {height}")
    return make_region_puzzle(grid, parse_int("the number of stars", stars, 1))


def _decode_walls(body: str, height: int, width: int) -> Walls:
    """Decode cells in row-major order.

    `.` is a wall, `0` to `e` a clue and up to two open cells, and `g` to `z` 1 to 20 open cells.
    """
    walls: dict[pw.Cell, int | None] = {}
    offset, area = 0, height * width
    too_long_message = f"the URL encodes more than its {area} cells"
    for char in body:
        if offset >= area:
            raise pw.BadInput(too_long_message)
        if char == ".":
            walls[divmod(offset, width)] = None
            offset += 1
        elif (value := _BASE36_DIGITS.find(char)) in (-1, 15):
            raise pw.BadInput(f"{char!r} is not valid in an Akari URL")
        elif value < 15:
            open_count, walls[divmod(offset, width)] = divmod(value, 5)
            offset += 1 + open_count
        elif (offset := offset + value - 15) > area:
            raise pw.BadInput(too_long_message)
    if offset < area:
        raise pw.BadInput(f"the URL ends after {offset} of its {area} cells; is it truncated?")
    return walls


def _list_adjacent_pairs(side: int) -> list[list[tuple[pw.Cell, pw.Cell]]]:
    """Return the horizontally and the vertically adjacent pairs of cells, in the URL's order."""
    return [
        [
            ((row, column), (row + row_step, column + column_step))
            for row, column in product(range(side - row_step), range(side - column_step))
        ]
        for row_step, column_step in ((0, 1), (1, 0))
    ]


def _decode_regions(borders: str, side: int) -> list[list[pw.Cell]]:
    """Return the connected components, by union-find. Each base-32 digit holds five border bits."""
    length = ceil(side * (side - 1) / 5)
    if invalid := set(borders) - set(_BASE36_DIGITS[:32]):
        raise pw.BadInput(f"{min(invalid)!r} is not valid in a Star Battle URL")
    if len(borders) != 2 * length:
        raise pw.BadInput(f"the borders must have {2 * length} characters, got {len(borders)}")
    regions: dict[pw.Cell, list[pw.Cell]] = {
        cell: [cell] for cell in product(range(side), repeat=2)
    }
    halves = borders[:length], borders[length:]
    for pairs, digits in zip(_list_adjacent_pairs(side), halves, strict=True):
        bits = "".join(f"{int(digit, 32):05b}" for digit in digits)
        for pair, bit in zip(pairs, bits, strict=False):
            smaller, larger = sorted((regions[cell] for cell in pair), key=len)
            if bit == "0" and smaller is not larger:
                larger += smaller
                regions.update(dict.fromkeys(smaller, larger))
    return list({id(cells): cells for cells in regions.values()}.values())


def write_url(problem: pw.Problem, solutions: Iterable[pw.Solution] = ()) -> Iterator[str]:
    """Yield the puzz.link URL of `problem`. Raise BadInput if the site cannot represent it."""
    board = problem.board
    if match := match_label_grid(problem):
        grid, star_count = match
        body = f"starbattle/{grid.side}/{grid.side}/{star_count}/{_encode_regions(grid)}"
    elif board.area and (walls := match_akari(problem)) is not None:
        body = f"lightup/{board.columns}/{board.rows}/{_encode_walls(board, walls)}"
    else:
        raise pw.BadInput("the format puzzlink needs a region grid, a Star Battle or an Akari")
    yield f"{URL_PREFIX}{body}\n"


def _encode_regions(grid: LabelGrid) -> str:
    labels, borders = grid.label_by_cell, ""
    if len(labels) < grid.side**2:
        raise pw.BadInput("the format puzzlink needs every cell to be in a region")
    for pairs in _list_adjacent_pairs(grid.side):
        bits = ("01"[labels[cell] != labels[neighbour]] for cell, neighbour in pairs)
        groups = ("".join(group).ljust(5, "0") for group in batched(bits, 5, strict=False))
        borders += "".join(_BASE36_DIGITS[int(group, 2)] for group in groups)
    if len(_decode_regions(borders, grid.side)) != grid.side:
        raise pw.BadInput("the format puzzlink has only borders, so each region must be connected")
    return borders


def _encode_walls(board: pw.Board, walls: Walls) -> str:
    symbols = {wall: "." if clue is None else str(clue) for wall, clue in walls.items()}
    cells = product(range(board.rows), range(board.columns))
    uncompressed = "".join(symbols.get(cell, "-") for cell in cells)

    def encode_run(match: re.Match[str]) -> str:
        if not match["clue"]:
            return _BASE36_DIGITS[15 + len(match[0])]
        # The site encodes a final clue as if two open cells followed it.
        open_count = 2 if match.end() == len(uncompressed) else len(match[0]) - 1
        return _BASE36_DIGITS[int(match["clue"]) + 5 * open_count]

    return re.sub(r"(?P<clue>\d)-{0,2}|-{1,20}", encode_run, uncompressed)
