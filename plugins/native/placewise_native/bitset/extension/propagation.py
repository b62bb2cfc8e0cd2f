"""Propagates the whole extension to a fixpoint: inequalities, cuts and connectivity."""

from placewise_native.bitset.bitset_ops import Pointer, add_offset, count_common
from placewise_native.bitset.extension.tables import CUT_WORDS, QUEUE_HEAD, TRAIL_LENGTH, Extension
from placewise_native.bitset.extension.trail import (
    WORK_PER_TERM,
    enqueue_literal,
    import_frame,
    propagate_queue,
    truncate_trail,
)
from placewise_native.bitset.state import WORK, Workspace
from placewise_native.bitset.tables import ModelTables
from placewise_native.intrinsics import find_lowest_bit
from placewise_native.jit import compile_inline


@compile_inline
def propagate_extension(
    tables: ModelTables, workspace: Workspace, extension: Extension, frame: Pointer, depth: int
) -> bool:
    """Backtrack to `frame`, which is at `depth`, and propagate. Return False on a failure."""
    counters = extension.counters
    truncate_trail(tables, extension, extension.trail_lengths[depth])
    while True:
        import_frame(tables, extension, frame)
        if not propagate_queue(tables, workspace, extension, frame):
            return False
        if is_synchronized(tables, extension, frame):
            if not _propagate_cuts(workspace, extension):
                return False
            if counters[QUEUE_HEAD] == counters[TRAIL_LENGTH]:
                graph = extension.graphs
                for _ in range(extension.graph_count):
                    if not _propagate_connectivity(workspace, extension, graph):
                        return False
                    graph = add_offset(graph, 2 + graph[0] * (1 + graph[1]))
            if counters[QUEUE_HEAD] == counters[TRAIL_LENGTH]:
                extension.trail_lengths[depth] = counters[TRAIL_LENGTH]
                return True


@compile_inline
def is_synchronized(tables: ModelTables, extension: Extension, frame: Pointer) -> bool:
    """Return whether the extension has propagated every assignment of `frame`."""
    unassigned, word_count = extension.unassigned, tables.variable_words
    common_count = count_common(unassigned, frame, word_count)
    return bool(common_count == count_common(unassigned, unassigned, word_count))


@compile_inline
def _propagate_cuts(workspace: Workspace, extension: Extension) -> bool:
    """Enqueue the last literal of each unit cut. Return False if a cut is false."""
    cuts, start = extension.cuts, 0
    while start < extension.counters[CUT_WORDS]:
        index, stop, open_count, open_literal = start + 1, start + 1 + cuts[start], 0, 0
        while index < stop and open_count < 2:
            if not extension.is_true[cuts[index] ^ 1]:
                open_count, open_literal = open_count + 1, cuts[index]
            index += 1
        workspace.counters[WORK] += WORK_PER_TERM * (index - start)
        if open_count == 0:
            return False
        if open_count == 1:
            enqueue_literal(extension, open_literal)
        start = stop
    return True


@compile_inline
def _propagate_connectivity(workspace: Workspace, extension: Extension, graph: Pointer) -> bool:
    """Set false each vertex that a true one cannot reach. Return False if such a vertex is true."""
    vertex_count, word_count = graph[0], graph[1]
    literals, neighbours = add_offset(graph, 2), add_offset(graph, 2 + vertex_count)
    unreached, queue = extension.vertex_scratch, add_offset(extension.vertex_scratch, word_count)
    source = -1
    for word in range(word_count):
        bits = 0
        for vertex in range(64 * word, min(64 * word + 64, vertex_count)):
            bits |= (1 - extension.is_true[literals[vertex] ^ 1]) << (vertex & 63)
            source = vertex if extension.is_true[literals[vertex]] else source
        unreached[word] = bits
    workspace.counters[WORK] += WORK_PER_TERM * vertex_count * (1 + word_count)
    if source < 0:
        return True
    unreached[source >> 6] ^= 1 << (source & 63)
    queue[0], head, length = source, 0, 1
    while head < length:
        for word in range(word_count):
            bits = neighbours[queue[head] * word_count + word] & unreached[word]
            unreached[word] ^= bits
            while bits:
                queue[length] = 64 * word + find_lowest_bit(bits)
                bits, length = bits & bits - 1, length + 1
        head += 1
    for word in range(word_count):
        bits = unreached[word]
        while bits:
            literal = literals[64 * word + find_lowest_bit(bits)]
            if extension.is_true[literal]:
                return False
            enqueue_literal(extension, literal ^ 1)
            bits &= bits - 1
    return True
