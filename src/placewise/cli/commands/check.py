"""The `check` command."""

from pathlib import Path
from typing import Any, TextIO

import click

from placewise import crosscheck
from placewise.cli import options
from placewise.cli.arguments import ProblemArguments, ProblemInstance
from placewise.cli.board_output import print_solution, save_picture
from placewise.cli.exit_status import ExitStatus
from placewise.cli.output import print_json, print_result
from placewise.cli.output_files import check_output_paths
from placewise.cli.results import answer_instances
from placewise.cli.tables import print_table
from placewise.crosscheck.report import GEOMETRY, BackendResult, Report
from placewise.util.text import format_count


@click.command
@options.problem_argument()
@options.backend_list_option()
@options.symmetry_options()
@options.jobs_option()
@options.time_limit_option(default=crosscheck.DEFAULT_TIME_LIMIT, help="Timeout for each backend.")
@options.json_option()
@options.output_option()
@options.picture_option()
def check(
    arguments: tuple[str, ...],
    backends: list[str] | None,
    distinct: bool,
    symmetry: str | None,
    jobs: int | None,
    time_limit: float,
    as_json: bool,
    output_path: Path | None,
    picture_path: Path | None,
) -> ExitStatus:
    """Run every backend and compare their sets of solutions.

    Example: placewise check queens 4..8 --backend backtrack,cp-sat
    """
    from placewise.crosscheck.runner import cross_check  # --help does not need it

    problems = ProblemArguments(arguments, time_limit)
    solver = options.create_solver(None, jobs, time_limit)
    if picture_path:
        problems.require_single("--picture")
    check_output_paths([output_path, picture_path], problems.input_paths)

    def check_instance(instance: ProblemInstance, stream: TextIO) -> ExitStatus:
        report = cross_check(instance.problem, backends, solver, distinct, symmetry)
        if as_json:
            print_json(stream, instance.json_fields | _to_json(report))
        else:
            _print_report(stream, instance.puzzle_name, report)
            if not problems.is_single:
                print_result(stream, "")
        marked_solutions = [
            (difference.solution, difference.cells)
            for difference in report.differences
            if difference.solution
        ]
        save_picture(picture_path, marked_solutions)
        return ExitStatus.from_verdict(report.verdict)

    return answer_instances(problems, check_instance, output_path)


def _to_json(report: Report) -> dict[str, Any]:
    results = [
        {"backend": result.backend, "state": result.state, "note": result.note}
        | {"count": result.solutions if result.state == "finished" else None}
        | {"found": result.solutions}
        | ({"optimum": result.optimum} if report.problem.goal else {})
        | {"digest": result.digest, "seconds": round(result.seconds, 4), "stats": result.stats}
        for result in report.results
    ]
    differences = [
        {"kind": difference.kind, "backends": difference.backends, "message": difference.message}
        | (difference.solution.to_json() if difference.solution else {})
        for difference in report.differences
    ]
    return {"verdict": report.verdict, "backends": results, "differences": differences}


def _print_report(stream: TextIO, puzzle_name: str, report: Report) -> None:
    problem = report.problem
    print_result(stream, problem if puzzle_name == problem.name else f"{puzzle_name}: {problem}")
    headers = ("backend", "solutions", "digest", "nodes", "seconds", "note")
    rows = map(_format_row, report.results)
    print_table(stream, headers, rows, right_aligned=("solutions", "nodes", "seconds"))
    for difference in report.differences:
        print_result(stream, f"\n{difference.message}")
        if difference.solution:
            print_solution(stream, difference.solution, difference.cells)
    print_result(stream, f"\n{report.verdict}: {_format_summary(report)}")


def _format_row(result: BackendResult) -> tuple[str, ...]:
    if result.state == "skipped":
        return result.backend, "", "", "", "", f"skipped: {result.note}"
    nodes = f"{result.stats['nodes']:,}" if "nodes" in result.stats else ""
    seconds = f"{result.seconds:.2f}"
    if result.state != "finished":
        return result.backend, "", "", nodes, seconds, f"{result.state}: {result.note}"
    digest, note = (result.digest[:12], result.note) if result.digest else ("", "compared by count")
    return result.backend, f"{result.solutions:,}", digest, nodes, seconds, note


def _format_summary(report: Report) -> str:
    if report.verdict == "disagree":
        return format_count(len(report.differences), "difference")
    if report.is_disk_full:
        return "the temporary directory is full; free some space, or set TMPDIR"
    backends = format_count(len(report.finished_results), "backend")
    if report.verdict == "incomplete":
        return f"{backends} finished, and a comparison needs two"
    states = {result.backend: result.state for result in report.results}
    if states[GEOMETRY] == "finished":
        backends += " and the geometry"
    summary = f"{backends} found {format_count(report.finished_results[0].solutions, 'solution')}"
    if report.is_distinct:
        summary += ", up to symmetry"
    if stopped := [name for name, state in states.items() if state == "stopped"]:
        summary += f"; {', '.join(stopped)} did not finish"
    return summary
