"""Bitmask backtracking for n queens, vectorised by keeping a short queue of nodes per depth.

Each step loads a vector of nodes from one queue and places a queen on each node's lowest free
column. Parents with another free column are compressed back into that queue. Children with a free
column in each of their next three rows (forward checking) are compressed into the next queue. The
search descends when the next queue reaches HIGH_WATERMARK and ascends when the current one falls
below LOW_WATERMARK, so the lanes stay occupied and the queues stay in the L1 cache.

Arrays:
    subproblems: For each subproblem and row, the mask of the allowed columns.
    weights: For each subproblem, the number of solutions that each of its solutions represents.
    queues: One queue per depth, as a structure of arrays. A node's fields are the masks of the
        columns attacked along a column (COLUMNS) and each diagonal (LEFT, RIGHT), the untried
        columns of its row (FREE) and, when enumerating, its queens' columns at 5 bits each and
        six per word (PATH).
    sizes: The number of nodes in each queue.
    rows: For each depth, the row that it fills. Rows with a single allowed column are omitted.
    domains: For each row of the current subproblem, the allowed columns after propagation.
    cursor: Where to resume: the subproblem, its number of `rows`, the current depth and the
        smallest depth whose queue is not exhausted.
    output: A row of true variables for each solution.
"""

import numpy as np

from placewise_native.arrays import Int64Array, SolutionBatch, UInt32Array
from placewise_native.intrinsics import find_lowest_bit, popcount
from placewise_native.jit import compile_kernel
from placewise_native.vector_ops import (
    LANE_COUNT,
    broadcast,
    compress_store,
    find_lowest_bits,
    find_nonzero_lanes,
    load_vector,
)

HIGH_WATERMARK, LOW_WATERMARK = 256, 64
FIELD_STRIDE = 2 * HIGH_WATERMARK + 80
COLUMNS, LEFT, RIGHT, FREE, PATH = (field * FIELD_STRIDE for field in range(5))
QUEUE_STRIDE = PATH + 6 * FIELD_STRIDE
SUBPROBLEM, ROW_COUNT, DEPTH, MIN_DEPTH = range(4)

LookaheadRow = tuple[int, int]
"""A later row's distance from the current row, and its domain."""


def allocate_workspace(
    n: int,
) -> tuple[UInt32Array, Int64Array, Int64Array, Int64Array, Int64Array]:
    """Return the `queues`, `sizes`, `rows`, `domains` and `cursor` for a board of `n` rows."""
    sizes, rows, domains, cursor = np.zeros((4, n + 4), np.int64)
    cursor[SUBPROBLEM] = -1
    return np.empty((n + 1) * QUEUE_STRIDE, np.uint32), sizes, rows, domains, cursor


@compile_kernel
def _load_subproblem(subproblem: UInt32Array, domains: Int64Array, rows: Int64Array) -> int:
    """Propagate singleton domains. List the other `rows` and return their count, 0 on failure."""
    n, fixed_rows, row = len(subproblem), 0, 0
    for other in range(n):
        domains[other] = subproblem[other]
    while row < n:
        bit = domains[row]
        if bit == 0:
            return 0
        if bit & (bit - 1) or fixed_rows >> row & 1:
            row += 1
            continue
        for other in range(n):
            if other != row:
                domains[other] &= ~(bit | bit << abs(row - other) | bit >> abs(row - other))
        fixed_rows, row = fixed_rows | 1 << row, 0
    row_count = rows[0] = 0
    for other in range(n):
        if not fixed_rows >> other & 1:
            rows[row_count] = other
            row_count += 1
    return row_count if row_count else 1  # a solved subproblem is counted through row 0


@compile_kernel
def _get_lookahead_row(
    rows: Int64Array, domains: Int64Array, row_count: int, depth: int, offset: int
) -> LookaheadRow:
    """Return the row at `depth + offset`, or the last row if there are too few."""
    row = rows[min(depth + offset, row_count - 1)]
    return row - rows[depth], domains[row]


@compile_kernel
def _expand_nodes(
    queues: UInt32Array,
    depth: int,
    start: int,
    size: int,
    child_count: int,
    lookahead: tuple[LookaheadRow, LookaheadRow, LookaheadRow],
    path_words: int,
) -> tuple[int, int]:
    """Create one child of each node from `start` to `size`. Return both queues' new sizes."""
    queue, child_queue, parent_count = depth * QUEUE_STRIDE, (depth + 1) * QUEUE_STRIDE, start
    (next_distance, next_domain), second_row, third_row = lookahead
    ones, shift, next_domains = broadcast(1), broadcast(next_distance), broadcast(next_domain)
    for index in range(queue + start, queue + size, LANE_COUNT):
        remaining = queue + size - index
        active_lanes = (1 << (remaining if remaining < LANE_COUNT else LANE_COUNT)) - 1
        columns, free = load_vector(queues, COLUMNS + index), load_vector(queues, FREE + index)
        left, right = load_vector(queues, LEFT + index), load_vector(queues, RIGHT + index)
        untried = free & (free - ones)
        bit, parent_lanes = free ^ untried, find_nonzero_lanes(untried) & active_lanes
        compress_store(queues, queue + COLUMNS + parent_count, columns, parent_lanes)
        compress_store(queues, queue + LEFT + parent_count, left, parent_lanes)
        compress_store(queues, queue + RIGHT + parent_count, right, parent_lanes)
        compress_store(queues, queue + FREE + parent_count, untried, parent_lanes)
        columns, left, right = columns | bit, (left | bit) << shift, (right | bit) >> shift
        free = next_domains & ~(columns | left | right)
        child_lanes = find_nonzero_lanes(free) & active_lanes
        for distance, domain in (second_row, third_row):
            extra_shift = broadcast(distance - next_distance)
            child_lanes &= find_nonzero_lanes(
                broadcast(domain) & ~(columns | left << extra_shift | right >> extra_shift)
            )
        compress_store(queues, child_queue + COLUMNS + child_count, columns, child_lanes)
        compress_store(queues, child_queue + LEFT + child_count, left, child_lanes)
        compress_store(queues, child_queue + RIGHT + child_count, right, child_lanes)
        compress_store(queues, child_queue + FREE + child_count, free, child_lanes)
        for word in range(path_words):
            field = PATH + word * FIELD_STRIDE
            path = load_vector(queues, field + index)
            compress_store(queues, queue + field + parent_count, path, parent_lanes)
            if word == path_words - 1:
                offset = 5 * (depth - 6 * word)
                earlier_columns = path & broadcast((1 << offset) - 1)
                path = earlier_columns | find_lowest_bits(bit) << broadcast(offset)
            compress_store(queues, child_queue + field + child_count, path, child_lanes)
        parent_count += popcount(parent_lanes)
        child_count += popcount(child_lanes)
    return parent_count, child_count


@compile_kernel
def _write_solutions(
    queues: UInt32Array,
    last_depth: int,
    size: int,
    rows: Int64Array,
    domains: Int64Array,
    output: SolutionBatch,
    start: int,
) -> None:
    """Write the last queue to `output[start:]`. Each of its nodes has exactly one free column."""
    n, queue = output.shape[1], last_depth * QUEUE_STRIDE
    for node in range(size):
        for row in range(n):
            output[start + node, row] = row * n + find_lowest_bit(domains[row])
        for depth in range(last_depth):
            path = queues[queue + PATH + depth // 6 * FIELD_STRIDE + node]
            output[start + node, rows[depth]] = rows[depth] * n + (path >> 5 * (depth % 6) & 31)
        last_column = find_lowest_bit(queues[queue + FREE + node])
        output[start + node, rows[last_depth]] = rows[last_depth] * n + last_column


@compile_kernel
def resume_search(
    subproblems: UInt32Array,
    weights: Int64Array,
    queues: UInt32Array,
    sizes: Int64Array,
    rows: Int64Array,
    domains: Int64Array,
    cursor: Int64Array,
    output: SolutionBatch,
    node_budget: int,
) -> tuple[bool, int, int]:
    """Search about `node_budget` more nodes, and write solutions to `output` if it has rows.

    Return whether all `subproblems` are done, the weighted solution count and the node count.
    """
    subproblem, row_count = cursor[SUBPROBLEM], cursor[ROW_COUNT]
    depth, min_depth = cursor[DEPTH], cursor[MIN_DEPTH]
    is_enumerating, solutions, nodes = len(output) > 0, 0, 0
    while nodes < node_budget and not (is_enumerating and solutions + FIELD_STRIDE > len(output)):
        if min_depth == row_count:
            subproblem, depth, min_depth = subproblem + 1, 0, 0
            if subproblem == len(subproblems):
                return True, solutions, nodes
            row_count = _load_subproblem(subproblems[subproblem], domains, rows)
            queues[COLUMNS] = queues[LEFT] = queues[RIGHT] = 0
            queues[FREE], sizes[0] = domains[rows[0]], 1
            continue
        size, child_count = sizes[depth], sizes[depth + 1]
        if depth == row_count - 1:
            if is_enumerating:
                _write_solutions(queues, depth, size, rows, domains, output, solutions)
            solutions, nodes, size = solutions + size * weights[subproblem], nodes + size, 0
        path_words = depth // 6 + 1 if is_enumerating else 0
        lookahead = (
            _get_lookahead_row(rows, domains, row_count, depth, 1),
            _get_lookahead_row(rows, domains, row_count, depth, 2),
            _get_lookahead_row(rows, domains, row_count, depth, 3),
        )
        while size >= (1 if depth == min_depth else LOW_WATERMARK) and child_count < HIGH_WATERMARK:
            start = size - HIGH_WATERMARK if size > HIGH_WATERMARK else 0
            nodes += size - start
            size, child_count = _expand_nodes(
                queues, depth, start, size, child_count, lookahead, path_words
            )
        sizes[depth], sizes[depth + 1] = size, child_count
        if child_count >= HIGH_WATERMARK:
            depth += 1
        elif depth == min_depth:
            min_depth = depth = depth + 1
        else:
            depth -= 1
    cursor[SUBPROBLEM], cursor[ROW_COUNT] = subproblem, row_count
    cursor[DEPTH], cursor[MIN_DEPTH] = depth, min_depth
    return False, solutions, nodes
