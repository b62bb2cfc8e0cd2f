"""The `verify` command."""

from itertools import islice
from pathlib import Path

import click

from placewise.cli import options
from placewise.cli.arguments import ProblemArguments
from placewise.cli.board_output import print_solution, save_picture
from placewise.cli.exit_status import ExitStatus
from placewise.cli.output import open_output, print_json, print_result
from placewise.cli.output_files import check_output_paths
from placewise.errors import BadInput
from placewise.formats.parse_solution import read_solution
from placewise.geometry.text import MAX_DISPLAY_WIDTH
from placewise.util import size_limits
from placewise.util.source import Source

MAX_REPORTED_VIOLATIONS = 50


@click.command
@options.problem_argument()
@click.option(
    "--solution",
    "-s",
    "solution_path",
    required=True,
    type=click.Path(readable=False),
    metavar="FILE",
    help="The solution to verify, or - for standard input.",
)
@options.picture_option()
@options.json_option()
@options.output_option()
def verify(
    arguments: tuple[str, ...],
    solution_path: str,
    picture_path: Path | None,
    as_json: bool,
    output_path: Path | None,
) -> ExitStatus:
    """Verify one solution, and list the rules that it violates.

    Example: echo 2 4 1 3 | placewise verify queens 4 --solution -
    """
    if solution_path == "-" and "-" in arguments:
        raise BadInput("the puzzle and the solution cannot both come from standard input")
    problems = ProblemArguments(arguments)
    check_output_paths([output_path, picture_path], [*problems.input_paths, solution_path])
    instance = problems.load_single()
    problem = instance.problem
    source = Source.read(solution_path, size_limits.MAX_SOLUTION_FILE_SIZE)
    solution = read_solution(problem, source)
    remaining_violations = iter(problem.violations(solution))
    violations = list(islice(remaining_violations, MAX_REPORTED_VIOLATIONS))
    has_more = next(remaining_violations, None) is not None
    verdict = "invalid" if violations else "valid"
    marked_cells = [cell for violation in violations for cell in violation.cells]
    with open_output(output_path) as stream:
        if as_json:
            records = [{"message": item.message, "cells": item.cells} for item in violations]
            fields = {"verdict": verdict, "violations": records, "more": has_more}
            objective = {"value": solution.goal_value} if problem.goal else {}
            print_json(stream, instance.json_fields | fields | objective)
        elif violations:
            messages = [violation.message for violation in violations]
            print_result(stream, "\n- ".join([verdict, *messages, *["and more"] * has_more]))
            if max(problem.board.shape) <= MAX_DISPLAY_WIDTH:
                print_solution(stream, solution, marked_cells)
        elif problem.goal:
            advice = "`optimum` says whether that is the best"
            print_result(stream, f"{verdict}, with the value {solution.goal_value}; {advice}")
        else:
            print_result(stream, verdict)
    cell_groups = [violation.cells for violation in violations]
    pairs = [(cells[0], cells[1]) for cells in cell_groups if len(cells) == 2]
    save_picture(picture_path, [(solution, marked_cells)], pairs)
    return ExitStatus.NEGATIVE if violations else ExitStatus.SUCCESS
