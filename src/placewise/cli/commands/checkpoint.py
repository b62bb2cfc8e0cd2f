"""The `checkpoint` command."""

import csv
from pathlib import Path
from typing import Any, TextIO

import click

from placewise.cli import options
from placewise.cli.count_output import format_duration
from placewise.cli.exit_status import ExitStatus
from placewise.cli.output import open_output, print_error, print_info, print_json, print_result
from placewise.cli.output_files import check_output_paths
from placewise.counting.checkpoint import Checkpoint, CheckpointSummary
from placewise.counting.checkpoint_file import open_exclusive, open_snapshot
from placewise.errors import BadInput
from placewise.util.text import format_count


@click.command
@click.argument("file", type=click.Path(path_type=Path), help="A file from `count --checkpoint`.")
@click.option("--csv", "as_csv", is_flag=True, help="Print each finished unit's count, as CSV.")
@click.option(
    "--forget-doubted",
    "delete_invalid",
    is_flag=True,
    help="Delete the units that are corrupt or failed an audit, so that they are recounted.",
)
@options.json_option()
@options.output_option()
def checkpoint(
    file: Path, as_csv: bool, delete_invalid: bool, as_json: bool, output_path: Path | None
) -> ExitStatus:
    """Show the progress of a long count, even while it runs.

    Example: placewise checkpoint queens-22.sqlite
    """
    if as_csv and as_json:
        raise BadInput("--csv cannot be combined with --json")
    check_output_paths([output_path], checkpoint=file)
    if delete_invalid:
        _delete_invalid_units(file)
    with open_snapshot(file) as snapshot, open_output(output_path) as stream:
        summary = snapshot.summarize()
        if as_csv:
            _write_csv(stream, snapshot)
        elif as_json:
            print_json(stream, _get_fields(snapshot, summary))
        else:
            print_result(stream, _format_fields(_get_fields(snapshot, summary)))
        if summary.invalid_indices:
            print_error(snapshot.describe_invalid_units(summary))
    return ExitStatus.NEGATIVE if summary.invalid_indices else ExitStatus.SUCCESS


def _delete_invalid_units(file: Path) -> None:
    with open_exclusive(file) as checkpoint:
        if checkpoint.has_plan:
            invalid_indices = checkpoint.summarize().invalid_indices
            checkpoint.delete_units(invalid_indices)
            print_info(f"deleted {format_count(len(invalid_indices), 'invalid unit')}")


def _write_csv(stream: TextIO, snapshot: Checkpoint) -> None:
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(["unit", "solutions", "nodes", "seconds"])
    for unit, solutions, nodes, seconds in snapshot.iter_finished_units():
        writer.writerow([unit, solutions, nodes, round(seconds, 6)])


def _get_fields(snapshot: Checkpoint, summary: CheckpointSummary) -> dict[str, Any]:
    remaining_count = snapshot.plan.units - summary.finished_count
    is_complete = not (remaining_count or summary.invalid_indices)
    seconds_per_unit = snapshot.get_seconds_per_unit()
    seconds_left = seconds_per_unit and round(remaining_count * seconds_per_unit, 3)
    return snapshot.plan._asdict() | {
        "done": summary.finished_count,
        "doubted": sorted(map(snapshot.get_unit, summary.invalid_indices)),
        "complete": is_complete,
        "count": summary.solution_count if is_complete else None,
        "found": summary.solution_count,
        "work_seconds": round(summary.total_seconds, 3),
        "slowest_unit_seconds": round(summary.max_unit_seconds, 3),
        "seconds_left": seconds_left if remaining_count else 0,
    }


def _format_fields(fields: dict[str, Any]) -> str:
    # Rounded down, so that 100% means finished.
    percent = 1000 * fields["done"] // fields["units"] / 10 if fields["units"] else 100
    total_time = format_duration(fields["work_seconds"])
    max_unit_time = format_duration(fields["slowest_unit_seconds"])
    lines = {name: fields[name] for name in ("problem", "optimum", "backend")} | {
        "units": f"{fields['done']:,} of {fields['units']:,} ({percent:g}%)",
        "count": fields["count"],
        "work": f"{total_time} over all workers; slowest unit {max_unit_time}",
    }
    if not fields["complete"]:
        lines["count"] = f"not known yet; {fields['found']} found so far"
        if (seconds := fields["seconds_left"]) is not None:
            lines["time left"] = f"about {format_duration(seconds)}, at the rate of the latest run"
    return "\n".join(f"{name:10} {value}" for name, value in lines.items() if value is not None)
