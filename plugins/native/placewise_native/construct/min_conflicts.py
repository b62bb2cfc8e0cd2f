"""Local search for n queens with given and blocked cells, after Sosic and Gu.

The state is a permutation, so no two queens share a row or a column. A conflict is a pair of queens
on a diagonal, or a queen on a blocked cell. A queen in conflict swaps columns with a random other
queen, unless that increases the number of conflicts.
"""

from array import array
from collections.abc import Iterator, Sequence
from random import Random

import placewise as pw
from placewise_native.queens_instance import QueensInstance

MAX_ATTEMPTS = 6
MAX_GREEDY_DRAWS = 64
ROWS_PER_TICK = 4096
UPHILL_RATE = 0.1
"""To leave a local minimum, a swap that adds one conflict has probability UPHILL_RATE / rows."""


def find_columns(queens: QueensInstance, seed: int, tick: pw.Tick) -> Sequence[int] | None:
    """Return each row's column, or None after a number of swaps that depends only on n."""
    n, rng = queens.n, Random(seed)
    if queens.given & queens.blocked or _has_attack(queens.given):
        return None
    for _ in range(MAX_ATTEMPTS):
        state = _LocalSearch(queens, rng, tick)
        conflict_rows = list(state.place_greedily())
        if state.repair_conflicts(conflict_rows, max_swaps=min(20 * n * n, 30_000 + 30 * n)):
            return state.columns
    return None


def _has_attack(cells: frozenset[pw.Cell]) -> bool:
    lines = [(row, column, row + column, row - column) for row, column in cells]
    return any(len(set(parallel)) < len(cells) for parallel in zip(*lines, strict=True))


class _LocalSearch:
    """A permutation of queens, which starts with only the given ones placed.

    Attributes:
        columns: Each row's column, or -1.
        rising: The number of queens on each diagonal, indexed by `row + column`.
        falling: The same, indexed by `row - column`; a negative index counts from the end.
        free_rows: The rows without a given queen.
    """

    def __init__(self, queens: QueensInstance, rng: Random, tick: pw.Tick) -> None:
        n = self.n = queens.n
        self.blocked, self.random, self.tick = queens.blocked, rng.random, tick
        self.columns = array("i", [-1]) * n
        self.rising, self.falling = array("i", [0]) * (2 * n), array("i", [0]) * (2 * n)
        for row, column in queens.given:
            self._place_queen(row, column)
        self.given_columns = {column for _, column in queens.given}
        self.free_rows = array("i", [row for row, column in enumerate(self.columns) if column < 0])

    def place_greedily(self) -> Iterator[int]:
        """Fill the free rows at random, avoiding conflicts, and yield the rows that have one."""
        unused = [column for column in range(self.n) if column not in self.given_columns]
        for placed_count, row in enumerate(self.free_rows):
            if not placed_count % ROWS_PER_TICK:
                self.tick()
            for _ in range(MAX_GREEDY_DRAWS):
                index = int(self.random() * len(unused))
                if not self._count_conflicts(row, unused[index]):
                    break
            unused[index], unused[-1] = unused[-1], unused[index]
            if self._place_queen(row, unused.pop()):
                yield row

    def repair_conflicts(self, worklist: list[int], max_swaps: int) -> bool:
        """Return whether `max_swaps` swaps remove every conflict.

        Invariant: `worklist` has the row of the later-placed queen of each conflict.
        """
        for _ in range(max_swaps):
            self.tick()
            while worklist:
                index = int(self.random() * len(worklist))
                if self._has_conflict(row := worklist[index]):
                    break
                worklist[index] = worklist[-1]
                worklist.pop()
            else:
                return True
            other_row = self.free_rows[int(self.random() * len(self.free_rows))]
            if other_row == row:
                continue
            max_increase = int(self.random() * len(self.free_rows) < UPHILL_RATE)
            if self._swap_columns(row, other_row) > max_increase:
                self._swap_columns(row, other_row)
            elif self._has_conflict(other_row):
                worklist.append(other_row)
        return False

    def _count_conflicts(self, row: int, column: int) -> int:
        """Return the number of conflicts that a new queen on the cell would add."""
        is_blocked = (row, column) in self.blocked
        return self.rising[row + column] + self.falling[row - column] + is_blocked

    def _has_conflict(self, row: int) -> bool:
        return self._count_conflicts(row, self.columns[row]) > 2  # it counts itself twice

    def _place_queen(self, row: int, column: int) -> int:
        """Place a queen, and return the number of conflicts that this adds."""
        conflict_count = self._count_conflicts(row, column)
        self.columns[row] = column
        self.rising[row + column] += 1
        self.falling[row - column] += 1
        return conflict_count

    def _remove_queen(self, row: int) -> int:
        """Remove the queen of `row`, and return the number of conflicts that this removes."""
        column = self.columns[row]
        self.rising[row + column] -= 1
        self.falling[row - column] -= 1
        return self._count_conflicts(row, column)

    def _swap_columns(self, row: int, other_row: int) -> int:
        """Swap the columns of two rows, and return the change in the number of conflicts."""
        column, other_column = self.columns[row], self.columns[other_row]
        removed = self._remove_queen(row) + self._remove_queen(other_row)
        return self._place_queen(row, other_column) + self._place_queen(other_row, column) - removed
