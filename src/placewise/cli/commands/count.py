"""The `count` command."""

import sys
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, TextIO

import click

from placewise.cli import options
from placewise.cli.arguments import ProblemArguments, ProblemInstance
from placewise.cli.count_output import format_estimate
from placewise.cli.exit_status import ExitStatus
from placewise.cli.output import print_info, print_json, print_result
from placewise.cli.output_files import check_output_paths
from placewise.cli.results import answer_instances, get_result_metadata, report_incomplete
from placewise.errors import BadInput
from placewise.problem.problem import Problem
from placewise.solver.result import Result


@click.command
@options.problem_argument()
@options.symmetry_options()
@click.option(
    "--by-pieces",
    is_flag=True,
    help="Count each number of pieces separately. pieces= defaults to any.",
)
@click.option(
    "--estimate", is_flag=True, help="Only estimate the count and its time, from a short sample."
)
@click.option(
    "--checkpoint",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Record finished work units in FILE. The same command resumes from it.",
)
@click.option(
    "--cluster",
    metavar="ADDRESS",
    help="Count on this Dask scheduler's workers; `local` starts --jobs processes.",
)
@click.option(
    "--audit",
    type=float,
    metavar="FRACTION",
    help="Recount this fraction of the work units with another algorithm.",
)
@click.option(
    "--units", type=int, metavar="N", help="Split into N work units, as search-tree prefixes."
)
@options.solver_options()
@options.json_option()
@options.output_option()
def count(
    arguments: tuple[str, ...],
    distinct: bool,
    symmetry: str | None,
    by_pieces: bool,
    estimate: bool,
    checkpoint: Path | None,
    cluster: str | None,
    audit: float | None,
    units: int | None,
    backend: str | None,
    jobs: int | None,
    time_limit: float | None,
    as_json: bool,
    output_path: Path | None,
) -> ExitStatus:
    """Count the solutions. A range of sizes prints an OEIS b-file.

    Example: placewise count queens 4..12
    """
    problems = ProblemArguments(arguments, time_limit)
    solver = options.create_solver(backend, jobs, time_limit)
    long_options = _list_used_options(checkpoint=checkpoint, cluster=cluster, audit=audit)
    variant_options = _list_used_options(distinct=distinct, symmetry=symmetry, by_pieces=by_pieces)
    if estimate and (conflicts := long_options + variant_options):
        raise BadInput(f"--estimate cannot be combined with {conflicts[0]}")
    long_options += _list_used_options(units=units)
    if long_options and by_pieces:
        raise BadInput(f"{long_options[0]} cannot be combined with --by-pieces")
    check_output_paths([output_path], problems.input_paths, checkpoint)
    if checkpoint:
        problems.require_single("--checkpoint")

    def run_count(problem: Problem) -> Result[Any]:
        if long_options:
            from placewise.counting.counter import LongCount

            query = LongCount(checkpoint, cluster, audit, units, distinct, symmetry)
            return solver.run_query(problem, query)
        return (solver.count_by_pieces if by_pieces else solver.count)(problem, distinct, symmetry)

    def print_count(instance: ProblemInstance, stream: TextIO) -> ExitStatus:
        if by_pieces and "pieces" not in problems.parameters:
            with suppress(BadInput):  # not every puzzle has that parameter
                instance = replace(instance, problem=instance.create_variant({"pieces": "any"}))
        result = run_count(instance.problem)
        if as_json:
            fields = instance.json_fields | _get_count_fields(result.answer, by_pieces)
            print_json(stream, fields | get_result_metadata(instance, result))
        elif result.complete:
            if sys.stderr.isatty() and problems.is_single:
                order = result.stats.get("symmetries")
                symmetry_suffix = f", up to a symmetry group of order {order}" if order else ""
                print_info(f"{instance.problem}{symmetry_suffix}{instance.assumption_suffix}")
            print_result(stream, _format_counts(instance, result.answer))
        if result.audit:
            from placewise.counting.audit import format_audit_report

            print_info(instance.add_label(format_audit_report(result.audit)))
            if result.audit.differences:
                return ExitStatus.NEGATIVE
        return ExitStatus.SUCCESS if result.complete else report_incomplete(instance, result)

    def print_estimate(instance: ProblemInstance, stream: TextIO) -> ExitStatus:
        from placewise.counting.estimation import estimate_count

        result = solver.run_query(instance.problem, lambda session: estimate_count(session, units))
        if as_json:
            fields = {"estimate": result.answer and asdict(result.answer)}
            print_json(stream, instance.json_fields | fields | {"backend": result.backend})
        elif result.answer:
            lines = format_estimate(result.answer, result.backend)
            print_result(stream, "\n".join(map(instance.add_label, lines)))
        return ExitStatus.SUCCESS if result.complete else report_incomplete(instance, result)

    # Without an audit a count has no negative verdict, so a closed pipe is no failure.
    skipped_status = ExitStatus.INCOMPLETE if audit else ExitStatus.SUCCESS
    print_answer = print_estimate if estimate else print_count
    return answer_instances(problems, print_answer, output_path, skipped_status=skipped_status)


def _list_used_options(**values: object) -> list[str]:
    names = (name for name, value in values.items() if value is not None and value is not False)
    return [f"--{name.replace('_', '-')}" for name in names]


def _get_count_fields(answer: Any, by_pieces: bool) -> dict[str, Any]:
    if by_pieces:
        return {"count": answer and sum(answer), "by_pieces": answer}
    return {"count": answer}


def _format_counts(instance: ProblemInstance, answer: list[int] | int | None) -> str:
    """Return a line for a total, or one for each number of pieces."""
    if not isinstance(answer, list):
        return instance.add_label(answer, " ")
    lines = (f"{piece_count} {total}" for piece_count, total in enumerate(answer))
    return "\n".join(instance.add_label(line, " ") for line in lines)
