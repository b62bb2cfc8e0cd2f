"""Hypothesis strategies that only the project's own tests use."""

from placewise.testing import enumerate_solutions, strategies


def enumerable_problems():
    """Problems and models whose solutions the reference solver can enumerate."""
    candidates = strategies.problems() | strategies.typical_problems() | strategies.models()
    return candidates.filter(lambda problem: enumerate_solutions(problem) is not None)
