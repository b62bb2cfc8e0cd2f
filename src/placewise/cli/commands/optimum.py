"""The `optimum` command."""

import sys
from pathlib import Path
from typing import TextIO

import click

from placewise.cli import options
from placewise.cli.arguments import ProblemArguments, ProblemInstance
from placewise.cli.exit_status import ExitStatus
from placewise.cli.output import print_info, print_json, print_result
from placewise.cli.output_files import check_output_paths
from placewise.cli.results import answer_instances, get_result_metadata, report_incomplete


@click.command
@options.problem_argument()
@options.solver_options()
@options.json_option()
@options.output_option()
def optimum(
    arguments: tuple[str, ...],
    backend: str | None,
    jobs: int | None,
    time_limit: float | None,
    as_json: bool,
    output_path: Path | None,
) -> ExitStatus:
    """Print the optimal objective value. A range of sizes prints an OEIS b-file.

    Example: placewise optimum domination 1..8
    """
    problems = ProblemArguments(arguments, time_limit)
    solver = options.create_solver(backend, jobs, time_limit)
    check_output_paths([output_path], problems.input_paths)

    def print_optimum(instance: ProblemInstance, stream: TextIO) -> ExitStatus:
        result = solver.optimum(instance.problem)
        if as_json:
            bounds = {} if result.complete else {"best": result.best, "bound": result.bound}
            metadata = get_result_metadata(instance, result)
            print_json(stream, instance.json_fields | metadata | bounds)
        if not result.complete:
            return report_incomplete(instance, result)
        if result.answer is None:
            print_info(instance.add_label("no solution"))
            return ExitStatus.NEGATIVE
        if not as_json:
            if sys.stderr.isatty() and problems.is_single:
                print_info(instance.problem)
            print_result(stream, instance.add_label(result.answer, " "))
        return ExitStatus.SUCCESS

    return answer_instances(
        problems, print_optimum, output_path, skipped_status=ExitStatus.INCOMPLETE
    )
