"""Sets of cells of a square board as bit masks. A cell's index is `row * side + column`."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from random import Random

import placewise as pw
from placewise.util import iter_set_bits


def choose_bit(mask: int, rng: Random) -> int:
    """Return the index of a random set bit of `mask`."""
    return rng.choice([*iter_set_bits(mask)])


class BitboardGeometry:
    """The masks of a `side` x `side` board. Get a shared instance from `get_geometry`."""

    def __init__(self, side: int) -> None:
        self.side, self.full_mask = side, (1 << side * side) - 1
        indices = range(side)
        self.row_masks = [self.to_mask((row, column) for column in indices) for row in indices]
        self.column_masks = [self.to_mask((row, column) for row in indices) for column in indices]

    def to_mask(self, cells: Iterable[pw.Cell]) -> int:
        return sum(1 << row * self.side + column for row, column in cells)

    def to_cells(self, mask: int) -> list[pw.Cell]:
        return [divmod(cell, self.side) for cell in iter_set_bits(mask)]

    @cached_property
    def king_masks(self) -> list[int]:
        """For each cell, itself and the up to eight cells around it."""
        strips = [1 << cell | self._shift_horizontally(1 << cell) for cell in range(self.side**2)]
        return [strip | self._shift_vertically(strip) for strip in strips]

    @cached_property
    def diagonal_masks(self) -> list[int]:
        """For each cell, the two diagonals through it."""
        rising, falling = [0] * (2 * self.side), [0] * (2 * self.side)
        cells = self.to_cells(self.full_mask)
        for cell, (row, column) in enumerate(cells):
            rising[row + column] |= 1 << cell
            falling[row - column] |= 1 << cell
        return [rising[row + column] | falling[row - column] for row, column in cells]

    def get_neighbours(self, mask: int) -> int:
        """Return the cells that share an edge with a cell of `mask`."""
        return self._shift_horizontally(mask) | self._shift_vertically(mask)

    def flood_fill(self, start: int, allowed: int) -> int:
        """Return the cells of `start`, and those connected to them through `allowed`."""
        while (expanded := start | self.get_neighbours(start) & allowed) != start:
            start = expanded
        return start

    def count_components(self, mask: int) -> int:
        """Return the number of edge-connected components of `mask`."""
        component_count = 0
        while mask:
            mask ^= self.flood_fill(mask & -mask, mask)
            component_count += 1
        return component_count

    def iter_images(self, mask: int) -> Iterator[int]:
        """Yield `mask` under the eight rotations and reflections, always in the same order."""
        cells = self.to_cells(mask)
        for _ in range(4):
            cells = [(column, self.side - 1 - row) for row, column in cells]
            yield self.to_mask(cells)
            yield self.to_mask((column, row) for row, column in cells)

    def _shift_horizontally(self, mask: int) -> int:
        return (mask & ~self.column_masks[0]) >> 1 | (mask & ~self.column_masks[-1]) << 1

    def _shift_vertically(self, mask: int) -> int:
        return (mask >> self.side | mask << self.side) & self.full_mask


get_geometry = cache(BitboardGeometry)
