"""The colour split by scalar bitmask backtracking and Python integers, to audit the vector kernel.

The two share only the subproblems and their weights. `domains` holds the allowed positions for each
slot and depth, and `histograms` the placements for each slot and mask of used odd columns. `stack`
holds four masks for each depth: the untried positions, and the occupied columns, antidiagonals
(row + column) and diagonals (column - row).
"""

from dataclasses import dataclass

import numpy as np

import placewise as pw
from placewise.units import Tally
from placewise_native.arrays import Int64Array
from placewise_native.colour_split.colour_classes import BLACK, EVEN_COLUMNS, ODD_COLUMNS, WHITE
from placewise_native.colour_split.partition import ColourPartition, RecordArray
from placewise_native.jit import compile_kernel

STEPS_PER_CALL = 2**21
FREE, COLUMNS, ANTIDIAGONALS, DIAGONALS = range(4)


@dataclass(frozen=True)
class ColourAuditSplit(ColourPartition):
    """The same units as `CpuSplit`, counted by the scalar kernel."""

    def count(self, unit: int, tick: pw.Tick) -> Tally:
        subproblems = self.make_subproblems(unit)
        return Tally(sum(self._count_solutions(subproblem, tick) for subproblem in subproblems))

    def _count_solutions(self, subproblem: RecordArray, tick: pw.Tick) -> int:
        even = self.colourings[EVEN_COLUMNS][subproblem["even_start"] : subproblem["even_stop"]]
        odd = self.colourings[ODD_COLUMNS][subproblem["odd_start"] : subproblem["odd_stop"]]
        white_columns = odd["white_lines"]
        black_columns = white_columns ^ (1 << self.queens.n // 2) - 1
        white = self._build_histograms(subproblem, WHITE, even["white_lines"], tick)
        black = self._build_histograms(subproblem, BLACK, ~even["white_lines"], tick)
        rank_weights = 1 + np.sign(subproblem["rank"] - np.maximum.outer(even["rank"], odd["rank"]))
        weights = subproblem["weight"] * even["weight"][:, None] * rank_weights
        white, black = weights * white[:, white_columns], black[:, black_columns]
        return int(np.vdot(white.astype(object), black.astype(object)))

    def _build_histograms(
        self, subproblem: RecordArray, colour: int, even_columns: Int64Array, tick: pw.Tick
    ) -> Int64Array:
        """Count the placements of `colour` for each mask in `even_columns`, by odd columns used."""
        n, white_rows = self.queens.n, (subproblem["even_rows"], subproblem["odd_rows"])
        order = self.classes.row_orders[colour]
        rows = np.array(
            [row for row in order if white_rows[row % 2] >> row // 2 & 1 != colour], np.int64
        )
        columns = np.where((rows + colour) % 2, -1, even_columns[:, None])
        domains = np.array(self.classes.colour_domains[colour], np.int64)[rows] & columns
        histograms = np.zeros((len(even_columns), 1 << n // 2), np.int64)
        stack = np.zeros((n + 1, 4), np.int64)
        slot = depth = -1
        while slot < len(even_columns):
            tick()
            slot, depth = _backtrack(rows, colour, domains, histograms, stack, slot, depth)
        return histograms


@compile_kernel
def _backtrack(
    rows: Int64Array,
    colour: int,
    domains: Int64Array,
    histograms: Int64Array,
    stack: Int64Array,
    slot: int,
    depth: int,
) -> tuple[int, int]:
    """Resume at `slot` and `depth` for STEPS_PER_CALL steps. Return the next slot and depth."""
    for _ in range(STEPS_PER_CALL):
        if depth < 0:
            slot, depth = slot + 1, 0
            if slot == len(domains):
                break
            stack[0, FREE] = domains[slot, 0] if len(rows) else 0
        elif depth == len(rows):
            histograms[slot, stack[depth, COLUMNS] >> 16] += 1
            depth -= 1
        elif stack[depth, FREE] == 0:
            depth -= 1
        else:
            bit = stack[depth, FREE] & -stack[depth, FREE]
            stack[depth, FREE] ^= bit
            shifts = _get_shifts(rows[depth], colour)
            for field in (COLUMNS, ANTIDIAGONALS, DIAGONALS):
                stack[depth + 1, field] = stack[depth, field] | bit << shifts[field]
            depth += 1
            if depth < len(rows):
                stack[depth, FREE], shifts = domains[slot, depth], _get_shifts(rows[depth], colour)
                for field in (COLUMNS, ANTIDIAGONALS, DIAGONALS):
                    stack[depth, FREE] &= ~(stack[depth, field] >> shifts[field])
    return slot, depth


@compile_kernel
def _get_shifts(row: int, colour: int) -> tuple[int, int, int, int]:
    """Return the bit index, in each field of the stack, of the first cell of `colour` in `row`."""
    parity = (row + colour) % 2
    return 0, 16 * parity, (row + parity) // 2, (32 - row + parity) // 2
