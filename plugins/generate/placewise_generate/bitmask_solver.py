"""A depth-first search on bit masks, fast enough to run for each cell that a region gains.

It solves both region grids and queens. In this plugin a *star* is a piece of either puzzle, and a
*scope* is the mask of a row, a column or a region.
"""

from collections.abc import Iterator, Sequence
from itertools import count
from math import inf
from random import Random

import placewise as pw
from placewise.util import iter_set_bits
from placewise_generate.bitboard import BitboardGeometry, choose_bit

type PartialSolution = tuple[int, int]
"""(placed, free): the masks of the cells that have a star, and of the undecided cells."""

NODES_PER_TICK = 1024


class NodeLimitExceeded(Exception):
    """A search exceeded `max_nodes`. Unlike a timeout, this is the same on every machine."""


class BitmaskSolver:
    """Places `stars` stars in each scope, so that none attacks another.

    Attributes:
        attack_masks: For each cell, the cells that a star on it excludes, including itself.
        regions: Disjoint masks. If there are any, a cell outside them has no star.
        root: The partial solution with no star placed.
    """

    def __init__(
        self,
        geometry: BitboardGeometry,
        stars: int,
        attack_masks: list[int],
        regions: Sequence[int] = (),
    ) -> None:
        self.geometry, self.stars = geometry, stars
        self.attack_masks, self.regions = attack_masks, regions
        self.scopes = [*regions, *geometry.row_masks, *geometry.column_masks]
        self.root: PartialSolution = 0, sum(regions) if regions else geometry.full_mask
        self._scopes_of: dict[int, list[int]] = {}

    def place_star(self, state: PartialSolution, cell: int) -> PartialSolution:
        """Return `state` with a star on `cell`, and without the free cells that this excludes."""
        placed, free = state[0] | 1 << cell, state[1] & ~self.attack_masks[cell]
        if (scopes := self._scopes_of.get(cell)) is None:
            scopes = self._scopes_of[cell] = [scope for scope in self.scopes if scope >> cell & 1]
        for scope in scopes:
            if (placed & scope).bit_count() == self.stars:
                free &= ~scope
        return placed, free

    def create_state(self, given: int) -> PartialSolution:
        """Return the partial solution with a star on each cell of the mask `given`."""
        state = self.root
        for cell in iter_set_bits(given):
            state = self.place_star(state, cell)
        return state

    def iter_solutions(
        self,
        start: PartialSolution,
        tick: pw.Tick,
        max_nodes: float = inf,
        preferred: int = 0,
        rng: Random | None = None,
    ) -> Iterator[int]:
        """Yield the mask of each solution that extends `start`, or raise NodeLimitExceeded.

        It branches on the scope with the least slack per failure, in the manner of dom/wdeg. In
        that scope it tries a random cell if there is an `rng`, and else a `preferred` one first.
        """
        stars, stack = self.stars, [start]
        failure_counts = dict.fromkeys(self.scopes, 1)
        for node_count in count():
            if not stack:
                return
            if node_count > max_nodes:
                raise NodeLimitExceeded
            if not node_count % NODES_PER_TICK:
                tick()
            placed, free = stack.pop()
            possible, branch_cells, min_score = placed | free, 0, inf
            for scope, failure_count in failure_counts.items():
                if (slack := (possible & scope).bit_count() - stars) < 0:
                    failure_counts[scope] += 1
                    break
                if slack < min_score * failure_count and scope & free:
                    branch_cells, min_score = scope & free, slack / failure_count
            else:
                if not branch_cells:
                    yield placed
                    continue
                if rng:
                    cell = choose_bit(branch_cells, rng)
                else:
                    cell = (branch_cells & preferred or branch_cells).bit_length() - 1
                if min_score:  # without slack, the star is forced
                    stack.append((placed, free ^ 1 << cell))
                stack.append(self.place_star((placed, free), cell))

    def find_random_solution(self, rng: Random, tick: pw.Tick) -> int:
        """Return a random solution, by a search with geometric restarts. One must exist."""
        max_nodes = 4 * len(self.attack_masks)
        while True:
            try:
                return next(self.iter_solutions(self.root, tick, max_nodes, rng=rng))
            except NodeLimitExceeded:
                max_nodes += max_nodes // 4
