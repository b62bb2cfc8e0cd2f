"""Adds the shared parameters to the pieces and the rules of one puzzle family."""

from collections.abc import Iterator, Mapping
from typing import Any

import placewise as pw
from placewise.loading import evaluate_on_cells, parse_number, parse_piece_count
from placewise.util import error_context, parse_bool, parse_choice
from placewise_puzzles.parameters import create_board, parse_bounds, parse_squares

_BLOCKER = "blocker"
_COPY_MODES = ("turns", "scalings", "tilts")
_GOAL_FACTORIES = {"max": pw.most, "min": pw.fewest}


class ProblemBuilder:
    """Collects one problem. Each method raises BadInput for an invalid parameter.

    Args:
        size: The size argument.
        parameters: The values of any keys of `PARAMETERS`.

    Attributes:
        board: The board, with its holes and walls.
        pieces: The family's piece types. The blocker of `blockers=` is not one of them.
        rules: The family's rules.
    """

    def __init__(self, size: pw.Shape, parameters: Mapping[str, Any]) -> None:
        self.board = create_board(size, parameters)
        self.pieces: list[pw.Piece] = []
        self.rules: list[pw.Rule] = []
        self._parameters = parameters
        self._goal: pw.Goal | None = None
        self._blocker_count = parse_number("blockers", parameters.get("blockers", 0), self.board)

    def add_piece(self, moves: object, colour: str | None = None) -> pw.Piece:
        """Add and return the piece type with these `moves`, which blocks with `blocking=true`."""
        blocks = self._parse_flag("blocking")
        self.pieces.append(pw.piece(str(moves), len(self.board.shape), colour, blocks))
        return self.pieces[-1]

    def add_piece_count(self, value: object, piece: str | None = None) -> None:
        """Add the rule or the goal of `pieces=value`, which counts `piece` or all but blockers."""
        rules, self._goal = parse_piece_count(value, self.board, piece or self._select("pieces"))
        self.rules += rules

    def create_attack_rules(self, is_independent: bool) -> list[pw.Rule]:
        """Return the rules of `attacks=`. Without it, `is_independent` forbids every attack."""
        if "attacks" not in self._parameters:
            return [pw.NoAttack()] if is_independent else []
        bounds = parse_bounds("attacks", self._parameters["attacks"], self.board, minimum=0)
        if bounds == {"exactly": 0}:
            return [pw.NoAttack()]
        return [pw.Attacks(**bounds)]

    def build(self, name: str, *last_rules: pw.Rule) -> pw.Problem:
        """Return the problem. `last_rules` follow those of `given=`, `blocked=` and `symmetric=`.

        The order of the rules is part of a checkpoint's fingerprint.
        """
        pieces, rules = [*self.pieces], [*self.rules, *self._iter_cell_rules(), *last_rules]
        if self._blocker_count:
            pieces.append(pw.piece(_BLOCKER))
            rules.append(pw.Total(self._blocker_count, piece=_BLOCKER))
        if self._parse_flag("connected"):
            colours: list[str | None] = [piece.colour for piece in self.pieces if piece.colour]
            rules += map(pw.Connected, colours or [self._select("connected")])
        rules += self._create_pattern_rules()
        sum_rules, goal = self._parse_weighted_sum()
        rules += sum_rules
        if self._parse_flag("maximal"):
            restrictions = tuple(filter(_restricts_additions, rules))
            rules += [pw.Maximal(restrictions, selector) for selector in self.list_selectors()]
        return pw.Problem(self.board, pieces, rules, goal, name)

    def _parse_flag(self, key: str) -> bool:
        return parse_bool(key, self._parameters.get(key, False))

    def list_selectors(self) -> list[str | None]:
        """Return selectors that together match every piece but the blocker."""
        kinds: dict[str | None, None] = dict.fromkeys(piece.kind for piece in self.pieces)
        return list(kinds) if self._blocker_count else [None]

    def _select(self, key: str) -> str | None:
        """Return one selector for every piece but the blocker, for the parameter `key`."""
        selector, *others = self.list_selectors()
        if others:
            raise pw.BadInput(f"{key}= cannot be combined with both blockers= and a mixed army=")
        return selector

    def _iter_cell_rules(self) -> Iterator[pw.Rule]:
        parameters = self._parameters
        if "given" in parameters:
            given = pw.Given(parse_squares("given", parameters["given"], self.board))
            yield given
            if self._blocker_count:
                yield pw.Blocked(given.squares, _BLOCKER)
        if "blocked" in parameters:
            yield pw.Blocked(parse_squares("blocked", parameters["blocked"], self.board))
        if "symmetric" in parameters:
            yield pw.Symmetric(parameters["symmetric"])

    def _create_pattern_rules(self) -> list[pw.Rule]:
        patterns, copies = map(self._parameters.get, ("forbid", "copies"))
        if patterns is None:
            if copies is not None:
                raise pw.BadInput(f"copies={copies} needs forbid=, such as forbid=xx/xx")
            return []
        modes = [] if copies is None else str(copies).split(",")
        flags: dict[str, Any] = {parse_choice("copies", mode, _COPY_MODES): True for mode in modes}
        if unknown := set(str(patterns)) - set("xX#./,"):
            raise pw.BadInput(
                f"forbid={patterns} has {min(unknown)!r}; draw a piece as x and any other cell as "
                "a dot, end a row with / and separate patterns by commas"
            )
        pictures, piece = str(patterns).lower().replace("x", "#").split(","), self._select("forbid")
        return [pw.ForbiddenPattern(picture, **flags, piece=piece) for picture in pictures]

    def _parse_weighted_sum(self) -> tuple[list[pw.Rule], pw.Goal | None]:
        """Return the rules of `weights=` and `sum=`, and the problem's goal."""
        formula, total = map(self._parameters.get, ("weights", "sum"))
        if formula is None and total is None:
            return [], self._goal
        if formula is None or total is None:
            raise pw.BadInput("weights= and sum= need each other, as in weights=row*column sum=10")
        with error_context("weights"):
            weights = evaluate_on_cells(formula, self.board)
        piece = self._select("sum")
        if not (create_goal := _GOAL_FACTORIES.get(str(total).lower())):
            bounds = parse_bounds("sum", total, self.board, minimum=None)
            return [pw.WeightedSum(**bounds, piece=piece, weights=weights)], self._goal
        if self._goal:
            raise pw.BadInput(f"sum={total} is a second goal; add pieces=any or pieces=K")
        return [], create_goal(piece, weights)


def _restricts_additions(rule: pw.Rule) -> bool:
    """Whether `maximal=` considers `rule`. One more piece would break the others trivially."""
    if isinstance(rule, pw.Total):
        return rule.exactly is None
    return not isinstance(rule, pw.EqualArmies | pw.Symmetric | pw.Minimal)
