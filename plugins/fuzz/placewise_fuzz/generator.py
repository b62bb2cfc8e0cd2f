"""Generates problems with Hypothesis, and replays a run in order to shrink one of them."""

from collections.abc import Callable
from contextlib import suppress
from random import Random
from tempfile import TemporaryDirectory

from hypothesis import HealthCheck, Phase, Verbosity, configuration, find, settings
from hypothesis.errors import NoSuchExample, Unsatisfiable
from hypothesis.strategies import SearchStrategy

import placewise as pw
from placewise.testing import create_problem_strategy

EXAMPLES_PER_RUN = 500
"""Hypothesis keeps every example of a run in memory, and shrinking replays the run."""


class _StopRun(BaseException):
    """Ends a run of Hypothesis, which would treat an `Exception` as a failing example."""


def generate_problems(run_seed: int, consume: Callable[[pw.Problem], bool]) -> None:
    """Pass the problems of one run to `consume`, until it returns False. They may repeat."""

    def is_failing(problem: pw.Problem) -> bool:
        if not consume(problem):
            raise _StopRun
        return False

    with suppress(_StopRun):
        _find_smallest(run_seed, is_failing)


def shrink_generated_problem(
    run_seed: int, problem: pw.Problem, is_failing: Callable[[pw.Problem], bool]
) -> pw.Problem:
    """Replay the run `run_seed` up to `problem`, and shrink that while `is_failing` stays true."""
    is_reached = False
    outcomes: dict[pw.Problem, bool] = {}  # Hypothesis requires repeatable outcomes

    def is_reached_and_failing(candidate: pw.Problem) -> bool:
        nonlocal is_reached
        is_reached = is_reached or candidate == problem
        if candidate not in outcomes:
            outcomes[candidate] = is_reached and is_failing(candidate)
        return outcomes[candidate]

    return _find_smallest(run_seed, is_reached_and_failing) or problem


def _find_smallest(run_seed: int, predicate: Callable[[pw.Problem], bool]) -> pw.Problem | None:
    run_settings = settings(
        max_examples=EXAMPLES_PER_RUN,
        phases=(Phase.generate, Phase.shrink),
        database=None,
        deadline=None,
        derandomize=False,
        verbosity=Verbosity.quiet,
        suppress_health_check=list(HealthCheck),
    )
    with TemporaryDirectory(prefix="placewise-") as directory:
        configuration.set_hypothesis_home_dir(directory)  # the default is ./.hypothesis
        try:
            strategy: SearchStrategy[pw.Problem] = create_problem_strategy()
            return find(strategy, predicate, settings=run_settings, random=Random(run_seed))
        except NoSuchExample, Unsatisfiable:
            return None
        finally:
            configuration.set_hypothesis_home_dir(None)
