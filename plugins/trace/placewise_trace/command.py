"""The `trace` command."""

from pathlib import Path

import click

import placewise as pw
from placewise import cli
from placewise.events import Traceable
from placewise.util import SizeLimit, lazy_function, parse_choice, suggest_name
from placewise_trace.messages import TraceDescriber
from placewise_trace.recording import Recording

DEFAULT_BACKEND = "backtrack"  # from the textbook plugin
DEFAULT_MAX_EVENTS = 100_000
MAX_EVENTS = SizeLimit(1_000_000, "events={}")
MAX_BACKENDS = SizeLimit(4, "traced backend count {}")
WRITERS = {
    "text": lazy_function("placewise_trace.text_formats:write_text"),
    "jsonl": lazy_function("placewise_trace.text_formats:write_jsonl"),
    "dot": lazy_function("placewise_trace.text_formats:write_dot"),
    "svg": lazy_function("placewise_trace.tree_renderer:write_svg"),
    "png": lazy_function("placewise_trace.tree_renderer:write_png"),
    "html": lazy_function("placewise_trace.explorer:write_html"),
}
_SUFFIX_ALIASES = {"htm": "html", "gv": "dot", "json": "jsonl"}


@click.command
@cli.problem_argument()
@cli.backend_list_option(
    help="One or several backends. Default: the configured one if it is traceable, or backtrack."
)
@cli.format_option(
    lambda: WRITERS,
    help=f"One of {', '.join(WRITERS)}. Default: the output file's suffix, or text.",
)
@click.option("--first", "first_only", is_flag=True, help="Stop at the first solution.")
@click.option(
    "--events",
    "max_events",
    type=click.IntRange(1),
    default=DEFAULT_MAX_EVENTS,
    metavar="N",
    help="Truncate each search after N events, with exit status 3.",
)
@cli.time_limit_option()
@cli.json_option()
@cli.output_option()
def trace(
    arguments: tuple[str, ...],
    backends: list[str] | None,
    format_name: str | None,
    first_only: bool,
    max_events: int,
    time_limit: float | None,
    as_json: bool,
    output_path: Path | None,
) -> cli.ExitStatus:
    """Show a search step by step: as text, as a tree, or as an interactive page.

    Example: placewise trace queens 6 --backend scan,backtrack -o search.html
    """
    problems = cli.ProblemArguments(arguments, time_limit)
    cli.check_output_paths([output_path], problems.input_paths)
    problem = problems.load_single().problem
    write = WRITERS[_select_format(format_name, as_json, output_path)]
    if first_only and problem.goal:
        raise pw.BadInput(f"--first cannot be used with a goal: {problem} needs the whole search")
    MAX_EVENTS.check(max_events)
    backends = _select_backends(backends, problem)
    recordings = [Recording(problem, spec, max_events) for spec in backends]
    for recording in recordings:
        recording.run_search(first_only, time_limit)
    stopped = [recording for recording in recordings if not recording.result.complete]
    if all(recording.steps for recording in recordings):
        # A trace that --events truncated may replace an existing file, but a timeout may not.
        has_timed_out = any(len(recording.steps) < max_events for recording in stopped)
        keep_existing_file = bool(has_timed_out and output_path and output_path.exists())
        with cli.open_output(output_path, is_complete=lambda: not keep_existing_file) as stream:
            cli.write_chunks(stream, write(recordings, TraceDescriber(problem)))
    for recording in stopped:
        cli.print_error(f"{recording.backend_spec}: {recording.result.stopped}")
    return cli.ExitStatus.INCOMPLETE if stopped else cli.ExitStatus.SUCCESS


def _select_backends(specs: list[str] | None, problem: pw.Problem) -> list[str]:
    """Validate `specs`, each NAME[:KEY=VALUE], or return the default for None."""
    solver = pw.Solver()
    backends = solver.registry.backends
    traceable = [name for name, backend in backends.items() if issubclass(backend, Traceable)]
    if specs is None:
        configured = solver.config.get_backend_spec(problem.name)
        return [configured if configured.partition(":")[0] in traceable else DEFAULT_BACKEND]
    MAX_BACKENDS.check(len(specs))
    for spec in specs:
        if (name := spec.partition(":")[0]) not in traceable:
            raise pw.BadInput(f"backend {name!r} cannot be traced; {suggest_name(name, traceable)}")
    return specs


def _select_format(format_name: str | None, as_json: bool, output_path: Path | None) -> str:
    if as_json and format_name not in (None, "jsonl"):
        raise pw.BadInput(f"--json implies --format jsonl, but got --format {format_name}")
    suffix = output_path.suffix.lower() if output_path else ""
    cli.reject_unsupported_suffix(suffix)
    if format_name or as_json:
        return parse_choice("--format", format_name or "jsonl", WRITERS)
    extension = _SUFFIX_ALIASES.get(suffix[1:], suffix[1:])
    return extension if extension in WRITERS else "text"
