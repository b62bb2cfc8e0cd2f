"""The exception hierarchy. Each class has the exit status that the command line gives it."""


class PlacewiseError(Exception):
    """An expected failure, which the command line prints as one message without a traceback."""

    status = 2


class BadInput(PlacewiseError, ValueError):
    """An invalid name, size, parameter, file or configuration."""


class TooLarge(BadInput):
    """Input that exceeds a documented maximum."""


class Declined(BadInput):
    """A backend does not support the problem or the task.

    Attributes:
        reason: Why, without the backend's name.
        backend: The backend's name. The core adds it; a backend passes only `reason`.
    """

    def __init__(self, reason: str = "", backend: str | None = None) -> None:
        super().__init__(reason, backend)
        self.reason, self.backend = reason, backend

    def __str__(self) -> str:
        return f"{self.backend} declines: {self.reason}" if self.backend else str(self.reason)


class Incomplete(PlacewiseError):
    """The search ended before the answer was known."""

    status = 3


class TimeLimitExceeded(Incomplete):
    """The search reached its deadline."""

    def __init__(self, message: str = "the time limit ended the search") -> None:
        super().__init__(message)


class AuditFailed(Incomplete):
    """An audit contradicts the recorded count of at least one work unit."""

    status = 1
