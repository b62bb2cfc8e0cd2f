"""The run time of a depth-first search, estimated by Knuth's random probes (1975)."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from random import Random

import placewise as pw
from placewise_textbook.search_tree import Branch, PartialAssignment, expand_node

MAX_VARIABLES = 200
MAX_VARIABLES_TO_FIND = 2_000  # a first solution may need no backtracking
MAX_EXTENSION_LITERALS = 5_000
"""With more in its definitions and linear constraints, a model is too slow to probe."""
PROBE_COUNT = 8
SECONDS_PER_NODE = 1e-5
SECONDS_PER_EXTENDED_TEST, SECONDS_PER_UPDATE = 5e-6, 5e-7
MIN_SECONDS = 0.02
MAX_SECONDS = 1
"""By this time any other general backend has loaded, and is faster."""
TRIAL_SECONDS = 0.15
"""A search this short ends before a solver library would have loaded."""


def estimate_cost(
    assignment_type: type[PartialAssignment], search: pw.Search, task: pw.Task
) -> pw.Offer:
    """Return an estimate for `task` on a small problem, and an unknown cost on a large one."""
    max_variables = MAX_VARIABLES_TO_FIND if task is pw.Task.FIND else MAX_VARIABLES
    if search.problem.board.area > max_variables or len(search.problem.choices) > max_variables:
        return pw.Offer()
    if task in (pw.Task.FIND, pw.Task.OPTIMUM):  # probes cannot predict when these stop early
        return pw.Offer(TRIAL_SECONDS, timeout=TRIAL_SECONDS, single_attempt=True)
    model = search.model
    literal_count = sum(len(definition.literals) for definition in model.definitions)
    literal_count += sum(len(constraint.literals) for constraint in model.linear_constraints)
    if literal_count > MAX_EXTENSION_LITERALS:
        return pw.Offer()
    rng, untraced, seconds = Random(0), replace(search, listener=None), MIN_SECONDS
    for _ in range(PROBE_COUNT):
        for level_seconds in _probe_tree(assignment_type(model), rng, untraced):
            if (seconds := seconds + level_seconds / PROBE_COUNT) > MAX_SECONDS:
                return pw.Offer()
    return pw.Offer(seconds, timeout=2 * max(seconds, TRIAL_SECONDS), single_attempt=True)


def _probe_tree(assignment: PartialAssignment, rng: Random, search: pw.Search) -> Iterator[float]:
    """Yield the seconds for each level of a tree in which every path is like one random path."""
    level_width, tick, tracer = 1.0, search.tick, assignment.start_trace(search)
    while True:
        prior_seconds = _estimate_checker_seconds(assignment)
        child_count = list(expand_node(assignment, tick, tracer)).count(Branch.CHILD)
        checker_seconds = _estimate_checker_seconds(assignment) - prior_seconds
        yield level_width * (SECONDS_PER_NODE + checker_seconds)
        if not child_count:
            return
        level_width *= child_count
        # Abandoning the expansion at a random child leaves the assignment at that child.
        next(islice(expand_node(assignment, tick, tracer), rng.randrange(child_count), None))


def _estimate_checker_seconds(assignment: PartialAssignment) -> float:
    """Return the time that `assignment.checker` has used so far, from its operation counts."""
    if not assignment.checker:
        return 0
    update_seconds = assignment.checker.update_count * SECONDS_PER_UPDATE
    return assignment.test_count * SECONDS_PER_EXTENDED_TEST + update_seconds
