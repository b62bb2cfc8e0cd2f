"""Encodes rules as constraints, with validation, size limits and caching."""

from collections.abc import Hashable, Iterable
from copy import copy
from functools import lru_cache
from typing import Protocol

from placewise.errors import BadInput
from placewise.geometry.board import Board
from placewise.geometry.pieces import Piece
from placewise.model.constraint import Limit, get_variable, normalize_constraint
from placewise.model.global_constraint import GlobalConstraint
from placewise.model.linear import Linear, normalize_linear, to_linear
from placewise.model.model import Constraint
from placewise.model.presolve import Encoding
from placewise.problem.choices import Choices
from placewise.problem.definitions import DefinitionTable
from placewise.util import size_limits
from placewise.util.cancellation import Tick

MAX_CACHED_AREA = 1000
"""Problems on a board up to this area share their encodings: a puzzle collection has few sizes."""

_get_cached_choices = lru_cache(maxsize=32)(Choices)


class Encodable(Hashable, Protocol):
    """The part of `Rule` that the encoder uses."""

    def encode(self, choices: Choices) -> Iterable[Constraint]: ...

    def is_cacheable(self) -> bool: ...


def get_choices(board: Board, pieces: tuple[Piece, ...]) -> Choices:
    """Return the variables for `pieces` on `board`, shared between problems if it is small."""
    return (_get_cached_choices if board.area <= MAX_CACHED_AREA else Choices)(board, pieces)


def encode_rules(rules: Iterable[Encodable], choices: Choices, tick: Tick) -> Encoding:
    """Return the normalised constraints of `rules`, in order, and the variables that they define.

    Raises TooLarge past the model's size limits, and BadInput for an invalid constraint.
    """
    size_limits.MAX_VARIABLES.check(max(choices.board.area, *choices.board.shape))
    if not choices.has_one_variable_per_cell:
        choices.build_table(tick)
    table = DefinitionTable(len(choices), tick)
    view = choices.with_definition_table(table)
    constraints: list[Constraint] = []
    for rule in rules:
        constraints += encode_rule(rule, view)
    return Encoding(constraints, table.definitions)


def encode_rule(rule: Encodable, choices: Choices) -> list[Constraint]:
    """Return the normalised constraints of `rule`. Another rule's `encode` may call this."""
    table, is_cacheable = choices.definition_table, rule.is_cacheable()
    if is_cacheable and (cached := choices.encoding_cache.get(rule)) is not None:
        return cached
    for other, constraints in table.encoded_rules:  # a list, since a user's rule may lack a hash
        if other == rule:
            return constraints
    enclosing_rule, table.rule = table.rule, rule
    constraints = []
    definition_count, tick = len(table.definitions), table.tick
    for constraint in rule.encode(choices):
        tick()
        if is_cacheable and type(constraint) is Limit and not table.definitions:
            constraint = normalize_constraint(constraint, rule)  # bundled, so it is valid
        else:
            constraint = _normalize_any(constraint, table)
        table.literal_count += len(constraint.literals) + size_limits.CONSTRAINT_OVERHEAD
        if table.literal_count > size_limits.MAX_LITERALS.maximum:  # saves a call per constraint
            size_limits.MAX_LITERALS.check(table.literal_count)
        constraints.append(constraint)
    table.rule = enclosing_rule
    if len(table.definitions) > definition_count:  # their numbers depend on the preceding rules
        table.encoded_rules.append((rule, constraints))
    elif is_cacheable and choices.board.area <= MAX_CACHED_AREA:
        choices.encoding_cache[rule] = constraints
    return constraints


def _normalize_any(constraint: Constraint, table: DefinitionTable) -> Constraint:
    """Validate and normalise `constraint`. A `Limit` with a defined variable becomes `Linear`."""
    if not isinstance(constraint, Limit | Linear | GlobalConstraint):
        raise BadInput(
            f"{type(table.rule).__name__}.encode must yield Limit, Linear or GlobalConstraint, "
            f"got {type(constraint).__name__}"
        )
    literals = table.validate_literals(constraint.literals, constraint.label)
    if isinstance(constraint, GlobalConstraint):
        constraint = copy(constraint)
        vars(constraint).update(literals=tuple(literals), rule=table.rule)  # it may be frozen
        return constraint
    if literals is not constraint.literals:
        constraint = constraint._replace(literals=literals)
    if isinstance(constraint, Linear):
        constraint = normalize_linear(constraint, table.rule)
    else:
        constraint = normalize_constraint(constraint, table.rule)
    variables = map(get_variable, constraint.literals)
    if table.definitions and max(variables, default=-1) >= table.placement_count:
        constraint = normalize_linear(constraint, table.rule)  # without literals if it is constant
        return to_linear(constraint) if constraint.literals else constraint
    return constraint
