"""Divides a colour-split count into subproblems and units, weighted by the board's symmetry.

A subproblem fixes the colour of every row, and covers a range of colourings of the even columns.

On a plain board, each group's colouring has a rank that is invariant under reflection. The rank of
the rows is the larger of their two groups' ranks, and likewise for the columns. Transposition swaps
the two, so a colouring has weight 2 if the rows' rank is greater, 1 if the ranks are equal and 0
otherwise. The reflections are broken in the same way.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

import placewise as pw
from placewise.units import Split
from placewise_native.arrays import Int64Array
from placewise_native.colour_split.colour_classes import (
    EVEN_COLUMNS,
    EVEN_ROWS,
    ODD_COLUMNS,
    ODD_ROWS,
    ColourClasses,
)
from placewise_native.queens_instance import QueensInstance

# These two constants define the units of stored checkpoints.
SLOT_COUNT = 64
"""The maximum number of even-column colourings in a subproblem. A slot is the index of one."""
MAX_SUBPROBLEMS_PER_UNIT = 2**17

RecordArray = NDArray[Any]


def _make_dtype(field_names: str) -> np.dtype[Any]:
    return np.dtype([(name, np.int64) for name in field_names.split()], align=True)


COLOURING = _make_dtype("white_lines white_count rank weight")
"""A colouring of one group of lines."""
SUBPROBLEM = _make_dtype("even_rows odd_rows rank weight even_start even_stop odd_start odd_stop")
"""The masks of the white rows, and a range in each of the two arrays of column colourings."""


class CounterOverflow(pw.Incomplete):
    """A 32-bit counter of placements could have wrapped, so there is no result."""

    def __init__(self) -> None:
        super().__init__("a 32-bit counter of the colour split would overflow; use backend 'simd'")


@dataclass(frozen=True)
class ColourPartition(Split):
    """Units of about `steps_per_unit` steps, which depend only on the instance.

    Unit u holds subproblems u, u + len(self), u + 2 * len(self) and so on, so that units have
    similar costs. A subclass implements `count`.
    """

    queens: QueensInstance
    steps_per_unit: float

    @cached_property
    def classes(self) -> ColourClasses:
        return ColourClasses(self.queens)

    @cached_property
    def colourings(self) -> list[RecordArray]:
        """For each group, its colourings of positive weight, sorted by white count and rank."""
        return [_list_colourings(self.classes, group_index) for group_index in range(4)]

    @cached_property
    def _colouring_ranges(self) -> tuple[Int64Array, Int64Array]:
        """For each group and profile, the index of its first colouring and their number."""
        profiles = np.array(self.classes.profiles, np.int64).reshape(-1, 4).T
        pairs = [*zip(self.colourings, profiles, strict=True)]
        starts, stops = (
            np.array([group["white_count"].searchsorted(counts, side) for group, counts in pairs])
            for side in ("left", "right")
        )
        return starts, stops - starts

    @cached_property
    def _profile_offsets(self) -> Int64Array:
        """The index of each profile's first subproblem, and then the subproblem count."""
        even_rows, odd_rows, even_columns, _ = self._colouring_ranges[1]
        subproblem_counts = even_rows * odd_rows * -(-even_columns // SLOT_COUNT)
        return np.cumulative_sum(subproblem_counts, include_initial=True)

    def __len__(self) -> int:
        subproblem_count = int(self._profile_offsets[-1])
        unit_count = int(self.classes.estimated_steps / self.steps_per_unit)
        unit_count = max(unit_count, subproblem_count // MAX_SUBPROBLEMS_PER_UNIT)
        return max(min(unit_count | 1, subproblem_count), 1)

    @property
    def identity(self) -> str:
        # This text is part of checkpoint format 1.
        return f"colour split 1, {self._profile_offsets[-1]} jobs in {len(self)} units"

    def make_subproblems(self, unit: int) -> RecordArray:
        """Return the SUBPROBLEM records of `unit`, without those that symmetry eliminates."""
        colourings, offsets = self.colourings, self._profile_offsets
        indices = np.arange(unit, offsets[-1], len(self))
        profiles = offsets.searchsorted(indices, "right") - 1
        starts, sizes = (array[:, profiles] for array in self._colouring_ranges)
        quotient, odd_index = np.divmod(indices - offsets[profiles], sizes[ODD_ROWS])
        chunk, even_index = np.divmod(quotient, sizes[EVEN_ROWS])
        even_rows = colourings[EVEN_ROWS][starts[EVEN_ROWS] + even_index]
        odd_rows = colourings[ODD_ROWS][starts[ODD_ROWS] + odd_index]
        rank_stop = _get_sort_keys(colourings[EVEN_COLUMNS]).searchsorted(
            _get_sort_keys(even_rows), "right"
        )
        result = np.empty(len(indices), SUBPROBLEM)
        result["even_rows"], result["odd_rows"] = even_rows["white_lines"], odd_rows["white_lines"]
        result["rank"], result["weight"] = even_rows["rank"], even_rows["weight"]
        if self.queens.n % 2 == 0:  # a half turn swaps the even rows with the odd rows
            result["weight"] *= 1 + np.sign(even_rows["rank"] - odd_rows["rank"])
        result["even_start"] = starts[EVEN_COLUMNS] + chunk * SLOT_COUNT
        result["even_stop"] = np.minimum(result["even_start"] + SLOT_COUNT, rank_stop)
        result["odd_start"] = starts[ODD_COLUMNS]
        result["odd_stop"] = starts[ODD_COLUMNS] + sizes[ODD_COLUMNS]
        return result[(result["weight"] > 0) & (result["even_start"] < result["even_stop"])]


def _list_colourings(classes: ColourClasses, group_index: int) -> RecordArray:
    group, is_odd = classes.groups[group_index], group_index % 2
    white = np.array([group.forced_white])
    for bit in group.undecided:
        white = np.concatenate([white, white | bit])
    colourings = np.zeros(len(white), COLOURING)
    colourings["white_lines"], colourings["white_count"] = white, np.bitwise_count(white)
    colourings["weight"] = 1
    if classes.is_symmetric:
        width = group.line_count
        all_lines = (1 << width) - 1
        mirrored = sum((white >> position & 1) << width - 1 - position for position in range(width))
        if classes.n % 2 == 0:  # a reflection swaps the colours
            oriented = mirrored if is_odd else white
            colourings["rank"] = np.minimum(oriented, all_lines ^ oriented)
            if group_index == EVEN_ROWS:
                colourings["weight"] += np.sign((all_lines ^ white) - white)
        elif not is_odd:  # a reflection reverses each group
            colourings["rank"] = 1 + np.minimum(white, mirrored)
            colourings["weight"] += np.sign(mirrored - white)
    colourings = colourings[colourings["weight"] > 0]
    return colourings[_get_sort_keys(colourings).argsort(kind="stable")]


def _get_sort_keys(colourings: RecordArray) -> Int64Array:
    keys: Int64Array = colourings["white_count"] << 32 | colourings["rank"]
    return keys
