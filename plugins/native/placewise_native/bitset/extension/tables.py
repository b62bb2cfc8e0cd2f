"""The arrays of the extension, and how they are built.

Literal 2v means that variable v is true, and 2v + 1 that it is false. The variable after the
model's last is a constant. Its true literal starts the trail, and wakes every inequality.
"""

from collections.abc import Iterable, Sequence
from itertools import accumulate, chain
from typing import Any, NamedTuple, TypeGuard

import numpy as np

import placewise as pw
from placewise_native.arrays import Int64Array
from placewise_native.bitset.bitset_ops import count_words
from placewise_native.bitset.extension.inequalities import Inequality, LoweredConstraints
from placewise_native.bitset.table_builder import check_table_bytes

MAX_CUT_WORDS = 4096
TRAIL_LENGTH, QUEUE_HEAD, CUT_WORDS = range(3)
"""The indices of `Extension.counters`. The trail is propagated up to QUEUE_HEAD."""


class Extension(NamedTuple):
    """Each array is flat, and becomes a pointer inside the kernel. `copy_state` names the mutable.

    A term is two items: a literal or an inequality, and a coefficient.
    """

    term_offsets: Any
    terms: Any
    """The terms of each inequality, in CSR form, by decreasing coefficient."""
    occurrence_offsets: Any
    occurrences: Any
    """For each literal, the terms of the inequalities that contain its negation, in CSR form."""
    pair_offsets: Any
    pairs: Any
    """The pairs of literals of each pair group, in CSR form."""
    partner_offsets: Any
    partners: Any
    """For each literal in CSR form, its pairs: the other literal, the group, the pair's offset."""
    graph_count: int
    graphs: Any
    """For each connectivity constraint in turn: its vertex count, the words in a bitset of
    vertices, each vertex's literal, and each vertex's bitset of neighbours.
    """
    counters: Any
    margins: Any
    """For each inequality, its slack minus its maximum coefficient. If negative, it propagates."""
    witnesses: Any
    """For each pair group, the offset of the pair that was last true. It needs no undoing."""
    is_true: Any
    """For each literal, 1 if it is on the trail."""
    trail: Any
    trail_lengths: Any
    """For each depth, the length of the part of the trail that the frame there implies."""
    unassigned: Any
    """The bitset of the placement variables that are not in the propagated part of the trail."""
    vertex_scratch: Any
    """A temporary bitset of vertices, and then a queue of them."""
    cuts: Any
    """Clauses from `GlobalConstraint.explain`, each as its length and then its literals."""

    def copy_state(self) -> Extension:
        """Return an extension for one search, which shares the read-only arrays with this one."""
        mutable = self._fields[self._fields.index("counters") :]
        return self._replace(**{name: getattr(self, name).copy() for name in mutable})

    def add_cut(self, literals: Sequence[int]) -> None:
        """Store the clause `literals` in front of the others, and drop the oldest that overflow."""
        cut = [len(literals), *encode_literals(literals)]
        stored, length = self.cuts[: self.counters[CUT_WORDS]].tolist(), 0
        cuts = cut + stored
        while length < len(cuts) and length + 1 + cuts[length] <= len(self.cuts):
            length += 1 + cuts[length]
        self.cuts[:length], self.counters[CUT_WORDS] = cuts[:length], length


def is_propagated(constraint: pw.GlobalConstraint) -> TypeGuard[pw.Connectivity]:
    """Return whether the kernel enforces `constraint`. A subclass may have another meaning."""
    return type(constraint) is pw.Connectivity


def encode_literals(literals: Iterable[int]) -> Int64Array:
    """Return the model's `literals` in the numbering of the extension."""
    array = np.fromiter(literals, np.int64)
    return np.where(array >= 0, 2 * array, 2 * ~array + 1)


def build_extension(model: pw.Model, lowered: LoweredConstraints, tick: pw.Tick) -> Extension:
    """Return the extension with nothing propagated. Raise Declined if it is too large."""
    constant = 2 * model.variable_count
    inequalities = [
        Inequality([*literals, ~model.variable_count], [*coefficients, 0], threshold)
        for literals, coefficients, threshold in lowered.inequalities
    ]
    tick()
    offsets, owners, literals = _flatten_literals([item.literals for item in inequalities])
    coefficients = np.fromiter(chain.from_iterable(row for _, row, _ in inequalities), np.int64)
    tick()
    pair_offsets, groups, pairs = _flatten_literals([[*chain(*row)] for row in lowered.pair_groups])
    indices = np.arange(len(pairs))
    partners = pairs[indices ^ 1], groups, indices & ~1
    propagated = [*filter(is_propagated, model.global_constraints)]
    check_table_bytes(sum(len(constraint.literals) ** 2 // 8 for constraint in propagated))
    graphs = [_build_graph(constraint, tick) for constraint in propagated]
    scratch_length = max((graph[0] + graph[1] for graph in graphs), default=0)
    has_cuts = len(graphs) < len(model.global_constraints)
    return Extension(
        2 * offsets,
        np.stack([literals, coefficients], 1)[np.lexsort((-coefficients, owners))].ravel(),
        *_group_by_literal(literals ^ 1, (owners, coefficients), constant + 2),
        pair_offsets,
        pairs,
        *_group_by_literal(pairs, partners, constant + 2),
        graph_count=len(graphs),
        graphs=np.concatenate([np.empty(0, np.int64), *graphs]),
        counters=np.array([1, 0, 0], np.int64),
        margins=np.array([sum(row) - lo - max(row) for _, row, lo in inequalities], np.int64),
        witnesses=pair_offsets[:-1],
        is_true=(np.arange(constant + 2) == constant).astype(np.int64),
        trail=np.full(model.variable_count + 1, constant, np.int64),
        trail_lengths=np.ones(model.size + 2, np.int64),
        unassigned=pack_bits(np.arange(model.size), count_words(model.size)),
        vertex_scratch=np.empty(scratch_length, np.int64),
        cuts=np.empty((MAX_CUT_WORDS + model.variable_count) * has_cuts, np.int64),
    )


def _flatten_literals(rows: list[Sequence[int]]) -> tuple[Int64Array, Int64Array, Int64Array]:
    """Return the CSR offsets of `rows`, and for each of their literals its row and its code."""
    offsets = np.fromiter(accumulate(map(len, rows), initial=0), np.int64)
    row_indices = np.repeat(np.arange(len(rows)), np.diff(offsets))
    return offsets, row_indices, encode_literals(chain.from_iterable(rows))


def _group_by_literal(
    literals: Int64Array, columns: Sequence[Int64Array], literal_count: int
) -> tuple[Int64Array, Int64Array]:
    """Return the CSR offsets and items that list row i of `columns` under `literals[i]`."""
    ends = len(columns) * np.bincount(literals, minlength=literal_count).cumsum()
    return np.append(0, ends), np.stack(columns, 1)[np.argsort(literals, stable=True)].ravel()


def _build_graph(constraint: pw.Connectivity, tick: pw.Tick) -> Int64Array:
    tick()
    vertex_count = len(constraint.literals)
    word_count = -(-vertex_count // 64)
    first, second = np.array(constraint.edges, np.int64).reshape(-1, 2).T
    arcs = np.concatenate([64 * word_count * first + second, 64 * word_count * second + first])
    neighbours = pack_bits(arcs, vertex_count * word_count)
    header = np.array([vertex_count, word_count], np.int64)
    return np.concatenate([header, encode_literals(constraint.literals), neighbours])


def pack_bits(indices: Int64Array, word_count: int) -> Int64Array:
    """Return the bitset of `indices`."""
    bitset = np.zeros(word_count, np.int64)
    np.bitwise_or.at(bitset, indices >> 6, 1 << (indices & 63))
    return bitset
