"""The rule that the pieces form one connected group."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Self

from placewise.errors import BadInput
from placewise.geometry.board import Board
from placewise.geometry.cell import Placement
from placewise.geometry.pieces import Piece, parse_moves
from placewise.model.connectivity import Connectivity
from placewise.problem.choices import Choices
from placewise.problem.problem import Problem, Rule, Solution
from placewise.problem.violation import Violation
from placewise.rules.attack_check import walk_attacks
from placewise.rules.attack_encoder import AttackEncoder, Route, find_blockers
from placewise.rules.descriptions import name_selection
from placewise.util import size_limits
from placewise.util.text import pluralize


@dataclass(frozen=True)
class Connected(Rule):
    """The pieces are connected, where an attack in either direction joins two of them.

    A tile, or a piece without moves, attacks the cells that share an edge with it. No piece at all
    counts as connected.

    Attributes:
        piece: Only the pieces with this name, kind or colour must be connected, and only through
            each other. None means all.
        moves: The moves that each cell of each piece has instead, such as "wazir" or "king".
    """

    _cacheable = True
    piece: str | None = None
    moves: str | None = None

    def bind(self, problem: Problem) -> Self:
        problem.select_piece_names(self.piece)
        if not all(piece.has_moves for piece in self._assign_moves(problem.board, problem.pieces)):
            raise BadInput(f"moves must name a piece that has moves, got {self.moves!r}")
        return self

    def describe(self, problem: Problem) -> str:
        subject = pluralize(name_selection(problem.pieces, self.piece))
        return f"the {subject} are connected{f' by {self.moves} moves' if self.moves else ''}"

    def violations(self, solution: Solution) -> Iterator[Violation]:
        board, placements = solution.problem.board, solution.filter_placements(self.piece)
        movers = {piece.name: piece for piece in self._assign_moves(board, solution.problem.pieces)}
        neighbours = {placement: set[Placement]() for placement in placements}
        for placement in placements:
            for source in placement.cells:
                for target in walk_attacks(solution, movers[placement.piece], source):
                    if (other := solution.placement_by_cell.get(target)) in neighbours:
                        neighbours[placement].add(other)
                        neighbours[other].add(placement)
        unvisited, components = set(placements), []
        for placement in placements:
            if placement in unvisited:
                unvisited.remove(placement)
                components.append(component := [placement])
                for member in component:
                    component += sorted(neighbours[member] & unvisited)
                    unvisited -= neighbours[member]
        components.sort(key=len, reverse=True)
        for component in components[1:]:
            first, second = (
                f"{name} on {board.name(cells[0])}"
                for cells, name in (component[0], components[0][0])
            )
            cells = tuple(cell for member in component for cell in member.cells)
            yield Violation(f"{first} is not connected to {second}", cells)

    def encode(self, choices: Choices) -> Iterator[Connectivity]:
        vertices = {variable: index for index, variable in enumerate(choices.of(self.piece))}
        encoder, edges = AttackEncoder(choices), []
        for (first, second), routes in self._find_routes(encoder).items():
            if frozenset() in routes:
                edges.append((vertices[first], vertices[second]))
            elif (attack := encoder.define_attack([first, second], routes)) is not None:
                # An edge that depends on other pieces is subdivided by a vertex for the attack.
                middle = vertices.setdefault(attack, len(vertices))
                edges += [(vertices[first], middle), (middle, vertices[second])]
        yield Connectivity(vertices, edges, "connectivity")

    def _find_routes(self, encoder: AttackEncoder) -> dict[tuple[int, int], set[Route]]:
        """Return the routes, in both directions, between each pair of variables that has one."""
        board, pieces = encoder.board, encoder.choices.pieces
        movers = self._assign_moves(board, pieces)
        names = frozenset(mover.name for mover in movers)
        blockers = {mover: find_blockers(board, pieces, mover, relays=movers) for mover in movers}
        for mover in movers:
            encoder.reserve(mover, blockers[mover])
        routes_by_pair, pair_count = defaultdict[tuple[int, int], set[Route]](set), 0
        for mover in movers:
            for source in board.cells:
                attackers = encoder.get_variables(source, frozenset([mover.name]))
                for target, routes in encoder.find_routes(mover, source, blockers[mover]).items():
                    victims = encoder.get_variables(target, names)
                    pair_count += len(attackers) * len(victims)  # many tiles may cover a cell
                    size_limits.MAX_LITERALS.check(pair_count)
                    for first, second in product(attackers, victims):
                        if first != second:
                            routes_by_pair[min(first, second), max(first, second)] |= routes
                size_limits.MAX_ATTACKS.check(len(routes_by_pair))
        return routes_by_pair

    def _assign_moves(self, board: Board, pieces: tuple[Piece, ...]) -> list[Piece]:
        """Return the selected `pieces`, each with the moves by which one of its cells connects."""
        moves = "wazir" if self.moves is None else self.moves
        default = parse_moves(moves, board)
        return [
            piece if piece.has_moves and self.moves is None else replace(default, name=piece.name)
            for piece in pieces
            if piece.matches_selector(self.piece)
        ]
