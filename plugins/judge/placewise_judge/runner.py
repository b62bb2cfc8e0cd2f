"""Runs programs under `supervisor.py`, and decodes their output."""

import json
import os
import re
import signal
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

from placewise import BadInput
from placewise_judge.parsing.keywords import NO_SOLUTION

LIMIT_FAILURES = ("timeout", "endless")
"""The verdict kinds for exceeding the time limit and the output limit."""

_SUPERVISOR_PATH = str(Path(__file__).with_name("supervisor.py"))
_STDERR_TAIL_LENGTH = 4096
_SYNTAX_ERROR = re.compile(r"\A(?!.*Traceback).*^(Syntax|Indentation|Tab)Error", re.M | re.S)
_EXCEPTION_LINE = re.compile(r"\S.*(Error|Exception|panic)|Error")
_TRACEBACK_LOCATION = re.compile(r'File "(?!.*function_runner\.py)[^"\n]*", (line \d+)')


def require_posix() -> None:
    """Raise BadInput on Windows, which lacks the supervisor's process groups and signals."""
    if sys.platform == "win32":
        raise BadInput("judge requires Linux or macOS; on Windows, run it under WSL")


@dataclass(frozen=True)
class ExecutionResult:
    """The result of running one submission on one exercise.

    Attributes:
        outputs: The text to parse. A function that was called twice has two.
        failure: The verdict kind if the execution failed, and otherwise empty.
        message: The verdict's message for `failure`.
        error_summary: The part of `message` that the program or the operating system reported.
        may_mean_no_solution: It exited with status 1 and no error other than "no solution".
        seconds: The wall time.
        query_count: The number of input lines that held the size. Each requires an answer.
    """

    outputs: tuple[str, ...] = ("",)
    failure: str = ""
    message: str = ""
    error_summary: str = ""
    may_mean_no_solution: bool = False
    seconds: float = 0.0
    query_count: int = 1


class ProgramRunner:
    """Runs programs from any thread. `close`, or the exit of this process, kills all of them.

    The arguments are those of `Judge`. Invalid ones raise BadInput.
    """

    def __init__(self, time_limit: float, output_limit: float, encoding: str | None) -> None:
        if not time_limit > 0:
            raise BadInput(f"time_limit must be positive, got {time_limit}")
        if not 0 < output_limit < 1e6:
            raise BadInput(f"output_limit must be in (0, 1,000,000) MB, got {output_limit}")
        try:
            "".encode(encoding or "utf-8")
        except LookupError:
            raise BadInput(f"unknown encoding {encoding!r}") from None
        self.time_limit, self._encoding = time_limit, encoding
        self._max_output_bytes = int(output_limit * 1_000_000)
        self._failure_messages = {
            "timeout": f"it was still running after {time_limit:g} s",
            "endless": f"it printed more than {output_limit:g} MB",
        }
        # Every supervisor polls the read end, and kills its program once the write end closes.
        self._read_end, self._write_end = (open(fd, "rb", 0) for fd in os.pipe())  # noqa: SIM115

    def close(self) -> None:
        self._read_end.close()  # First, so that no further supervisor can start.
        self._write_end.close()

    def run_command(self, command: Sequence[str], stdin: bytes) -> ExecutionResult:
        """Run `command` without a shell, with `stdin` as its standard input."""
        with TemporaryDirectory(prefix="placewise-") as directory:
            for name, content in (("in", stdin), ("out", b""), ("err", b"")):
                Path(directory, name).write_bytes(content)
            start_time = monotonic()
            outcome, _, detail = self._run_supervisor(directory, command).partition(" ")
            seconds = monotonic() - start_time
            if outcome != "exited":
                message = self._failure_messages.get(outcome, f"it cannot be run: {detail}")
                return ExecutionResult(("",), outcome, message, detail, seconds=seconds)
            stdout = self._decode_output(Path(directory, "out").read_bytes())
            stderr = self._decode_output(Path(directory, "err").read_bytes())
        if status := int(detail):
            return _make_crash_result(
                status, stdout, stderr[-_STDERR_TAIL_LENGTH:].strip(), seconds
            )
        return ExecutionResult((stdout,), seconds=seconds)

    def read_saved_output(self, path: str) -> ExecutionResult:
        """Read the file at `path` as a program's output, subject to the output limit."""
        try:
            with open(path, "rb") as file:
                content = file.read(self._max_output_bytes + 1)
        except OSError as error:
            return ExecutionResult(failure="unloadable", message=f"{path}: {error.strerror}")
        if len(content) > self._max_output_bytes:
            return ExecutionResult(failure="endless", message=self._failure_messages["endless"])
        return ExecutionResult((self._decode_output(content),))

    def _decode_output(self, content: bytes) -> str:
        # A prompt in another encoding must not hide the solutions around it.
        return content.decode(self._encoding or json.detect_encoding(content), "replace")

    def _run_supervisor(self, directory: str, command: Sequence[str]) -> str:
        limits = (str(self.time_limit), str(self._max_output_bytes))
        process = subprocess.run(
            [sys.executable, "-I", "-S", _SUPERVISOR_PATH, directory, *limits, *command],
            stdin=self._read_end,
            capture_output=True,
            encoding="utf-8",
            start_new_session=True,  # Ctrl-C must not stop it before it has killed the program.
        )
        return process.stdout.strip() or f"exited {process.returncode or 1}"


def _make_crash_result(status: int, stdout: str, stderr: str, seconds: float) -> ExecutionResult:
    if status < 0:
        message = f"it was killed by signal {-status} ({signal.strsignal(-status)})"
    else:
        message = f"it ended with status {status}"
    error_summary = _summarize_stderr(stderr)
    has_no_error = not stderr or ("\n" not in stderr and bool(NO_SOLUTION.search(stderr)))
    return ExecutionResult(
        outputs=(f"{stdout}\n{stderr}",),
        failure="unloadable" if _SYNTAX_ERROR.search(stderr) else "crashed",
        message=f"{message}: {error_summary}" if error_summary else message,
        error_summary=error_summary,
        may_mean_no_solution=status == 1 and has_no_error,
        seconds=seconds,
    )


def _summarize_stderr(stderr: str) -> str:
    """Return the last exception line, or else the last line, with any Python line number.

    Java and Node print the stack trace after the exception, and Python before it.
    """
    if not (lines := stderr.splitlines()):
        return ""
    summary = (list(filter(_EXCEPTION_LINE.match, lines)) or lines)[-1].strip()[:200]
    locations = _TRACEBACK_LOCATION.findall(stderr)
    return f"{summary} ({locations[-1]})" if locations else summary
