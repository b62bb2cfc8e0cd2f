"""A minimal backtracking solver, whose answers to small problems are the expected values."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import placewise as pw
from placewise.testing.bitmask_model import (
    BoundedSum,
    GlobalTest,
    compile_definition,
    list_terms,
    to_variables,
)

type Assignment = tuple[int, ...]
"""The true variables, in increasing order."""

MAX_VARIABLES = 1000
MAX_SOLUTIONS = 600
MAX_WORK = 60_000
"""A unit of work is a node, or an evaluation of a definition or of a linear constraint."""
GLOBAL_CONSTRAINT_WORK = 20


class _WorkExceeded(Exception):
    """The search exceeds its maximum work."""


class _Level(NamedTuple):
    """What can be evaluated once one placement variable, and each before it, has a value.

    Attributes:
        limits: For each `Limit` on the variable: the mask of its assigned variables, the mask of
            its negated ones, and the minimum and maximum number of those literals that are true.
        definitions: Those whose last input has now been assigned.
        tests: The like bounds for linear constraints, and global ones that are fully assigned.
    """

    limits: list[tuple[int, int, int, int]]
    definitions: list[tuple[int, BoundedSum]]
    tests: list[BoundedSum | GlobalTest]


@lru_cache(maxsize=512)
def enumerate_solutions(problem: pw.Problem) -> list[Assignment] | None:
    """Return every assignment that satisfies the constraints of `problem`, optimal or not.

    The result is None if the problem exceeds MAX_VARIABLES, MAX_SOLUTIONS or MAX_WORK.
    """
    if len(problem.choices) > MAX_VARIABLES:
        return None
    return enumerate_model(problem.model)


def enumerate_model(
    model: pw.Model, limit: int | None = None, max_work: int = MAX_WORK
) -> list[Assignment] | None:
    """Return the solutions of `model`, or the first `limit`; None as for `enumerate_solutions`."""
    try:
        masks = list(islice(_iter_solution_masks(model, max_work), limit or MAX_SOLUTIONS + 1))
    except _WorkExceeded:
        return None
    if len(masks) > MAX_SOLUTIONS:
        return None
    return [to_variables(mask & (1 << model.size) - 1) for mask in masks]


def compute_objective(problem: pw.Problem, assignment: Assignment) -> int:
    """Return the objective value of `assignment` from the goal alone, without the model."""
    goal = problem.goal
    return goal.sign * pw.Solution(problem, assignment).goal_value if goal else 0


def _iter_solution_masks(model: pw.Model, max_work: int) -> Iterator[int]:
    if any(constraint.lo > len(constraint.literals) for constraint in model.limits):
        return
    levels, work, stack = _compute_levels(model), 0, [(0, 0)]
    costs = [
        len(definitions)
        + sum(GLOBAL_CONSTRAINT_WORK if isinstance(test, GlobalTest) else 1 for test in tests)
        for _, definitions, tests in levels
    ]
    while stack:  # the first `depth` variables are assigned, and satisfy the limits
        depth, true_mask = stack.pop()
        if (work := work + 1 + costs[depth]) > max_work:
            raise _WorkExceeded
        if costs[depth]:
            for variable_mask, condition in levels[depth].definitions:
                true_mask |= variable_mask if condition.holds(true_mask) else 0
            if not all(test.holds(true_mask) for test in levels[depth].tests):
                continue
        if depth == model.size:
            yield true_mask
            continue
        for child_mask in (true_mask, true_mask | 1 << depth):
            for assigned_mask, negated_mask, lo, hi in levels[depth + 1].limits:
                if not lo <= ((child_mask ^ negated_mask) & assigned_mask).bit_count() <= hi:
                    break
            else:
                stack.append((depth + 1, child_mask))


def _compute_levels(model: pw.Model) -> list[_Level]:
    """Return the level for each number of assigned placement variables, from none to all."""
    levels = [_Level([], [], []) for _ in range(model.size + 1)]
    for literals, lo, hi, *_ in model.limits:
        assigned_mask, negated_mask = 0, sum(1 << ~literal for literal in literals if literal < 0)
        for assigned_count, variable in enumerate(sorted(map(pw.get_variable, literals)), 1):
            assigned_mask |= 1 << variable
            minimum = lo - (len(literals) - assigned_count)
            levels[variable + 1].limits.append((assigned_mask, negated_mask, minimum, hi))
    depths = list(range(1, model.size + 1))  # at which each variable has its value

    def get_depth(literal: int) -> int:
        return depths[pw.get_variable(literal)]

    for definition in model.definitions:
        depths.append(max(map(get_depth, definition.literals), default=0))
        levels[depths[-1]].definitions.append(compile_definition(definition))
    for linear in model.linear_constraints:
        terms = list_terms(linear)
        for depth in {*map(get_depth, linear.literals)} or {0}:
            assigned = [term for term in terms if get_depth(term[0]) <= depth]
            slack = sum(linear.coefficients) - sum(coefficient for _, coefficient in assigned)
            if linear.lo > slack or linear.hi < sum(linear.coefficients) - slack:
                bounds = BoundedSum.from_terms(assigned, linear.lo - slack, linear.hi)
                levels[depth].tests.append(bounds)
    for constraint in model.global_constraints:
        depth = max(map(get_depth, constraint.literals), default=0)
        levels[depth].tests.append(GlobalTest(constraint))
    return levels
