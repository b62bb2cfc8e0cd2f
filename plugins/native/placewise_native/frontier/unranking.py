"""Converts ranks to solutions by a backward pass over the layers of the dynamic program."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import batched, islice
from random import Random

import placewise as pw
from placewise_native.frontier.dynamic_program import INITIAL_LAYER, Layer, LayeredDP
from placewise_native.frontier.transitions import Transition

RANKS_PER_PASS = 2048


@dataclass(slots=True)
class UnrankCursor:
    """One solution during a backward pass.

    `true_variables` is its known suffix. Its prefix has `rank` among the partial solutions with the
    same state, `objective` and `piece_count`.
    """

    rank: int
    objective: int
    piece_count: int
    true_variables: list[int]


type CursorsByState = dict[int, list[UnrankCursor]]


def shuffle_ranks(total: int, seed: int) -> Iterator[int]:
    """Yield `range(total)` in random order, by a lazy Fisher-Yates shuffle."""
    rng, swapped = Random(seed), dict[int, int]()
    for last in range(total - 1, -1, -1):
        index = rng.randrange(last + 1)
        yield swapped.get(index, index)
        swapped[index] = swapped.pop(last, last)


class Unranker:
    """Runs a forward pass and stores sqrt(n) of its n layers. A backward pass recomputes others."""

    def __init__(self, program: LayeredDP, search: pw.Search) -> None:
        self.program, self.tick = program, search.tick
        self.max_width = program.compute_max_width(needs_unranking=True)
        self.stored_layers = [INITIAL_LAYER]
        if not program.model.is_infeasible:
            layers = program.iter_layers(search, self.max_width)
            self.stored_layers = list(islice(layers, 0, None, program.stride))
        self.outcome = program.solve(search)

    def iter_solutions(self, ranks: Iterable[int]) -> Iterator[pw.Picks]:
        """Yield the optimal solution with each of `ranks`. Raise IndexError past the last rank."""
        for cursors in batched(map(self._create_cursor, ranks), RANKS_PER_PASS, strict=False):
            cursors_by_state = {0: list(cursors)}
            for transition, layer in self._iter_layers_backward():
                cursors_by_state = self._undo_transition(cursors_by_state, transition, layer)
            yield from (cursor.true_variables for cursor in cursors)

    def _create_cursor(self, rank: int) -> UnrankCursor:
        for piece_count, count in self.outcome.counts.items():
            if rank < count:
                return UnrankCursor(rank, self.outcome.objective, piece_count, [])
            rank -= count
        raise IndexError(rank)

    def _iter_layers_backward(self) -> Iterator[tuple[Transition, Layer]]:
        """Yield each transition with the layer before it, from the last to the first."""
        program, stride = self.program, self.program.stride
        for index, stored_layer in reversed(list(enumerate(self.stored_layers))):
            transitions = program.transitions[index * stride : (index + 1) * stride]
            layers = [stored_layer]
            for transition in transitions[:-1]:
                layer = program.apply_transition(layers[-1], transition, self.max_width, self.tick)
                layers.append(layer)
            yield from zip(reversed(transitions), reversed(layers), strict=True)

    def _undo_transition(
        self, cursors: CursorsByState, transition: Transition, layer: Layer
    ) -> CursorsByState:
        """Move `cursors` back to `layer`. Each edge into a state owns an interval of its ranks."""
        moved, unpack_count = defaultdict(list), self.program.unpack_count
        for state, value, successor in self._iter_edges(cursors, transition, layer):
            objective, packed = layer[state]
            next_objective = objective + value * transition.weight
            unmoved = []
            for cursor in cursors[successor]:
                piece_count = cursor.piece_count - value * transition.piece_count
                is_optimal = cursor.objective == next_objective
                count = unpack_count(packed, piece_count) if is_optimal else 0
                if cursor.rank < count:
                    cursor.objective, cursor.piece_count = objective, piece_count
                    cursor.true_variables = transition.undo(state, value, cursor.true_variables)
                    moved[state].append(cursor)
                else:
                    cursor.rank -= count
                    unmoved.append(cursor)
            cursors[successor] = unmoved
        return moved

    def _iter_edges(
        self, cursors: CursorsByState, transition: Transition, layer: Layer
    ) -> Iterator[tuple[int, bool, int]]:
        """Yield (state, branch value, successor) for the edges from `layer` into `cursors`."""
        self.tick()
        read_mask, set_mask = transition.read_mask, transition.set_mask
        for state in layer:
            false_mask, true_mask = transition[state & read_mask]
            if false_mask is not None and (successor := state ^ false_mask) in cursors:
                yield state, False, successor
            if true_mask is not None and (successor := state ^ true_mask | set_mask) in cursors:
                yield state, True, successor
        transition.clear()
