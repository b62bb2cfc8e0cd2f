"""Simplifies encoded constraints into a model with the same solutions.

The order of the result is part of checkpoint format 1.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from placewise.model.constraint import Limit, normalize_constraint
from placewise.model.definition import Definition
from placewise.model.global_constraint import GlobalConstraint
from placewise.model.linear import Linear
from placewise.model.model import Constraint, Model
from placewise.model.signed_groups import derive_from_signed_groups


class Encoding(NamedTuple):
    """Normalised constraints, and the defined variables. No `Limit` has a defined variable."""

    constraints: Sequence[Constraint]
    definitions: Sequence[Definition]

    @property
    def limits(self) -> list[Limit]:
        """The cardinality constraints on the placement variables."""
        return [constraint for constraint in self.constraints if type(constraint) is Limit]


def presolve(
    variable_count: int,
    encoding: Encoding,
    weights: Sequence[int] | None = None,
    objective_lower_bound: int | None = None,
) -> Model:
    """Return the model of `encoding`, which has `variable_count` placement variables."""
    constraints = encoding.limits
    others = encoding.constraints if len(constraints) < len(encoding.constraints) else ()
    objective = Model(variable_count, (), None if weights is None else tuple(weights))
    if weights is not None and objective_lower_bound is not None and objective.has_unit_weights:
        # As a constraint, the bound prunes the search of every backend.
        constraints.append(normalize_constraint(_encode_bound(weights, objective_lower_bound)))
    constraints[:0] = derive_from_signed_groups(constraints)
    simplified = _merge_duplicates(_tighten_saturated_groups(constraints, variable_count))
    linear: dict[object, Linear] = {}
    global_constraints: dict[object, GlobalConstraint] = {}
    for other in others:  # a rule that is built from other rules repeats their constraints
        if isinstance(other, Linear):
            linear.setdefault(other[:4], other)
        elif isinstance(other, GlobalConstraint):
            identity = {item: item for literal in other.literals for item in (literal, ~literal)}
            global_constraints.setdefault(other.canonicalize(identity), other)
    return Model(
        variable_count,
        simplified,
        objective.weights,
        objective_lower_bound,
        tuple(encoding.definitions),
        tuple(linear.values()),
        tuple(global_constraints.values()),
    )


def _encode_bound(weights: Sequence[int], lower_bound: int) -> Limit:
    positive = [variable for variable, weight in enumerate(weights) if weight > 0]
    negative = [variable for variable, weight in enumerate(weights) if weight < 0]
    if not positive:
        return Limit(negative, 0, -lower_bound, "the goal")
    literals = positive + [~variable for variable in negative]
    return Limit(literals, lower_bound + len(negative), len(weights), "the goal")


def _tighten_saturated_groups(constraints: list[Limit], variable_count: int) -> list[Limit]:
    """Set lo = hi in each disjoint group whose capacity equals the minimum number of pieces.

    For example, eight queens with at most one in each of eight rows have exactly one in each.
    The tightened constraints come first, and totals that they imply are dropped.
    """
    totals = [
        constraint
        for constraint in constraints
        if len(constraint.literals) == variable_count > 0 and constraint.is_positive
    ]
    grouped = [constraint for constraint in constraints if constraint.disjoint_group is not None]
    if not totals and not any(constraint.lo for constraint in grouped):
        return constraints
    groups = _find_disjoint_groups(grouped)
    lower_bounds = [total.lo for total in totals]
    lower_bounds += [sum(member.lo for member in group) for group in groups]
    min_pieces = max(lower_bounds, default=0)
    if not min_pieces or any(constraint.lo > constraint.hi for constraint in constraints):
        return constraints
    saturated_ids, implied_ids = set[int](), set[int]()
    for group in groups:
        uncovered_count = variable_count - sum(len(member.literals) for member in group)
        capacity = sum(member.hi for member in group) + uncovered_count
        if capacity < min_pieces:
            return [Limit((), 1, 1, f"room for {min_pieces} pieces"), *constraints]
        if capacity == min_pieces:
            saturated_ids.update(map(id, group))
            if not uncovered_count:
                implied_ids.update(id(total) for total in totals if total.hi >= min_pieces)
    tightened = [
        member if member.lo == member.hi else member._replace(lo=member.hi)
        for member in grouped
        if id(member) in saturated_ids
    ]
    removed_ids = saturated_ids | implied_ids
    return tightened + [other for other in constraints if id(other) not in removed_ids]


def _find_disjoint_groups(constraints: list[Limit]) -> list[list[Limit]]:
    """Return the declared groups that do have positive literals and no variable in common."""
    groups = defaultdict(list)
    for constraint in constraints:
        groups[constraint.disjoint_group, id(constraint.rule)].append(constraint)
    return [group for group in groups.values() if _is_positive_and_disjoint(group)]


def _is_positive_and_disjoint(group: list[Limit]) -> bool:
    scopes = [constraint.literals for constraint in group]
    literals = set[int]().union(*scopes)
    return len(literals) == sum(map(len, scopes)) and min(literals, default=0) >= 0


def _merge_duplicates(constraints: list[Limit]) -> tuple[Limit, ...]:
    """Return one constraint for each list of literals, without the trivially true ones."""
    by_literals: dict[Sequence[int], Limit] = {}
    for constraint in constraints:
        lo, hi = constraint.lo, constraint.hi
        if lo == 0 and hi == len(constraint.literals):
            continue
        if other := by_literals.get(constraint.literals):
            tighter = constraint if hi - lo < other.hi - other.lo else other
            constraint = tighter._replace(lo=max(lo, other.lo), hi=min(hi, other.hi))
        by_literals[constraint.literals] = constraint
    merged = by_literals.values()
    # Unsatisfiable constraints come first, so that a search in order fails at once.
    unsatisfiable = [
        constraint._replace(literals=(), lo=1, hi=1)
        for constraint in merged
        if constraint.lo > constraint.hi
    ]
    return (*unsatisfiable, *(other for other in merged if other.lo <= other.hi))
