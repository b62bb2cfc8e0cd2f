"""Opens and locks checkpoint files, and translates SQLite's errors to BadInput."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from os import PathLike
from pathlib import Path
from tempfile import NamedTemporaryFile

from placewise.counting.checkpoint import Checkpoint
from placewise.errors import BadInput

BUSY_TIMEOUT_SECONDS = 60
"""How long to wait for another process's read or commit."""

_LOCK_ERRORS = {sqlite3.SQLITE_BUSY, sqlite3.SQLITE_IOERR_LOCK, sqlite3.SQLITE_IOERR_RDLOCK}
_IN_USE = "{name} is in use by another process"
_RESUMABLE = "its committed units are intact, and the same command resumes from them"
_CORRUPT = "{name} is corrupt ({error}); it has not been modified"
_ERROR_MESSAGES = {
    sqlite3.SQLITE_BUSY: _IN_USE,
    sqlite3.SQLITE_CONSTRAINT: _IN_USE,
    sqlite3.SQLITE_NOTADB: "{name} is not a checkpoint, or its header is corrupt",
    sqlite3.SQLITE_FULL: "cannot write {name}: the disk is full; " + _RESUMABLE,
    sqlite3.SQLITE_IOERR: "cannot write {name}: the disk is full or failing; " + _RESUMABLE,
    sqlite3.SQLITE_READONLY: "cannot write {name}: the file or its directory is read-only",
    sqlite3.SQLITE_CANTOPEN: "cannot open {name}: it must be a file in a writable directory",
}


@contextmanager
def open_exclusive(file: str | PathLike[str] | None) -> Iterator[Checkpoint]:
    """Open or create the checkpoint `file` as its only writer, or a temporary one for None.

    Raise BadInput if the file is in use, corrupt, unwritable or not a checkpoint.
    """
    name = "the temporary checkpoint" if file is None else str(file)
    with _translate_errors(name), ExitStack() as stack:
        if file is None:
            database = stack.enter_context(closing(sqlite3.connect("")))
        else:
            _check_lock_support(path := Path(file).resolve(), name)
            stack.enter_context(_acquire_lock(path))
            database = stack.enter_context(_connect_database(path, name))
        yield Checkpoint(database, name)


@contextmanager
def open_snapshot(file: str | PathLike[str]) -> Iterator[Checkpoint]:
    """Open a temporary copy of the checkpoint `file`, so that a running count is not blocked.

    Raise BadInput if the file is missing, empty, corrupt or not a checkpoint.
    """
    name, path = str(file), Path(file).resolve()
    if not path.is_file():
        raise BadInput(f"checkpoint file {name} does not exist")
    _check_lock_support(path, name)
    with _translate_errors(name), closing(sqlite3.connect("")) as snapshot:
        # Not read-only: after a crash, SQLite must first roll back the interrupted transaction.
        with _connect_database(path, name) as database:
            database.execute("BEGIN")
            if not database.execute("PRAGMA page_count").fetchone()[0]:
                raise BadInput(f"{name} is empty: no count has started in it")
            database.backup(snapshot)
        yield Checkpoint(snapshot, name)


@contextmanager
def _connect_database(path: Path, name: str) -> Iterator[sqlite3.Connection]:
    if path.is_file() and path.stat().st_size == 1:  # SQLite treats a one-byte file as empty
        raise BadInput(_ERROR_MESSAGES[sqlite3.SQLITE_NOTADB].format(name=name))
    # By path, since SQLite rejects the URI of a Windows UNC path.
    with closing(sqlite3.connect(path, timeout=BUSY_TIMEOUT_SECONDS)) as database:
        database.execute("PRAGMA fullfsync=ON")  # on macOS a plain fsync is not durable
        yield database


def _check_lock_support(path: Path, name: str) -> None:
    """Lock a private file beside `path`: SQLite reports a lack of locks as "locked" or as I/O."""
    with (
        suppress(OSError),  # a missing or read-only directory is reported on opening
        NamedTemporaryFile(dir=path.parent, prefix=".placewise-", delete_on_close=False) as probe,
    ):
        try:
            with closing(sqlite3.connect(probe.name, timeout=0)) as database:
                database.execute("PRAGMA page_count")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode in _LOCK_ERRORS:
                raise BadInput(
                    f"cannot use {name}: the file system of {path.parent} does not support file "
                    "locks; keep the checkpoint on a local disk, or enable locking on the mount"
                ) from None


@contextmanager
def _acquire_lock(path: Path) -> Iterator[None]:
    """Lock the empty file `path`-lock. The operating system releases it if the process dies."""
    if path.exists() and not path.is_file():
        raise BadInput(f"checkpoint {path} is not a regular file")
    lock_path = path.with_name(f"{path.name}-lock")
    # SQLite's lock, as in release 0.1.0. It uses fcntl, which does not exclude filelock's flock.
    with closing(sqlite3.connect(lock_path, timeout=0)) as lock:
        lock.execute("PRAGMA journal_mode=OFF")
        lock.execute("BEGIN EXCLUSIVE")
        created_paths = [lock_path] if path.exists() else [path, lock_path]
        try:
            yield
        finally:
            for created_path in created_paths:
                with suppress(OSError):
                    if not created_path.stat().st_size:
                        created_path.unlink()


@contextmanager
def _translate_errors(name: str) -> Iterator[None]:
    try:
        yield
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:  # the latter: a corrupt schema
        primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        message = _ERROR_MESSAGES.get(primary_code, _CORRUPT)
        raise BadInput(message.format(name=name, error=error)) from None
