"""Usage: kill_and_resume.py KILL_COUNT

Kills a checkpointed count at random times, and prints a JSON line for each count that finishes.
It is a script so that each attempt can be forked from a warm process that has no threads.
"""

import json
import os
import signal
import sys
from pathlib import Path
from random import Random
from time import sleep
from timeit import repeat
from unittest.mock import patch

import placewise as pw

CHECKPOINT = Path("killed.sqlite")


def run_count():
    return pw.long_count(pw.puzzle("queens", 8), CHECKPOINT, units=60, backend="backtrack", jobs=2)


def run_child(kill_after_seconds=None):
    """Count in a child process, and return whether it was killed before it finished."""
    if not (child_pid := os.fork()):
        result = run_count()
        line = json.dumps({"count": result.answer, "resumed": result.stats["units_resumed"]})
        os.write(1, f"{line}\n".encode())
        os._exit(0)
    if kill_after_seconds is not None:
        sleep(kill_after_seconds)
        os.kill(child_pid, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(child_pid, 0)[1])
    assert status in (0, -signal.SIGKILL)
    if status == 0:
        CHECKPOINT.unlink()
    return status != 0


def main():
    # Commit continuously, so that many kills interrupt a commit.
    patch("placewise.counting.checkpoint.COMMIT_INTERVAL_SECONDS", 0).start()
    patch("placewise.units._POLL_SECONDS", 0.001).start()
    sys.setswitchinterval(0.0001)
    run_count()  # loads every module before the first fork
    CHECKPOINT.unlink()
    full_run_seconds = min(repeat(run_child, number=1, repeat=3))
    rng, kill_count = Random(6), 0
    while kill_count < int(sys.argv[1]):
        kill_count += run_child(rng.uniform(0, 0.8 * full_run_seconds))
    run_child()


if __name__ == "__main__":
    main()
