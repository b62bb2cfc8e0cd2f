"""Writes an output file without destroying an input, a checkpoint or an earlier complete result."""

import errno
import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import TextIO

from placewise.cli.streams import open_text_stream
from placewise.errors import BadInput
from placewise.registry.config import find_config_paths

_WRITE_FLAGS = os.O_WRONLY | getattr(os, "O_BINARY", 0)
_SQLITE_HEADER = b"SQLite format 3\0"
_CHECKPOINT_SUFFIXES = ("", "-journal", "-lock")
"""What is appended to a checkpoint's path to name each of its files."""


def check_output_paths(
    output_paths: Iterable[Path | None],
    input_paths: Iterable[str | Path | None] = (),
    checkpoint: Path | None = None,
) -> None:
    """Raise BadInput if an output would overwrite an input, a checkpoint or another output.

    Args:
        output_paths: Every file that the command writes. None is an option that was not given.
        input_paths: Every file that it reads, with "-" for standard input. The configuration
            files are added.
        checkpoint: The checkpoint that it uses, which may not exist yet.
    """
    if not (outputs := [path for path in output_paths if path and not is_special_file(path)]):
        return
    protected = [
        (0, "standard input") if path == "-" else (Path(path), f"the input {path}")
        for path in filter(None, [*input_paths, *find_config_paths()])
    ]
    for suffix in _CHECKPOINT_SUFFIXES if checkpoint else ():
        protected.append((Path(f"{checkpoint}{suffix}"), f"the checkpoint {checkpoint}"))
    for output_path in outputs:
        for path, description in protected:
            if _is_same_file(output_path, path):
                raise BadInput(f"writing {output_path} would overwrite {description}")
        _reject_database(output_path)
        protected.append((output_path, f"the other output {output_path}"))


def is_special_file(path: Path) -> bool:
    """Return whether `path` is a device, a pipe or a directory, which cannot be replaced."""
    return path.exists() and not path.is_file()


def open_special_file(path: Path) -> TextIO:
    """Open the device or pipe at `path` for writing. Raise BadInput on failure."""
    with _convert_write_errors(path):
        return open_text_stream(os.open(path, _WRITE_FLAGS), str(path))


@contextmanager
def open_regular_file(
    path: Path, by_line: bool, is_complete: Callable[[], bool], warn: Callable[[str], None]
) -> Iterator[TextIO]:
    """Write `path` through a temporary file, which replaces it only with a complete result.

    An incomplete result is kept as NAME.partial.SUFFIX, and passed to `warn` in a message. With
    `by_line` each line is a result: a new file is written in place, and lines survive an exception.
    """
    with _convert_write_errors(path):
        target = Path(os.path.realpath(path))
        previous_stat = target.stat() if target.exists() else None
        if previous_stat and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        if by_line:
            temporary = _find_partial_path(target) if previous_stat else target
        else:
            temporary = target.with_name(f".placewise-{os.urandom(6).hex()}.part")
    is_kept = by_line
    try:
        with _convert_write_errors(path):
            descriptor = _create_file(temporary, previous_stat)
        with open_text_stream(descriptor, str(path)) as stream:
            yield stream
            stream.flush()
            with _convert_write_errors(path):
                os.fsync(descriptor)
        with _convert_write_errors(path):
            if temporary.stat().st_size and (is_complete() or not by_line):
                destination = target if is_complete() else _find_partial_path(target)
                temporary, is_kept = temporary.replace(destination), True
    finally:
        if not (is_kept and temporary.is_file() and temporary.stat().st_size):
            with suppress(OSError):  # It may never have been created.
                temporary.unlink()
        elif temporary != target:
            outcome = "is unchanged" if previous_stat else "was not written"
            warn(f"{path} {outcome}; the incomplete result is in {temporary.name}")


def _create_file(path: Path, previous_stat: os.stat_result | None) -> int:
    """Create `path` with the owner and mode of the file that it will replace, if there is one."""
    descriptor = os.open(
        path, _WRITE_FLAGS | os.O_CREAT | os.O_EXCL, 0o600 if previous_stat else 0o666
    )
    if previous_stat:
        mode = stat.S_IMODE(previous_stat.st_mode)
        with suppress(
            OSError, AttributeError
        ):  # Only root may set the owner, and Windows has none.
            os.fchown(descriptor, -1, previous_stat.st_gid)
            os.fchown(descriptor, previous_stat.st_uid, -1)
        if os.fstat(descriptor).st_gid != previous_stat.st_gid:
            mode &= ~stat.S_IRWXG  # These permissions were meant for another group.
        with suppress(OSError):  # Some file systems have no modes.
            os.fchmod(descriptor, mode)
    return descriptor


def _find_partial_path(target: Path) -> Path:
    labels = ("partial" if index == 1 else f"partial-{index}" for index in count(1))
    paths = (target.with_name(f"{target.stem}.{label}{target.suffix}") for label in labels)
    return next(path for path in paths if not os.path.lexists(path))


def _reject_database(path: Path) -> None:
    """Reject every SQLite database, since a damaged checkpoint may lack its application id."""
    names = {str(path).removesuffix(suffix) for suffix in _CHECKPOINT_SUFFIXES}
    for name in filter(os.path.isfile, names):
        with suppress(OSError), open(name, "rb") as file:
            if file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER:
                raise BadInput(f"writing {path} would overwrite the checkpoint or database {name}")


def _is_same_file(path: Path, other: Path | int) -> bool:
    try:
        return os.path.samestat(path.stat(), os.stat(other))
    except OSError:  # One of the two does not exist yet.
        return isinstance(other, Path) and os.path.realpath(path) == os.path.realpath(other)


@contextmanager
def _convert_write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from None
