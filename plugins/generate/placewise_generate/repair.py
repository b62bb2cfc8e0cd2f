"""Finds the fewest cells to move between regions so that a grid has exactly one solution."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, islice
from typing import NamedTuple

import placewise as pw
from placewise.util import iter_set_bits, parse_int
from placewise_generate.deadline import Deadline
from placewise_generate.defaults import DEFAULT_MAX_CHANGES
from placewise_generate.grid import RegionGrid
from placewise_generate.verification import VerificationError

MAX_CACHED_SOLUTIONS = 64
"""A changed grid that keeps two cached solutions of the original is rejected without a search."""

type ChangeSet = frozenset[tuple[int, int]]
"""Pairs of a cell index and the index of its new region."""


class CellChange(NamedTuple):
    """A cell with its `old` and `new` region labels. The field names are those of `--json`."""

    cell: pw.Cell
    old: str
    new: str


@dataclass(frozen=True)
class Recolouring:
    """The `changes` that make a grid unique, and the `problem` with them applied."""

    changes: tuple[CellChange, ...]
    problem: pw.Problem

    def __str__(self) -> str:
        name = self.problem.board.name
        return " and ".join(f"{name(cell)} from {old} to {new}" for cell, old, new in self.changes)


def suggestions(
    problem: pw.Problem, max_changes: int = DEFAULT_MAX_CHANGES, solver: pw.Solver | None = None
) -> Iterator[Recolouring]:
    """Yield every smallest recolouring that makes a region grid unique and splits no region.

    A grid that is already unique has none.

    Args:
        problem: A region grid or a Star Battle.
        max_changes: The maximum number of cells to recolour.
        solver: Verifies each recolouring. Its time limit also applies to the whole search.

    Raises:
        BadInput: `problem` is not a region grid, or `max_changes` is less than 1.
        Incomplete: The time limit passed.
    """
    if not (grid := RegionGrid.from_problem(problem)):
        raise pw.BadInput(f"recolouring needs a region grid or a Star Battle, got {problem}")
    max_changes, solver = parse_int("max_changes", max_changes, minimum=1), solver or pw.Solver()
    for changes in _RepairSearch(grid, Deadline(solver.time_limit).tick).iter_repairs(max_changes):
        cell_changes = tuple(
            CellChange(divmod(cell, grid.geometry.side), grid.get_label(cell), grid.labels[index])
            for cell, index in sorted(changes)
        )
        recolouring = Recolouring(cell_changes, grid.with_changes(changes).to_problem())
        if not (result := solver.unique(recolouring.problem)).value():
            raise VerificationError(
                f"{result.backend} finds no unique solution after recolouring {recolouring}"
            )
        yield recolouring


class _RepairSearch:
    """Iterative deepening on the number of changed cells."""

    def __init__(self, grid: RegionGrid, tick: pw.Tick) -> None:
        self.grid, self.tick = grid, tick
        self.component_counts = list(map(grid.geometry.count_components, grid.regions))
        self.cached_solutions = self._find_solutions(grid, MAX_CACHED_SOLUTIONS)

    def iter_repairs(self, max_changes: int) -> Iterator[ChangeSet]:
        is_repaired = len(self.cached_solutions) == 1
        for size in range(1, max_changes + 1):
            if is_repaired:
                return
            for changes in self._iter_change_sets(size):
                if self._is_valid_repair(self.grid.with_changes(changes)):
                    is_repaired = True
                    yield changes

    def _iter_change_sets(self, size: int) -> Iterator[ChangeSet]:
        """Some cells join a region that they border, and the others join one through those."""
        direct_changes = sorted(self._find_border_changes(frozenset()))
        for direct_count in range(size, 0, -1):
            for combination in combinations(direct_changes, direct_count):
                self.tick()
                change_sets = {frozenset(combination)}
                for _ in range(size - direct_count):
                    change_sets = {
                        changes | {change}
                        for changes in change_sets
                        for change in self._find_border_changes(changes).difference(direct_changes)
                    }
                # Skip the sets that change one cell twice.
                yield from (changes for changes in change_sets if len(dict(changes)) == size)

    def _find_border_changes(self, changes: ChangeSet) -> set[tuple[int, int]]:
        """Return (cell, index) for each cell and each other region it borders after `changes`."""
        grid = self.grid.with_changes(changes)
        assigned = sum(grid.regions)
        return {
            (cell, index)
            for index, region in enumerate(grid.regions)
            for cell in iter_set_bits(grid.geometry.get_neighbours(region) & assigned & ~region)
        }

    def _is_valid_repair(self, grid: RegionGrid) -> bool:
        changed = {
            index: region
            for index, region in enumerate(grid.regions)
            if region != self.grid.regions[index]
        }
        remaining_solutions = (
            solution
            for solution in self.cached_solutions
            if all((solution & region).bit_count() == grid.stars for region in changed.values())
        )
        if len([*islice(remaining_solutions, 2)]) == 2:
            return False
        for index, region in changed.items():
            if grid.geometry.count_components(region) > self.component_counts[index]:
                return False
        return len(self._find_solutions(grid, 2)) == 1

    def _find_solutions(self, grid: RegionGrid, solution_limit: int) -> list[int]:
        solver = grid.create_solver()
        return [*islice(solver.iter_solutions(solver.root, self.tick), solution_limit)]
