"""The `judge` command."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import click

from placewise import BadInput, Solver, cli
from placewise.util import parse_choice
from placewise_judge import defaults

_FORMATS = ("text", "json", "csv", "junit")
_FORMAT_BY_SUFFIX = {".json": "json", ".jsonl": "json", ".csv": "csv", ".xml": "junit"}
_INPUT_PATH = click.Path(readable=False)
"""Accepts any text, and makes the shell complete file names."""


class _JudgeCommand(click.Command):
    """Passes the arguments after `--`, the judged program's command line, as `program`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        index = args.index("--") if "--" in args else len(args)
        remaining = super().parse_args(ctx, args[:index])
        ctx.params["program"] = args[index + 1 :]
        return remaining

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "[-- COMMAND...]"]


@click.command(cls=_JudgeCommand)
@cli.problem_argument()
@click.option(
    "--function",
    multiple=True,
    type=_INPUT_PATH,
    metavar="FILE:NAME",
    help="Call a Python function; FILE may be a directory or a pattern.",
)
@click.option(
    "--saved",
    multiple=True,
    type=_INPUT_PATH,
    metavar="FILE",
    help="Judge saved output; FILE may contain {n}.",
)
@click.option(
    "--each",
    multiple=True,
    type=_INPUT_PATH,
    metavar="DIRECTORY|PATTERN",
    help="Judge each of these files, in place of {submission}.",
)
@click.option("--stdin", metavar="TEMPLATE", help=r"The program's input, such as '{n}\n0'.")
@click.option(
    "--expect",
    default="all",
    metavar="MODE",
    help="The required answer: all, count, one, distinct or first:K.",
)
@click.option("--ordered", is_flag=True, help="The solutions must be in ascending order.")
@click.option(
    "--read",
    metavar="FORMAT",
    help="The output format: columns, rows, pairs or xy, with :0 or :1 for the index base; "
    "squares; picture[:MARK]; or placewise. Default: detected.",
)
@click.option("--total", metavar="REGEX", help=r"Matches the total, such as 'Sum: (\d+)'; or none.")
@click.option("--ignore", metavar="REGEX", help="Skip the lines that match.")
@click.option("--no-solution", metavar="REGEX", help="Matches a 'no solution' line.")
@click.option("--encoding", metavar="NAME", help="The output's encoding, if it is not Unicode.")
@cli.time_limit_option(default=defaults.RUN_TIMEOUT_SECONDS, help="Timeout for each run.")
@click.option(
    "--output-limit",
    type=float,
    default=defaults.MAX_OUTPUT_MEGABYTES,
    metavar="MB",
    help="Maximum output per run.",
)
@click.option(
    "--reference-limit",
    type=float,
    default=defaults.REFERENCE_TIMEOUT_SECONDS,
    metavar="SECONDS",
    help="Timeout for each reference search.",
)
@cli.backend_option()
@cli.jobs_option()
@click.option("--details", is_flag=True, help="Draw each submission's failure above the table.")
@click.option("--verbose", "-v", is_flag=True, help="Show how each line of output was parsed.")
@cli.format_option(lambda: _FORMATS, help="text, json, csv or junit. Default: by --output.")
@cli.json_option()
@cli.output_option()
def judge(
    arguments: tuple[str, ...],
    program: list[str],
    function: tuple[str, ...],
    saved: tuple[str, ...],
    each: tuple[str, ...],
    stdin: str | None,
    reference_limit: float,
    backend: str | None,
    jobs: int | None,
    details: bool,
    format_name: str | None,
    as_json: bool,
    output_path: Path | None,
    **judge_options: Any,
) -> cli.ExitStatus:
    """Compare a submitted program's output with the reference.

    The command after -- runs once for each size, which it receives on standard input and in place
    of {n}. It runs with your permissions: this is not a sandbox.

    Example: placewise judge queens 4..9 -- ./a.out
    """
    # Imported here because `placewise --help` loads every command module.
    from placewise_judge import api, discovery, file_reports, runner, text_report

    runner.require_posix()
    format_name = _select_format(format_name, as_json, output_path)
    problems = discovery.parse_problem_arguments(arguments)
    cases = discovery.load_exercises(problems)
    exercises = [exercise for _, exercise in cases]
    json_fields = {id(exercise): instance.json_fields for instance, exercise in cases}
    submissions = discovery.find_submissions(program, function, saved, each, stdin, exercises)
    if output_path:
        submitted_paths = discovery.get_submitted_paths(submissions, exercises)
        cli.check_output_paths([output_path], [*problems.input_paths, *submitted_paths])
    solver = Solver(backend, jobs, reference_limit)
    pending_reports = api.Judge(exercises, solver=solver, **judge_options).reports(submissions)
    reports = []
    with cli.open_output(output_path) as stream, closing(pending_reports):
        for index in range(len(submissions)):
            with _show_progress(index, len(submissions)):
                report = next(pending_reports)
            reports.append(report)
            if format_name == "json":
                file_reports.write_json(stream, report, json_fields)
            else:
                text_report.print_line_roles(report)
        match format_name:
            case "csv":
                file_reports.write_csv(stream, reports)
            case "junit":
                file_reports.write_junit(stream, reports)
            case "text" if each or len(reports) > 1:
                text_report.print_summary(stream, reports, details)
            case "text":
                text_report.print_report(stream, reports[0])
    return cli.ExitStatus.combine(cli.ExitStatus.from_verdict(report.verdict) for report in reports)


def _select_format(format_name: str | None, as_json: bool, output_path: Path | None) -> str:
    if as_json and format_name not in (None, "json"):
        raise BadInput(f"--json conflicts with --format {format_name}")
    default = _FORMAT_BY_SUFFIX.get(output_path.suffix.lower(), "text") if output_path else "text"
    return "json" if as_json else parse_choice("--format", format_name or default, _FORMATS)


@contextmanager
def _show_progress(index: int, submission_count: int) -> Iterator[None]:
    """Show a status line during the block, if stderr is a terminal."""

    def print_status(text: str) -> None:
        if sys.stderr.isatty() and submission_count > 1:
            print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)

    print_status(f"judging {index + 1} of {submission_count}")
    try:
        yield
    finally:
        print_status("")
