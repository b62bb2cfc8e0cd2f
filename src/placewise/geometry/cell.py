"""Cells, and the placement of a piece on them."""

from collections.abc import Iterable
from typing import Any, NamedTuple

Cell = tuple[int, ...]
"""(row, column), 0-based from the top left. Further dimensions come first."""
Cells = tuple[Cell, ...]
Shape = tuple[int, ...]
"""A board's length along each axis."""
Step = tuple[int, ...]
"""An offset from one cell to another."""
Squares = str | Iterable[str | Iterable[int]]
"""Cells as users write them: "a1,c5", "(0,1) (2,3)", a FEN, ["a1", "c5"] or [(0, 1), (2, 3)]."""


class Placement(NamedTuple):
    """The piece named `piece` on `cells`, which are sorted. Placements sort in row-major order."""

    cells: Cells
    piece: str

    @property
    def cell(self) -> Cell:
        """The first cell, which is the only one unless the piece is a tile."""
        return self.cells[0]

    def to_json(self) -> dict[str, Any]:
        """Return the fields of the placement in `--json` output."""
        return {"piece": self.piece, "cells": self.cells}
