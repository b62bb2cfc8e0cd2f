"""Answers each instance of a command line, and reports how each search ended."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TextIO

from placewise.cli.arguments import ProblemArguments, ProblemInstance
from placewise.cli.exit_status import ExitStatus
from placewise.cli.output import open_output, print_error
from placewise.cli.streams import is_pipe_closed
from placewise.errors import PlacewiseError
from placewise.solver.result import Result


def answer_instances(
    problems: ProblemArguments,
    answer: Callable[[ProblemInstance, TextIO], ExitStatus],
    output_path: Path | None = None,
    *,
    by_line: bool = True,
    skipped_status: ExitStatus | None = None,
) -> ExitStatus:
    """Call `answer(instance, stream)` for each instance, and return the most severe status.

    With several puzzles, a `PlacewiseError` in one is printed and the others are still answered.

    Args:
        problems: The instances to answer.
        answer: Writes the result for one instance, and returns its status.
        output_path: Passed to `open_output`. The output is complete if no status is INCOMPLETE.
        by_line: Passed to `open_output`.
        skipped_status: If given, the instances that remain once the output pipe is closed are
            skipped, and get this status.
    """
    statuses: list[ExitStatus] = []
    with open_output(output_path, by_line, lambda: ExitStatus.INCOMPLETE not in statuses) as stream:
        for name in problems.puzzle_names:
            try:
                for instance in problems.iter_instances(name):
                    if skipped_status is not None and is_pipe_closed(stream):
                        return ExitStatus.combine([*statuses, skipped_status])
                    statuses.append(answer(instance, stream))
            except PlacewiseError as error:
                if len(problems.puzzle_names) == 1:
                    raise
                print_error(error if name in str(error) else f"{name}: {error}")
                statuses.append(ExitStatus(error.status))
    return ExitStatus.combine(statuses)


def get_result_metadata(instance: ProblemInstance, result: Result[Any]) -> dict[str, Any]:
    """Return the JSON fields that describe the search: `complete`, `backend`, `stats` and so on."""
    fields: dict[str, Any] = {"optimum": result.optimum} if instance.problem.goal else {}
    fields["complete"] = result.complete
    if not result.complete:
        fields["found"] = result.solution_count
    if instance.assumed_parameters:
        fields["assumed"] = {key: values[0] for key, values in instance.assumed_parameters.items()}
    seconds = round(result.seconds, 4)
    return fields | {"backend": result.backend, "seconds": seconds, "stats": result.stats}


def report_incomplete(instance: ProblemInstance, result: Result[Any]) -> ExitStatus:
    """Print why `result` is incomplete and how far the search got, and return INCOMPLETE."""
    details = [f"{result.solution_count:,} found so far"] if result.solution_count else []
    if result.optimum is not None:
        details.append(f"the optimum is {result.optimum}")
    else:
        if result.best is not None:
            details.append(f"the best solution so far has the value {result.best}")
        if result.bound is not None:
            details.append(f"the objective bound is {result.bound}")
    print_error(instance.add_label("; ".join([result.stopped, *details])))
    return ExitStatus.INCOMPLETE
