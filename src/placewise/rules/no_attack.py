"""The rule that no piece attacks another."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from placewise.errors import BadInput
from placewise.geometry.pieces import Piece
from placewise.model.constraint import Limit
from placewise.problem.choices import Choices
from placewise.problem.problem import Problem, Rule, Solution
from placewise.problem.violation import Violation
from placewise.rules.attack_check import (
    MAX_CACHED_AREA,
    Attack,
    iter_attacks,
    iter_nearest_attacks,
    walk_attacks,
)
from placewise.rules.descriptions import name_selection
from placewise.rules.no_attack_encoding import encode_no_attack
from placewise.rules.wrapped_attack_check import is_large_wrapped_board, iter_wrapped_attacks
from placewise.util.text import pluralize


@dataclass(frozen=True)
class NoAttack(Rule):
    """No piece attacks another, unless the target is `attackable`.

    Attributes:
        between_colours: Whether to forbid only attacks between pieces of different colours.
        piece: Forbid only attacks among the pieces with this name, kind or colour. None means all.
    """

    _cacheable = True
    between_colours: bool = False
    piece: str | None = None

    def bind(self, problem: Problem) -> Self:
        names = problem.select_piece_names(self.piece)
        colours = {problem.pieces_by_name[name].colour for name in names}
        if self.between_colours and len(colours) < 2:
            subject = f" among those of piece={self.piece!r}" if self.piece else ""
            raise BadInput(
                f"NoAttack with between_colours needs pieces of at least two colours{subject}"
            )
        return self

    def describe(self, problem: Problem) -> str:
        subject = name_selection(problem.pieces, self.piece) if self.piece else "piece"
        target = "one of another colour" if self.between_colours else "another"
        selected = (piece for piece in problem.pieces if piece.matches_selector(self.piece))
        exempt = " or ".join(pluralize(piece.name) for piece in selected if piece.attackable)
        return f"no {subject} attacks {target}{f', other than {exempt}' if exempt else ''}"

    def violations(self, solution: Solution) -> Iterator[Violation]:
        name, pieces = solution.problem.board.name, solution.problem.pieces_by_name
        reported = set()
        for source, target in self._iter_attacks(solution):
            attacker = pieces[solution.placement_by_cell[source].piece]
            victim = pieces[solution.placement_by_cell[target].piece]
            if self._is_allowed(attacker, victim) or (target, source) in reported:
                continue
            reported.add((source, target))
            message = f"{attacker.name} on {name(source)} attacks {victim.name} on {name(target)}"
            # A new piece can redirect a hop, or stop a ride without being a forbidden target.
            is_removable = attacker.hops or any(
                other.blocks and self._is_allowed(attacker, other) for other in pieces.values()
            )
            is_lasting = not is_removable or walk_attacks(solution, attacker, source)[target]
            yield Violation(message, (source, target), is_lasting)

    def _is_allowed(self, attacker: Piece, victim: Piece) -> bool:
        if victim.attackable or (self.between_colours and attacker.colour == victim.colour):
            return True
        return not (attacker.matches_selector(self.piece) and victim.matches_selector(self.piece))

    def _iter_attacks(self, solution: Solution) -> Iterator[Attack]:
        """Return a forbidden attack by each piece that makes one, and perhaps other attacks."""
        board, pieces = solution.problem.board, solution.problem.pieces
        if board.area <= MAX_CACHED_AREA or any(piece.hops for piece in pieces):
            return iter_attacks(solution)
        is_wrapped = is_large_wrapped_board(board)
        attacks = (iter_wrapped_attacks if is_wrapped else iter_nearest_attacks)(solution)
        has_exceptions = any(piece.blocks or piece.attackable for piece in pieces)
        if not (has_exceptions or self.between_colours or self.piece):
            return attacks
        # A sampled attack may be allowed or blocked, so it only shows whose moves to walk.
        occupied, pieces_by_name = solution.placement_by_cell, solution.problem.pieces_by_name
        return (
            (source, target)
            for source in dict(attacks)
            for target in sorted(
                walk_attacks(solution, pieces_by_name[occupied[source].piece], source)
            )
            if target in occupied
        )

    def encode(self, choices: Choices) -> Iterator[Limit]:
        pieces = [piece for piece in choices.pieces if piece.matches_selector(self.piece)]
        return encode_no_attack(choices, pieces, self.between_colours)
