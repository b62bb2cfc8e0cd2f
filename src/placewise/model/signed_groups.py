"""Presolve for disjoint constraints that each bound a difference, such as queens minus blockers."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from operator import attrgetter
from typing import NamedTuple

from placewise.model.constraint import Limit, get_variable


class SignedGroup(NamedTuple):
    """A `Limit.disjoint_group` whose members may have negated literals."""

    key: Hashable


def derive_from_signed_groups(constraints: list[Limit]) -> Iterator[Limit]:
    """Yield what follows for each `SignedGroup` whose capacity the other `constraints` exhaust.

    For example, if each of eight rows has at most one queen more than it has blockers, and there
    are nine queens and one blocker, then each row has exactly one more.
    """
    groups = defaultdict(list)
    for constraint in constraints:
        if type(constraint.disjoint_group) is SignedGroup:
            groups[constraint.disjoint_group, id(constraint.rule)].append(constraint)
    for group in groups.values():
        literals = [literal for member in group for literal in member.literals]
        if len(set(map(get_variable, literals))) == len(literals):
            yield from _saturate_group(group, literals, constraints)


def _saturate_group(
    group: list[Limit], literals: list[int], constraints: list[Limit]
) -> Iterator[Limit]:
    added = {literal for literal in literals if literal >= 0}
    subtracted = {~literal for literal in literals if literal < 0}
    minimum = max((item.lo for item in constraints if added.issuperset(item.literals)), default=0)
    supersets = (
        item
        for item in constraints
        if len(item.literals) >= len(subtracted) and subtracted.issubset(item.literals)
    )
    if not subtracted or (budget := min(supersets, key=attrgetter("hi"), default=None)) is None:
        return
    slack = sum(member.hi for member in group) - len(subtracted) + budget.hi - minimum
    if slack < 0:
        yield Limit((), 1, 1, f"room for {minimum} pieces")
    elif slack == 0:
        yield from (member._replace(lo=member.hi, disjoint_group=None) for member in group)
        unused = tuple(literal for literal in budget.literals if literal not in subtracted)
        yield Limit(unused, 0, 0, budget.label, rule=budget.rule)
