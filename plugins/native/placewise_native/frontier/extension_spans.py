"""Describes the fields of a model's extension in the terms of the width estimate."""

from collections.abc import Iterator, Mapping, Sequence
from math import log2
from typing import NamedTuple

import placewise as pw
from placewise_native.frontier.component_labels import list_vertex_spans
from placewise_native.frontier.reduced_extension import Extension

SUM_ENTROPY = 0.62
"""The entropy of a partial sum, as a fraction of the logarithm of its number of values."""
SELECTION_ENTROPY, PARTITION_ENTROPY = 0.8, 0.5
"""For a frontier vertex: the entropy of being selected, and that of its label."""
LABEL_BITS = 4


class FieldSpan(NamedTuple):
    """A field that is part of the state after each position from `first` to before `last`.

    Attributes:
        entropy: Its contribution to the logarithm of the width.
        bit_length: Its contribution to the size of a state.
        inputs: The positions of the variables that determine it. If there are none, it depends on
            so many that it counts as independent of the rest of the state.
    """

    first: int
    last: int
    entropy: float
    bit_length: int
    inputs: Sequence[int]


def iter_field_spans(
    extension: Extension, position_of: Mapping[int, int], placement_count: int
) -> Iterator[FieldSpan]:
    """Yield the spans of `extension`. `position_of` has each variable's index in the order."""

    def make_span(literals: Sequence[int], max_sum: int) -> FieldSpan:
        positions = [position_of[pw.get_variable(literal)] for literal in literals]
        bit_count = min(log2(1 + max_sum), len(literals) - 1)
        is_independent = len(literals) > max(placement_count / 2, 8)
        entropy = bit_count if is_independent else bit_count * SUM_ENTROPY
        inputs = () if is_independent else positions
        return FieldSpan(min(positions), max(positions), entropy, max_sum.bit_length() + 1, inputs)

    for literals, coefficients, lo, hi, *_ in extension.linear_constraints:
        # The distinct partial sums, counted by the true literals or by the false ones.
        total = sum(coefficients)
        yield make_span(literals, min(hi if hi < total else lo, total - (lo or hi)))
    for variable, literals, coefficients, threshold, *_ in extension.definitions:
        max_sum = max(min(threshold, sum(coefficients) - threshold + 1), 0)
        yield make_span([variable, *literals], max_sum)
    for constraint in extension.connectivities:
        for first, last in list_vertex_spans(constraint, position_of):
            yield FieldSpan(first, last, SELECTION_ENTROPY, 0, [first])
            yield FieldSpan(first, last, PARTITION_ENTROPY, LABEL_BITS, ())
