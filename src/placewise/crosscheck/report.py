"""The outcome of a cross-check."""

from dataclasses import dataclass, field
from typing import Any, Literal

from placewise.geometry.cell import Cells
from placewise.problem.problem import Problem, Solution

GEOMETRY = "geometry"
"""The name of `GeometryBackend` in a report."""


@dataclass
class BackendResult:
    """The outcome of one backend in a cross-check.

    Attributes:
        backend: The backend's name.
        state: How it ended. It is "stopped" by the time limit or by a full disk.
        note: Why it did not finish, or that the core filtered its solutions.
        solutions: The number of solutions that it found, which is partial unless it finished.
        digest: An order-independent hash of its solutions, if it enumerated them all.
        direct_count: The result of its own `count`, if it has one besides enumeration.
        optimum: The optimal value of the goal that it reported.
        seconds: Its run time, without the time spent on checking its solutions.
        stats: Its work counters, as in `Result.stats`.
        first_invalid: The true variables of its first solution that violates a rule.
        is_disk_full: Whether it stopped for lack of space in the temporary directory.
    """

    backend: str
    state: Literal["finished", "skipped", "stopped", "crashed"]
    note: str = ""
    solutions: int = 0
    digest: str | None = None
    direct_count: int | None = None
    optimum: int | None = None
    seconds: float = 0.0
    stats: dict[str, Any] = field(default_factory=dict)
    first_invalid: tuple[int, ...] | None = None
    is_disk_full: bool = False


@dataclass(frozen=True)
class Difference:
    """One kind of error or disagreement.

    Attributes:
        kind: What differs. It is "digest" if there was no disk space to find an example.
        backends: The names of the backends that are wrong, or that disagree.
        message: A description for the user.
        solution: The first solution that is missing, extra, duplicated or invalid.
        cells: The cells of an invalid solution that violate a rule.
    """

    kind: Literal[
        "missing", "extra", "duplicated", "invalid", "count", "optimum", "crashed", "digest"
    ]
    backends: tuple[str, ...]
    message: str
    solution: Solution | None = None
    cells: Cells = ()


@dataclass(frozen=True)
class Report:
    """The return value of `placewise.check`.

    Attributes:
        problem: The problem that was checked.
        results: The outcome of each backend, followed by that of "geometry".
        differences: The errors and disagreements that were found.
        is_distinct: Whether the backends enumerated one solution of each symmetry class.
    """

    problem: Problem
    results: tuple[BackendResult, ...]
    differences: tuple[Difference, ...]
    is_distinct: bool = False

    @property
    def finished_results(self) -> list[BackendResult]:
        """The results of the backends that finished, without that of "geometry"."""
        results = (result for result in self.results if result.backend != GEOMETRY)
        return [result for result in results if result.state == "finished"]

    @property
    def verdict(self) -> Literal["agree", "disagree", "incomplete"]:
        """Agreement needs no differences, two finished backends and enough disk space."""
        if self.differences:
            return "disagree"
        is_complete = len(self.finished_results) >= 2 and not self.is_disk_full
        return "agree" if is_complete else "incomplete"

    @property
    def is_disk_full(self) -> bool:
        """Whether a backend stopped for lack of space in the temporary directory."""
        return any(result.is_disk_full for result in self.results)

    @property
    def agreed(self) -> bool:
        """Whether `verdict` is "agree"."""
        return self.verdict == "agree"
