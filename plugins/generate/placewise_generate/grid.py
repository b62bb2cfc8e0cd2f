"""A region grid as bit masks, and its conversion to and from a `Problem`."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from string import ascii_uppercase

import placewise as pw
from placewise.formats import make_region_grid, match_region_grid
from placewise_generate.bitboard import BitboardGeometry, get_geometry
from placewise_generate.bitmask_solver import BitmaskSolver


@dataclass(frozen=True)
class RegionGrid:
    """A grid with `stars` in each row, column and region. `labels[i]` names `regions[i]`."""

    geometry: BitboardGeometry
    stars: int
    regions: tuple[int, ...]
    labels: tuple[str, ...] = tuple(ascii_uppercase)

    @classmethod
    def from_problem(cls, problem: pw.Problem) -> RegionGrid | None:
        """Return the grid of `problem`, or None if it is not a region grid."""
        if not (match := match_region_grid(problem)):
            return None
        (regions, stars), geometry = match, get_geometry(problem.board.rows)
        return cls(geometry, stars, tuple(map(geometry.to_mask, regions.values())), tuple(regions))

    def to_problem(self) -> pw.Problem:
        regions = dict(zip(self.labels, map(self.geometry.to_cells, self.regions), strict=False))
        return make_region_grid(self.geometry.side, regions, self.stars)

    def create_solver(self) -> BitmaskSolver:
        return BitmaskSolver(self.geometry, self.stars, self.geometry.king_masks, self.regions)

    def compute_canonical_form(self) -> Hashable:
        """Return a key that is invariant under rotation, reflection, `labels` and `stars`."""
        images = zip(*map(self.geometry.iter_images, self.regions), strict=True)
        return self.geometry.side, min(tuple(sorted(image)) for image in images)

    def get_label(self, cell: int) -> str:
        """Return the label of the region that contains `cell`."""
        pairs = zip(self.labels, self.regions, strict=False)
        return next(label for label, region in pairs if region >> cell & 1)

    def with_changes(self, changes: Iterable[tuple[int, int]]) -> RegionGrid:
        """Return the grid after each (cell, region index) of `changes` has moved its cell."""
        regions = list(self.regions)
        for cell, index in changes:
            regions = [region & ~(1 << cell) for region in regions]
            regions[index] |= 1 << cell
        return replace(self, regions=tuple(regions))
