"""The graph of the pairs of variables that attack each other whatever the other pieces are."""

from collections import defaultdict
from collections.abc import Iterator

from placewise.geometry.pieces import Piece
from placewise.problem.choices import Choices
from placewise.rules.encoding_geometry import (
    estimate_attack_count,
    find_attack_sources,
    find_attack_targets,
    negate_step,
)
from placewise.util import size_limits


class ConflictGraph(dict[int, set[int]]):
    """The neighbours of each variable, computed lazily so that a deadline can end the encoding."""

    def __init__(self, choices: Choices, pairs: list[tuple[Piece, Piece]]) -> None:
        estimate = sum(estimate_attack_count(choices.board, attacker) for attacker, _ in pairs)
        size_limits.MAX_ATTACKS.check(estimate)
        self.choices, self.attack_count = choices, 0
        self.opponents = defaultdict[str, set[tuple[Piece, bool]]](set)
        """By piece name, each conflicting piece with the moves, and whether it is their target."""
        for attacker, victim in pairs:
            moves = attacker.leaps, attacker.rides
            self.opponents[victim.name].add((Piece(attacker.name, *moves), False))
            if choices.board.is_twisted:
                self.opponents[attacker.name].add((Piece(victim.name, *moves), True))
            else:  # with reversed moves, a symmetric piece needs only one entry
                leaps, rides = (frozenset(map(negate_step, steps)) for steps in moves)
                self.opponents[attacker.name].add((Piece(victim.name, leaps, rides), False))

    def __missing__(self, variable: int) -> set[int]:
        choices, (cells, name) = self.choices, self.choices[variable]
        neighbours = self[variable] = set[int]()
        for opponent, is_target in self.opponents.get(name, ()):
            find_cells = find_attack_targets if is_target else find_attack_sources
            opponent_cells = (find_cells(choices.board, opponent, cell) for cell in cells)
            variables = choices.on(set().union(*opponent_cells))
            neighbours.update(other for other in variables if choices[other].piece == opponent.name)
        self.attack_count += len(neighbours)
        size_limits.MAX_ATTACKS.check(self.attack_count)
        return neighbours

    def iter_clique_cover(self) -> Iterator[list[int]]:
        """Yield maximal cliques that cover every edge. They propagate more strongly than pairs."""
        if not self.opponents:
            return
        covered = defaultdict[int, set[int]](set)
        for variable in range(len(self.choices)):
            uncovered = self[variable] - covered[variable]
            while uncovered:
                clique, candidates = [variable], self[variable]
                while candidates:
                    clique.append(max(candidates & uncovered or candidates))
                    candidates = candidates & self[clique[-1]]
                uncovered.difference_update(clique)
                for member in clique:
                    covered[member].update(clique)
                yield sorted(clique)
