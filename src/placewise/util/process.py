"""Runs a backend in a subprocess, so that its crash or hang does not affect the caller.

The subprocess executes this module. Unlike `multiprocessing`, it never imports the parent's
`__main__`, so a script needs no guard; cloudpickle carries the classes that the script defines.
"""

import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event, Thread
from time import monotonic
from typing import IO, TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    from subprocess import Popen

POLL_INTERVAL_SECONDS = 0.01
MAX_MESSAGE_LENGTH = 300


class WorkerProcess:
    """A subprocess that holds a copy of `backend` and calls functions on it, one at a time.

    It starts at the first call, restarts after a crash or a timeout, and ends with its parent.
    Its standard input and output are the null device.

    Args:
        backend: The first argument of every function.
        cancelled: An event that another thread may set to make a call time out at once.

    Attributes:
        stderr: What the subprocess that ended last wrote to standard error.
    """

    def __init__(self, backend: object, cancelled: Event | None = None) -> None:
        self.backend, self.stderr = backend, ""
        self._cancelled = cancelled or Event()
        self._process: Popen[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def call[Value](self, function: Callable[..., Value], *arguments: Any, timeout: float) -> Value:
        """Return `function(backend, *arguments)`, computed in the subprocess.

        Raises:
            TimeoutError: No result came within `timeout` seconds, including any start-up.
            ChildProcessError: The subprocess crashed, or `function` raised an exception.
        """
        deadline = monotonic() + timeout
        process = self._process or self._start()
        self._send((function, arguments))
        while process.poll() is None:
            with suppress(Empty):
                value: Value = pickle.loads(self._replies.get(timeout=POLL_INTERVAL_SECONDS))
                return value
            if monotonic() > deadline or self._cancelled.is_set():
                self.kill()
                raise TimeoutError(f"no answer within {timeout:g} s")
        raise self._make_exit_error(process.returncode)

    def shut_down(self, timeout: float) -> None:
        """Let the subprocess's interpreter exit normally. Raise like `call` if it fails to."""
        from subprocess import TimeoutExpired

        if process := self._process:
            self._send(None)
            try:
                if process.wait(timeout):
                    raise self._make_exit_error(process.returncode)
            except TimeoutExpired:
                raise TimeoutError(f"no exit within {timeout:g} s") from None
            finally:
                self.kill()

    def kill(self) -> None:
        """End the subprocess, if there is one, and collect `stderr`."""
        process, self._process = self._process, None
        if process:
            process.kill()
            process.wait()
            with suppress(OSError):  # it may not have read the last message
                self._requests.close()
            with self._stderr_file as file:
                file.seek(0)
                self.stderr = file.read().decode(errors="replace")

    def _start(self) -> Popen[bytes]:
        # Imported here so that the subprocess, which does not need them, starts sooner.
        from subprocess import PIPE, Popen
        from tempfile import TemporaryFile

        command = [sys.executable, "-P", "-m", __name__]
        self._stderr_file = TemporaryFile()  # noqa: SIM115
        self._process = process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=self._stderr_file)
        assert process.stdin
        self._requests, self._replies = process.stdin, SimpleQueue[bytes]()
        Thread(target=_read_messages, args=(process.stdout, self._replies), daemon=True).start()
        self._send(sys.path)
        self._send(self.backend)
        return process

    def _send(self, message: object) -> None:
        import cloudpickle

        payload = cloudpickle.dumps(message)
        with suppress(OSError):  # the caller polls for a subprocess that has ended
            _write_message(self._requests, payload)

    def _make_exit_error(self, status: int) -> ChildProcessError:
        self.kill()
        parts = [f"process exited with status {status}", *self.stderr.strip().splitlines()[-1:]]
        return ChildProcessError(": ".join(parts)[:MAX_MESSAGE_LENGTH])


def _write_message(pipe: IO[bytes], payload: bytes) -> None:
    # The outer pickle only frames the payload, so that a reader thread imports and runs nothing.
    pipe.write(pickle.dumps(payload))
    pipe.flush()


def _read_messages(pipe: IO[bytes], payloads: SimpleQueue[bytes]) -> None:
    with pipe, suppress(EOFError, pickle.UnpicklingError):
        while True:
            payloads.put(pickle.load(pipe))


def _detach_stream(descriptor: int) -> int:
    """Point `descriptor` at the null device, and return a new descriptor for its old stream."""
    duplicate, null_descriptor = os.dup(descriptor), os.open(os.devnull, os.O_RDWR)
    os.dup2(null_descriptor, descriptor)
    os.close(null_descriptor)
    return duplicate


def _serve_requests() -> None:
    # A backend may print or read standard input. And on Windows, importing NumPy hangs while
    # another thread is blocked on reading standard input.
    request_descriptor, reply_descriptor = _detach_stream(0), _detach_stream(1)
    requests = SimpleQueue[bytes]()

    def read_until_parent_ends() -> None:
        try:
            _read_messages(os.fdopen(request_descriptor, "rb"), requests)
        finally:
            os._exit(1)

    Thread(target=read_until_parent_ends, daemon=True).start()
    sys.path[:] = pickle.loads(requests.get())
    backend = pickle.loads(requests.get())
    with os.fdopen(reply_descriptor, "wb") as replies:
        while request := pickle.loads(requests.get()):
            function, arguments = request
            _write_message(replies, pickle.dumps(function(backend, *arguments)))


if __name__ == "__main__":
    try:
        _serve_requests()
    except BaseException:
        try:
            sys.excepthook(*sys.exc_info())
        finally:
            os._exit(1)  # a normal exit would wait for the backend's threads
