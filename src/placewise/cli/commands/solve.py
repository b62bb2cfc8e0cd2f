"""The `solve` command."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import TextIO

import click

from placewise.cli import options
from placewise.cli.arguments import ProblemArguments, ProblemInstance
from placewise.cli.board_output import format_solutions
from placewise.cli.exit_status import ExitStatus
from placewise.cli.output import print_error, print_info, print_json, print_result, write_chunks
from placewise.cli.output_files import check_output_paths
from placewise.cli.results import answer_instances, report_incomplete
from placewise.cli.streams import is_pipe_closed
from placewise.cli.writer_selection import DOCUMENT_SUFFIXES, select_writer
from placewise.errors import BadInput, Incomplete
from placewise.formats.writers import write_jsonl
from placewise.geometry.text import MAX_DISPLAY_WIDTH
from placewise.hooks import Writer
from placewise.problem.problem import Problem, Solution
from placewise.registry.registry import get_default_registry
from placewise.solver.session import SolveSession
from placewise.solver.solver import Solver


def _list_solution_formats() -> list[str]:
    return [name for name, writer in get_default_registry().writers.items() if not writer.of_puzzle]


@click.command
@options.problem_argument()
@click.option("--all", "list_all", is_flag=True, help="Print every solution.")
@click.option("--limit", type=click.IntRange(1), metavar="K", help="Print the first K solutions.")
@options.symmetry_options()
@click.option(
    "--sample",
    "sample_size",
    type=click.IntRange(1),
    metavar="K",
    help="Print K uniformly random solutions.",
)
@click.option("--seed", default=0, metavar="S", help="The random seed for --sample.")
@click.option(
    "--why", is_flag=True, help="If there is no solution, print rules that cannot all hold."
)
@options.format_option(_list_solution_formats)
@options.solver_options()
@options.json_option()
@options.output_option()
def solve(
    arguments: tuple[str, ...],
    list_all: bool,
    limit: int | None,
    distinct: bool,
    symmetry: str | None,
    sample_size: int | None,
    seed: int,
    why: bool,
    format_name: str | None,
    backend: str | None,
    jobs: int | None,
    time_limit: float | None,
    as_json: bool,
    output_path: Path | None,
) -> ExitStatus:
    """Print one solution, or more.

    Example: placewise solve queens 8 given=a1 --all --format columns
    """
    problems = ProblemArguments(arguments, time_limit)
    solver = options.create_solver(backend, jobs, time_limit)
    if as_json and format_name not in (None, "jsonl"):
        raise BadInput(f"--json means --format jsonl, so it cannot go with --format {format_name}")
    if sample_size and (list_all or limit or distinct or symmetry):
        raise BadInput("--sample cannot go with --all, --limit, --distinct or --symmetry")
    check_output_paths([output_path], problems.input_paths)

    def print_solutions(instance: ProblemInstance, stream: TextIO) -> ExitStatus:
        problem = instance.problem
        writer = _select_solution_writer("jsonl" if as_json else format_name, output_path, problem)
        if is_document := writer.suffix in DOCUMENT_SUFFIXES:
            problems.require_single(f"the format {writer.name}")
        if sample_size:
            iterator = solver.sample(problem, sample_size, seed)
        elif list_all or distinct or symmetry or (limit or 1) > 1:
            iterator = solver.solutions(problem, limit, distinct, symmetry)
        else:
            iterator = solver.stream_query(problem, _find_first_solution)
        if instance.label and not as_json:
            _print_heading(stream, instance.label, writer)
        first_solution = None
        with iterator, suppress(Incomplete):
            # A partial picture would look complete, so Incomplete aborts a document's writer.
            solutions = iter(iterator) if is_document else _iter_until_incomplete(iterator)
            if first_solution := next(solutions, None):
                solutions = chain([first_solution], solutions)
                if as_json:
                    write_chunks(stream, write_jsonl(problem, solutions, instance.json_fields))
                elif writer.name == "board" and stream.isatty():
                    write_chunks(stream, format_solutions(stream, solutions))
                else:
                    write_chunks(stream, writer.write(problem, solutions))
        if not first_solution and iterator.result.complete:
            print_info(instance.add_label(f"no solution{instance.assumption_suffix}"))
            if why:
                _print_unsat_core(stream, instance, solver, as_json)
            return ExitStatus.NEGATIVE
        if iterator.result.complete or (first_solution and is_pipe_closed(stream)):
            return ExitStatus.SUCCESS
        if first_solution and is_document:
            print_error("no picture is drawn of a stopped search; use --limit for fewer solutions")
        return report_incomplete(instance, iterator.result)

    return answer_instances(
        problems, print_solutions, output_path, by_line=False, skipped_status=ExitStatus.INCOMPLETE
    )


def _select_solution_writer(
    format_name: str | None, output_path: Path | None, problem: Problem
) -> Writer:
    default_name = "board" if problem.board.columns <= MAX_DISPLAY_WIDTH else "pairs"
    writer = select_writer(format_name, output_path) or get_default_registry().writers[default_name]
    if writer.of_puzzle:
        raise BadInput(f"{format_name} is a format for the puzzle itself; use `placewise export`")
    return writer


def _find_first_solution(session: SolveSession) -> list[Solution]:
    with session.report_progress():
        return [solution] if (solution := session.find_solution()) else []


def _iter_until_incomplete(solutions: Iterable[Solution]) -> Iterator[Solution]:
    """End normally at a timeout, so that the writer still outputs what it has received."""
    with suppress(Incomplete):
        yield from solutions


def _print_heading(stream: TextIO, label: str, writer: Writer) -> None:
    if writer.suffix is None:
        print_result(stream, f"# {label}")
    else:  # A heading would corrupt a machine-readable format.
        print_info(f"# {label}")


def _print_unsat_core(
    stream: TextIO, instance: ProblemInstance, solver: Solver, as_json: bool
) -> None:
    result = solver.why(instance.problem)
    descriptions = [rule.describe(instance.problem) for rule in result.answer or ()]
    if not result.complete:
        print_error(instance.add_label(f"{result.stopped} for the reason"))
    elif as_json:
        print_json(stream, instance.json_fields | {"why": descriptions})
    else:
        print_result(stream, "\n- ".join(["these cannot all hold:", *descriptions]))
