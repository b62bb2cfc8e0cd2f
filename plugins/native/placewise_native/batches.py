"""Converts a kernel's arrays of solutions to the lists that `Backend.solutions` yields."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import placewise as pw

if TYPE_CHECKING:
    from placewise_native.arrays import SolutionBatch

ROWS_PER_CHUNK = 256
"""Small, so that the lists are used while in the CPU cache and the youngest GC generation."""


def iter_rows(batches: Iterable[SolutionBatch]) -> Iterator[pw.Picks]:
    """Yield each row of `batches` as a list, without its -1 padding."""
    for batch in batches:
        is_padded = batch.size and batch[:, -1].min() < 0
        for start in range(0, len(batch), ROWS_PER_CHUNK):
            rows = batch[start : start + ROWS_PER_CHUNK].tolist()
            if is_padded:
                yield from ([variable for variable in row if variable >= 0] for row in rows)
            else:
                yield from rows
