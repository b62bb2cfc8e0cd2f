"""Rates a puzzle by the strongest inference rule that is needed to solve it without search."""

from collections.abc import Iterator, Sequence

import placewise as pw
from placewise.util import iter_set_bits
from placewise_generate.bitmask_solver import BitmaskSolver, PartialSolution

DIFFICULTIES = ("easy", "medium", "hard", "expert")
"""Indexed by inference level. The last is for a puzzle that no level solves."""


def rate_difficulty(solver: BitmaskSolver, start: PartialSolution, tick: pw.Tick) -> str:
    """Return the difficulty of the puzzle `start`, which must have a unique solution."""
    max_level, free = 0, start[1]
    for level, state in InferenceEngine(solver, tick).iter_deductions(start):
        max_level, free = max(max_level, level), state[1]
    return DIFFICULTIES[-1 if free else max_level]


class InferenceEngine:
    """Applies three levels of inference. Each returns its argument if it deduces nothing.

    Level 0 is failed-literal probing without propagation, level 1 counts stars in bands of lines,
    and level 2 is probing with propagation and counting.
    """

    def __init__(self, solver: BitmaskSolver, tick: pw.Tick) -> None:
        self.solver, self.tick = solver, tick

    def iter_deductions(
        self, start: PartialSolution, max_level: int = 2
    ) -> Iterator[tuple[int, PartialSolution]]:
        """Yield (level, propagated state) for `start` and after each deduction.

        Each deduction uses the lowest level that makes progress. It ends at a fixpoint or a
        contradiction.
        """
        rules = (self._probe_shallow, self._count_bands, self._probe_deep)[: max_level + 1]
        level, state = 0, self._propagate(start)
        while state:
            yield level, state
            for index, apply_rule in enumerate(rules):
                if (deduced := apply_rule(state)) != state:
                    level, state = index, self._propagate(deduced)
                    break
            else:
                return

    def _propagate(self, state: PartialSolution) -> PartialSolution | None:
        """Fill each scope that has no slack, to a fixpoint. Return None on a contradiction."""
        solver, previous = self.solver, None
        while state != previous:
            previous = state
            for scope in solver.scopes:
                free = state[1] & scope
                if free and free.bit_count() == self._count_missing(state, scope):
                    state = solver.place_star(state, free.bit_length() - 1)
        return state if self._is_consistent(state) else None

    def _probe_shallow(self, state: PartialSolution) -> PartialSolution:
        """Decide each cell for which one value immediately makes a scope infeasible."""
        self.tick()
        for cell in iter_set_bits(state[1]):
            for assumption, opposite in self._get_branches(state, cell):
                if not self._is_consistent(assumption, assumption[1] ^ state[1]):
                    state = opposite
                    break
        return state

    def _count_bands(self, state: PartialSolution) -> PartialSolution:
        """Remove the cells that counting excludes, in bands of adjacent rows or columns."""
        placed, free = state
        rows, columns = self.solver.geometry.row_masks, self.solver.geometry.column_masks
        for lines, crossing_lines in ((rows, columns), (columns, rows)):
            regions = self.solver.regions or crossing_lines
            for excluded in self._iter_band_exclusions(state, lines, regions):
                free &= ~excluded
        return placed, free

    def _probe_deep(self, state: PartialSolution) -> PartialSolution:
        """Decide the first cell for which propagation and counting refute one value."""
        for cell in iter_set_bits(state[1]):
            self.tick()
            for assumption, opposite in self._get_branches(state, cell):
                if self._is_refuted(assumption):
                    return opposite
        return state

    def _is_refuted(self, state: PartialSolution) -> bool:
        while propagated := self._propagate(state):
            if (state := self._count_bands(propagated)) == propagated:
                return False
        return True

    def _get_branches(
        self, state: PartialSolution, cell: int
    ) -> list[tuple[PartialSolution, PartialSolution]]:
        """Return (assumption, opposite) for a star on `cell` and for none, if `cell` is free."""
        placed, free = state
        if not free >> cell & 1:
            return []
        with_star, without_star = self.solver.place_star(state, cell), (placed, free ^ 1 << cell)
        return [(with_star, without_star), (without_star, with_star)]

    def _iter_band_exclusions(
        self, state: PartialSolution, lines: list[int], regions: Sequence[int]
    ) -> Iterator[int]:
        free = state[1]
        open_regions = [
            (region & free, self._count_missing(state, region))
            for region in regions
            if region & free
        ]
        for first in range(len(lines)):
            band = band_missing = 0
            for line in lines[first:] if lines[first] & free else ():
                band, band_missing = band | line, band_missing + self._count_missing(state, line)
                contained = [region for region in open_regions if not region[0] & ~band]
                overlapping = [region for region in open_regions if region[0] & band]
                if sum(missing for _, missing in contained) >= band_missing:  # they fill the band
                    yield band & ~sum(cells for cells, _ in contained)
                if sum(missing for _, missing in overlapping) <= band_missing:  # it needs them all
                    yield sum(cells for cells, _ in overlapping) & ~band

    def _count_missing(self, state: PartialSolution, scope: int) -> int:
        return self.solver.stars - (state[0] & scope).bit_count()

    def _is_consistent(self, state: PartialSolution, changed: int = -1) -> bool:
        """Return whether each scope that meets the mask `changed` can get its missing stars."""
        return all(
            self._can_place(state[1] & scope, self._count_missing(state, scope))
            for scope in self.solver.scopes
            if scope & changed
        )

    def _can_place(self, cells: int, star_count: int) -> bool:
        if star_count <= 1:
            return bool(cells) or not star_count
        while cells.bit_count() >= star_count:
            cell = cells.bit_length() - 1
            if self._can_place(cells & ~self.solver.attack_masks[cell], star_count - 1):
                return True
            cells ^= 1 << cell
        return False
