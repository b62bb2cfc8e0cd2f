"""Rules with a condition for every cell: domination and exact cover."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Self

from placewise.geometry.cell import Cell
from placewise.geometry.pieces import Piece
from placewise.model.constraint import Limit
from placewise.problem.choices import Choices
from placewise.problem.problem import Problem, Rule, Solution
from placewise.problem.violation import Violation
from placewise.rules.attack_check import iter_attacked_cells
from placewise.rules.attack_encoder import AttackEncoder, find_blockers
from placewise.rules.encoding_geometry import (
    compute_lines,
    estimate_attack_count,
    find_attack_sources,
    get_line_rides,
    get_line_step,
    negate_step,
    restrict_moves,
)
from placewise.util import size_limits


@dataclass(frozen=True)
class Dominate(Rule):
    """Every cell is occupied or attacked.

    Attributes:
        total: Whether an occupied cell must be attacked too.
        piece: Only the pieces with this name, kind or colour dominate. None means all.
    """

    _cacheable = True
    total: bool = False
    piece: str | None = None

    def bind(self, problem: Problem) -> Self:
        problem.select_piece_names(self.piece)
        return self

    def describe(self, problem: Problem) -> str:
        return f"every cell is {'attacked' if self.total else 'occupied or attacked'}"

    def violations(self, solution: Solution) -> Iterator[Violation]:
        board = solution.problem.board
        dominated = set().union(*(cells for _, cells in iter_attacked_cells(solution, self.piece)))
        if not self.total:
            dominated.update(*(cells for cells, _ in solution.filter_placements(self.piece)))
        reason = "not attacked" if self.total else "neither occupied nor attacked"
        for cell in board.cells:
            if cell not in dominated:
                yield Violation(f"{board.name(cell)} is {reason}", (cell,))

    def encode(self, choices: Choices) -> Iterator[Limit]:
        board = choices.board
        pieces = [piece for piece in choices.pieces if piece.matches_selector(self.piece)]
        literal_count = board.area * size_limits.CONSTRAINT_OVERHEAD
        estimate = sum(board.area + estimate_attack_count(board, piece) for piece in pieces)
        size_limits.MAX_LITERALS.check(literal_count + estimate)
        encoder = AttackEncoder(choices)
        blockers = {piece: find_blockers(board, choices.pieces, piece, pieces) for piece in pieces}
        for piece in pieces:
            if piece.hops or blockers[piece]:
                encoder.reserve(piece)
        dominators: dict[Cell, set[int]] = {cell: set() for cell in board.cells}
        for piece in pieces:
            for targets, attackers in _iter_attackers(encoder, piece, blockers[piece]):
                literal_count += len(targets) * len(attackers)
                size_limits.MAX_LITERALS.check(literal_count)
                for cell in targets:
                    dominators[cell].update(attackers)
        for cell, variables in dominators.items():
            if self.total:
                variables.difference_update(choices.on([cell]))
            else:
                variables.update(choices.on([cell], self.piece))
            yield Limit(sorted(variables), 1, len(variables), f"reaching {board.name(cell)}")


def _iter_attackers(
    encoder: AttackEncoder, piece: Piece, blockers: frozenset[str]
) -> Iterator[tuple[list[Cell], list[int]]]:
    """Yield target cells, with literals that mean that `piece` attacks or occupies each of them."""
    board, choices = encoder.board, encoder.choices
    if piece.hops or blockers:
        yield from _iter_conditional_attackers(encoder, piece, blockers)
    if blockers:
        piece = replace(piece, rides=frozenset())

    def get_variables(cells: Iterable[Cell]) -> list[int]:
        variables = choices.on(cells)
        if choices.has_one_variable_per_cell:
            return variables
        return [variable for variable in variables if choices[variable].piece == piece.name]

    line_rides = get_line_rides(board, piece)
    two_way_rides = {ride for ride in line_rides if negate_step(ride) in line_rides}
    for ride in {get_line_step(board, ride) for ride in two_way_rides}:
        yield from ((line, get_variables(line)) for line in compute_lines(board, ride))
    other_moves = restrict_moves(board, replace(piece, rides=piece.rides - two_way_rides))
    if other_moves.leaps or other_moves.rides:
        for cell in board.cells:
            yield [cell], get_variables(find_attack_sources(board, other_moves, cell))


def _iter_conditional_attackers(
    encoder: AttackEncoder, piece: Piece, blockers: frozenset[str]
) -> Iterator[tuple[list[Cell], list[int]]]:
    """Do as `_iter_attackers`, for the hops of `piece` and the rides that `blockers` can stop."""
    board, names = encoder.board, frozenset([piece.name])
    rides = piece.rides if blockers else frozenset()
    if not board.is_twisted:  # a ray from the target then meets the riders that point at it
        for target, ride in product(board.cells, sorted(rides)):
            ray = encoder.trace_ray(target, negate_step(ride))
            if (attack := encoder.define_visible(ray, names, blockers)) is not None:
                yield [target], [attack]
        rides = frozenset()
    remainder = replace(piece, leaps=frozenset(), rides=rides)
    for source in board.cells:
        variables = encoder.get_variables(source, names)
        for target, routes in encoder.find_routes(remainder, source, blockers).items():
            if (attack := encoder.define_attack(variables, routes)) is not None:
                yield [target], [attack]


@dataclass(frozen=True)
class ExactCover(Rule):
    """Every cell is covered by exactly one piece."""

    _cacheable = True

    def describe(self, problem: Problem) -> str:
        return "every cell is covered"

    def violations(self, solution: Solution) -> Iterator[Violation]:
        board = solution.problem.board
        for cell in board.cells:
            if cell not in solution.placement_by_cell:
                yield Violation(f"{board.name(cell)} is not covered", (cell,))

    def encode(self, choices: Choices) -> Iterator[Limit]:
        for cell in choices.board.cells:
            yield Limit(choices.on([cell]), 1, 1, f"covering {choices.board.name(cell)}", "cover")
