"""Inserts the defined variables in an order of the placement variables.

Any position is correct: if a defined variable precedes an input, both of its values are tried, and
the later inputs reject the wrong one. The position only affects the width.
"""

from collections.abc import Iterator
from itertools import accumulate

import placewise as pw
from placewise_native.frontier.reduced_extension import Extension

type Positions = dict[int, int]
"""For each variable, the index of the placement variable that it is or follows."""

MAX_GUESSES_PER_PLACEMENT = 1 / 3


def iter_extended_orders(order: list[int], extension: Extension) -> Iterator[list[int]]:
    """Yield `order` with each defined variable near its last input, and then near its first use.

    The second is only for a chain of definitions that runs against `order`, such as a blocked ray.
    The first would defer all its variables to its far end.
    """
    placements = {variable: position for position, variable in enumerate(order)}
    deferred = _defer_to_inputs(placements, extension, may_guess=True)
    if _has_too_many_guesses(deferred, extension, len(order)):
        deferred = _defer_to_inputs(placements, extension, may_guess=False)
    advanced = _unchain(placements, extension)
    yield sorted(deferred, key=deferred.__getitem__)
    if any(position < deferred[variable] for variable, position in advanced.items()):
        for constraint in extension.linear_constraints:
            variables = list(map(pw.get_variable, constraint.literals))
            if positions := [placements[item] for item in variables if item in placements]:
                # With these values known, the constraint closes at its last placement variable.
                advanced.update({item: min(advanced[item], max(positions)) for item in variables})
        if not _has_too_many_guesses(advanced, extension, len(order)):
            yield sorted(advanced, key=advanced.__getitem__)


def _has_too_many_guesses(positions: Positions, extension: Extension, placement_count: int) -> bool:
    """Each variable that waits for an input can double the width, which the estimate misses."""
    changes = [0] * (placement_count + 1)
    for variable, literals, *_ in extension.definitions:
        last_input = max((positions[pw.get_variable(literal)] for literal in literals), default=0)
        if last_input > positions[variable]:
            changes[positions[variable]] += 1
            changes[last_input] -= 1
    return max(accumulate(changes)) > MAX_GUESSES_PER_PLACEMENT * placement_count


def _defer_to_inputs(placements: Positions, extension: Extension, may_guess: bool) -> Positions:
    position_of = placements.copy()
    for variable, literals, coefficients, threshold, *_ in extension.definitions:
        positions = sorted(position_of[pw.get_variable(literal)] for literal in literals) or [0]
        # A count's value, one input early, is only a condition on that input, and it lets the
        # constraints that use it close sooner. That halves the width for minimal dominating sets.
        is_count = literals and max(coefficients) < threshold < sum(coefficients)
        position_of[variable] = positions[-2 if is_count and may_guess else -1]
    return position_of


def _unchain(placements: Positions, extension: Extension) -> Positions:
    """Put each defined variable where every input has at least one assigned placement."""
    earliest, position_of = placements.copy(), placements.copy()
    for variable, literals, *_ in extension.definitions:
        positions = [earliest[pw.get_variable(literal)] for literal in literals] or [0]
        earliest[variable], position_of[variable] = min(positions), max(positions)
    return position_of
