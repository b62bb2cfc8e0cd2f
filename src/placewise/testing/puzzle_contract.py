"""The tests that every puzzle must pass."""

import pickle
from collections.abc import Iterable, Iterator, Mapping
from types import MappingProxyType

import placewise as pw
from placewise.crosscheck.geometry_backend import GeometryBackend
from placewise.sizes import Size
from placewise.testing.encoding_checker import check_encoding
from placewise.testing.violation import ContractViolation, annotate_violation

SOLUTIONS_PER_PROBLEM = 50


class PuzzleContract:
    """The tests of a puzzle. pytest runs them in a subclass whose name starts with `Test`.

    Attributes:
        puzzle: An installed puzzle's name, or the path of a puzzle file.
        sizes: The small sizes to try, or `[None]` for a puzzle with a fixed size.
        parameters: The puzzle's parameters.
        counts: Pairs of a size and its number of solutions, known from another source.
    """

    puzzle: str
    sizes: Iterable[Size | None] = (1, 2, 3, 4)
    parameters: Mapping[str, object] = MappingProxyType({})
    counts: Iterable[tuple[Size | None, int]] = ()

    def test_encoding_matches_violations(self) -> None:
        """Each rule's `encode` and `violations` accept the same assignments."""
        for problem in self._create_problems():
            solutions = pw.solutions(problem, SOLUTIONS_PER_PROBLEM, backend="auto")
            assignments = [tuple(sorted(solution.true_variables)) for solution in solutions]
            with annotate_violation(problem):
                check_encoding(problem, assignments)

    def test_solutions_match_brute_force_and_known_counts(self) -> None:
        """The model has the known `counts`, and the solutions that `violations` alone gives."""
        has_compared = False
        for size, expected in self.counts:
            problem = pw.puzzle(self.puzzle, size, **self.parameters)
            if (actual := pw.count(problem, backend="auto")) != expected:
                raise ContractViolation(f"{problem} has {actual} solutions, expected {expected}")
            has_compared = True
        for problem in self._create_problems():
            with annotate_violation(problem):
                has_compared |= _compare_with_brute_force(problem)
        if not has_compared:
            raise ContractViolation(
                f"sizes={self.sizes} are too large for brute force; add a smaller size or `counts`"
            )

    def test_problem_is_hashable_and_picklable(self) -> None:
        """Copies of a problem are equal, since long counts and `check` send it to subprocesses."""
        for problem, rebuilt in zip(self._create_problems(), self._create_problems(), strict=True):
            if len({problem, rebuilt, pickle.loads(pickle.dumps(problem))}) > 1:
                message = f"two copies of {problem} differ; make each rule a frozen dataclass"
                raise ContractViolation(message)

    def _create_problems(self) -> Iterator[pw.Problem]:
        if not self.sizes:
            raise ContractViolation(f"sizes must not be empty, got {self.sizes!r}")
        return (pw.puzzle(self.puzzle, size, **self.parameters) for size in self.sizes)


def _compare_with_brute_force(problem: pw.Problem) -> bool:
    """Raise if the solutions differ. Return False if `problem` is too large to compare."""
    try:
        expected = set(pw.solutions(problem, backend=GeometryBackend()))
    except pw.Declined:
        return False
    if mismatches := expected ^ set(pw.solutions(problem, backend="auto")):
        solution = min(mismatches)
        source = "rules" if solution in expected else "model's constraints"
        raise ContractViolation(f"only the {source} allow this solution", solution.true_variables)
    return True
