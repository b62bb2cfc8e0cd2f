"""The forward pass of the transfer-matrix method.

It assigns one variable after another, and merges the partial solutions that have the same state
(see `transitions`). The states after each transition form a layer, whose size is its width.
"""

from collections import deque
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from math import isqrt
from typing import NamedTuple

import placewise as pw
from placewise_native.frontier.interchangeability import find_line_classes
from placewise_native.frontier.reduced_model import needs_counter, reduce_model
from placewise_native.frontier.state_layout import build_transitions
from placewise_native.frontier.transitions import Transition
from placewise_native.frontier.variable_order import iter_variable_orders
from placewise_native.frontier.width_estimate import estimate_width

type StateValue = tuple[int, int]
"""The best objective value of a state's partial solutions, and the number that have it.

If piece counts are separated, that number is a polynomial packed into one integer: coefficient k,
of `LayeredDP.coefficient_bits` bits, counts the partial solutions with k pieces.
"""
type Layer = dict[int, StateValue]

INITIAL_LAYER: Layer = {0: (0, 1)}
BASE_BYTES_PER_STATE = 240
BYTES_PER_TICK = 4_000_000
SECONDS_PER_STATE, SECONDS_PER_BYTE, SECONDS_PER_VARIABLE = 2e-7, 3e-10, 1e-5
EXTENSION_SLOWDOWN, CONNECTIVITY_SLOWDOWN = 2, 10
"""The factors on the time per state. A transition rarely sees the same component labels twice."""
SECONDS_PER_COUNTER, MAX_CACHED_COUNTERS = 2e-7, 16
"""A transition that reads more counters misses its cache, and updates each one for each state."""
MAX_OVERESTIMATE = 1000
"""The factor by which the estimated width may exceed the actual width."""


class OptimalCounts(NamedTuple):
    """The optimal objective value, and the nonzero counts of optimal solutions by piece count.

    If piece counts are not separated, the total is under the key 0.
    """

    objective: int
    counts: dict[int, int]


class LayeredDP:
    """The dynamic program of one problem, in the variable order with the lowest estimated cost."""

    def __init__(self, search: pw.Search, optimise: bool, by_pieces: bool, memory_mb: int) -> None:
        self.model = model = reduce_model(search.model, optimise, by_pieces)
        self.memory_mb, self.tick = memory_mb, search.tick
        plans = []
        for order in iter_variable_orders(search.problem, model):
            search.tick()
            line_classes = find_line_classes(model, order, search.tick)
            plans.append((estimate_width(model, order, line_classes), order, line_classes))
        best_plan = min(plans, key=lambda plan: plan[0].total_states)
        self.estimate, self.order, self.line_classes = best_plan
        self.stride = isqrt(len(self.order)) + 1
        """The distance between the layers that are stored for unranking."""
        max_pieces, count_bits = model.compute_count_bounds()
        self.coefficient_bits = 0 if model.piece_counts is None else count_bits
        self.value_bits = count_bits + self.coefficient_bits * max_pieces
        self.state_bytes = BASE_BYTES_PER_STATE + (self.estimate.state_bits + self.value_bits) // 7
        self.final_layer: Layer | None = {} if model.is_infeasible else None
        """None until a forward pass has finished."""

    @property
    def estimated_seconds(self) -> float:
        """The estimated time of one forward pass."""
        extra_bytes = self.state_bytes - BASE_BYTES_PER_STATE
        state_seconds = SECONDS_PER_STATE + SECONDS_PER_BYTE * extra_bytes
        counters = filter(needs_counter, self.model.constraints)
        counters_per_variable = sum(len(item.literals) for item in counters) / (
            len(self.order) or 1
        )
        state_seconds += SECONDS_PER_COUNTER * max(counters_per_variable - MAX_CACHED_COUNTERS, 0)
        if extension := self.model.extension:
            has_labels = bool(extension.connectivities)
            state_seconds *= CONNECTIVITY_SLOWDOWN if has_labels else EXTENSION_SLOWDOWN
        return self.estimate.total_states * state_seconds + len(self.order) * SECONDS_PER_VARIABLE

    @cached_property
    def transitions(self) -> list[Transition]:
        return list(build_transitions(self.model, self.order, self.line_classes, self.tick))

    def compute_max_width(self, needs_unranking: bool) -> int:
        """Return the width that fits in memory. Raise Declined if the estimate far exceeds it."""
        layer_count = 2 * self.stride + 1 if needs_unranking else 2
        transition_bytes = len(self.order) * self.estimate.state_bits // 3
        available_bytes = max(self.memory_mb * 2**20 - transition_bytes, 0)
        max_width = available_bytes // (self.state_bytes * layer_count)
        if self.estimate.max_states > MAX_OVERESTIMATE * max_width:
            raise self._make_width_error(f"about {self.estimate.max_states:.0e}")
        return max_width

    def solve(self, search: pw.Search) -> OptimalCounts:
        """Return the outcome, after a forward pass unless one has finished."""
        if self.final_layer is None:
            deque(self.iter_layers(search, self.compute_max_width(needs_unranking=False)), maxlen=0)
        objective, packed = (self.final_layer or {}).get(0, (0, 0))
        counts = {0: packed}
        if (allowed := self.model.piece_counts) is not None:
            degrees = range(packed.bit_length() // self.coefficient_bits + 1)
            counts = {key: self.unpack_count(packed, key) for key in degrees if key in allowed}
        return OptimalCounts(objective, {key: count for key, count in counts.items() if count})

    def unpack_count(self, packed: int, piece_count: int) -> int:
        """Return the coefficient of `piece_count`, or `packed` if it is not a polynomial."""
        if not (bits := self.coefficient_bits):
            return packed
        return packed >> piece_count * bits & (1 << bits) - 1 if piece_count >= 0 else 0

    def iter_layers(self, search: pw.Search, max_width: int) -> Iterator[Layer]:
        """Run a forward pass: yield the layer before each transition, then set `final_layer`."""
        self.tick, layer, counters = search.tick, INITIAL_LAYER, search.statistics.counters
        for index, transition in enumerate(self.transitions):
            yield layer
            search.add_statistics(nodes=len(layer))
            layer = self.apply_transition(layer, transition, max_width, search.tick)
            counters["width"] = max(len(layer), counters.get("width", 0))
            search.progress((index + 1) / len(self.transitions))
        self.final_layer = layer

    def apply_transition(
        self, layer: Layer, transition: Transition, max_width: int, tick: pw.Tick
    ) -> Layer:
        """Return the layer after `transition`. Raise Declined if it exceeds `max_width`."""
        next_layer: Layer = {}
        # The loop below is the backend's hot loop, so it reads only local variables.
        insert, items = next_layer.setdefault, iter(layer.items())
        read_mask, set_mask, weight = transition.read_mask, transition.set_mask, transition.weight
        coefficient_bits = self.coefficient_bits * transition.piece_count
        degree_mask = (1 << self.value_bits) - 1 if coefficient_bits else 0
        states_per_tick = BYTES_PER_TICK // self.state_bytes + 1
        for _ in range(0, len(layer), states_per_tick):
            tick()
            for state, value in islice(items, states_per_tick):
                false_mask, true_mask = transition[state & read_mask]
                if false_mask is not None:
                    stored = insert(successor := state ^ false_mask, value)
                    if stored is not value:
                        next_layer[successor] = _merge_values(stored, value)
                if true_mask is not None:
                    objective, count = value
                    if coefficient_bits and not (count := count << coefficient_bits & degree_mask):
                        continue  # every partial solution would have too many pieces
                    value = objective + weight, count
                    stored = insert(successor := state ^ true_mask | set_mask, value)
                    if stored is not value:
                        next_layer[successor] = _merge_values(stored, value)
            if len(next_layer) + len(transition) > max_width:
                raise self._make_width_error(f"more than {max_width:,}")
        transition.clear()
        return next_layer

    def _make_width_error(self, width: str) -> pw.Declined:
        return pw.Declined(
            f"the frontier is too wide: {width} states in a layer exceed memory_mb={self.memory_mb}"
        )


def _merge_values(first: StateValue, second: StateValue) -> StateValue:
    if first[0] == second[0]:
        return first[0], first[1] + second[1]
    return first if first[0] > second[0] else second
