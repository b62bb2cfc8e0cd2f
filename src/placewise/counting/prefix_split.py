"""Work units for any general backend: each is the subproblem below a prefix of a search tree.

The constants and the random draws determine the units, so they are part of checkpoint format 1.
"""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from random import Random
from typing import Any

from placewise.backend import Backend, count_subproblem
from placewise.counting.fingerprint import compute_digest, make_record
from placewise.counting.split_tree import SplitNode, SplitTree
from placewise.model.constraint import Limit
from placewise.problem.choices import Choices
from placewise.problem.problem import Problem, Solution
from placewise.rules import Rule, Total, Violation
from placewise.units import Split, Tally
from placewise.util.bits import iter_set_bits
from placewise.util.cancellation import Tick, never_cancel

IDENTITY_TAG = "prefixes"
PROBES_PER_UNIT = 32
MAX_PROBES = 1024
MAX_CACHED_NODES = 20_000


@dataclass(frozen=True)
class Cube(Rule):
    """A partial assignment, and optionally a clause: one of the variables `any_of` is true."""

    true_variables: tuple[int, ...]
    false_variables: tuple[int, ...]
    any_of: tuple[int, ...] = ()

    def violations(self, solution: Solution) -> Iterator[Violation]:
        choices, placements = solution.problem.choices, set(solution.placements)
        for variable in self.false_variables:
            if choices[variable] in placements:
                yield Violation("the work unit forbids this piece", choices[variable].cells, True)
        for clause in (*((variable,) for variable in self.true_variables), self.any_of):
            if clause and placements.isdisjoint(choices[variable] for variable in clause):
                yield Violation("the work unit requires a piece here", choices[clause[0]].cells)

    def encode(self, choices: Choices) -> Iterator[Limit]:
        yield Limit(self.false_variables, 0, 0, "false in the work unit")
        # Upper bounds on negations, since plain backtracking checks lower bounds only at a leaf.
        yield Limit([~variable for variable in self.true_variables], 0, 0, "true in the work unit")
        if negations := [~variable for variable in self.any_of]:
            yield Limit(negations, 0, len(negations) - 1, "clause of the work unit")


class PrefixSplit(Split):
    """Each tree node divides its range of units among its children, by estimated subtree size.

    A unit's cube is found by descending from the root, so the units are never listed.
    """

    def __init__(self, backend: Backend, problem: Problem, unit_count: int) -> None:
        self.backend, self.problem, self.unit_count = backend, problem, unit_count
        self._tree = SplitTree(problem.model)
        self._cumulative_sizes: dict[SplitNode, list[int]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return PrefixSplit, (self.backend, self.problem, self.unit_count)

    def __len__(self) -> int:
        return self.unit_count

    @property
    def identity(self) -> str:
        """A digest of the tree's constraints, and of three units as a sample of the partition."""
        cubes = [_serialize_cube(self.get_cube(len(self) * index // 3)) for index in range(3)]
        # Only the order of the at-least constraints affects the tree.
        ordered = (*self._tree.at_least_constraints, *sorted(self._tree.constraints))
        constraints = [(hex(mask), lo, hi) for mask, lo, hi in ordered]
        return f"{IDENTITY_TAG} {compute_digest([constraints, cubes])[:16]}"

    def count(self, unit: int, tick: Tick) -> Tally:
        if (cube := self.get_cube(unit, tick)) is None:
            return Tally(0)
        return count_subproblem(self.backend, self.problem.with_rules(cube), tick)

    def as_problem(self, unit: int) -> Problem:
        unsatisfiable = Total(self.problem.model.size + 1)
        return self.problem.with_rules(self.get_cube(unit) or unsatisfiable)

    def get_cube(self, unit: int, tick: Tick = never_cancel) -> Cube | None:
        """Return the cube of `unit`, or None for an empty unit: a leaf uses only its first."""
        # The unit is at `offset` among the `unit_count` units of the children start..stop-1.
        tree, node, offset, unit_count = self._tree, self._tree.root, unit, self.unit_count
        while unit_count > 1:
            if not tree.select_branching(node).candidate_mask:
                return None if offset else self._make_cube(node)
            cumulative_sizes = self._get_cumulative_sizes(node, unit_count, tick)
            start, stop = 0, len(cumulative_sizes) - 1
            while unit_count > 1 and stop - start > 1:
                middle, left_count = _bisect_children(cumulative_sizes, start, stop, unit_count)
                if offset < left_count:
                    stop, unit_count = middle, left_count
                else:
                    start, offset, unit_count = middle, offset - left_count, unit_count - left_count
            if stop - start > 1:
                return self._merge_children(node, start, stop)
            node = list(tree.iter_children(node))[start]
        return self._make_cube(node)

    def _get_cumulative_sizes(self, node: SplitNode, unit_count: int, tick: Tick) -> list[int]:
        """Return the prefix sums of the children's estimated sizes. More units buy more probes."""
        if (cached := self._cumulative_sizes.get(node)) is not None:
            return cached
        tree, rng = self._tree, Random(node.true_mask ^ node.free_mask)
        children = list(tree.iter_children(node))
        probe_count = min(PROBES_PER_UNIT * unit_count, MAX_PROBES)
        probes_per_child = max(probe_count // len(children), 1)
        step = -(-len(children) // probe_count)  # above 1 if there are more children than probes
        probed = [
            tree.estimate_size(child, probes_per_child, rng, tick) for child in children[::step]
        ]
        sizes = [probed[index // step] for index in range(len(children))]
        smoothing = sum(sizes) // (8 * len(sizes))  # a few probes can miss most of a subtree
        cumulative_sizes = [0, *accumulate(size + smoothing for size in sizes)]
        if len(self._cumulative_sizes) > MAX_CACHED_NODES:
            self._cumulative_sizes.clear()
        self._cumulative_sizes[node] = cumulative_sizes
        return cumulative_sizes

    def _make_cube(self, node: SplitNode, any_of: tuple[int, ...] = ()) -> Cube:
        false_mask = self._tree.root.free_mask & ~(node.true_mask | node.free_mask)
        return Cube(tuple(iter_set_bits(node.true_mask)), tuple(iter_set_bits(false_mask)), any_of)

    def _merge_children(self, node: SplitNode, start: int, stop: int) -> Cube:
        """Return the cube for the union of the children start..stop-1 of `node`."""
        candidate_mask, _, is_exclusive = self._tree.select_branching(node)
        candidates = tuple(iter_set_bits(candidate_mask))
        false_variables = candidates[:start] + (candidates[stop:] if is_exclusive else ())
        false_mask = sum(1 << variable for variable in false_variables)
        needs_clause = not is_exclusive and stop <= len(candidates)
        merged = SplitNode(node.true_mask, node.free_mask & ~false_mask)
        return self._make_cube(merged, candidates[start:stop] if needs_clause else ())


def _serialize_cube(cube: Cube | None) -> object:
    """The tag and the keys are part of checkpoint format 1."""
    if cube is None:
        return None
    fields = {"taken": cube.true_variables, "refused": cube.false_variables, "any_of": cube.any_of}
    return make_record("Prefix", fields)


def _bisect_children(
    cumulative_sizes: list[int], start: int, stop: int, unit_count: int
) -> tuple[int, int]:
    """Halve the children start..stop-1 by size. Return the cut, and the left half's unit count."""
    total_size = cumulative_sizes[stop] - cumulative_sizes[start]
    target = cumulative_sizes[start] + total_size * (unit_count // 2) // unit_count
    middle = bisect_left(cumulative_sizes, target, start + 1, stop - 1)
    below, above = cumulative_sizes[middle - 1], cumulative_sizes[middle]
    if middle > start + 1 and target - below < above - target:
        middle -= 1
    left_size = cumulative_sizes[middle] - cumulative_sizes[start]
    left_count = (2 * unit_count * left_size + total_size) // (2 * total_size)  # to the nearest
    return middle, min(max(left_count, 1), unit_count - 1)
