"""Literals for attacks that depend on other pieces: rides that may be blocked, and hops.

The geometric checks use `attack_check` instead.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from placewise.geometry.board import Board, translate_cell
from placewise.geometry.cell import Cell, Step
from placewise.geometry.pieces import Piece
from placewise.model.linear import Linear
from placewise.problem.choices import Choices
from placewise.rules.encoding_geometry import (
    estimate_attack_count,
    get_line_rides,
    iter_directed_ray,
    iter_ray,
)
from placewise.util import size_limits

type Route = frozenset[int]
"""One way to attack a cell: the literals that must all be true. A leap has none."""


def find_blockers(
    board: Board, pieces: Iterable[Piece], rider: Piece, relays: Iterable[Piece] = ()
) -> frozenset[str]:
    """Return the names of the `pieces` that can stop `rider`.

    One of `relays` is omitted if it has every ride of `rider`, since it then attacks the cells that
    it hides. The caller passes those whose attacks serve its rule as well as those of `rider`.
    """
    names = {piece.name for piece in pieces if piece.blocks and rider.rides}
    if get_line_rides(board, rider) == rider.rides:  # otherwise a twist may change the direction
        names.difference_update(relay.name for relay in relays if relay.rides >= rider.rides)
    return frozenset(names)


class AttackEncoder:
    """Builds the literals of one `Rule.encode`. Equal definitions share a variable."""

    def __init__(self, choices: Choices) -> None:
        self.choices, self.board = choices, choices.board
        self._piece_names = frozenset(piece.name for piece in choices.pieces)
        self._variable_by_key: dict[Hashable, int] = {}
        self._variables_by_cell: dict[tuple[Cell, frozenset[str]], list[int]] = {}
        self._estimated_attack_count = self._attack_count = self._literal_count = 0

    def reserve(self, piece: Piece, blockers: Collection[str] = ()) -> None:
        """Raise TooLarge if the routes of `piece`, with those reserved before, exceed a maximum."""
        rides = piece.rides | piece.hops
        attack_count = estimate_attack_count(self.board, replace(piece, rides=rides))
        self._estimated_attack_count += attack_count
        size_limits.MAX_ATTACKS.check(self._estimated_attack_count)
        if blockers or piece.hops:  # a route has a literal for each cell that it passes
            ray_count = max(1, self.board.area * len(rides | piece.leaps))
            size_limits.MAX_LITERALS.check(attack_count**2 // ray_count // 2)

    def get_variable(self, cell: Cell, piece: Piece) -> int:
        """Return the variable that puts `piece`, which is not a tile, on `cell`."""
        return self.get_variables(cell, frozenset([piece.name]))[0]

    def get_variables(self, cell: Cell, names: frozenset[str]) -> list[int]:
        """Return the variables that put a piece with one of `names` on `cell`."""
        if (variables := self._variables_by_cell.get((cell, names))) is None:
            covering = self.choices.on([cell])
            variables = [variable for variable in covering if self.choices[variable].piece in names]
            self._variables_by_cell[cell, names] = variables
        return variables

    def find_routes(
        self, piece: Piece, source: Cell, blockers: frozenset[str]
    ) -> dict[Cell, set[Route]]:
        """Return each cell that `piece` may attack from `source`, with the routes to it."""
        routes = defaultdict[Cell, set[Route]](set)
        for target, route in self._iter_routes(piece, source, blockers):
            self._literal_count += len(route)
            if target != source and target in self.board:
                routes[target].add(route)
        self._count_attacks(len(routes))
        return routes

    def trace_ray(self, start: Cell, step: Step) -> list[Cell]:
        """Return the cells of `iter_ray`, which count towards the size limits."""
        ray = list(iter_ray(self.board, start, step))
        self._count_attacks(len(ray))
        return ray

    def define_attack(self, required: Iterable[int], routes: Iterable[Route]) -> int | None:
        """Return a literal for "all of `required`, and one of `routes`"; None if impossible."""
        required = frozenset(required)
        negations = frozenset(~literal for literal in required)
        feasible = {route - required for route in routes if negations.isdisjoint(route)}
        minimal = [route for route in feasible if not any(other < route for other in feasible)]
        if len(minimal) <= 1:
            return self.define_all(required | minimal[0]) if minimal else None
        options = [self.define_all(route) for route in sorted(minimal, key=sorted)]
        return self.define_all([*required, self.define_any(options)])

    def define_visible(
        self, ray: Sequence[Cell], names: frozenset[str], blockers: frozenset[str]
    ) -> int | None:
        """Return a literal for "a piece of `names` is on `ray`, with none of `blockers` before it".

        It is None if no such piece fits. There is one definition for each cell, from the far end,
        so rays that end alike share them.
        """
        visible, blockers = None, blockers - names
        for cell in reversed(ray):
            found, stops = self.get_variables(cell, names), self.get_variables(cell, blockers)
            if visible is None:
                visible = self.define_any(found) if found else None
            elif found or stops:
                visible = self._define_either(found, [visible, *(~stop for stop in stops)])
        return visible

    def define_any(self, literals: Iterable[int]) -> int:
        """Return a literal for the disjunction of `literals`."""
        return self._define_either(literals, None)

    def define_all(self, literals: Iterable[int]) -> int:
        """Return a literal for the conjunction of `literals`."""
        return self._define_either((), literals)

    def _define_either(self, disjuncts: Iterable[int], conjuncts: Iterable[int] | None) -> int:
        """Return a literal for "any of `disjuncts`, or all of `conjuncts`", as one threshold."""
        key = any_of, all_of = frozenset(disjuncts), frozenset(conjuncts or ())
        literals = [*sorted(any_of), *sorted(all_of)]
        if len(literals) == 1:
            return literals[0]
        if key not in self._variable_by_key:
            threshold = len(all_of) or 1
            coefficients = [threshold] * len(any_of) + [1] * len(all_of)
            linear = Linear(literals, coefficients, threshold, sum(coefficients), "an attack")
            self._variable_by_key[key] = self.choices.define(linear)
        return self._variable_by_key[key]

    def _iter_routes(
        self, piece: Piece, source: Cell, blockers: frozenset[str]
    ) -> Iterator[tuple[Cell, Route]]:
        for leap in sorted(piece.leaps):
            yield translate_cell(self.board, source, leap), frozenset()
        for ride in sorted(piece.rides):
            clear = frozenset[int]()
            for cell in iter_ray(self.board, source, ride):
                yield cell, clear
                if blockers:
                    clear = clear.union(~stop for stop in self.get_variables(cell, blockers))
        for hop in sorted(piece.hops):
            clear = frozenset[int]()
            for (hurdle, _), (target, _) in pairwise(iter_directed_ray(self.board, source, hop)):
                if hurdle != source and (
                    variables := self.get_variables(hurdle, self._piece_names)
                ):
                    if ~(occupied := self.define_any(variables)) not in clear:
                        yield target, clear | {occupied}
                    clear |= {~occupied}

    def _count_attacks(self, attack_count: int) -> None:
        """Enforce the maxima that `reserve` underestimates on a board with walls."""
        self._attack_count += attack_count
        size_limits.MAX_ATTACKS.check(self._attack_count)
        size_limits.MAX_LITERALS.check(self._literal_count)
