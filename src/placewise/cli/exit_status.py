"""The exit statuses of a command."""

from collections.abc import Iterable
from enum import IntEnum

from placewise.errors import BadInput, Incomplete


class ExitStatus(IntEnum):
    """What a command returns. `NEGATIVE` is a verdict such as "no solution" or "disagree"."""

    SUCCESS = 0
    NEGATIVE = 1
    BAD_INPUT = BadInput.status
    INCOMPLETE = Incomplete.status
    INTERRUPTED = 130

    @classmethod
    def from_verdict(cls, verdict: str) -> ExitStatus:
        """Return the status for a comparison's `verdict`: "agree", "disagree" or "incomplete"."""
        statuses = {"agree": cls.SUCCESS, "disagree": cls.NEGATIVE, "incomplete": cls.INCOMPLETE}
        return statuses[verdict]

    @classmethod
    def combine(cls, statuses: Iterable[ExitStatus]) -> ExitStatus:
        """Return the most severe of `statuses`, in the order 130, 2, 1, 3, 0."""
        severity = (cls.SUCCESS, cls.INCOMPLETE, cls.NEGATIVE, cls.BAD_INPUT, cls.INTERRUPTED)
        return max(statuses, key=severity.index, default=cls.SUCCESS)
