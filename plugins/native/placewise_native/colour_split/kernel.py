"""The colour-split count of n queens, vectorised.

The method is that of SergeyChere/colorsplit-nqueens and peterallenwebb/pnqueens on GitHub.
Queens on cells of different colours never share a diagonal, so once every line has a colour, the
two colours can be counted independently. For each subproblem, the kernel builds a histogram of the
white placements and one of the black placements, and adds up their weighted products.
`ColourTables` and `QueueWorkspace` describe the arrays.
"""

from typing import NamedTuple

import numpy as np

from placewise_native.arrays import Int64Array, UInt32Array
from placewise_native.colour_split.colour_classes import EVEN_COLUMNS, ODD_COLUMNS
from placewise_native.colour_split.partition import SLOT_COUNT, ColourPartition, RecordArray
from placewise_native.colour_split.vector_search import (
    LOW_HALF,
    MAX_ROWS_LEFT,
    POSITION_COUNT,
    QUEUE_STRIDE,
    ROWS_LEFT,
    SEARCHES_STARTED,
    WORD_STRIDE,
    QueueWorkspace,
    get_mask_offset,
    search_queues,
)
from placewise_native.jit import compile_inline, compile_kernel


class ColourTables(NamedTuple):
    """The kernel's read-only arrays."""

    even_colourings: RecordArray
    odd_colourings: RecordArray
    """The colourings of the even and of the odd columns."""
    domains: Int64Array
    """For each colour and row, the mask of the allowed positions."""
    row_orders: Int64Array
    """For each colour, the order in which to fill the rows."""
    unattacked: UInt32Array
    """For each colour, queen's row, other row and queen's position: the other's safe positions."""

    @classmethod
    def from_partition(cls, partition: ColourPartition) -> ColourTables:
        """Build the tables that all of `partition`'s subproblems share."""
        n, classes = partition.queens.n, partition.classes
        colour, row, other_row, position = np.ogrid[:2, :n, :n, :POSITION_COUNT]
        column, distance = 2 * position + (row + colour) % 2, abs(row - other_row)
        attacked = np.zeros((2, n, n, POSITION_COUNT), np.int64)
        for target in (column - distance, column, column + distance):
            is_cell = (target >= 0) & (target < n) & ((target + other_row) % 2 == colour)
            attacked |= is_cell << target.clip(0, n) // 2
        return cls(
            partition.colourings[EVEN_COLUMNS],
            partition.colourings[ODD_COLUMNS],
            np.array(classes.colour_domains, np.int64),
            np.array(classes.row_orders, np.int64),
            np.where(distance, LOW_HALF & ~attacked, 0).astype(np.uint32),
        )


@compile_inline
def _list_rows(subproblem: RecordArray, colour: int, tables: ColourTables, rows: Int64Array) -> int:
    """Write the rows of `colour` to `rows`, in reverse fill order. Return their number."""
    row_count = 0
    for row in tables.row_orders[colour, ::-1]:
        white_rows = subproblem["odd_rows"] if row % 2 else subproblem["even_rows"]
        rows[row_count] = row
        row_count += (white_rows >> row // 2 & 1) ^ colour
    return row_count


@compile_inline
def _fill_masks(rows: Int64Array, colour: int, tables: ColourTables, masks: UInt32Array) -> None:
    for index, row in enumerate(rows):
        unattacked = tables.unattacked[colour, row]
        for position in range(POSITION_COUNT):  # an odd column clears its bit of the key
            key_bit = ((row + colour) % 2 << position) * SLOT_COUNT
            masks[get_mask_offset(index + 1, 0) + position] = ~key_bit
        for later in range(0, index, 2):
            high, low = unattacked[rows[later]], unattacked[rows[later + 1]]
            word_masks = masks[get_mask_offset(index + 1, 1 + later // 2) :]
            for position in range(POSITION_COUNT):
                word_masks[position] = high[position] << 16 | low[position]


@compile_inline
def _enqueue_roots(
    subproblem: RecordArray,
    rows: Int64Array,
    colour: int,
    tables: ColourTables,
    workspace: QueueWorkspace,
) -> None:
    """Queue a node without queens for each colouring of the even columns."""
    queue, size = workspace.queues[len(rows) * QUEUE_STRIDE :], 0
    colourings = tables.even_colourings[subproblem["even_start"] : subproblem["even_stop"]]
    for slot, colouring in enumerate(colourings):
        columns, is_feasible = colouring["white_lines"] ^ -colour, True
        queue[size] = len(workspace.histograms) // 2 * (colour + 1) - SLOT_COUNT + slot
        for index, row in enumerate(rows):
            free = tables.domains[colour, row] & (LOW_HALF if (row + colour) % 2 else columns)
            word = np.uint64((1 + index // 2) * WORD_STRIDE + size)
            queue[word] = queue[word] | free if index % 2 else free << 16
            is_feasible &= free != 0
        size += is_feasible
    workspace.sizes[len(rows)] = size
    workspace.cursor[ROWS_LEFT] = workspace.cursor[MAX_ROWS_LEFT] = len(rows)


@compile_inline
def _multiply_histograms(
    subproblem: RecordArray, tables: ColourTables, histograms: UInt32Array, sums: Int64Array
) -> tuple[int, int]:
    """Return the weighted solution count as `low + (high << 32)`, and clear the histograms.

    Every counter must be below 2**31. `sums` is scratch space, indexed by whether the odd columns'
    rank equals the rows', by low or high part, and by slot.
    """
    mask_count = len(histograms) // (2 * SLOT_COUNT)
    sums[:] = 0
    for odd in tables.odd_colourings[subproblem["odd_start"] : subproblem["odd_stop"]]:
        white = histograms[(mask_count - 1 - odd["white_lines"]) * SLOT_COUNT :]
        black = histograms[(mask_count + odd["white_lines"]) * SLOT_COUNT :]
        if odd["rank"] <= subproblem["rank"]:
            is_tied = int(odd["rank"] == subproblem["rank"])
            low_sums, high_sums = sums[is_tied, 0], sums[is_tied, 1]
            for slot in range(SLOT_COUNT):
                product = np.int64(white[slot]) * np.int64(black[slot])
                low_sums[slot] += product & 0xFFFFFFFF
                high_sums[slot] += product >> 32
        for slot in range(SLOT_COUNT):
            white[slot] = 0
        for slot in range(SLOT_COUNT):
            black[slot] = 0
    low = high = 0
    even_colourings = tables.even_colourings[subproblem["even_start"] : subproblem["even_stop"]]
    for slot, even in enumerate(even_colourings):
        weight = subproblem["weight"] * even["weight"]
        rank_weight = 1 + (even["rank"] < subproblem["rank"])
        low += weight * (rank_weight * sums[0, 0, slot] + sums[1, 0, slot])
        high += weight * (rank_weight * sums[0, 1, slot] + sums[1, 1, slot])
    return low, high


@compile_kernel
def resume_count(
    subproblems: RecordArray, tables: ColourTables, workspace: QueueWorkspace, budget: int
) -> tuple[bool, int, int, int]:
    """Continue for about `budget` steps and products.

    Return whether all `subproblems` are done, the solution count as `low + (high << 32)`, and the
    steps. A weight is at most 8, so neither part can overflow if `budget` is at most 2**27.
    """
    row_buffer, sums = np.empty(33, np.int64), np.empty((2, 2, SLOT_COUNT), np.int64)
    low = high = steps = 0
    while steps < budget:
        if workspace.cursor[MAX_ROWS_LEFT] >= 0:
            steps += search_queues(workspace, budget - steps)
            continue
        index, colour = divmod(workspace.cursor[SEARCHES_STARTED], 2)
        if index and not colour:
            previous = subproblems[index - 1]
            new_low, new_high = _multiply_histograms(previous, tables, workspace.histograms, sums)
            low, high = low + new_low, high + new_high
            odd_count = previous["odd_stop"] - previous["odd_start"]
            budget -= SLOT_COUNT * (odd_count + 4 * len(row_buffer))
        if index == len(subproblems):
            return True, low, high, steps
        rows = row_buffer[: _list_rows(subproblems[index], colour, tables, row_buffer)]
        _fill_masks(rows, colour, tables, workspace.masks)
        _enqueue_roots(subproblems[index], rows, colour, tables, workspace)
        workspace.cursor[SEARCHES_STARTED] += 1
    return False, low, high, steps
