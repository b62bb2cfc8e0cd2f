"""Identifies a problem across processes and releases, for checkpoint format 1.

Every tag, key and default here is a literal that stored checkpoints depend on. Renaming a class or
an attribute must not change one. A field with its default is omitted, so a field can be added.
"""

import json
import operator
from collections.abc import Callable, Mapping
from hashlib import sha256
from typing import Any

from placewise import rules
from placewise.model.connectivity import Connectivity
from placewise.model.constraint import Limit
from placewise.model.global_constraint import GlobalConstraint
from placewise.model.linear import to_linear
from placewise.model.model import Constraint
from placewise.problem.definitions import DefinitionTable
from placewise.problem.encoding import encode_rules
from placewise.problem.problem import Problem
from placewise.rules.cardinality import CardinalityRule
from placewise.util.cancellation import never_cancel

type Fields = dict[str, object]

_DEFAULTS: Fields = {
    "any_of": (),
    "at_least": None,
    "at_most": None,
    "attackable": False,
    "between_colours": False,
    "blocks": False,
    "colour": None,
    "exactly": None,
    "first": "white",
    "floor": None,
    "hops": frozenset(),
    "label": "",
    "leaps": frozenset(),
    "moves": None,
    "outline": "box",
    "piece": None,
    "rides": frozenset(),
    "second": "black",
    "shapes": frozenset(),
    "total": False,
    "weights": None,
}


def _get_count_fields(rule: CardinalityRule) -> Fields:
    return {
        "exactly": rule.exactly,
        "at_least": rule.at_least,
        "at_most": rule.at_most,
        "piece": rule.piece,
    }


_RULE_SERIALIZERS: dict[type[rules.Rule], tuple[str, Callable[[Any], Fields]]] = {
    rules.Among: (
        "Among",
        lambda rule: _get_count_fields(rule) | {"cells": rule.cells, "label": rule.label},
    ),
    rules.Attacks: ("Attacks", _get_count_fields),
    rules.Blocked: ("Blocked", lambda rule: {"squares": rule.squares, "piece": rule.piece}),
    rules.DistinctDifferences: ("DistinctDifferences", lambda rule: {}),
    rules.Connected: ("Connected", lambda rule: {"piece": rule.piece, "moves": rule.moves}),
    rules.Dominate: ("Dominate", lambda rule: {"total": rule.total, "piece": rule.piece}),
    rules.EqualArmies: ("EqualArmies", lambda rule: {"first": rule.first, "second": rule.second}),
    rules.ExactCover: ("ExactCover", lambda rule: {}),
    rules.ForbiddenPattern: (
        "ForbiddenPattern",
        lambda rule: {
            "pattern": rule.pattern,
            "turns": rule.turns,
            "scalings": rule.scalings,
            "tilts": rule.tilts,
            "piece": rule.piece,
        },
    ),
    rules.Given: ("Given", lambda rule: {"squares": rule.squares, "piece": rule.piece}),
    rules.Irredundant: ("Irredundant", lambda rule: {"piece": rule.piece}),
    rules.NoAttack: (
        "NoAttack",
        lambda rule: {"between_colours": rule.between_colours, "piece": rule.piece},
    ),
    rules.NoThreeInLine: ("NoThreeInLine", lambda rule: {}),
    rules.OnePerCell: ("OnePerCell", lambda rule: {}),
    rules.PerColumn: ("PerColumn", _get_count_fields),
    rules.PerLine: ("PerLine", lambda rule: _get_count_fields(rule) | {"moves": rule.moves}),
    rules.PerRegion: (
        "PerRegion",
        lambda rule: _get_count_fields(rule) | {"regions": rule.regions},
    ),
    rules.PerRow: ("PerRow", _get_count_fields),
    rules.Symmetric: ("Symmetric", lambda rule: {"motion": rule.motion}),
    rules.Total: ("Total", _get_count_fields),
    rules.WeightedSum: (
        "WeightedSum",
        lambda rule: _get_count_fields(rule) | {"weights": rule.weights},
    ),
}


def compute_fingerprint(problem: Problem) -> str:
    """Return a digest of the board, pieces, rules and goal. The problem's name is not included."""
    board, goal = problem.board, problem.goal
    board_record = make_record(
        "Board",
        {"shape": board.shape, "wrap": board.wrap, "holes": board.holes, "walls": board.walls}
        | {"outline": board.outline},
    )
    piece_records = [
        make_record(
            "Piece",
            {
                "name": piece.name,
                "leaps": piece.leaps,
                "rides": piece.rides,
                "hops": piece.hops,
                "shapes": piece.shapes,
                "colour": piece.colour,
                "blocks": piece.blocks,
                "attackable": piece.attackable,
            },
        )
        for piece in problem.pieces
    ]
    rule_records = [_serialize_rule(rule, problem) for rule in problem.rules]
    goal_record = goal and make_record(
        "Goal",
        {
            "sign": goal.sign,
            "piece": goal.piece,
            "weights": goal.weights,
            "floor": problem.objective_lower_bound,
        },
    )
    return compute_digest([board_record, piece_records, rule_records, goal_record])


def make_record(tag: str, fields: Mapping[str, object]) -> object:
    """Return the serialized form of an object: its tag and its non-default fields."""
    omitted = {key for key in fields.keys() & _DEFAULTS.keys() if fields[key] == _DEFAULTS[key]}
    return [tag, {key: value for key, value in fields.items() if key not in omitted}]


def compute_digest(value: object) -> str:
    """Return the SHA-256 of `value` as canonical JSON."""
    return sha256(json.dumps(value, sort_keys=True, default=_convert_to_json).encode()).hexdigest()


def _serialize_rule(rule: rules.Rule, problem: Problem) -> object:
    """Serialize a bundled rule by its fields, and any other rule or subclass by its constraints."""
    if type(rule) in _RULE_SERIALIZERS:
        tag, get_fields = _RULE_SERIALIZERS[type(rule)]
        return make_record(tag, get_fields(rule))
    if type(rule) is rules.Maximal or type(rule) is rules.Minimal:
        inner_records = [_serialize_rule(inner, problem) for inner in rule.bound_rules]
        tag = "Maximal" if rule.is_addition else "Minimal"
        return make_record(tag, {"rules": inner_records, "piece": rule.piece})
    table = DefinitionTable(len(problem.choices), never_cancel)
    constraints = list(rule.encode(problem.choices.with_definition_table(table)))
    limits = [constraint for constraint in constraints if isinstance(constraint, Limit)]
    if len(limits) == len(constraints) and not table.definitions:
        return sorted(
            (sorted(map(int, limit.literals)), int(limit.lo), int(limit.hi)) for limit in limits
        )
    encoding = encode_rules([rule], problem.choices, never_cancel)
    return {
        "definitions": [definition[1:4] for definition in encoding.definitions],
        "constraints": sorted(map(_digest_constraint, encoding.constraints)),
    }


def _digest_constraint(constraint: Constraint) -> str:
    if type(constraint) is Connectivity:
        return compute_digest(["Connectivity", constraint.literals, constraint.edges])
    if isinstance(constraint, GlobalConstraint):
        state = {key: value for key, value in vars(constraint).items() if key != "rule"}
        # An attribute whose repr differs between runs prevents a resume, which is the safe side.
        return compute_digest([type(constraint).__qualname__, repr(sorted(state.items()))])
    literals, coefficients, lo, hi, *_ = to_linear(constraint)
    return compute_digest([sorted(zip(literals, coefficients, strict=True)), lo, hi])


def _convert_to_json(value: Any) -> object:
    if isinstance(value, frozenset | set):
        return sorted(value, key=lambda item: json.dumps(item, default=operator.index))
    return operator.index(value)  # a NumPy integer
