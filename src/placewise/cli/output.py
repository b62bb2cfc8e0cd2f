"""Prints results to standard output or a file, and diagnostics to standard error."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from placewise.cli.output_files import is_special_file, open_regular_file, open_special_file
from placewise.cli.streams import is_pipe_closed
from placewise.errors import BadInput

_CONTROL_ESCAPES = {
    code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160)) if chr(code) not in "\t\n"
}


def escape_controls(text: object) -> str:
    """Return `str(text)` with control characters escaped, so that a terminal ignores them."""
    return str(text).translate(_CONTROL_ESCAPES)


def print_info(message: object) -> None:
    """Print `message` to standard error, with control characters escaped."""
    print_result(sys.stderr, message)


def print_error(message: object) -> None:
    """Like `print_info`, with the prefix "placewise: "."""
    print_info(f"placewise: {message}")


def print_result(stream: TextIO, text: object) -> None:
    """Print `text` to `stream` and flush it, with control characters escaped."""
    print(escape_controls(text), file=stream, flush=True)


def print_json(stream: TextIO, fields: dict[str, Any]) -> None:
    """Print `fields` to `stream` as one line of JSON."""
    print_result(stream, json.dumps(fields))


@contextmanager
def print_log_records() -> Iterator[None]:
    """Print the `placewise` logger's INFO records to standard error within the block."""
    import logging  # Slow to import, and needed only for --verbose.

    class StandardErrorHandler(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            print_info(record.getMessage())

    logger, handler = logging.getLogger("placewise"), StandardErrorHandler()
    previous_level = logger.level
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(previous_level)


@contextmanager
def open_output(
    path: Path | None, by_line: bool = False, is_complete: Callable[[], bool] = lambda: True
) -> Iterator[TextIO]:
    """Open the file at `path`, or standard output for None. Call `check_output_paths` first.

    A file is replaced only if the block writes something, ends normally and `is_complete()`.
    With `by_line` each line is a result of its own, which is kept as soon as it is written.
    A failure to open or write raises BadInput.
    """
    if path is None:
        yield sys.stdout
        sys.stdout.flush()
    elif is_special_file(path):
        with open_special_file(path) as stream:
            yield stream
    else:
        with open_regular_file(path, by_line, is_complete, print_error) as stream:
            yield stream


def write_chunks(stream: TextIO, chunks: Iterable[str] | Iterable[bytes]) -> None:
    """Write the `chunks` of a `Writer` to `stream`, and stop early if its pipe is closed.

    Raises BadInput for binary chunks if `stream` is a terminal.
    """
    for chunk in chunks:
        if isinstance(chunk, str):
            stream.write(chunk)
        elif stream.isatty():
            raise BadInput("this format is not text; give --output FILE")
        else:
            stream.flush()
            stream.buffer.write(chunk)
        if is_pipe_closed(stream):
            break
    stream.flush()
