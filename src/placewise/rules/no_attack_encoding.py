"""The encoding of `NoAttack`.

Riders that share a direction get one at-most-one constraint for each line. A hop, or a ride that
another piece can block, gets a clause for each route to a target. All other attacks form a conflict
graph, which is encoded by a greedy edge clique cover.
"""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from placewise.geometry.cell import Step
from placewise.geometry.pieces import Piece
from placewise.model.constraint import Limit
from placewise.model.signed_groups import SignedGroup
from placewise.problem.choices import Choices
from placewise.rules.attack_encoder import AttackEncoder, find_blockers
from placewise.rules.conflict_graph import ConflictGraph
from placewise.rules.encoding_geometry import (
    compute_lines,
    count_origins,
    format_line_label,
    get_line_rides,
    get_line_step,
    has_disjoint_lines,
    restrict_moves,
)
from placewise.util import size_limits


class _Attacker(NamedTuple):
    """A piece type, with the names of the types that it must not attack.

    Its `blockers` are only those whose presence can make a placement valid.
    """

    piece: Piece
    victims: frozenset[str]
    blockers: frozenset[str]

    @property
    def conditional_moves(self) -> Piece:
        """The piece with only the moves whose targets depend on other pieces."""
        rides = self.piece.rides if self.blockers else frozenset()
        return replace(self.piece, leaps=frozenset(), rides=rides)


def encode_no_attack(
    choices: Choices, pieces: list[Piece], between_colours: bool
) -> Iterator[Limit]:
    """Yield constraints that forbid attacks among `pieces`, or only those `between_colours`."""
    attackers = list(_iter_attackers(choices, pieces, between_colours))
    mutual = [item for item in attackers if item.piece.name in item.victims]
    riders = [item.piece for item in mutual if not item.blockers]
    graph = ConflictGraph(choices, list(_iter_conflicting_pieces(choices, attackers, riders)))
    if conditional := [item for item in attackers if item.blockers or item.piece.hops]:
        encoder = AttackEncoder(choices)
        for item in conditional:
            encoder.reserve(item.conditional_moves, item.blockers)
        yield from _encode_blocked_lines(choices, [item for item in mutual if item.blockers])
        yield from _encode_routes(encoder, conditional)
    for step, names in _group_riders(choices, riders):
        yield from _encode_lines(choices, step, names)
    for clique in graph.iter_clique_cover():
        cells = sorted({cell for variable in clique for cell in choices[variable].cells})
        yield Limit(clique, 0, 1, f"attack {'-'.join(map(choices.board.name, cells))}")


def _iter_attackers(
    choices: Choices, pieces: list[Piece], between_colours: bool
) -> Iterator[_Attacker]:
    for piece in pieces:
        allies = opponents = pieces
        if between_colours:
            allies = [other for other in pieces if other.colour == piece.colour]
            opponents = [other for other in pieces if other.colour != piece.colour]
        victims = frozenset(other.name for other in opponents if not other.attackable)
        if victims and piece.has_moves:
            # A victim that blocks is attacked in place of the pieces that it hides.
            blockers = find_blockers(choices.board, choices.pieces, piece, allies) - victims
            yield _Attacker(piece, victims, blockers)


def _iter_conflicting_pieces(
    choices: Choices, attackers: list[_Attacker], riders: list[Piece]
) -> Iterator[tuple[Piece, Piece]]:
    """Yield (attacker, victim). The attacker has only the moves that no other constraint covers."""
    line_rides = {rider.name: get_line_rides(choices.board, rider) for rider in riders}
    for (piece, victims, blockers), victim in product(attackers, choices.pieces):
        rides = frozenset() if blockers else piece.rides
        if piece.name in line_rides and victim.name in line_rides:
            rides -= line_rides[piece.name] & line_rides[victim.name]
        if victim.name in victims and (piece.leaps or rides):
            yield restrict_moves(choices.board, replace(piece, rides=rides)), victim


def _encode_routes(encoder: AttackEncoder, attackers: list[_Attacker]) -> Iterator[Limit]:
    """Yield a clause against each route of a conditional move. Opposite routes share one."""
    board, emitted = encoder.board, set()
    for attacker in attackers:
        piece = attacker.conditional_moves
        for source in board.cells:
            variable = encoder.get_variable(source, piece)
            for target, routes in encoder.find_routes(piece, source, attacker.blockers).items():
                label = f"attack {board.name(source)}-{board.name(target)}"
                victims = encoder.get_variables(target, attacker.victims)
                for victim, route in product(victims, sorted(routes, key=sorted)):
                    if (attack := route | {variable, victim}) not in emitted:
                        emitted.add(attack)
                        yield Limit(sorted(attack), 0, len(attack) - 1, label)


def _encode_blocked_lines(choices: Choices, riders: list[_Attacker]) -> Iterator[Limit]:
    """Yield implied constraints on whole lines, which bound the number of `riders`."""
    blockers = frozenset[str]().union(*(item.blockers for item in riders))
    # They would be invalid for a tile that crosses a line twice, or a line that crosses itself.
    if not any(piece.shapes and piece.name in blockers for piece in choices.pieces):
        for step, names in _group_riders(choices, [item.piece for item in riders]):
            if has_disjoint_lines(choices.board, step):
                yield from _encode_lines(choices, step, names, blockers)


def _encode_lines(
    choices: Choices, step: Step, names: tuple[str, ...], blockers: frozenset[str] = frozenset()
) -> Iterator[Limit]:
    """Of two pieces on a line that ride along it in the same direction, one attacks the other.

    So the riders with `names` outnumber the `blockers` between them by at most one.
    """
    board = choices.board
    group: Hashable = (step, names) if has_disjoint_lines(board, step) else None
    for line in compute_lines(board, step):
        variables, label = choices.on(line), format_line_label(board, step, line)
        if len(names) < len(choices.pieces):
            variables = [variable for variable in variables if choices[variable].piece in names]
        if blockers:
            interior = choices.on(line[1:-1] if board.wrap == "none" else line)
            gaps = [~variable for variable in interior if choices[variable].piece in blockers]
            yield Limit(variables + gaps, 0, 1 + len(gaps), label, SignedGroup(group))
        else:
            yield Limit(variables, 0, 1, label, group)


def _group_riders(choices: Choices, riders: list[Piece]) -> list[tuple[Step, tuple[str, ...]]]:
    """Return each step with the names of its riders. Raise TooLarge for too many lines."""
    board, groups, literal_count = choices.board, set(), 0
    rides_by_name = {piece.name: get_line_rides(board, piece) for piece in riders}
    for ride in frozenset[Step]().union(*rides_by_name.values()):
        names = tuple(name for name, rides in rides_by_name.items() if ride in rides)
        groups.add((get_line_step(board, ride), names))
    for step, names in groups:
        min_line_count = max(0, board.area - count_origins(board, step))
        group_literals = board.area * len(names) + min_line_count * size_limits.CONSTRAINT_OVERHEAD
        literal_count += group_literals * (1 if has_disjoint_lines(board, step) else 2)
    size_limits.MAX_LITERALS.check(literal_count)
    return sorted(groups, key=lambda group: (sum(map(abs, group[0])), group))
