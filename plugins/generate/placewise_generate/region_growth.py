"""Grows regions around a planted solution, one cell at a time, so that it stays the only one."""

from contextlib import suppress
from dataclasses import dataclass
from random import Random

import placewise as pw
from placewise.util import iter_set_bits
from placewise_generate.bitboard import BitboardGeometry, choose_bit
from placewise_generate.bitmask_solver import BitmaskSolver, NodeLimitExceeded
from placewise_generate.difficulty import InferenceEngine
from placewise_generate.grid import RegionGrid

MAX_SEARCH_NODES = 4000
"""After this many nodes, a cell is accepted only if level-0 inference excludes a star on it."""
MAX_FORCED_CELLS_PER_ROW = 6
"""An attempt fails once it has forced this many cells times the number of rows."""


@dataclass
class RegionGrower:
    """One attempt to cover the board with regions. An unassigned cell has no star.

    Attributes:
        solution: The mask of the planted solution.
        max_level: The highest inference level that the grid may need. None needs only uniqueness.
    """

    geometry: BitboardGeometry
    stars: int
    solution: int
    max_level: int | None
    rng: Random
    tick: pw.Tick

    def grow_regions(self) -> RegionGrid | None:
        """Return connected regions whose only solution is `solution`, or None on failure."""
        self.regions = self._create_initial_regions()
        self.growth_weights = [self._draw_growth_weight() for _ in self.regions]
        # For each region, the cells that it must not gain, each with its counterexample.
        self.rejected: list[dict[int, int]] = [{} for _ in self.regions]
        path_cells = iter_set_bits(sum(self.regions) ^ self.solution)
        if not self.regions or any(map(self._find_counterexample, path_cells)):
            return None
        for _ in range(MAX_FORCED_CELLS_PER_ROW * self.geometry.side):
            while self._try_next_cell():
                pass
            assigned = sum(self.regions)
            if not (unassigned := self.geometry.full_mask ^ assigned):
                by_first_cell = sorted(self.regions, key=lambda region: region & -region)
                return RegionGrid(self.geometry, self.stars, tuple(by_first_cell))
            boundary = unassigned & self.geometry.get_neighbours(assigned)
            self._force_cell(choose_bit(boundary, self.rng))
        return None

    def _create_initial_regions(self) -> list[int]:
        """Join nearby stars into minimal regions by shortest paths. Return [] on failure."""
        regions, ungrouped, unassigned = [], self.solution, self.geometry.full_mask
        while ungrouped:
            if self.rng.random() < 0.7:
                region = ungrouped & -ungrouped
            else:
                region = 1 << choose_bit(ungrouped, self.rng)
            for _ in range(self.stars - 1):
                if not (path := self._find_path(region, ungrouped & ~region, unassigned)):
                    return []
                region |= path
            regions.append(region)
            ungrouped, unassigned = ungrouped & ~region, unassigned & ~region
        return regions

    def _find_path(self, start: int, targets: int, allowed: int) -> int:
        """Return a random shortest path to the nearest target by breadth-first search, or 0."""
        layers, allowed = [start], allowed & ~start
        while not layers[-1] & targets:
            layers.append(self.geometry.get_neighbours(layers[-1]) & allowed)
            allowed &= ~layers[-1]
            if not layers[-1]:
                return 0
        path = end = 1 << choose_bit(layers.pop() & targets, self.rng)
        for layer in reversed(layers):
            end = 1 << choose_bit(layer & self.geometry.get_neighbours(end), self.rng)
            path |= end
        return path

    def _draw_growth_weight(self) -> float:
        # A large grid is unique only if a few large regions let the others stay small.
        skew = max(1, (self.geometry.side - 4) // 2)
        return 0.1 + self.rng.random() ** skew * skew * (skew + 1) / 2

    def _find_counterexample(self, cell: int) -> int:
        """Return 0 if a star on `cell` is excluded, and otherwise the cells that allow it.

        Those are a second solution, or the cells that inference leaves undecided.
        """
        solver = BitmaskSolver(self.geometry, self.stars, self.geometry.king_masks, self.regions)
        if self.max_level is None:
            start = solver.create_state(1 << cell)
            solutions = solver.iter_solutions(start, self.tick, MAX_SEARCH_NODES, self.solution)
            with suppress(NodeLimitExceeded):
                return next(solutions, 0)
        engine, free = InferenceEngine(solver, self.tick), 0
        for _, (_, free) in engine.iter_deductions(solver.root, self.max_level or 0):
            if not free >> cell & 1:
                return 0
        return free

    def _try_next_cell(self) -> bool:
        """Try to extend the smallest region for its weight. Return False if none can grow."""
        unassigned = self.geometry.full_mask ^ sum(self.regions)
        for index in sorted(range(len(self.regions)), key=self._get_weighted_size):
            rejected = sum(1 << cell for cell in self.rejected[index])
            if cells := self.geometry.get_neighbours(self.regions[index]) & unassigned & ~rejected:
                cell = choose_bit(cells, self.rng)
                self.regions[index] |= 1 << cell
                if counterexample := self._find_counterexample(cell):
                    self.regions[index] ^= 1 << cell
                    self.rejected[index][cell] = counterexample
                return True
        return False

    def _get_weighted_size(self, index: int) -> float:
        return (self.regions[index].bit_count() - 2 * self.stars + 1) / self.growth_weights[index]

    def _force_cell(self, cell: int) -> None:
        """Assign a cell that all regions rejected, and unassign others to break counterexamples."""
        bit, neighbours = 1 << cell, self.geometry.get_neighbours(1 << cell)
        adjacent = [index for index, region in enumerate(self.regions) if region & neighbours]
        index = self.rng.choice(adjacent)
        self.regions[index] |= bit
        while self.regions[index] & bit and (counterexample := self._find_counterexample(cell)):
            removable = iter_set_bits(counterexample & ~self.solution & ~bit)
            removals = list(map(self._get_dependent_cells, removable))
            self.rng.shuffle(removals)
            safe_removals = [cells for cells in removals if not cells & self.solution]
            self._unassign_cells(min(safe_removals, key=int.bit_count, default=bit))

    def _get_dependent_cells(self, cell: int) -> int:
        """Return `cell` and the cells that only it connects to the first star of its region."""
        region = next(region for region in self.regions if region >> cell & 1)
        stars = region & self.solution
        return region ^ self.geometry.flood_fill(stars & -stars, region ^ 1 << cell)

    def _unassign_cells(self, cells: int) -> None:
        """Remove `cells` from their regions, and drop the rejections that depended on them."""
        for index, rejected in enumerate(self.rejected):
            self.regions[index] &= ~cells
            self.rejected[index] = {
                cell: counterexample
                for cell, counterexample in rejected.items()
                if not counterexample & cells
            }
