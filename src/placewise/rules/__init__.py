"""The built-in rules. Each has a geometric check and an encoding, which share no code."""

from typing import TYPE_CHECKING

from placewise.problem.problem import OnePerCell, Rule
from placewise.problem.violation import Violation
from placewise.util.lazy import lazy_attributes

if TYPE_CHECKING:
    from placewise.rules.attack_count import Attacks
    from placewise.rules.cardinality import Among, PerColumn, PerRegion, PerRow, Total
    from placewise.rules.collinear import NoThreeInLine
    from placewise.rules.connected import Connected
    from placewise.rules.covering import Dominate, ExactCover
    from placewise.rules.differences import DistinctDifferences
    from placewise.rules.equal_counts import EqualArmies
    from placewise.rules.extremal import Maximal, Minimal
    from placewise.rules.fixed_cells import Blocked, Given
    from placewise.rules.irredundant import Irredundant
    from placewise.rules.no_attack import NoAttack
    from placewise.rules.pattern import ForbiddenPattern
    from placewise.rules.per_line import PerLine
    from placewise.rules.symmetric import Symmetric
    from placewise.rules.weighted_sum import WeightedSum
else:  # creating a dataclass takes about a millisecond, and a problem uses few of these
    __getattr__ = lazy_attributes(
        __name__,
        {
            "attack_count": "Attacks",
            "cardinality": "Among PerColumn PerRegion PerRow Total",
            "collinear": "NoThreeInLine",
            "connected": "Connected",
            "covering": "Dominate ExactCover",
            "differences": "DistinctDifferences",
            "equal_counts": "EqualArmies",
            "extremal": "Maximal Minimal",
            "fixed_cells": "Blocked Given",
            "irredundant": "Irredundant",
            "no_attack": "NoAttack",
            "pattern": "ForbiddenPattern",
            "per_line": "PerLine",
            "symmetric": "Symmetric",
            "weighted_sum": "WeightedSum",
        },
    )

__all__ = [
    "Among",
    "Attacks",
    "Blocked",
    "Connected",
    "DistinctDifferences",
    "Dominate",
    "EqualArmies",
    "ExactCover",
    "ForbiddenPattern",
    "Given",
    "Irredundant",
    "Maximal",
    "Minimal",
    "NoAttack",
    "NoThreeInLine",
    "OnePerCell",
    "PerColumn",
    "PerLine",
    "PerRegion",
    "PerRow",
    "Rule",
    "Symmetric",
    "Total",
    "Violation",
    "WeightedSum",
]
