"""Text streams that are UTF-8 with LF on every system, and that tolerate a closed pipe."""

import errno
import io
import os
import sys
from collections.abc import Buffer
from typing import TextIO

from placewise.errors import BadInput

_BUFFER_SIZE = 8192
"""Less than Python's default, so that a slow enumeration is flushed and detects a closed pipe."""
_CLOSED_PIPE_ERRORS = {errno.EPIPE, errno.EINVAL} if os.name == "nt" else {errno.EPIPE}


class _RawOutput(io.FileIO):
    """Discards writes after a closed pipe, so that the command can still reach its verdict."""

    description = ""
    raises_errors = True
    has_failed = False

    def write(self, data: Buffer) -> int:
        if not self.has_failed:
            try:
                return super().write(data)
            except OSError as error:
                self.has_failed = True
                if self.raises_errors and error.errno not in _CLOSED_PIPE_ERRORS:
                    cause = "it is closed" if error.errno == errno.EBADF else error.strerror
                    raise BadInput(f"cannot write {self.description}: {cause}") from None
        return memoryview(data).nbytes


def open_text_stream(descriptor: int, description: str) -> io.TextIOWrapper:
    """Return a stream that owns `descriptor`. A failed write raises BadInput with `description`."""
    raw = _RawOutput(descriptor, "w", closefd=descriptor > 2)
    raw.description = description
    raw.raises_errors = descriptor != 2  # there is nowhere to report a failure of standard error
    return io.TextIOWrapper(io.BufferedWriter(raw, _BUFFER_SIZE), "utf-8", "backslashreplace", "\n")


def is_pipe_closed(stream: TextIO) -> bool:
    """Return whether the pipe of `stream` is closed, so that further output is discarded."""
    raw = getattr(getattr(stream, "buffer", None), "raw", None)
    return isinstance(raw, _RawOutput) and raw.has_failed


def configure_standard_streams() -> None:
    """Replace the standard streams of this process with those of `open_text_stream`."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if stream is None:  # Occupy its descriptor, or the next file opened would become it.
            os.open(os.devnull, os.O_RDONLY)
    sys.stdin = sys.stdin or io.TextIOWrapper(io.FileIO(0, closefd=False))
    sys.stdout = _wrap_standard_stream(sys.stdout, 1, "standard output")
    sys.stderr = _wrap_standard_stream(sys.stderr, 2, "standard error")


def _wrap_standard_stream(stream: TextIO | None, descriptor: int, description: str) -> TextIO:
    if isinstance(stream, io.TextIOWrapper) and stream.isatty():
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # keeps a Windows console
        return stream
    wrapper = open_text_stream(descriptor, description)
    is_unbuffered = getattr(stream, "write_through", False)  # PYTHONUNBUFFERED
    wrapper.reconfigure(line_buffering=is_unbuffered or descriptor == 2)
    return wrapper
