"""The outcome of a query."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self, cast

from placewise.errors import AuditFailed, Incomplete


class AuditDifference(NamedTuple):
    """A work unit whose recorded and audited solution counts, in decimal digits, differ."""

    unit: int
    recorded: str
    audited: str


@dataclass
class AuditReport:
    """The progress and findings of the audit of a long count."""

    auditor: str
    unit_count: int = 0
    differences: list[AuditDifference] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        """Return the value of `Result.stats["audit"]`."""
        differences = [difference._asdict() for difference in self.differences]
        return {"by": self.auditor, "units": self.unit_count, "differences": differences}


@dataclass
class Result[Answer]:
    """An answer and how it was computed.

    Attributes:
        answer: None if the search was stopped.
        complete: Whether the search ran to its end.
        stopped: Why it did not.
        backend: The name of the backend that ran last.
        seconds: The elapsed time.
        stats: Work counters, such as "nodes".
        solution_count: The solutions seen, even in a stopped search.
        optimum: The goal's optimal value, once that is proved.
        best: The goal's value in the best solution seen.
        bound: A proved bound on the goal's value.
        audit: The report of a long count's audit.
    """

    answer: Answer | None = None
    complete: bool = False
    stopped: str = "the search has not ended"
    backend: str = ""
    seconds: float = 0.0
    stats: dict[str, Any] = field(default_factory=dict)
    solution_count: int = 0
    optimum: int | None = None
    best: int | None = None
    bound: int | None = None
    audit: AuditReport | None = None

    def value(self) -> Answer:
        """Return the answer. Raise Incomplete after a stopped search, or AuditFailed."""
        if self.audit and self.audit.differences:
            raise AuditFailed(self.stopped)
        if not self.complete:
            raise Incomplete(self.stopped)
        return cast(Answer, self.answer)


class SolutionIterator[Item]:
    """A lazy enumeration, with its `result` so far. It raises Incomplete if it is stopped.

    Leaving the loop, `close` or the end of a `with` block ends the search.
    """

    def __init__(self, items: Generator[Item], result: Result[int]) -> None:
        self._items, self.result = items, result

    def __iter__(self) -> Iterator[Item]:
        return self._items

    def __next__(self) -> Item:
        return next(self._items)

    def close(self) -> None:
        """End the search and release its threads."""
        self._items.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
