"""Generates a board's isometries from elementary maps of cells, with no code from its topology."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations, product

import placewise as pw

type CellMap = dict[pw.Cell, pw.Cell]

HEXAGONAL_DIRECTIONS = ((0, 1), (1, 1), (1, 0), (0, -1), (-1, -1), (-1, 0))
"""The steps to the six neighbours, clockwise."""


def generate_cell_maps(board: pw.Board, with_shifts: bool) -> list[CellMap]:
    """Return the image of each cell, even a hole or a wall, under each isometry of `board`."""
    cells = tuple(sorted({*board.cells, *board.holes, *board.walls}))
    if board.outline != "box":
        return _generate_hexagonal_maps(cells)
    return _generate_box_maps(board.shape, board.wrap, with_shifts)


@lru_cache(maxsize=16)
def _generate_hexagonal_maps(cells: tuple[pw.Cell, ...]) -> list[CellMap]:
    """Return the affine maps that permute both the six directions and `cells`."""
    cell_maps = []
    for index, turn in product(range(6), (2, -2)):  # (0, 1) and (1, 0) are 120 degrees apart
        right, down = HEXAGONAL_DIRECTIONS[index], HEXAGONAL_DIRECTIONS[(index + turn) % 6]
        images = [
            [row * down[axis] + column * right[axis] for axis in (0, 1)] for row, column in cells
        ]
        (top, left), (first_row, first_column) = min(images, default=(0, 0)), (*cells, (0, 0))[0]
        shifted = [(row - top + first_row, column - left + first_column) for row, column in images]
        if set(shifted) == set(cells):
            cell_maps.append(dict[pw.Cell, pw.Cell](zip(cells, shifted, strict=True)))
    return cell_maps


@lru_cache(maxsize=256)
def _generate_box_maps(shape: pw.Shape, wrap: str, with_shifts: bool) -> list[CellMap]:
    """Return every composition of the reflections, the shifts and the exchanges of two axes."""
    cells = list(product(*map(range, shape)))

    def map_axis(axis: int, function: Callable[[int], int]) -> CellMap:
        return {
            cell: (*cell[:axis], function(cell[axis]) % shape[axis], *cell[axis + 1 :])
            for cell in cells
        }

    axes = range(len(shape))
    generators = [map_axis(axis, lambda index: -1 - index) for axis in axes]
    if wrap not in ("mobius", "klein"):
        shifted_axes = (
            {"none": (), "cylinder": axes[-1:], "torus": axes}[wrap] if with_shifts else ()
        )
        generators += [map_axis(axis, lambda index: index + 1) for axis in shifted_axes]
        generators += _iter_axis_exchanges(shape, shifted_axes, cells)
    elif with_shifts:
        # In this glide reflection, the last column comes back upside down as the first.
        shift, reflection = map_axis(1, lambda index: index + 1), generators[0]
        generators.append({cell: to if to[1] else reflection[to] for cell, to in shift.items()})
        if wrap == "klein" and shape[0] % 2 == 0:  # no other shift commutes with the twist
            generators.append(map_axis(0, lambda index: index + shape[0] // 2))
    closure, frontier = set[tuple[pw.Cell, ...]](), {tuple(cells)}
    while frontier:
        closure |= frontier
        pairs = product(generators, frontier)
        frontier = {tuple(map(generator.__getitem__, images)) for generator, images in pairs}
        frontier -= closure
    return [dict(zip(cells, images, strict=True)) for images in closure]


def _iter_axis_exchanges(
    shape: pw.Shape, shifted_axes: Sequence[int], cells: list[pw.Cell]
) -> Iterator[CellMap]:
    for first, second in combinations(range(len(shape)), 2):
        if (shape[first], first in shifted_axes) == (shape[second], second in shifted_axes):
            axes = [{first: second, second: first}.get(axis, axis) for axis in range(len(shape))]
            yield {cell: tuple(cell[axis] for axis in axes) for cell in cells}
