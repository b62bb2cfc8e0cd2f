"""Classifies a model's constraints by how the kernel propagates them.

Sets of variables here are Python integers used as bit masks.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import placewise as pw
from placewise.util import iter_set_bits

CONSTRAINTS_PER_TICK = 16


class OneSidedConstraint(NamedTuple):
    """A lower or an upper `bound` on the number of true `variables`, whose mask is `scope`."""

    variables: Sequence[int]
    scope: int
    bound: int


class DifferenceConstraint(NamedTuple):
    """The true variables of `positive`, minus those of `negative`, number from `lo` to `hi`."""

    positive: int
    negative: int
    lo: int
    hi: int


class ConstraintClasses:
    """The constraints of a model, by class.

    Attributes:
        allowed: The variables that are not fixed to false.
        conflicts: For each variable, itself and those that share an at-most-one constraint with it.
        equivalents: For each variable that must equal others, as on a symmetric board, all of them.
        at_least: The lower bounds.
        at_most: The upper bounds of 2 or more.
        differences: The remaining constraints, which have both positive and negative literals.
    """

    def __init__(self, model: pw.Model, tick: pw.Tick) -> None:
        self.variable_count = model.size
        self._bits = [1 << variable for variable in range(model.size)]
        self.allowed = (1 << model.size) - 1
        self.conflicts = self._bits.copy()
        self.equivalents: dict[int, list[int]] = {}
        self.at_least: list[OneSidedConstraint] = []
        self.at_most: list[OneSidedConstraint] = []
        self.differences: list[DifferenceConstraint] = []
        conflicts, get_bit = self.conflicts, self._bits.__getitem__
        for index, constraint in enumerate(model.limits):
            if not index % CONSTRAINTS_PER_TICK:
                tick()
            literals, lo, hi, _, _, _ = constraint
            if lo == 0 and hi == 1 and min(literals) >= 0:  # a fast path for the commonest class
                scope = sum(map(get_bit, literals))
                for variable in literals:
                    conflicts[variable] |= scope
            else:
                self._add_constraint(constraint)
        self._add_implied_bounds(tick)
        self._merge_equivalent_conflicts(tick)

    @property
    def equivalence_classes(self) -> list[list[int]]:
        """Each list in `equivalents`, once."""
        return [members for variable, members in self.equivalents.items() if variable == members[0]]

    def make_mask(self, variables: Iterable[int]) -> int:
        """Return the mask of the distinct `variables`."""
        return sum(map(self._bits.__getitem__, variables))

    def _add_constraint(self, constraint: pw.Limit) -> None:
        literals, lo, hi = constraint[:3]
        if constraint.is_positive:
            self._add_bounds(literals, lo, hi)
            return
        positive = [literal for literal in literals if literal >= 0]
        negative = [~literal for literal in literals if literal < 0]
        lo, hi = lo - len(negative), hi - len(negative)
        if not positive:
            self._add_bounds(negative, -hi, -lo)
        elif len(literals) == 2 and lo == hi == 0:
            first, second = (self.equivalents.get(side[0], side) for side in (positive, negative))
            merged = sorted({*first, *second})
            self.equivalents.update(dict.fromkeys(merged, merged))
        else:
            scopes = self.make_mask(positive), self.make_mask(negative)
            self.differences.append(DifferenceConstraint(*scopes, lo, hi))

    def _add_bounds(self, variables: Sequence[int], lo: int, hi: int) -> None:
        scope, conflicts = self.make_mask(variables), self.conflicts
        if lo > 0:
            self.at_least.append(OneSidedConstraint(variables, scope, lo))
        if hi < 0:
            self.at_least.append(OneSidedConstraint((), 0, 1))  # unsatisfiable
        elif hi == 0:
            self.allowed &= ~scope
        elif hi == 1:
            for variable in variables:
                conflicts[variable] |= scope
        elif hi < len(variables):
            self.at_most.append(OneSidedConstraint(variables, scope, hi))

    def _add_implied_bounds(self, tick: pw.Tick) -> None:
        """Derive bounds on one side of each difference constraint from those on its other side."""
        if not self.differences:
            return
        minimums = {scope: bound for _, scope, bound in self.at_least}
        maximums = {scope: bound for _, scope, bound in self.at_most}
        for positive, negative, lo, hi in self.differences:
            tick()
            directions = (positive, negative, -hi, -lo), (negative, positive, lo, hi)
            for source, target, min_offset, max_offset in directions:
                if source in minimums or source in maximums:
                    minimum = minimums.get(source, 0) + min_offset
                    maximum = maximums.get(source, source.bit_count()) + max_offset
                    self._add_bounds([*iter_set_bits(target)], minimum, maximum)

    def _merge_equivalent_conflicts(self, tick: pw.Tick) -> None:
        """Give equivalent variables the same conflicts, or fix them all to false."""
        for members in self.equivalence_classes:
            mask, neighbours = self.make_mask(members), 0
            for variable in members:
                neighbours |= self.conflicts[variable] ^ self._bits[variable]
            if neighbours & mask or mask & ~self.allowed:
                self.allowed &= ~mask
                continue
            for variable in members:
                self.conflicts[variable] |= neighbours
            for neighbour in iter_set_bits(neighbours):
                self.conflicts[neighbour] |= mask
            tick()
