"""The three types of submission: a program, a Python function and saved output."""

import json
import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from placewise import BadInput
from placewise_judge import function_runner
from placewise_judge.exercise import Exercise
from placewise_judge.runner import LIMIT_FAILURES, ExecutionResult, ProgramRunner


class Submission(ABC):
    """A source of output to judge. `name` identifies it in reports."""

    name: str

    @property
    @abstractmethod
    def input_paths(self) -> Sequence[str | Path]:
        """The files that it may read, which a report must not overwrite."""

    @abstractmethod
    def run(self, exercise: Exercise, runner: ProgramRunner) -> ExecutionResult:
        """Return the submission's output for `exercise`, or its failure."""


@dataclass
class Program(Submission):
    """A command, run without a shell.

    Args:
        command: The executable and its arguments, which may hold placeholders such as `{n}`.
        stdin: A template for standard input. By default, the size or the puzzle file's text.
        name: The name in reports. By default, the command.

    Raises:
        BadInput: `command` is a string, or is empty.
    """

    command: Sequence[str | Path]
    stdin: str | None = None
    name: str = ""

    def __post_init__(self) -> None:
        if isinstance(self.command, str) or not self.command:
            raise BadInput(f"command must be a non-empty list of arguments, got {self.command!r}")
        self.name = self.name or " ".join(map(str, self.command))

    @property
    def input_paths(self) -> Sequence[str | Path]:
        return self.command

    def run(self, exercise: Exercise, runner: ProgramRunner) -> ExecutionResult:
        stdin = exercise.fill_template(exercise.default_stdin if self.stdin is None else self.stdin)
        command = [exercise.fill_template(str(argument)) for argument in self.command]
        result = runner.run_command(command, stdin.encode("utf-8", "surrogateescape"))
        return replace(result, query_count=max(1, (self.stdin or "").splitlines().count("{n}")))


@dataclass
class Function(Submission):
    """A Python function, called in a subprocess with the size or the puzzle file's path.

    Args:
        file: The source file.
        function: The function's name, or `Class.method`.
        name: The name in reports. By default, `file:function`.
    """

    file: str | Path
    function: str
    name: str = ""

    def __post_init__(self) -> None:
        self.name = self.name or f"{self.file}:{self.function}"

    @property
    def input_paths(self) -> Sequence[str | Path]:
        return [self.file]

    def run(self, exercise: Exercise, runner: ProgramRunner) -> ExecutionResult:
        script = [sys.executable, "-P", "-B", "-X", "utf8", function_runner.__file__]
        arguments_json = json.dumps(exercise.arguments)
        repeat_seconds = str(min(1, runner.time_limit / 4))
        command = [*script, str(self.file), self.function, arguments_json, repeat_seconds]
        result = Program(command).run(exercise, runner)
        if call_outputs := result.outputs[0].split(function_runner.CALL_MARKER)[1:]:
            return replace(result, outputs=tuple(map(_extract_answer, call_outputs)))
        if result.failure in LIMIT_FAILURES:
            return result
        reason = result.error_summary or "it ends the process when it is imported"
        message = f"it does not load: {reason}"
        return ExecutionResult(failure="unloadable", message=message, seconds=result.seconds)


@dataclass
class Saved(Submission):
    """A file that holds a program's output.

    Args:
        file: The path, which may hold placeholders such as `{n}`. `-` is standard input.
        name: The name in reports. By default, `file`.
    """

    file: str | Path
    name: str = ""

    def __post_init__(self) -> None:
        self.name = self.name or str(self.file)

    @property
    def input_paths(self) -> Sequence[str | Path]:
        return [self.file]

    def run(self, exercise: Exercise, runner: ProgramRunner) -> ExecutionResult:
        path = "/dev/stdin" if self.file == "-" else exercise.fill_template(str(self.file))
        return runner.read_saved_output(path)


def _extract_answer(call_output: str) -> str:
    """Return the function's return value or, if it had none, what it printed."""
    printed_text, *parts = call_output.split(function_runner.RETURN_MARKER)
    return ("\n".join(parts[::2]).strip() or "[]") if parts else printed_text
