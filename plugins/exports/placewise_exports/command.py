"""The `export` command."""

from pathlib import Path

import click

import placewise as pw
from placewise import cli
from placewise.util import make_unknown_name_error
from placewise_exports import MODEL_WRITERS


def _list_puzzle_formats() -> list[str]:
    return [name for name, writer in pw.get_default_registry().writers.items() if writer.of_puzzle]


@click.command
@cli.problem_argument()
@cli.format_option(
    _list_puzzle_formats,
    help="dimacs, opb, minizinc, dlx, or a puzzle file format such as toml. "
    "Default: by the output file's suffix.",
)
@click.option(
    "--reaching",
    type=int,
    metavar="VALUE",
    help="Replace the objective with the constraint that its value is VALUE or better.",
)
@cli.output_option()
def export(
    arguments: tuple[str, ...],
    format_name: str | None,
    reaching: int | None,
    output_path: Path | None,
) -> None:
    """Write the model for other solvers, or the puzzle in another format.

    Example: placewise export queens 8 --format dimacs
    """
    problems = cli.ProblemArguments(arguments)
    writer = _select_puzzle_writer(format_name, output_path)
    cli.check_output_paths([output_path], problems.input_paths)
    problem = problems.load_single().problem
    if reaching is not None:
        if not problem.goal:
            raise pw.BadInput(f"--reaching requires a goal, but {problem} has none")
        if writer.name not in (names := [model_writer.name for model_writer in MODEL_WRITERS]):
            raise pw.BadInput(
                f"--reaching requires one of the formats {', '.join(names)}, got {writer.name!r}"
            )
        problem = problem.with_objective_bound(reaching * problem.goal.sign)
    with cli.open_output(output_path) as stream:
        cli.write_chunks(stream, writer.write(problem, ()))


def _select_puzzle_writer(format_name: str | None, output_path: Path | None) -> pw.Writer:
    names = _list_puzzle_formats()
    if format_name and format_name not in names:
        raise make_unknown_name_error("export format", format_name, names)
    if writer := cli.select_writer(format_name, output_path, of_puzzle=True):
        return writer
    if writer := cli.select_writer(None, output_path):
        raise pw.BadInput(f"a {writer.suffix} file holds solutions; use `placewise solve`")
    raise pw.BadInput(f"export requires --format, one of {', '.join(names)}")
