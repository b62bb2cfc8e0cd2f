"""Tests a parameter that a file omits, such as its star count, against other values."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from time import monotonic

from placewise.errors import BadInput, Incomplete, TimeLimitExceeded, TooLarge
from placewise.hooks import Puzzle
from placewise.problem.problem import Problem
from placewise.registry.config import AUTO
from placewise.solver.solver import Solver

ASSUMPTION_TIMEOUT_SECONDS = 10.0
"""The total for all searches about one puzzle's assumed parameters."""
SMALL_BOARD_AREA, SMALL_BOARD_TIMEOUT_SECONDS = 400, 60.0
"""Searches of a small board are short, but must not time out while a first run compiles kernels."""

type ProblemFactory = Callable[[Mapping[str, object]], Problem]
"""Builds a problem with some parameters overridden."""


def check_assumption(
    name: str, create_problem: ProblemFactory, key: str, values: Sequence[object], deadline: float
) -> None:
    """Raise BadInput if `key=values[0]` gives no unique solution and exactly one other value does.

    Raises Incomplete if that is undecided at `deadline`. `name` is the file's, for the message.
    """
    default = f"{key}={values[0]}"
    try:
        if has_unique_solution(create_problem({}), deadline):
            return
        unique_values = list(iter_unique_values(create_problem, key, values, deadline))
    except (Incomplete, TooLarge) as error:
        raise (TooLarge if isinstance(error, TooLarge) else Incomplete)(
            f"{name} does not give {key}=, and the comparison of {default} with other values "
            f"is incomplete: {error}; add {default} or another value"
        ) from None
    if len(unique_values) == 1:
        alternative = f"{key}={unique_values[0]}"
        raise BadInput(
            f"{name} is ambiguous: it does not give {key}=, and it has a unique solution with "
            f"{alternative} but not with {default}; add {alternative} or {default}"
        )


def get_assumed_parameters(
    family: Puzzle, parameters: Mapping[str, object]
) -> Mapping[str, Sequence[object]]:
    """Return the entries of `family.assumed` that `parameters` does not override."""
    return {key: values for key, values in family.assumed.items() if key not in parameters}


def get_assumption_deadline(problem: Problem, time_limit: float | None = None) -> float:
    """Return the `monotonic` time after `time_limit` seconds or the default timeout, if sooner."""
    is_small = problem.board.area <= SMALL_BOARD_AREA
    timeout = SMALL_BOARD_TIMEOUT_SECONDS if is_small else ASSUMPTION_TIMEOUT_SECONDS
    return monotonic() + min(time_limit or timeout, timeout)


def iter_unique_values(
    create_problem: ProblemFactory, key: str, values: Sequence[object], deadline: float
) -> Iterator[object]:
    """Yield each of `values`, after the assumed first, with which there is exactly one solution."""
    for value in values[1:]:
        if has_unique_solution(create_problem({key: value}), deadline):
            yield value


def has_unique_solution(problem: Problem, deadline: float | None = None) -> bool:
    """Whether `problem` has exactly one solution, whichever backend is configured.

    Raises Incomplete at `deadline`, a `monotonic` time, or by default after the timeout that
    applies to the test for an ambiguous file.
    """
    if (remaining_seconds := (deadline or get_assumption_deadline(problem)) - monotonic()) <= 0:
        raise TimeLimitExceeded
    # The configured backend may decline this problem.
    return bool(Solver(AUTO, jobs=1, time_limit=remaining_seconds).unique(problem).value())
