"""The `unique` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import click

import placewise as pw
from placewise import cli
from placewise.util import format_count
from placewise_generate.defaults import DEFAULT_MAX_CHANGES, DEFAULT_TIMEOUT_SECONDS

if TYPE_CHECKING:
    from placewise_generate.archive import Archive


@click.command
@cli.problem_argument()
@click.option(
    "--suggest", is_flag=True, help="List the smallest recolourings that make a region grid unique."
)
@click.option(
    "--changes",
    "max_changes",
    type=click.IntRange(1),
    metavar="K",
    help=f"Suggest recolouring up to K cells. Default: {DEFAULT_MAX_CHANGES}.",
)
@click.option(
    "--mended",
    "repaired_path",
    type=click.Path(readable=False, path_type=Path),
    metavar="FILE",
    help="Write the grid to this file, with the first suggestion applied.",
)
@click.option(
    "--against",
    "archive_directory",
    type=click.Path(path_type=Path),
    metavar="DIRECTORY",
    help="List the grids in it that are equal up to symmetry and relabelling (status 1).",
)
@cli.solver_options()
@cli.json_option()
@cli.output_option()
@cli.picture_option()
def unique(
    arguments: tuple[str, ...],
    suggest: bool,
    max_changes: int | None,
    repaired_path: Path | None,
    archive_directory: Path | None,
    backend: str | None,
    jobs: int | None,
    time_limit: float | None,
    as_json: bool,
    output_path: Path | None,
    picture_path: Path | None,
) -> cli.ExitStatus:
    """Report whether a puzzle has no solution, one or several, and where two differ.

    Example: placewise unique new.txt --suggest --mended fixed.txt
    """
    if suggest or repaired_path:
        max_changes = max_changes or DEFAULT_MAX_CHANGES
    # A verdict states its assumption, but a recolouring for the wrong star count corrupts the grid.
    problems = cli.ProblemArguments(arguments, time_limit, allow_ambiguous=not max_changes)
    solver = cli.create_solver(backend, jobs, time_limit)
    if repaired_path:
        problems.require_single("--mended")
    if picture_path:
        problems.require_single("--picture")
    archive = _load_archive(archive_directory) if archive_directory else None
    input_paths: list[str | Path] = [*problems.input_paths, *(archive.paths if archive else [])]
    cli.check_output_paths([output_path, picture_path, repaired_path], input_paths)

    def print_verdict(instance: cli.ProblemInstance, stream: TextIO) -> cli.ExitStatus:
        result = solver.unique(instance.problem)
        metadata = cli.get_result_metadata(instance, result)
        if (uniqueness := result.answer) is None:
            if as_json:
                cli.print_json(stream, instance.json_fields | {"verdict": None} | metadata)
            return cli.report_incomplete(instance, result)
        hints = [] if uniqueness else _find_hints(instance, time_limit)
        # Each part of the report is collected both as JSON fields and as lines of text.
        fields: dict[str, Any] = {
            "verdict": uniqueness.verdict,
            "solutions": [solution.to_json() for solution in uniqueness.solutions],
            "differing": uniqueness.differing,
            "unique_with": hints,
        }
        lines = [f"with {hint} it is unique" for hint in hints]
        if max_changes and not uniqueness:
            repair_solver = cli.create_solver(backend, jobs, time_limit or DEFAULT_TIMEOUT_SECONDS)
            repair_fields, repair_lines = _suggest_repairs(
                instance.problem, max_changes, repair_solver, repaired_path
            )
            fields |= repair_fields
            lines += repair_lines
        elif repaired_path:
            _write_grid(instance.problem, repaired_path)
        duplicates = _find_duplicates(instance, archive) if archive else []
        if archive:
            fields["same_as"] = duplicates
            lines += [f"the same as {path}" for path in duplicates]
            lines += [] if duplicates else [f"no duplicate in {archive_directory}"]
        if as_json:
            cli.print_json(stream, instance.json_fields | fields | metadata)
        else:
            verdict = uniqueness.verdict + instance.assumption_suffix
            cli.print_result(stream, instance.add_label(verdict))
            if problems.is_single and uniqueness.differing:
                _print_difference(stream, uniqueness)
            for line in lines:
                cli.print_result(stream, instance.add_label(line))
        marked_solutions = [(solution, uniqueness.differing) for solution in uniqueness.solutions]
        cli.save_picture(picture_path, marked_solutions)
        return cli.ExitStatus.SUCCESS if uniqueness and not duplicates else cli.ExitStatus.NEGATIVE

    return cli.answer_instances(problems, print_verdict, output_path)


def _load_archive(directory: Path) -> Archive:
    from placewise_generate.archive import Archive

    archive = Archive(directory)
    for message in archive.errors:
        cli.print_error(f"not compared: {message}")
    return archive


def _find_hints(instance: cli.ProblemInstance, time_limit: float | None) -> list[str]:
    """Return key=value for other values of the assumed parameters that make the puzzle unique."""
    hints = []
    try:
        for key, value in instance.iter_unique_parameters(time_limit):
            hints.append(f"{key}={value}")
    except pw.Declined as error:
        cli.print_error(instance.add_label(f"other parameter values were not tested: {error}"))
    except pw.BadInput, pw.Incomplete:  # The verdict holds without a hint.
        pass
    return hints


def _suggest_repairs(
    problem: pw.Problem, max_changes: int, solver: pw.Solver, repaired_path: Path | None
) -> tuple[dict[str, Any], list[str]]:
    """Return the recolourings as JSON fields and as text, and write the first one's grid."""
    from placewise_generate.repair import Recolouring, suggestions

    recolourings: list[Recolouring] = []
    notes, is_complete = [], True
    try:
        recolourings.extend(suggestions(problem, max_changes, solver))
    except pw.Incomplete as error:
        notes, is_complete = [f"more recolourings may exist: {error}"], False
    if is_complete and not recolourings:
        cells, hint = format_count(max_changes, "cell"), f"try --changes {max_changes + 1}"
        notes = [f"no recolouring of up to {cells} makes it unique; {hint}"]
    if repaired_path and recolourings:
        _write_grid(recolourings[0].problem, repaired_path)
        notes.append(f"{repaired_path} has the first of these made, and is unique")
    records = [[change._asdict() for change in item.changes] for item in recolourings]
    fields = {"suggestions": records, "suggestions_complete": is_complete}
    return fields, [*(f"recolour {recolouring}" for recolouring in recolourings), *notes]


def _find_duplicates(instance: cli.ProblemInstance, archive: Archive) -> list[str]:
    own_path = Path(instance.puzzle_name).resolve()
    return [str(path) for path in archive.like(instance.problem) if path.resolve() != own_path]


def _print_difference(stream: TextIO, uniqueness: pw.Uniqueness) -> None:
    from placewise.formats import MAX_DISPLAY_WIDTH

    board = uniqueness.solutions[0].problem.board
    cell_names = " ".join(map(board.name, uniqueness.differing))
    cli.print_result(stream, f"two of them differ on {cell_names}")
    for solution in uniqueness.solutions if board.columns <= MAX_DISPLAY_WIDTH else ():
        cli.print_result(stream, "")
        cli.print_solution(stream, solution, uniqueness.differing)


def _write_grid(problem: pw.Problem, path: Path) -> None:
    writer = cli.select_writer(None, path, of_puzzle=True) or cli.select_writer("regions", path)
    assert writer
    with cli.open_output(path) as stream:
        cli.write_chunks(stream, writer.write(problem, ()))
