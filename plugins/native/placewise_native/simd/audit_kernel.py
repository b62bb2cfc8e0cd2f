"""Scalar bitmask backtracking, to audit the vector kernel. The two share no search code.

`domains` holds a mask of the allowed columns for each row. `stack` holds four masks for each row:
its untried columns, and those attacked along a column, a diagonal and an antidiagonal.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

import placewise as pw
from placewise.units import Split, Tally
from placewise_native.arrays import Int64Array, UInt32Array
from placewise_native.jit import compile_kernel

STEPS_PER_CALL = 5_000_000


@dataclass(frozen=True)
class SimdAuditSplit(Split):
    """`make_subproblems(unit)` returns the domains and the weight of each subproblem of a unit."""

    unit_count: int
    make_subproblems: Callable[[int], tuple[UInt32Array, Int64Array]]

    def __len__(self) -> int:
        return self.unit_count

    def count(self, unit: int, tick: pw.Tick) -> Tally:
        subproblems, weights = self.make_subproblems(unit)
        pairs = zip(subproblems.astype(np.int64), weights.tolist(), strict=True)
        return Tally(sum(weight * _count_solutions(domains, tick) for domains, weight in pairs))


def _count_solutions(domains: Int64Array, tick: pw.Tick) -> int:
    if not len(domains):
        return 1
    _propagate_fixed_queens(domains)
    stack, row, solution_count = np.zeros((4, len(domains)), np.int64), 0, 0
    stack[0, 0] = domains[0]
    while row >= 0:
        tick()
        row, new_solutions = _backtrack(domains, stack, row, STEPS_PER_CALL)
        solution_count += new_solutions
    return solution_count


@compile_kernel
def _propagate_fixed_queens(domains: Int64Array) -> None:
    for row, queen in enumerate(domains):
        if queen & (queen - 1) == 0:
            for above in range(row):
                domains[above] &= ~(queen | queen << row - above | queen >> row - above)
            for below in range(row + 1, len(domains)):
                domains[below] &= ~queen


@compile_kernel
def _backtrack(domains: Int64Array, stack: Int64Array, row: int, budget: int) -> tuple[int, int]:
    """Resume at `row` for `budget` steps. Return the next row, -1 if done, and the solutions."""
    untried, columns, diagonals, antidiagonals = stack[0], stack[1], stack[2], stack[3]
    solution_count = 0
    while budget and row >= 0:
        budget -= 1
        queen = untried[row] & -untried[row]
        untried[row] ^= queen
        if not queen:
            row -= 1
        elif row == len(domains) - 1:
            solution_count += 1
        else:
            columns[row + 1] = columns[row] | queen
            diagonals[row + 1] = (diagonals[row] | queen) << 1
            antidiagonals[row + 1] = (antidiagonals[row] | queen) >> 1
            row += 1
            untried[row] = domains[row] & ~(columns[row] | diagonals[row] | antidiagonals[row])
    return row, solution_count
