"""Verifies the generator's claim of uniqueness with backends, which share no code with it."""

from collections.abc import Sequence

import placewise as pw
from placewise_generate.deadline import Deadline


class VerificationError(pw.PlacewiseError):
    """A rule or a backend contradicts the generator, so one of them has a bug."""

    status = 1


def verify_uniqueness(
    solution: pw.Solution, backends: Sequence[pw.Backend], registry: pw.Registry, deadline: Deadline
) -> tuple[str, ...]:
    """Return the names of the two fastest `backends`, after each finds only `solution`.

    Raises:
        VerificationError: `solution` breaks a rule, or a backend finds other solutions.
        BadInput: `backends` has fewer than two different names that support the problem.
        Incomplete: The `deadline` passed.
    """
    problem, names = solution.problem, list[str]()
    if violations := pw.verify(problem, solution):
        raise VerificationError(f"the generated solution breaks a rule: {violations[0].message}")
    while len(names) < 2:
        if not (unused := [backend for backend in backends if backend.name not in names]):
            raise pw.BadInput(f"verification needs two different backends, got only {names[0]}")
        result = pw.Solver(unused, 1, deadline.get_remaining_seconds(), registry).unique(problem)
        if (solutions := result.value().solutions) != (solution,):
            raise VerificationError(
                f"the generator claims that {solution!r} is the only solution, but "
                f"{result.backend} finds {', '.join(map(repr, solutions)) or 'none'}"
            )
        names.append(result.backend)
    return tuple(names)
