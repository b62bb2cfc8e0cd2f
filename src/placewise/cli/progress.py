"""A progress bar on standard error."""

from threading import Lock, Timer
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

DISPLAY_DELAY_SECONDS = 1.0
"""The delay before the bar appears, so that a short command never imports Rich."""


class ProgressBar:
    """A `Solver.progress` callback. A `fraction_done` of 1 removes the bar."""

    def __init__(self) -> None:
        self._timer: Timer | None = None
        self._display: Progress | None = None
        self._lock = Lock()

    def __call__(self, fraction_done: float) -> None:
        with self._lock:
            if fraction_done >= 1:
                self._hide()
            elif self._timer is None:
                self._timer = Timer(DISPLAY_DELAY_SECONDS, self._show)
                self._timer.daemon = True
                self._timer.start()
            elif self._display and fraction_done > 0:
                self._display.update(self._display.task_ids[0], total=1, completed=fraction_done)

    def _show(self) -> None:
        from rich.console import Console
        from rich.progress import Progress, TimeElapsedColumn

        with self._lock:
            if self._timer and not self._display:
                columns = (TimeElapsedColumn(), *Progress.get_default_columns())
                self._display = Progress(*columns, console=Console(stderr=True), transient=True)
                self._display.add_task("searching", total=None)
                self._display.start()

    def _hide(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._display:
            self._display.stop()
        self._timer = self._display = None
