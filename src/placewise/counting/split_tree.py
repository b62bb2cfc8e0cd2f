"""A simple search tree, used only to partition a problem into subproblems of similar size.

Each child of a node sets one candidate variable true and the earlier candidates false, and a last
child sets all false. So the children partition the node's solutions, whatever the size estimates.
A mask is an integer whose bit i stands for variable i.
"""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from placewise.model.model import Model
from placewise.util.bits import iter_set_bits
from placewise.util.cancellation import Tick

FIXED_POINT_SCALE = 1024
"""The size of one node. Sizes are integers, so that every machine computes the same."""


class SplitNode(NamedTuple):
    """A partial assignment. A variable that is neither true nor free is false."""

    true_mask: int
    free_mask: int


class Branching(NamedTuple):
    """The variables to branch on: the free ones of the first constraint below its lower bound.

    Attributes:
        candidate_mask: Those variables, or all free variables if no constraint is below its bound.
        deficit: How many of them must become true.
        is_exclusive: Whether at most one of them can become true.
    """

    candidate_mask: int
    deficit: int
    is_exclusive: bool = False


class SplitTree:
    """The tree of a model's constraints without negations. The backend enforces the others."""

    def __init__(self, model: Model) -> None:
        self.constraints: list[tuple[int, int, int]] = []
        """The mask, lower bound and upper bound of each."""
        self._upper_bounds: list[list[tuple[int, int]]] = [[] for _ in range(model.size)]
        """For each variable, the mask and upper bound of each of its constraints."""
        false_mask = 0
        for constraint in model.limits:
            if constraint.is_positive:
                mask = sum(1 << variable for variable in constraint.literals)
                self.constraints.append((mask, constraint.lo, constraint.hi))
                if constraint.hi == 0:
                    false_mask |= mask
                for variable in constraint.literals:
                    self._upper_bounds[variable].append((mask, constraint.hi))
        self.at_least_constraints = [(mask, lo, hi) for mask, lo, hi in self.constraints if lo]
        self.root = SplitNode(0, ((1 << model.size) - 1) & ~false_mask)

    def select_branching(self, node: SplitNode) -> Branching:
        """Return the candidate variables of `node`."""
        for mask, lo, hi in self.at_least_constraints:
            if (true_count := (node.true_mask & mask).bit_count()) < lo:
                return Branching(node.free_mask & mask, lo - true_count, hi - true_count == 1)
        return Branching(node.free_mask, 0)

    def iter_children(self, node: SplitNode) -> Iterator[SplitNode]:
        """Yield a child for each candidate variable, and then the one in which all are false."""
        for variable in iter_set_bits(self.select_branching(node).candidate_mask):
            yield self._assign_true(node, variable)
            node = SplitNode(node.true_mask, node.free_mask & ~(1 << variable))
        yield node

    def estimate_size(self, root: SplitNode, probe_count: int, rng: Random, tick: Tick) -> int:
        """Return Knuth's estimate of the subtree's size, as the mean of random probes."""
        total_size = 0
        for _ in range(probe_count):
            tick()
            node, level_size, optional_count = root, FIXED_POINT_SCALE, 0
            while True:
                total_size += level_size
                candidate_mask, deficit, _ = self.select_branching(node)
                if (candidate_count := candidate_mask.bit_count()) < max(deficit, 1):
                    break
                optional_count += not deficit
                # A probe assigns in any order, so it reaches each set of k variables in k! ways.
                level_size = level_size * candidate_count // (deficit or optional_count)
                rank = int(rng.random() * candidate_count)
                node = self._assign_true(node, _select_set_bit(candidate_mask, rank))
        return total_size // probe_count

    def _assign_true(self, node: SplitNode, variable: int) -> SplitNode:
        """Set `variable`, and propagate the constraints that then reach their upper bound."""
        true_mask, free_mask = node.true_mask | 1 << variable, node.free_mask & ~(1 << variable)
        for mask, hi in self._upper_bounds[variable]:
            if hi == 1 or (true_mask & mask).bit_count() == hi:
                free_mask &= ~mask
        return SplitNode(true_mask, free_mask)


def _select_set_bit(mask: int, rank: int) -> int:
    """Return the index of the set bit that has `rank` set bits below it."""
    for _ in range(rank):
        mask &= mask - 1
    return (mask & -mask).bit_length() - 1
