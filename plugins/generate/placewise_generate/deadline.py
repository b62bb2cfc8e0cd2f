"""The time limit of the plugin's own searches."""

from time import monotonic

import placewise as pw


class Deadline:
    """The time `timeout_seconds` after its creation. Both methods raise once it has passed."""

    def __init__(self, timeout_seconds: float) -> None:
        self._end_time = monotonic() + timeout_seconds

    def get_remaining_seconds(self) -> float:
        if (seconds := self._end_time - monotonic()) <= 0:
            raise pw.TimeLimitExceeded
        return seconds

    def tick(self) -> None:
        self.get_remaining_seconds()
