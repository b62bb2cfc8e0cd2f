"""The colour split of `colour_split.kernel` in CUDA: a warp per subproblem and slot.

The warp builds a histogram of the white placements by their odd columns, and each black placement
then adds its counter to the total. Each of the 32 lanes holds one node and places one queen per
round. If both the child and the parent have untried positions, the parent is pushed onto a shared
pool, from which idle lanes pop.

A node is four words: its occupied columns, antidiagonals and diagonals, and a `state` with its
depth in the high half and its row's untried positions in the low half. The three masks are kept
rotated, so that the current row's lines are in their low bits.

Numba widens every result to 64 bits, which is slow on a GPU; the `uint32` calls narrow it again.

Arrays in global memory:
    subproblems, even_colourings, odd_colourings: Records of `colour_split.partition`.
    bins: For each colour and mask of used odd columns, an index into the histogram. Bin 0 collects
        the placements that cannot be part of a solution.
    row_table: For each colour and lane, a row and its domain, in fill order and padded with -1.
    totals: The rows LOW_SUM and HIGH_SUM (`low + (high << 32)` solutions), STEPS and ROUNDS, which
        holds the longest search's number of rounds.

Arrays in shared memory:
    states: For each depth, the next row's `state` before attacks are removed.
    rotations: For each depth, the rotation of each mask to the next row, one per byte.
    pool: A stack of nodes, as a structure of arrays.
    histogram: The weighted number of white placements in each bin.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

from numba import cuda, int32, uint32, uint64

from placewise_native.cache import compile_with_cache
from placewise_native.colour_split.colour_classes import BLACK, WHITE

WARP_SIZE, FULL_MASK, LOW_HALF = 32, 0xFFFFFFFF, 0xFFFF
POOL_CAPACITY = 256
POOL_WATERMARK = POOL_CAPACITY - 2 * WARP_SIZE
"""Above this pool size only lane 0 works, which can push at most one node per row."""
LOW_SUM, HIGH_SUM, STEPS, ROUNDS = range(4)
SHARD_COUNT = 1024
"""The number of columns of `totals`, which reduces contention on its atomic additions."""

DeviceArray = Any


def compile_device_function[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` into each CUDA kernel that calls it."""
    return cast(Function, cuda.jit(device=True, forceinline=True)(function))


@compile_device_function
def _load_rows(
    subproblem: DeviceArray,
    white_columns: int,
    colour: int,
    row_table: DeviceArray,
    states: DeviceArray,
    rotations: DeviceArray,
) -> int:
    """Fill `states` and `rotations` for the rows of `colour`. Return the last depth."""
    lane = cuda.threadIdx.x
    row, domain = row_table[colour, lane, 0], row_table[colour, lane, 1]
    white_rows = subproblem["odd_rows"] if row & 1 else subproblem["even_rows"]
    has_colour = row >= 0 and white_rows >> (row >> 1) & 1 != colour
    row_lanes = cuda.ballot_sync(FULL_MASK, has_colour)
    states[lane], rotations[lane] = 0, 16  # after the last row, the odd columns are lowest
    cuda.syncwarp(FULL_MASK)
    if has_colour:
        depth, is_odd = cuda.popc(uint32(row_lanes & (1 << lane) - 1)), (row + colour) & 1
        states[depth] = domain & (LOW_HALF if is_odd else white_columns ^ -colour) | depth + 1 << 16
        rotations[depth] = 16 * is_odd | (row + is_odd) >> 1 << 8 | (30 - row + is_odd) >> 1 << 16
    cuda.syncwarp(FULL_MASK)
    rotation = 0x202020 + rotations[lane] - (rotations[lane - 1] if lane else 0)  # now relative
    cuda.syncwarp(FULL_MASK)
    rotations[lane] = rotation
    cuda.syncwarp(FULL_MASK)
    return uint32(cuda.popc(uint32(row_lanes)))  # type: ignore[no-any-return]


@compile_device_function
def _rotate_right(mask: int, shift: int) -> int:
    doubled = uint64(uint32(mask)) << uint64(32) | uint64(uint32(mask))
    return uint32(doubled >> uint64(shift & 31))  # type: ignore[no-any-return]


@compile_device_function
def _search_colour(
    colour: int, last_depth: int, shared: DeviceArray, bins: DeviceArray
) -> tuple[int, int, int]:
    """Return this lane's sum of the counters that it looked up, its steps, and the rounds."""
    (states, rotations, pool, histogram), lane = shared, uint32(cuda.threadIdx.x)
    lower_lanes = uint32((1 << lane) - 1)
    # The root has a dummy row with one position, whose queen cancels these 1 bits.
    columns = antidiagonals = diagonals = uint32(1)
    state, pool_size = uint32(lane == 0), int32(0)
    solutions, steps, rounds = uint64(0), uint32(0), uint32(0)
    while pool_size > int32(-WARP_SIZE):
        pool_size, rounds = max(pool_size, int32(0)), uint32(rounds + 1)
        free = (
            uint32(state & LOW_HALF)
            if (pool_size <= int32(POOL_WATERMARK)) | (lane == 0)
            else uint32(0)
        )
        bit, depth = uint32(free & -free), uint32(state >> 16)
        rotation, state, steps = rotations[depth], uint32(state ^ bit), uint32(steps + (bit != 0))
        new_columns = _rotate_right(columns ^ bit, rotation)
        new_antidiagonals = _rotate_right(antidiagonals ^ bit, rotation >> 8)
        new_diagonals = _rotate_right(diagonals ^ bit, rotation >> 16)
        new_state = uint32(
            states[depth] & ~((new_columns | new_antidiagonals | new_diagonals) & LOW_HALF)
        )
        if (bit != 0) & (depth == last_depth):
            bin_index = bins[uint32(new_columns & LOW_HALF)]
            if colour == WHITE:
                cuda.atomic.add(histogram, bin_index, uint32(1))
            else:
                solutions += histogram[bin_index]
        has_child, has_untried = (bit != 0) & (new_state & LOW_HALF != 0), state & LOW_HALF != 0
        push_lanes = uint32(cuda.ballot_sync(FULL_MASK, has_child & has_untried))
        pop_lanes = uint32(cuda.ballot_sync(FULL_MASK, not (has_child | has_untried)))
        if has_child & has_untried:
            index = uint32(pool_size + cuda.popc(uint32(push_lanes & lower_lanes)))
            pool[0, index], pool[1, index], pool[2, index], pool[3, index] = (
                columns,
                antidiagonals,
                diagonals,
                state,
            )
        if has_child:
            columns, antidiagonals, diagonals, state = (
                new_columns,
                new_antidiagonals,
                new_diagonals,
                new_state,
            )
        pool_size = int32(pool_size + int32(cuda.popc(push_lanes)) - int32(cuda.popc(pop_lanes)))
        cuda.syncwarp(FULL_MASK)
        pop_index = int32(pool_size + int32(cuda.popc(uint32(pop_lanes & lower_lanes))))
        if (not (has_child | has_untried)) & (pop_index >= 0):
            index = uint32(pop_index)
            columns, antidiagonals, diagonals, state = (
                pool[0, index],
                pool[1, index],
                pool[2, index],
                pool[3, index],
            )
        cuda.syncwarp(FULL_MASK)
    return solutions, steps, rounds


@partial(compile_with_cache, cuda.jit, target=repr(cuda.get_current_device().compute_capability))
def count_subproblems(
    subproblems: DeviceArray,
    even_colourings: DeviceArray,
    odd_colourings: DeviceArray,
    bins: DeviceArray,
    row_table: DeviceArray,
    totals: DeviceArray,
) -> None:
    """Add the solutions of `subproblems` to `totals`. The grid is subproblems by slots."""
    subproblem, lane = subproblems[cuda.blockIdx.x], cuda.threadIdx.x
    if subproblem["even_start"] + cuda.blockIdx.y >= subproblem["even_stop"]:
        return
    even, odd_count = (
        even_colourings[subproblem["even_start"] + cuda.blockIdx.y],
        subproblem["odd_stop"] - subproblem["odd_start"],
    )
    states, rotations = cuda.shared.array(WARP_SIZE, uint32), cuda.shared.array(WARP_SIZE, uint32)
    histogram = cuda.shared.array(0, uint32)
    shared = states, rotations, cuda.shared.array((4, POOL_CAPACITY), uint32), histogram
    for index in range(lane, odd_count + 1, WARP_SIZE):
        histogram[index] = 0
    last_depth = _load_rows(subproblem, even["white_lines"], WHITE, row_table, states, rotations)
    _, white_steps, white_rounds = _search_colour(WHITE, last_depth, shared, bins[WHITE])
    histogram[0] = 0
    for index in range(lane, odd_count, WARP_SIZE):
        rank = max(even["rank"], odd_colourings[subproblem["odd_start"] + index]["rank"])
        histogram[index + 1] *= (rank < subproblem["rank"]) + (rank <= subproblem["rank"])
    last_depth = _load_rows(subproblem, even["white_lines"], BLACK, row_table, states, rotations)
    solutions, black_steps, black_rounds = _search_colour(BLACK, last_depth, shared, bins[BLACK])
    weight, shard = (
        subproblem["weight"] * even["weight"],
        (cuda.blockIdx.x * WARP_SIZE + lane) % SHARD_COUNT,
    )
    cuda.atomic.add(totals, (LOW_SUM, shard), weight * uint32(solutions))
    cuda.atomic.add(totals, (HIGH_SUM, shard), weight * uint32(solutions >> uint64(32)))
    cuda.atomic.add(totals, (STEPS, shard), white_steps + black_steps)
    cuda.atomic.max(totals, (ROUNDS, shard), max(white_rounds, black_rounds))
