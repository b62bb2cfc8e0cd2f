"""A script that runs one program under time and output limits, then kills all its descendants.

Usage: supervisor.py DIRECTORY TIMEOUT_SECONDS MAX_OUTPUT_BYTES COMMAND...

The program's standard streams are the files in, out and err in DIRECTORY. The supervisor prints
the outcome: `exited STATUS`, `timeout`, `endless` or `unloadable REASON`. Its own standard input
is a pipe from the judge, and it kills the program when that pipe closes.
"""

import ctypes
import os
import resource
import select
import signal
import sys
import time

PR_SET_CHILD_SUBREAPER = 36
POLL_INTERVAL_SECONDS = 0.003


def run_program(directory: str, timeout: float, max_output_bytes: int, command: list[str]) -> str:
    """Run `command` in a new process group and return the outcome."""
    if sys.platform == "linux":  # Adopt orphans, even those that leave the process group.
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    paths = [os.path.join(directory, name) for name in ("in", "out", "err")]
    flags = (os.O_RDONLY, os.O_WRONLY | os.O_APPEND, os.O_WRONLY | os.O_APPEND)
    file_actions = [(os.POSIX_SPAWN_OPEN, fd, paths[fd], flags[fd], 0) for fd in range(3)]
    try:
        pid = os.posix_spawnp(
            command[0], command, os.environ, file_actions=file_actions, setpgroup=0,
            setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),  # Python ignores these signals.
        )  # fmt: skip
    except OSError as error:
        return f"unloadable {error.strerror}"
    try:
        return _wait_for_exit(pid, time.monotonic() + timeout, max_output_bytes, paths[1:])
    finally:
        _kill_descendants(pid)


def _wait_for_exit(pid: int, deadline: float, max_output_bytes: int, paths: list[str]) -> str:
    while True:
        exited_pid, status = os.waitpid(pid, os.WNOHANG)
        if sum(map(os.path.getsize, paths)) > max_output_bytes:
            return "endless"
        if exited_pid:
            return f"exited {os.waitstatus_to_exitcode(status)}"
        if time.monotonic() > deadline or select.select([0], [], [], POLL_INTERVAL_SECONDS)[0]:
            return "timeout"


def _kill_descendants(process_group: int) -> None:
    _send_sigkill(-process_group)
    while child_pids := _list_child_pids():
        for pid in child_pids:
            _send_sigkill(pid)
            os.waitpid(pid, 0)


def _send_sigkill(pid: int) -> None:
    try:  # noqa: SIM105 - importing contextlib would slow every execution
        os.kill(pid, signal.SIGKILL)
    except ProcessLookupError, PermissionError:
        pass


def _list_child_pids() -> list[int]:
    try:
        with open(f"/proc/self/task/{os.getpid()}/children") as file:
            return [int(pid) for pid in file.read().split()]
    except FileNotFoundError:
        return []


if __name__ == "__main__":
    outcome = run_program(sys.argv[1], float(sys.argv[2]), int(sys.argv[3]), sys.argv[4:])
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # The judge may already have exited.
    print(outcome)
