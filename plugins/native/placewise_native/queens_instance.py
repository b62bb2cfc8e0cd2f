"""Recognises n queens on an n x n board from a problem's structure, whatever its name."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from random import Random

import placewise as pw
from placewise.util import iter_set_bits

MAX_ROWS = 32
"""A row's column mask must fit a 32-bit lane."""
PROBE_COUNT = 32
BORDER_SYMMETRY_SPEEDUP = 10
"""About how much `simd.border_symmetry` shrinks a plain board's tree. It sizes work units."""

_QUEEN = pw.piece("queen")


@dataclass(frozen=True)
class QueensInstance:
    """An n-queens completion problem: the `given` cells hold a queen, and the `blocked` do not."""

    n: int
    given: frozenset[pw.Cell]
    blocked: frozenset[pw.Cell]

    @classmethod
    def from_problem(cls, problem: pw.Problem, max_rows: int = MAX_ROWS) -> QueensInstance:
        """Return the instance that `problem` states, or raise Declined if it is anything else."""
        board, piece, n = problem.board, problem.pieces[0], problem.board.rows
        if not board.is_plain or board.columns != n:
            raise pw.Declined("the board must be square, with no holes, walls or wrapping")
        # `blocks` changes nothing: a queen that stops an attack is attacked itself.
        is_queen = piece.rides == _QUEEN.rides and piece.leaps <= piece.rides and not piece.hops
        if len(problem.pieces) > 1 or not is_queen or piece.attackable:
            raise pw.Declined("the only supported piece is the queen")
        if problem.goal:
            raise pw.Declined("objectives are not supported")
        if n > max_rows:
            raise pw.Declined(f"the board's {n:,} rows exceed the maximum of {max_rows:,}")
        count_rules = (pw.Total(n), pw.PerRow(1), pw.PerColumn(1))
        has_count_rule = any(rule in count_rules for rule in problem.rules)
        if pw.NoAttack() not in problem.rules or not has_count_rule:
            raise pw.Declined("the rules must require one queen per row and no attacks")
        given, blocked = set[pw.Cell](), set[pw.Cell]()
        for rule in problem.rules:
            if type(rule) is pw.Given:  # a subclass may mean something else
                given.update(rule.cells)
            elif type(rule) is pw.Blocked:
                blocked.update(rule.cells)
            elif rule not in (pw.NoAttack(), *count_rules):
                raise pw.Declined(f"this {type(rule).__name__} rule is not supported")
        return cls(n, frozenset(given), frozenset(blocked))

    @property
    def is_plain(self) -> bool:
        """Whether no cell is given or blocked."""
        return not (self.given or self.blocked)

    @cached_property
    def domains(self) -> tuple[int, ...]:
        """For each row, the mask of the columns that are neither blocked nor attacked."""
        domains = [(1 << self.n) - 1] * self.n
        for row, column in self.blocked:
            domains[row] &= ~(1 << column)
        for row, column in self.given:
            domains = _place_queen(domains, row, 1 << column)
        return tuple(domains)

    @property
    def estimated_nodes(self) -> float:
        """The size of the row-by-row search tree, by Knuth's estimator.

        It sizes work units, so its random draws are part of the checkpoint format.
        """
        return _estimate_nodes(self.domains)


@lru_cache(maxsize=16)  # a backend's offer and its split need the same estimate
def _estimate_nodes(initial_domains: tuple[int, ...]) -> float:
    rng, node_count = Random(0), 0.0
    for _ in range(PROBE_COUNT):
        domains, level_size = list(initial_domains), 1.0
        for row in range(len(domains)):
            if not (columns := [*iter_set_bits(domains[row])]):
                break
            level_size *= len(columns)
            node_count += level_size
            domains = _place_queen(domains, row, 1 << columns[int(rng.random() * len(columns))])
    return node_count / PROBE_COUNT


def _place_queen(domains: list[int], queen_row: int, bit: int) -> list[int]:
    """Return `domains` after forward checking a queen in `queen_row` and the column `bit`."""
    return [
        domain & ~(bit | bit << distance | bit >> distance)
        if (distance := abs(queen_row - row))
        else domain & bit
        for row, domain in enumerate(domains)
    ]
