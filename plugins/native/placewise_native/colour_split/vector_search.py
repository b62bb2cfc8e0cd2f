"""Counts one colour's placements by their odd columns, with vectorised forward checking.

A node is a key and the 16-bit domain of each unfilled row, two domains per 32-bit word. The key is
an index into the histograms. Placing a queen ANDs each word with a mask that is looked up by the
queen's column, and a node is discarded as soon as any domain is empty.

There is one queue of nodes for each number of unfilled rows, so the last rows, which take nearly
all the time, move the fewest words. Rows are indexed from the last to be filled, and those of even
index use the high half of their word.
"""

from typing import NamedTuple

import numpy as np

from placewise_native.arrays import Int64Array, UInt32Array, allocate_aligned
from placewise_native.intrinsics import popcount
from placewise_native.jit import compile_inline
from placewise_native.vector_ops import (
    LANE_COUNT,
    broadcast,
    compress_store,
    find_lowest_bits,
    find_nonzero_lanes,
    load_vector,
    look_up_lanes,
)

HIGH_WATERMARK, LOW_WATERMARK = 256, 64
WORDS_PER_NODE, POSITION_COUNT = 17, 16
WORD_STRIDE = 2 * HIGH_WATERMARK + 48
QUEUE_STRIDE = WORDS_PER_NODE * WORD_STRIDE
LOW_HALF, HIGH_HALF = 0xFFFF, 0xFFFF0000
SEARCHES_STARTED, ROWS_LEFT, MAX_ROWS_LEFT = range(3)


class QueueWorkspace(NamedTuple):
    """The arrays that the search writes to."""

    histograms: UInt32Array
    """The number of placements for each colour, mask of unused odd columns, and slot."""
    queues: UInt32Array
    """For each number of rows left, a queue as a structure of arrays. Word 0 is the key."""
    sizes: Int64Array
    """The number of nodes in each queue."""
    masks: UInt32Array
    """For each queue, word and queen position, the bits of the word that the queen leaves set."""
    cursor: Int64Array
    """The number of searches started, the current queue, and the highest queue not exhausted."""

    @classmethod
    def allocate(cls, n: int, counter_count: int) -> QueueWorkspace:
        """Return a workspace for `n` rows, with `counter_count` counters in its histograms."""
        word_count = (n + 1) * WORDS_PER_NODE
        histograms, queues, masks = (
            allocate_aligned(length, np.uint32, np.zeros)
            for length in (counter_count, word_count * WORD_STRIDE, word_count * POSITION_COUNT)
        )
        sizes, cursor = np.zeros(n + 1, np.int64), np.array([0, -1, -1], np.int64)
        return cls(histograms, queues, sizes, masks, cursor)


@compile_inline
def get_mask_offset(rows_left: int, word: int) -> int:
    """Return the index in `masks` of the entry for position 0 of this queue and word."""
    return (rows_left * WORDS_PER_NODE + word) * POSITION_COUNT


@compile_inline
def _expand_nodes(
    workspace: QueueWorkspace, rows_left: int, start: int, size: int, child_count: int
) -> tuple[int, int]:
    """Create one child of each node from `start` to `size`. Return both queues' new sizes."""
    queues, masks = workspace.queues, workspace.masks
    queue, child_queue = rows_left * QUEUE_STRIDE, (rows_left - 1) * QUEUE_STRIDE
    parent_count, top_word, child_words = start, (rows_left + 1) // 2, rows_left // 2 + 1
    for node in range(start, size, LANE_COUNT):
        active_lanes = (1 << min(size - node, LANE_COUNT)) - 1
        free = load_vector(queues, queue + top_word * WORD_STRIDE + node)
        untried, positions = free & (free - broadcast(1)), find_lowest_bits(free)
        row_untried = untried & broadcast(HIGH_HALF if rows_left % 2 else LOW_HALF)
        parent_lanes, child_lanes = find_nonzero_lanes(row_untried) & active_lanes, active_lanes
        for word in range(1, child_words):
            parent = load_vector(queues, queue + word * WORD_STRIDE + node)
            child = parent & look_up_lanes(masks, get_mask_offset(rows_left, word), positions)
            child_lanes &= find_nonzero_lanes(child & broadcast(HIGH_HALF))
            if word < top_word:
                child_lanes &= find_nonzero_lanes(child & broadcast(LOW_HALF))
        for word in range(top_word + 1):
            is_top = word == top_word
            parent = free if is_top else load_vector(queues, queue + word * WORD_STRIDE + node)
            parent_index = queue + word * WORD_STRIDE + parent_count
            compress_store(queues, parent_index, untried if is_top else parent, parent_lanes)
            if word < child_words:
                child = parent & look_up_lanes(masks, get_mask_offset(rows_left, word), positions)
                child_index = child_queue + word * WORD_STRIDE + child_count
                compress_store(queues, child_index, child, child_lanes)
        parent_count += popcount(parent_lanes)
        child_count += popcount(child_lanes)
    return parent_count, child_count


@compile_inline
def _drain_queue(workspace: QueueWorkspace, rows_left: int, min_size: int) -> int:
    """Expand a queue until it is below `min_size` or the next one is full. Return the steps."""
    size, child_count, steps = workspace.sizes[rows_left], workspace.sizes[rows_left - 1], 0
    while size >= min_size and child_count < HIGH_WATERMARK:
        start = max(size - HIGH_WATERMARK, 0)
        steps += size - start
        size, child_count = _expand_nodes(workspace, rows_left, start, size, child_count)
    workspace.sizes[rows_left], workspace.sizes[rows_left - 1] = size, child_count
    return steps


@compile_inline
def search_queues(workspace: QueueWorkspace, step_budget: int) -> int:
    """Search for about `step_budget` steps, or until the queues are empty. Return the steps.

    It descends when the next queue reaches HIGH_WATERMARK, and ascends when the current one falls
    below LOW_WATERMARK.
    """
    rows_left, max_rows_left = workspace.cursor[ROWS_LEFT], workspace.cursor[MAX_ROWS_LEFT]
    steps = 0
    while max_rows_left >= 0 and steps < step_budget:
        min_size = 1 if rows_left == max_rows_left else LOW_WATERMARK
        if rows_left == 0:
            for node in range(np.uint64(workspace.sizes[0])):
                workspace.histograms[workspace.queues[node]] += 1
            workspace.sizes[0] = 0
        elif rows_left == 1:  # with a constant, the compiler unrolls the loops over the words
            steps += _drain_queue(workspace, 1, min_size)
        elif rows_left == 2:
            steps += _drain_queue(workspace, 2, min_size)
        elif rows_left == 3:
            steps += _drain_queue(workspace, 3, min_size)
        elif rows_left == 4:
            steps += _drain_queue(workspace, 4, min_size)
        elif rows_left == 5:
            steps += _drain_queue(workspace, 5, min_size)
        elif rows_left == 6:
            steps += _drain_queue(workspace, 6, min_size)
        else:
            steps += _drain_queue(workspace, rows_left, min_size)
        if rows_left and workspace.sizes[rows_left - 1] >= HIGH_WATERMARK:
            rows_left -= 1
        elif rows_left == max_rows_left:
            max_rows_left = rows_left = rows_left - 1
        else:
            rows_left += 1
    workspace.cursor[ROWS_LEFT], workspace.cursor[MAX_ROWS_LEFT] = rows_left, max_rows_left
    return steps
