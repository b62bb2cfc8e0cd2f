"""Generates puzzles from a seed: create a candidate, rate it and verify it."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

import placewise as pw
from placewise.util import make_unknown_name_error, parse_choice, parse_int
from placewise_generate.candidates import FACTORIES, CandidateFactory, CandidatePuzzle
from placewise_generate.deadline import Deadline
from placewise_generate.defaults import DEFAULT_TIMEOUT_SECONDS
from placewise_generate.difficulty import DIFFICULTIES, rate_difficulty
from placewise_generate.verification import verify_uniqueness

MAX_ATTEMPTS = 5000
"""After this many consecutive rejected candidates, there is probably no further puzzle."""


@dataclass(frozen=True)
class GeneratedPuzzle:
    """A `problem` with its only `solution`.

    Attributes:
        difficulty: "easy", "medium", "hard" or "expert".
        proved_by: The names of the two backends that found this solution and no other.
    """

    problem: pw.Problem
    solution: pw.Solution
    difficulty: str
    proved_by: tuple[str, ...]


def generate(kind: str, size: int, **settings: Any) -> GeneratedPuzzle:
    """Return the first of `puzzles(kind, size, **settings)`."""
    return next(puzzles(kind, size, **settings))


def puzzles(
    kind: str,
    size: int,
    *,
    stars: int = 1,
    seed: int = 0,
    difficulty: str | None = None,
    time_limit: float = DEFAULT_TIMEOUT_SECONDS,
    backends: Sequence[str] = (),
    registry: pw.Registry | None = None,
) -> Iterator[GeneratedPuzzle]:
    """Return an endless iterator of puzzles, distinct up to rotation, reflection and relabelling.

    Args:
        kind: "regions" or "queens".
        size: The number of rows and of columns.
        stars: For "regions", the number of stars in each row, column and region.
        seed: Determines the puzzles, whatever the machine and the `backends`.
        difficulty: "easy", "medium", "hard" or "expert". None accepts any.
        time_limit: The timeout for each puzzle, in seconds.
        backends: The backends from which two are selected to verify uniqueness. The default is all.
        registry: The plugins to use. The default has the installed ones.

    Raises:
        BadInput: An argument is invalid.
        Incomplete: From `next`, after `time_limit` or if no new puzzle is found.
        PlacewiseError: From `next`, if a backend contradicts the generator.
    """
    if kind not in FACTORIES:
        raise make_unknown_name_error("kind of puzzle", kind, FACTORIES)
    factory = FACTORIES[kind](parse_int("size", size), parse_int("stars", stars, minimum=1))
    if difficulty is not None:
        difficulty = parse_choice("difficulty", difficulty, DIFFICULTIES)
    solver = pw.Solver(jobs=1, time_limit=time_limit, registry=registry)
    verifiers = [solver.config.create_backend(spec, solver.registry) for spec in backends]
    sampler = _CandidateSampler(factory, difficulty, parse_int("seed", seed, minimum=None))
    return _iter_verified_puzzles(sampler, solver, verifiers)


class _CandidateSampler:
    """Rejection sampling of candidates that are new and have the requested difficulty."""

    def __init__(self, factory: CandidateFactory, difficulty: str | None, seed: int) -> None:
        self.factory, self.difficulty = factory, difficulty
        self.rng = Random(str(seed))  # as an integer, -1 would be the same seed as 1
        self.canonical_forms: set[Hashable] = set()

    def draw_candidate(self, tick: pw.Tick) -> tuple[CandidatePuzzle, str]:
        for _ in range(MAX_ATTEMPTS):
            candidate = self.factory.create_candidate(self.difficulty, self.rng, tick)
            if candidate and candidate.canonical_form not in self.canonical_forms:
                self.canonical_forms.add(candidate.canonical_form)
                difficulty = rate_difficulty(candidate.solver, candidate.start, tick)
                if self.difficulty in (None, difficulty):
                    return candidate, difficulty
        noun = f"{self.difficulty} puzzle" if self.difficulty else "puzzle"
        raise pw.Incomplete(
            f"{MAX_ATTEMPTS:,} attempts gave no new {noun} of size {self.factory.size}; "
            "there may be none"
        )


def _iter_verified_puzzles(
    sampler: _CandidateSampler, solver: pw.Solver, verifiers: Sequence[pw.Backend]
) -> Iterator[GeneratedPuzzle]:
    verifiers = verifiers or solver.all_backends
    while True:
        deadline = Deadline(solver.time_limit)
        candidate, difficulty = sampler.draw_candidate(deadline.tick)
        solution = pw.Solution.of(candidate.problem, candidate.solution_cells)
        proved_by = verify_uniqueness(solution, verifiers, solver.registry, deadline)
        yield GeneratedPuzzle(candidate.problem, solution, difficulty, proved_by)
