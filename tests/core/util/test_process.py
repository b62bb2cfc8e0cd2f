"""`WorkerProcess`. Its "backend" may be any picklable object."""

import os
import subprocess
import sys
import time
from math import inf
from threading import Event, Thread, Timer

import pytest

from placewise.util.process import WorkerProcess

TIMEOUT_SECONDS = 60


def append_item(items, item):
    items.append(item)
    return items


def sleep_forever(_):
    time.sleep(600)


def use_standard_streams(_):
    print("standard output", flush=True)
    print("standard error", file=sys.stderr)
    return sys.stdin.read(), os.path.samestat(os.fstat(0), os.stat(os.devnull))


def start_sleeping_thread(_):
    Thread(target=time.sleep, args=(600,)).start()


def raise_with_running_thread(_):
    start_sleeping_thread(None)
    raise ValueError("a bug")


def test_state_persists_between_calls_and_is_reset_by_a_crash():
    with WorkerProcess([0]) as worker:
        worker.call(append_item, 1, timeout=inf)
        assert worker.call(append_item, 2, timeout=TIMEOUT_SECONDS) == [0, 1, 2]
        with pytest.raises(ChildProcessError, match=r"^process exited with status 9$"):
            worker.call(lambda _: os._exit(9), timeout=TIMEOUT_SECONDS)
        assert worker.call(append_item, 3, timeout=TIMEOUT_SECONDS) == [0, 3]


def test_exception_is_reported_without_waiting_for_threads():
    with WorkerProcess(None) as worker, pytest.raises(ChildProcessError, match="ValueError: a bug"):
        worker.call(raise_with_running_thread, timeout=TIMEOUT_SECONDS)

    assert "raise_with_running_thread" in worker.stderr


def test_standard_streams_are_detached():
    with WorkerProcess(None) as worker:
        assert worker.call(use_standard_streams, timeout=TIMEOUT_SECONDS) == ("", True)
        worker.shut_down(TIMEOUT_SECONDS)

    assert worker.stderr.splitlines() == ["standard error"]


def test_cancellation_ends_a_call():
    cancelled = Event()
    Timer(0.05, cancelled.set).start()

    with WorkerProcess(None, cancelled) as worker, pytest.raises(TimeoutError):
        worker.call(sleep_forever, timeout=inf)


def test_shut_down_reports_a_thread_that_blocks_the_exit():
    with WorkerProcess(None) as worker:
        worker.call(start_sleeping_thread, timeout=TIMEOUT_SECONDS)
        with pytest.raises(TimeoutError, match=r"no exit within 0\.1 s"):
            worker.shut_down(0.1)


PARENT_THAT_EXITS_ABRUPTLY = """
import os, threading, time
from placewise.util.process import WorkerProcess
worker = WorkerProcess(None)
worker.call(lambda _: os.open("fifo", os.O_WRONLY), timeout=60)
threading.Timer(0.1, os._exit, [0]).start()
worker.call(lambda _: time.sleep(120), timeout=120)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs a named pipe")
def test_busy_worker_ends_with_its_parent():
    import select

    os.mkfifo("fifo")
    descriptor = os.open("fifo", os.O_RDONLY | os.O_NONBLOCK)
    with os.fdopen(descriptor, "rb", buffering=0) as fifo:
        subprocess.run([sys.executable, "-c", PARENT_THAT_EXITS_ABRUPTLY], check=True)
        select.select([fifo], [], [], 10)

        assert fifo.read(1) == b""  # the worker was its only writer
