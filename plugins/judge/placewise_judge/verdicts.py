"""The results of judging: a finding per output, a verdict per exercise, a report per submission."""

from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from placewise import Cell, Solution
from placewise_judge.exercise import Exercise

RIGHT = "right"
AMBIGUOUS = "ambiguous"
_INCOMPLETE_KINDS = (AMBIGUOUS, "undecided", "skipped")

type Agreement = Literal["agree", "disagree", "incomplete"]


class LineRoles(NamedTuple):
    """The number of one line of output, the roles that the parser found on it, and its text."""

    line: int
    roles: tuple[str, ...]
    text: str


@dataclass(frozen=True)
class Finding:
    """The outcome of comparing one output with the reference.

    Attributes:
        kind: "right", the type of error, or why there is no verdict. docs/judge.md lists them.
        message: The details, as a sentence.
        board: The solution that `message` refers to.
        cells: The cells of `board` that violate a rule.
        pattern: The likely bug, if the errors have a recognised pattern.
        read_as: How the output was interpreted.
        line: The number of the ambiguous line.
        options: Pairs of a `Judge` keyword and its value. Any one pair resolves the ambiguity.
        lines: Each non-blank line of the output, if `verbose` is set.
        short_message: Replaces `message` where `board` is not drawn, if it is not empty.
    """

    kind: str
    message: str
    board: Solution | None = None
    cells: tuple[Cell, ...] = ()
    pattern: str = ""
    read_as: str = ""
    line: int | None = None
    options: tuple[tuple[str, str], ...] = ()
    lines: tuple[LineRoles, ...] = ()
    short_message: str = ""

    def with_prefix(self, prefix: str) -> Finding:
        """Return a copy whose messages start with `prefix`."""
        short_message = self.short_message and prefix + self.short_message
        return replace(self, message=prefix + self.message, short_message=short_message)


@dataclass(frozen=True)
class Verdict:
    """The `finding` for one submission on one `exercise`, and the submission's wall time."""

    exercise: Exercise
    finding: Finding
    seconds: float = 0.0

    @property
    def kind(self) -> str:
        return self.finding.kind

    @property
    def verdict(self) -> Agreement:
        if self.kind in _INCOMPLETE_KINDS:
            return "incomplete"
        return "agree" if self.kind == RIGHT else "disagree"

    def to_json(self) -> dict[str, Any]:
        """Return the fields that `--json` prints for this verdict."""
        finding = self.finding
        fields: dict[str, Any] = {
            "verdict": self.verdict,
            "kind": self.kind,
            "message": finding.message,
            "pattern": finding.pattern or None,
            "read_as": finding.read_as or None,
        }
        if finding.board:
            fields |= finding.board.to_json() | {"cells": finding.cells}
        if finding.options:
            options = [[format_option_name(name), value] for name, value in finding.options]
            fields |= {"line": finding.line, "options": options}
        if finding.lines:
            fields["lines"] = [line._asdict() for line in finding.lines]
        return fields | {"seconds": round(self.seconds, 4)}


@dataclass(frozen=True)
class SubmissionReport:
    """The results of one submission.

    Attributes:
        submission: The submission's name.
        compared: A description of the required answer.
        verdicts: One for each exercise, from the smallest board to the largest.
    """

    submission: str
    compared: str
    verdicts: tuple[Verdict, ...]

    @property
    def failure(self) -> Verdict | None:
        """The verdict on the smallest exercise that the submission fails."""
        return next((case for case in self.verdicts if case.verdict == "disagree"), None)

    @property
    def summary_verdict(self) -> Verdict:
        """`failure`, or else the first incomplete verdict, or else the last verdict."""
        incomplete = (case for case in self.verdicts if case.verdict == "incomplete")
        return self.failure or next(incomplete, self.verdicts[-1])

    @property
    def verdict(self) -> Agreement:
        return self.summary_verdict.verdict

    @property
    def agreed(self) -> bool:
        """Whether the submission passed every exercise."""
        return self.verdict == "agree"

    @property
    def passed(self) -> int:
        """The number of exercises that the submission passed."""
        return sum(case.verdict == "agree" for case in self.verdicts)


def format_option_name(keyword: str) -> str:
    """Return the command-line option for a keyword of `Judge`."""
    return "--" + keyword.replace("_", "-")
