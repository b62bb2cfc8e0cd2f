"""Prints and saves the failures that the fuzzer finds."""

import re
import shlex
from collections.abc import Mapping
from hashlib import blake2b
from pathlib import Path
from typing import Any, TextIO

import placewise as pw
from placewise import cli
from placewise.util import format_count
from placewise_fuzz.worker_pool import Failure


def save_problem(failure: Failure, directory: Path) -> Path:
    """Write the problem of `failure` as TOML in `directory`, and return the file's path.

    The name includes a hash of the content, so no other problem is overwritten. The `toml` writer
    comes from the `files` plugin. Raises BadInput if the file cannot be written.
    """
    text = "".join(map(str, pw.get_default_registry().writers["toml"].write(failure.problem, ())))
    digest = blake2b(text.encode(), digest_size=4).hexdigest()
    path = directory / re.sub(r"[^\w.-]", "-", f"fuzz-{failure.backend}-{digest}.toml")
    try:
        directory.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise pw.BadInput(f"cannot create the directory {directory}: {error.strerror}") from None
    with cli.open_output(path) as file:
        file.write(text)
    return path


def format_replay_command(failure: Failure, path: Path, backends: Mapping[str, pw.Backend]) -> str:
    """Return the command that reproduces `failure`, by one of `backends`, from the file `path`.

    It is `check` if that runs the failing task and the backend has no options, and else `fuzz`.
    """
    name, task = failure.backend, failure.violation.task
    if name in pw.get_default_registry().backends:
        main_task = pw.Task.LIST if pw.Task.LIST in backends[name].tasks else pw.Task.COUNT
        if task in (pw.Task.OPTIMUM, main_task):
            return shlex.join(["placewise", "check", str(path)])
    options = ["--backend", name] if name in backends else []
    return shlex.join(["placewise", "fuzz", str(path), *options])


def format_failure_as_json(failure: Failure) -> dict[str, Any]:
    """Return the entry for `failure` in the JSON field "differences"."""
    name, problem, violation = failure
    fields: dict[str, Any] = {"backends": [name], "task": violation.task or None}
    fields |= {"message": str(violation), "size": problem.board.size}
    if violation.true_variables is not None:
        fields |= pw.Solution(problem, violation.true_variables).to_json()
    return fields


def print_failure(stream: TextIO, failure: Failure) -> None:
    """Print `failure` to `stream`, with the solution that shows it if there is one."""
    name, problem, violation = failure
    subject = f"{name} ({violation.task})" if violation.task else name
    cli.print_result(stream, f"{subject}, on {problem}: {violation}")
    if violation.true_variables is not None:
        cli.print_result(stream, pw.Solution(problem, violation.true_variables))


def print_summary(stream: TextIO, summary: dict[str, Any]) -> None:
    """Print `summary`, the object of `--json`, to `stream` as two tables and a verdict."""
    features = [
        (category, name, f"{count:,}")
        for category, counts in summary["coverage"].items()
        for name, count in counts.items()
    ]
    cli.print_table(stream, ("category", "feature", "problems"), features, ("problems",))
    cli.print_result(stream, "")
    failed = [difference["backends"][0] for difference in summary["differences"]]
    rows = []
    for name, pass_count in summary["answered"].items():
        note = "failed" if name in failed else "" if pass_count else "declined every problem"
        rows.append((name, f"{pass_count:,}", note))
    cli.print_table(stream, ("backend", "right", "note"), rows, right_aligned=("right",))
    failures = format_count(len(failed), "fault") if failed else "no fault"
    problems = format_count(summary["problems"], "problem")
    cli.print_result(stream, f"\n{summary['verdict']}: {failures} in {problems}")
