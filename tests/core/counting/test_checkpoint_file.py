"""Checkpoint files that are corrupt, locked, or on a file system that fails."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import placewise as pw
from placewise.counting.checkpoint import Checkpoint
from placewise.counting.checkpoint_file import open_exclusive
from placewise.units import Counted
from support.long_counts import (
    CHECKPOINT,
    QUEENS,
    RESUME_COMMAND,
    FixedSplitBackend,
    assert_rejected,
    execute_sql,
)


@pytest.mark.parametrize(
    ("modification", "message"),
    [
        ("PRAGMA user_version = 2", "has checkpoint format 2"),
        ("PRAGMA application_id = 0", "a database, but not a checkpoint"),
        ("UPDATE plan SET stride = 1", "is corrupt ("),
        ("DELETE FROM plan", "is corrupt ("),
        ("DROP TABLE units", "is corrupt ("),
        (lambda data: data[: len(data) // 2], "is corrupt ("),
        (lambda data: data[:-8192] + bytes(8192), "is corrupt ("),
        (lambda data: data.replace(b"PRIMARY KEY", b"PRIMARX KEX"), "is corrupt ("),
        (lambda data: data.replace(b"CREATE TABLE", b"CREA\xd4E TABLE"), "is corrupt ("),
        (lambda data: b"my notes\n" * 100, "is not a checkpoint"),
        (lambda data: b"x", "is not a checkpoint"),
    ],
)
def test_corrupt_or_foreign_file_is_not_modified(
    run_cli, partial_checkpoint, modification, message
):
    if callable(modification):
        CHECKPOINT.write_bytes(modification(CHECKPOINT.read_bytes()))
    else:
        execute_sql(modification)
    assert_rejected(run_cli, RESUME_COMMAND, message)
    assert_rejected(run_cli, f"checkpoint {CHECKPOINT}", message)


@pytest.mark.parametrize(
    "assignment", ["solutions = solutions + 1", "solutions = CAST(x'ff' AS TEXT)", "turn = 99"]
)
def test_corrupt_unit_is_reported_and_can_be_recounted(run_cli, partial_checkpoint, assignment):
    execute_sql(f"UPDATE units SET {assignment} WHERE unit = 0")
    assert_rejected(run_cli, RESUME_COMMAND, "corrupt or failed an audit")
    assert run_cli(f"checkpoint {CHECKPOINT}").status == 1

    assert run_cli(f"checkpoint {CHECKPOINT} --forget-doubted").stderr == "deleted 1 invalid unit\n"

    (result,) = run_cli(f"{RESUME_COMMAND} --json").json_lines
    assert (result["count"], result["stats"]["units_resumed"]) == (40, 9)


def test_full_disk_preserves_committed_units(monkeypatch):
    backend, start_session = FixedSplitBackend(range(2000)), Checkpoint.start_session

    def commit_until_disk_is_full(checkpoint):
        start_session(checkpoint)
        checkpoint.add_units([Counted(0, 0, 0, 0.0)])
        checkpoint.commit()
        checkpoint.database.execute("PRAGMA max_page_count = 5")
        checkpoint.add_units(Counted(unit, unit, 0, 0.0) for unit in range(1, 2000))
        checkpoint.commit()

    with monkeypatch.context() as patch:
        patch.setattr(Checkpoint, "start_session", commit_until_disk_is_full)
        with pytest.raises(pw.BadInput, match="the disk is full"):
            pw.long_count(QUEENS, CHECKPOINT, backend=backend)

    result = pw.long_count(QUEENS, CHECKPOINT, backend=backend)
    assert (result.answer, result.stats["units_resumed"]) == (sum(range(2000)), 1)


def test_second_process_can_read_but_not_write(run_cli, partial_checkpoint, placewise_command):
    Path("link").symlink_to(CHECKPOINT)
    with open_exclusive("link"):
        command = [*placewise_command, *RESUME_COMMAND.split()]
        second_writer = subprocess.run(command, capture_output=True, text=True)
        assert run_cli(f"checkpoint {CHECKPOINT}").status == 0

    assert (second_writer.returncode, second_writer.stdout) == (2, "")
    assert "in use by another process" in second_writer.stderr
    assert run_cli(RESUME_COMMAND).stdout == "40\n"


FAILING_LOCKS_SOURCE = """
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
extern "C" int fcntl64(int descriptor, int command, void *argument) {
    if (command >= 5 && command <= 7) {  // F_GETLK, F_SETLK and F_SETLKW
        errno = atoi(getenv("LOCK_ERRNO"));
        return -1;
    }
    return ((int (*)(int, int, void *))dlsym(RTLD_NEXT, "fcntl64"))(descriptor, command, argument);
}
extern "C" int fcntl(int descriptor, int command, void *argument) {
    return fcntl64(descriptor, command, argument);
}
"""


@pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("g++"), reason="needs Linux and g++"
)
@pytest.mark.parametrize("error_number", [errno.ENOLCK, errno.ENOSYS])
def test_file_system_without_locks_is_reported(partial_checkpoint, placewise_command, error_number):
    compile_command = ["g++", "-shared", "-fPIC", "-x", "c++", "-", "-o", "locks.so"]
    subprocess.run(compile_command, input=FAILING_LOCKS_SOURCE, text=True, check=True)
    environment = os.environ | {"LD_PRELOAD": "./locks.so", "LOCK_ERRNO": str(error_number)}
    original_bytes = CHECKPOINT.read_bytes()

    for arguments in (RESUME_COMMAND, f"checkpoint {CHECKPOINT}"):
        command = [*placewise_command, *arguments.split()]
        process = subprocess.run(command, env=environment, capture_output=True, text=True)

        assert process.returncode == 2
        assert "does not support file locks" in process.stderr
    assert CHECKPOINT.read_bytes() == original_bytes
    assert sorted(Path().iterdir()) == [CHECKPOINT, Path("locks.so")]


def test_checkpoint_path_may_have_uri_characters(run_cli):
    path = "a b?mode=ro#%41.sqlite"
    assert run_cli("count queens 6 --backend scan --checkpoint", path).stdout == "4\n"
    assert run_cli("checkpoint --json", path).json_lines[0]["count"] == 4
