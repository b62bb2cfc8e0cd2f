"""The state field of a `Connectivity` constraint: a component label for each frontier vertex.

A vertex is on the frontier from its assignment until that of its last neighbour. Its label is 0 if
it is not selected, and components are numbered from 1 in order of appearance, so that equal
partitions have equal bits. Once a component has left the frontier, the field is `COMPLETE`.
"""

from collections.abc import Mapping
from typing import NamedTuple

import placewise as pw
from placewise_native.frontier.sum_fields import Field, FieldPlan

COMPLETE = 1
"""The lowest bit, below the labels: the only component is complete, so no vertex may follow."""
_NEW_LABEL = -1


class ComponentField(NamedTuple):
    """Adds one vertex to the frontier, which is selected if its variable equals `polarity`.

    A slot is an index in the frontier, in which the new vertex comes last.

    Attributes:
        label_bits: The bit length of a label.
        slot_count: The size of the frontier before this vertex.
        adjacent_slots: The neighbours of this vertex.
        kept_slots: The vertices that still have an undecided neighbour afterwards.
        is_last: Whether no vertex follows.
    """

    polarity: bool
    label_bits: int
    slot_count: int
    adjacent_slots: list[int]
    kept_slots: list[int]
    is_last: bool

    def compute_next(self, bits: int, value: bool) -> int | None:
        is_selected = value == self.polarity
        if bits == COMPLETE:
            next_bits = None if is_selected else COMPLETE
        else:
            next_bits = self._pack_labels(self._add_vertex(bits >> 1, is_selected))
        return 0 if self.is_last and next_bits else next_bits

    def _add_vertex(self, packed: int, is_selected: bool) -> list[int]:
        """Return the label of each slot, after merging the components that the vertex joins."""
        step, mask = self.label_bits, (1 << self.label_bits) - 1
        labels = [packed >> shift & mask for shift in range(0, self.slot_count * step, step)]
        if not is_selected:
            return [*labels, 0]
        joined = {labels[slot] for slot in self.adjacent_slots} - {0}
        return [*[_NEW_LABEL if label in joined else label for label in labels], _NEW_LABEL]

    def _pack_labels(self, labels: list[int]) -> int | None:
        """Return the bits of the kept slots, or None if a component is cut off from another."""
        renumbered, bits, shift, step = {0: 0}, 0, 1, self.label_bits
        for slot in self.kept_slots:
            bits |= renumbered.setdefault(labels[slot], len(renumbered)) << shift
            shift += step
        component_count = len({0, *labels}) - 1
        if component_count == len(renumbered) - 1:
            return bits
        return COMPLETE if component_count == 1 else None


def list_vertex_spans(
    constraint: pw.Connectivity, position_of: Mapping[int, int]
) -> list[tuple[int, int]]:
    """Return each vertex's position in the order, and the position where it leaves the frontier."""
    positions = [position_of[pw.get_variable(literal)] for literal in constraint.literals]
    return [
        (position, max([position, *map(positions.__getitem__, neighbours)]))
        for position, neighbours in zip(positions, constraint.neighbours, strict=True)
    ]


def plan_connectivity(constraint: pw.Connectivity, position_of: Mapping[int, int]) -> FieldPlan:
    """Return the fields of `constraint`. `position_of` has each variable's index in the order."""
    spans = list_vertex_spans(constraint, position_of)
    vertices = sorted(range(len(spans)), key=spans.__getitem__)
    frontiers: list[list[int]] = [[]]
    for vertex in vertices:
        position = spans[vertex][0]
        frontiers.append(
            [other for other in (*frontiers[-1], vertex) if spans[other][1] > position]
        )
    max_slot_count = max(map(len, frontiers))
    label_bits, fields = max_slot_count.bit_length() or 1, dict[int, Field]()
    for vertex, before, after in zip(vertices, frontiers, frontiers[1:], strict=False):
        slot_of = {other: slot for slot, other in enumerate([*before, vertex])}
        literal = constraint.literals[vertex]
        fields[pw.get_variable(literal)] = ComponentField(
            polarity=literal >= 0,
            label_bits=label_bits,
            slot_count=len(before),
            adjacent_slots=[
                slot_of[other] for other in constraint.neighbours[vertex] if other in slot_of
            ],
            kept_slots=[slot_of[other] for other in after],
            is_last=vertex == vertices[-1],
        )
    return FieldPlan(1 + max_slot_count * label_bits, fields)
