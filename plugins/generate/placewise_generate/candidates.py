"""Creates random candidates for each kind of puzzle. The generator rates and filters them."""

from collections.abc import Hashable
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import placewise as pw
from placewise.util import SizeLimit, iter_set_bits
from placewise_generate.bitboard import get_geometry
from placewise_generate.bitmask_solver import BitmaskSolver, PartialSolution
from placewise_generate.region_growth import RegionGrower

MAX_REGION_GRID_SIZE = SizeLimit(16, "region grid size {}")
MAX_QUEENS_SIZE = SizeLimit(26, "queens puzzle size {}")


class CandidatePuzzle(NamedTuple):
    """A puzzle that is not yet rated or verified.

    Attributes:
        solution_cells: The planted solution.
        canonical_form: Equal for puzzles that differ by a rotation, reflection or relabelling.
        solver: The bit-mask form of `problem`, without its givens.
        start: The partial solution with the givens.
    """

    problem: pw.Problem
    solution_cells: list[pw.Cell]
    canonical_form: Hashable
    solver: BitmaskSolver
    start: PartialSolution


@dataclass
class RegionGridFactory:
    """Creates region grids, which with `stars` above 1 are Star Battles."""

    size: int
    stars: int

    def __post_init__(self) -> None:
        MAX_REGION_GRID_SIZE.check(self.size)
        # Two adjacent rows need 2 * stars non-adjacent columns, and the next two need others.
        if self.size < 4 * self.stars:
            raise pw.BadInput(
                f"size must be at least {4 * self.stars} for stars={self.stars}, got {self.size}"
            )

    def create_candidate(
        self, difficulty: str | None, rng: Random, tick: pw.Tick
    ) -> CandidatePuzzle | None:
        """Return a grid grown around a random solution, or None if this attempt fails."""
        geometry, stars = get_geometry(self.size), self.stars
        solver = BitmaskSolver(geometry, stars, geometry.king_masks)
        solution = solver.find_random_solution(rng, tick)
        # Easier grids are rare by chance, so their growth is restricted to their inference level.
        max_level = {"easy": 0, "medium": 1}.get(difficulty or "")
        grid = RegionGrower(geometry, stars, solution, max_level, rng, tick).grow_regions()
        if not grid or min(map(int.bit_count, grid.regions)) == 1:  # that cell would reveal a star
            return None
        solver, cells = grid.create_solver(), geometry.to_cells(solution)
        canonical_form = grid.compute_canonical_form()
        return CandidatePuzzle(grid.to_problem(), cells, canonical_form, solver, solver.root)


@dataclass
class QueensFactory:
    """Creates n-queens completion puzzles with a minimal set of givens."""

    size: int
    stars: int

    def __post_init__(self) -> None:
        MAX_QUEENS_SIZE.check(self.size)
        if self.stars != 1:
            raise pw.BadInput(f"stars={self.stars} is only for regions, not for queens")
        if self.size < 4:
            raise pw.BadInput(f"size must be at least 4 for queens, got {self.size}")

    def create_candidate(
        self, difficulty: str | None, rng: Random, tick: pw.Tick
    ) -> CandidatePuzzle:
        """Give all queens of a random solution, and remove each that uniqueness does not need."""
        geometry = get_geometry(self.size)
        solver = BitmaskSolver(geometry, 1, geometry.diagonal_masks)
        given = solution = solver.find_random_solution(rng, tick)
        for cell in rng.sample([*iter_set_bits(solution)], self.size):
            placed, free = solver.create_state(given ^ 1 << cell)
            if not any(solver.iter_solutions((placed, free ^ 1 << cell), tick, preferred=solution)):
                given ^= 1 << cell
        rules = [pw.NoAttack(), pw.Total(self.size), pw.Given(geometry.to_cells(given))]
        problem = pw.Problem(pw.Board(self.size), pw.piece("queen"), rules, name="queens")
        cells, canonical_form = geometry.to_cells(solution), min(geometry.iter_images(given))
        return CandidatePuzzle(problem, cells, canonical_form, solver, solver.create_state(given))


type CandidateFactory = RegionGridFactory | QueensFactory

FACTORIES: dict[str, type[CandidateFactory]] = {
    "regions": RegionGridFactory,
    "queens": QueensFactory,
}
