"""Cooperative cancellation."""

from collections.abc import Callable

Tick = Callable[[], None]
"""A cancellation check, which raises to stop the work. Call it at least ten times a second."""


def never_cancel() -> None:
    """The `Tick` of work that has no time limit."""
