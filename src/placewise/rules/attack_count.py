"""The rule that each piece attacks a given number of others."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from itertools import chain
from math import gcd
from typing import Self

from placewise.errors import BadInput
from placewise.geometry.board import translate_cell
from placewise.geometry.cell import Cell, Step
from placewise.geometry.pieces import Piece
from placewise.model.constraint import Limit
from placewise.model.implication import only_if
from placewise.model.linear import Linear
from placewise.problem.choices import Choices
from placewise.problem.problem import Problem, Rule, Solution
from placewise.problem.violation import Violation
from placewise.rules.attack_check import walk_attacks
from placewise.rules.attack_encoder import AttackEncoder, Route, find_blockers
from placewise.rules.cardinality import CardinalityRule
from placewise.rules.descriptions import name_selection
from placewise.rules.encoding_geometry import compute_lines, format_line_label, negate_step
from placewise.util.text import format_count


class Attacks(CardinalityRule):
    """Bounds the number of other pieces that each piece attacks.

    Give `exactly`, or one or both of `at_least` and `at_most`. The rule applies to the pieces that
    have moves, and with `piece` only to those of that name, kind or colour. A target is any piece
    that is not `attackable`, and counts once however it is reached.
    """

    _cacheable = True

    def bind(self, problem: Problem) -> Self:
        rule = super().bind(problem)
        if not self._select_attackers(problem.pieces):
            names = ", ".join(sorted(problem.select_piece_names(self.piece)))
            raise BadInput(f"Attacks needs a piece with moves, got {names}")
        return rule

    def describe(self, problem: Problem) -> str:
        return f"each {self._get_noun(problem)} attacks {self._format_bounds()}"

    def decompose(self, problem: Problem) -> Iterator[Rule]:
        bounds = {"at_least": self.at_least, "at_most": self.at_most}
        for cell in problem.board.cells:
            yield _AttacksFromCell(self.exactly, **bounds, piece=self.piece, cell=cell)

    def violations(self, solution: Solution) -> Iterator[Violation]:
        problem, occupied = solution.problem, solution.placement_by_cell
        minimum = (self.at_least or 0) if self.exactly is None else self.exactly
        maximum = self.at_most if self.exactly is None else self.exactly
        for (source, *_), name in solution.filter_placements(self.piece):
            attacker = problem.pieces_by_name[name]
            if not attacker.has_moves or not self._applies_to(source):
                continue
            victims, lasting_victims = set(), set()
            for target, is_lasting in walk_attacks(solution, attacker, source).items():
                victim = occupied.get(target)
                if victim and not problem.pieces_by_name[victim.piece].attackable:
                    victims.add(victim)
                    lasting_victims.update([victim] if is_lasting else [])
            if len(victims) < minimum or (maximum is not None and len(victims) > maximum):
                message = (
                    f"{name} on {problem.board.name(source)} attacks "
                    f"{format_count(len(victims), 'piece')} but must attack {self._format_bounds()}"
                )
                cells = (source, *sorted(cell for victim in victims for cell in victim.cells))
                is_lasting = maximum is not None and len(lasting_victims) > maximum
                yield Violation(message, cells, is_lasting)

    def encode(self, choices: Choices) -> Iterator[Limit | Linear]:
        board, encoder = choices.board, AttackEncoder(choices)
        attackers = self._select_attackers(choices.pieces)
        for piece in attackers:
            encoder.reserve(piece)
        for piece in attackers:
            for source in filter(self._applies_to, board.cells):
                variable = encoder.get_variable(source, piece)
                targets = _define_targets(encoder, piece, source)
                label = f"the attacks from {board.name(source)}"
                _, lo, hi, *_ = self._make_constraint(label, targets)
                yield from only_if(variable, Linear(targets, [1] * len(targets), lo, hi, label))
        yield from self._encode_implied(choices)

    def _encode_implied(self, choices: Choices) -> Iterator[Limit | Linear]:
        maximum = self.at_most if self.exactly is None else self.exactly
        is_uniform = choices.has_one_variable_per_cell and not choices.pieces[0].attackable
        if maximum is not None and is_uniform and choices.board.wrap == "none":
            yield from _encode_line_bounds(choices, choices.pieces[0], maximum)

    def _applies_to(self, cell: Cell) -> bool:
        return True

    def _select_attackers(self, pieces: tuple[Piece, ...]) -> list[Piece]:
        return [piece for piece in pieces if piece.has_moves and piece.matches_selector(self.piece)]

    def _get_noun(self, problem: Problem) -> str:
        return name_selection(self._select_attackers(problem.pieces), self.piece)

    def _format_bounds(self) -> str:
        bounds = {"exactly": self.exactly, "at least": self.at_least, "at most": self.at_most}
        return " and ".join(
            f"{relation} {format_count(bound, 'piece')}"
            for relation, bound in bounds.items()
            if bound is not None
        )


@dataclass(frozen=True)
class _AttacksFromCell(Attacks):
    """The part of `Attacks` about the piece on `cell`."""

    _: KW_ONLY
    cell: Cell

    def describe(self, problem: Problem) -> str:
        subject = f"any {self._get_noun(problem)} on {problem.board.name(self.cell)}"
        return f"{subject} attacks {self._format_bounds()}"

    def decompose(self, problem: Problem) -> Iterator[Rule]:
        yield self

    def _applies_to(self, cell: Cell) -> bool:
        return cell == self.cell

    def _encode_implied(self, choices: Choices) -> Iterator[Limit | Linear]:
        yield from ()


def _define_targets(encoder: AttackEncoder, attacker: Piece, source: Cell) -> list[int]:
    """Return literals, of which one is true for each target of `attacker` on `source`."""
    board, pieces = encoder.board, encoder.choices.pieces
    victims = [piece for piece in pieces if not piece.attackable]
    names = frozenset(piece.name for piece in victims)
    blockers = find_blockers(board, pieces, attacker)
    literals: list[int | None]
    if blockers and not attacker.hops and all(item.blocks and not item.shapes for item in victims):
        rays = [encoder.trace_ray(source, ride) for ride in sorted(attacker.rides)]
        leap_targets = {translate_cell(board, source, leap) for leap in attacker.leaps} - {source}
        rays += [[cell] for cell in sorted(leap_targets)]
        if len(set(chain(*rays))) == sum(map(len, rays)):  # each ray has its own target, or none
            literals = [encoder.define_visible(ray, names, blockers) for ray in rays]
            return [literal for literal in literals if literal is not None]
    routes_by_victim = defaultdict[int, set[Route]](set)
    for target, routes in encoder.find_routes(attacker, source, blockers).items():
        for victim in encoder.get_variables(target, names):
            routes_by_victim[victim] |= routes
    literals = [
        encoder.define_attack([victim], routes) for victim, routes in routes_by_victim.items()
    ]
    return [literal for literal in literals if literal is not None]


def _encode_line_bounds(choices: Choices, piece: Piece, maximum: int) -> Iterator[Limit | Linear]:
    """Yield what follows for the lines when each `piece` attacks at most `maximum` others.

    A line with k > 0 pieces has k - 1 adjacent pairs, and each pair is two attacks. So for d
    directions, 2 * (d * pieces - occupied lines) <= `maximum` * pieces.
    """
    board, steps = choices.board, _get_two_way_steps(piece)
    lines_by_step = {step: compute_lines(board, step) for step in steps}
    if not piece.blocks or maximum <= 1:
        for step, lines in lines_by_step.items():
            for line in lines:
                label = format_line_label(board, step, line)
                yield Limit(choices.on(line), 0, maximum + 1, label, step)
    # The fewer lines a direction has, the stronger its bound. A symmetry preserves that number.
    encoder = AttackEncoder(choices)
    for line_count in sorted({len(lines) for lines in lines_by_step.values()}):
        directions = [lines for lines in lines_by_step.values() if len(lines) <= line_count]
        if (excess := 2 * len(directions) - maximum) > 0:
            occupied = [encoder.define_any(choices.on(line)) for line in chain(*directions)]
            coefficients = [2] * len(occupied) + [-excess] * len(choices)
            literals = [*occupied, *range(len(choices))]
            yield Linear(literals, coefficients, 0, 2 * len(occupied), "the occupied lines")


def _get_two_way_steps(piece: Piece) -> list[Step]:
    """Return one step for each line direction of `piece`. No two are parallel."""
    return sorted(
        ride
        for ride in piece.rides
        if gcd(*ride) == 1 and ride > negate_step(ride) and negate_step(ride) in piece.rides
    )
