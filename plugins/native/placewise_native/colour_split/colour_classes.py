"""A queens instance divided by cell colour, and the cost of counting it. It needs no NumPy.

A line is a row or a column, and its colour is that of its queen's cell. The lines form four groups:
even rows, odd rows, even columns and odd columns. Position i in a group is line 2i or 2i + 1.
A colouring of a group is the mask of its white positions.
"""

from dataclasses import dataclass
from functools import cached_property
from math import comb, prod
from random import Random
from typing import NamedTuple

from placewise.util import iter_set_bits
from placewise_native.queens_instance import QueensInstance

WHITE, BLACK = 0, 1
EVEN_ROWS, ODD_ROWS, EVEN_COLUMNS, ODD_COLUMNS = range(4)

# These constants and the random draws define the units of stored checkpoints.
SYMMETRY_SPEEDUP = (6, 8)
"""On a plain board of even and of odd size."""
PROBE_COUNT = 48
SETUP_STEPS = 4000
"""The fixed cost of each colouring of the rows."""


class LineGroup(NamedTuple):
    """The rows or the columns of one parity."""

    line_count: int
    forced_white: int
    """The mask of the lines that have no allowed black cell."""
    undecided: tuple[int, ...]
    """The bit of each line that may have either colour."""

    def count_colourings(self, white_count: int) -> int:
        """Return the number of colourings with `white_count` white lines."""
        missing = white_count - self.forced_white.bit_count()
        return comb(len(self.undecided), missing) if missing >= 0 else 0

    def sample_colouring(self, white_count: int, rng: Random) -> int:
        """Return a uniformly random colouring with `white_count` white lines."""
        # Not `rng.sample`, whose draws may change with the Python version and so change the units.
        shuffled = sorted(self.undecided, key=lambda _: rng.random())
        return self.forced_white + sum(shuffled[: white_count - self.forced_white.bit_count()])


@dataclass(frozen=True)
class ColourClasses:
    """The white and the black cells that `queens` allows."""

    queens: QueensInstance

    @property
    def n(self) -> int:
        return self.queens.n

    @property
    def is_symmetric(self) -> bool:
        return self.queens.is_plain and self.n > 1

    @cached_property
    def domains(self) -> tuple[int, ...]:
        """For each row, the mask of the allowed columns after propagating singleton domains."""
        queens = self.queens
        while True:
            rows = enumerate(queens.domains)
            forced = {(row, mask.bit_length() - 1) for row, mask in rows if mask.bit_count() == 1}
            if forced <= queens.given:
                return queens.domains
            queens = QueensInstance(self.n, queens.given | forced, queens.blocked)

    @cached_property
    def colour_domains(self) -> list[list[int]]:
        """For each colour and row, the allowed cells, as positions in their group of columns."""
        return [
            [_extract_even_bits(self.domains[row] >> (row + colour) % 2) for row in range(self.n)]
            for colour in (WHITE, BLACK)
        ]

    @cached_property
    def groups(self) -> list[LineGroup]:
        """The groups EVEN_ROWS, ODD_ROWS, EVEN_COLUMNS and ODD_COLUMNS."""
        rows = [*self.domains]
        columns = [
            sum((mask >> column & 1) << row for row, mask in enumerate(rows))
            for column in range(self.n)
        ]
        return [_make_group(lines, parity) for lines in (rows, columns) for parity in (0, 1)]

    @cached_property
    def profiles(self) -> list[tuple[int, ...]]:
        """The feasible combinations of the four groups' numbers of white lines.

        A black queen in an even row is in an odd column, so one number determines the other three.
        """
        white_counts = range(self.groups[EVEN_ROWS].line_count + 1)
        profiles = [(count, count - self.n % 2) * 2 for count in white_counts]
        return [
            profile for profile in profiles if all(self.domains) and self._count_colourings(profile)
        ]

    @cached_property
    def row_orders(self) -> list[list[int]]:
        """For each colour, the order in which to fill the rows.

        Rows with cells in even columns come first, then small domains, then central rows.
        """
        return [
            sorted(
                range(self.n),
                key=lambda row: (
                    (row + colour) % 2,
                    self.colour_domains[colour][row].bit_count(),
                    abs(2 * row + 1 - self.n),
                ),
            )
            for colour in (WHITE, BLACK)
        ]

    @cached_property
    def estimated_steps(self) -> float:
        """The number of steps in the count, by Knuth's estimator with a fixed seed."""
        search_counts = [self._count_colourings(profile[:ODD_COLUMNS]) for profile in self.profiles]
        rng, steps = Random(0), 0.0
        for profile, search_count in zip(self.profiles, search_counts, strict=True):
            steps += SETUP_STEPS * self._count_colourings(profile[:EVEN_COLUMNS])
            product_count = self.groups[ODD_COLUMNS].count_colourings(profile[ODD_COLUMNS])
            probe_count = min(search_count, 1 + PROBE_COUNT * search_count // sum(search_counts))
            for _ in range(probe_count):
                pairs = zip(self.groups, profile, strict=True)
                colourings = [group.sample_colouring(count, rng) for group, count in pairs]
                nodes = sum(self._probe_tree(colour, colourings, rng) for colour in (WHITE, BLACK))
                steps += (nodes + product_count) * search_count / probe_count
        return steps / (SYMMETRY_SPEEDUP[self.n % 2] if self.is_symmetric else 1)

    def _count_colourings(self, white_counts: tuple[int, ...]) -> int:
        """Return the number of joint colourings of the first `len(white_counts)` groups."""
        return prod(map(LineGroup.count_colourings, self.groups, white_counts, strict=False))

    def _probe_tree(self, colour: int, colourings: list[int], rng: Random) -> float:
        """Estimate the size of one colour's search tree from one random path."""
        lines = [~white for white in colourings] if colour == BLACK else colourings
        columns, queens = [lines[EVEN_COLUMNS], -1], list[tuple[int, int]]()
        level_size, steps = 1.0, float(self.n)
        for row in self.row_orders[colour]:
            if lines[row % 2] >> row // 2 & 1:
                parity, attacked = (row + colour) % 2, 0
                for queen_row, bit in queens:
                    attacked |= bit << abs(row - queen_row) | bit >> abs(row - queen_row)
                free = self.colour_domains[colour][row] & columns[parity]
                free &= ~_extract_even_bits(attacked >> parity)
                if not (positions := [*iter_set_bits(free)]):
                    break
                level_size *= len(positions)
                steps += level_size
                position = positions[int(rng.random() * len(positions))]
                columns[parity] ^= 1 << position
                queens.append((row, 1 << 2 * position + parity))
        return steps


def _extract_even_bits(mask: int) -> int:
    """Return bits 0, 2, 4 and so on of `mask` as bits 0, 1, 2 and so on."""
    return int(f"{mask:b}"[::-2][::-1], 2)


def _make_group(line_domains: list[int], parity: int) -> LineGroup:
    forced_white, undecided = 0, []
    for position, domain in enumerate(line_domains[parity::2]):
        if not _extract_even_bits(domain >> 1 - parity):
            forced_white |= 1 << position
        elif _extract_even_bits(domain >> parity):
            undecided.append(1 << position)
    return LineGroup(len(line_domains[parity::2]), forced_white, tuple(undecided))
