"""Times the generation of 200 puzzles, and confirms each one's uniqueness with a third backend.

It exits with status 1 if a puzzle is not confirmed, or if a median time exceeds its maximum.
"""

import sys
from collections import Counter
from functools import partial
from math import inf
from statistics import median

from timing import time_function

import placewise as pw
from placewise_generate import generate

# The puzzle type, size, stars, number of puzzles, and maximum median seconds.
CONFIGURATIONS = [
    ("regions", 9, 1, 120, 0.1),
    ("regions", 10, 2, 40, 2.0),
    ("queens", 10, 1, 40, inf),
]
CONFIRMING_BACKENDS = ("cp-sat", "python-constraint", "bitset")


def is_confirmed(puzzle):
    """Return whether a backend that is not in `puzzle.proved_by` finds only `puzzle.solution`."""
    backend = next(name for name in CONFIRMING_BACKENDS if name not in puzzle.proved_by)
    return list(pw.solutions(puzzle.problem, limit=2, backend=backend)) == [puzzle.solution]


def measure_configuration(puzzle_type, size, stars, puzzle_count, max_median_seconds):
    """Print the times for one of CONFIGURATIONS, and yield a message for each failure."""

    def time_generation(seed):
        return time_function(partial(generate, puzzle_type, size, stars=stars, seed=seed), 1)

    time_generation(-1)  # Loads the backends.
    times, puzzles = zip(*map(time_generation, range(puzzle_count)), strict=True)
    confirmed_count = sum(map(is_confirmed, puzzles))
    label = f"{puzzle_type} {size}, stars={stars}"
    print(
        f"{label}: {confirmed_count} of {puzzle_count} confirmed;",
        f"median {median(times):.3f} s, slowest {max(times):.2f} s;",
        dict(Counter(puzzle.difficulty for puzzle in puzzles)),
    )
    if confirmed_count < puzzle_count:
        yield f"{label}: {puzzle_count - confirmed_count} not confirmed"
    if median(times) > max_median_seconds:
        yield f"{label}: the median exceeds {max_median_seconds} s"


if __name__ == "__main__":
    failures = [message for row in CONFIGURATIONS for message in measure_configuration(*row)]
    sys.exit("\n".join(failures) or 0)
