"""The arguments and options that commands share.

Each function returns a Click decorator, and its docstring names the parameters that the command
receives. Keyword arguments override those of `click.option`, such as `help` and `default`.
"""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from placewise.cli import completion
from placewise.cli.output import escape_controls, print_log_records
from placewise.solver.solver import Solver

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

_OUTPUT_PATH = click.Path(readable=False, path_type=Path)


def problem_argument(**overrides: Any) -> Decorator:
    """`PUZZLE [SIZE] [KEY=VALUE]...`, as `arguments: tuple[str, ...]` for `ProblemArguments`."""
    settings: dict[str, Any] = {
        "nargs": -1,
        "required": True,
        "metavar": "PUZZLE [SIZE] [KEY=VALUE]...",
        "help": "A name from `placewise list`, files, or - for standard input; "
        "a size such as 8, 6x10 or 4..12; the puzzle's parameters.",
        "shell_complete": completion.complete_puzzle,
    }
    return click.argument("arguments", **settings | overrides)


def backend_option(**overrides: Any) -> Decorator:
    """`--backend NAME[:KEY=VALUE]`, as `backend: str | None`."""
    return _create_option(
        ["--backend", "-b"],
        overrides,
        metavar="NAME[:KEY=VALUE]",
        help="The backend and its options. Default: the configured one, or auto.",
        shell_complete=completion.complete_backend,
    )


def backend_list_option(**overrides: Any) -> Decorator:
    """`--backend A,B`, as `backends: list[str] | None`."""
    return _create_option(
        ["--backend", "-b", "backends"],
        overrides,
        metavar="A,B",
        help="The backends to test. Default: all.",
        callback=_split_backend_list,
        shell_complete=completion.complete_backend_list,
    )


def jobs_option(**overrides: Any) -> Decorator:
    """`--jobs N`, as `jobs: int | None`."""
    help_text = "The number of cores to use. Default: all."
    return _create_option(["--jobs", "-j"], overrides, type=int, metavar="N", help=help_text)


def time_limit_option(**overrides: Any) -> Decorator:
    """`--time-limit SECONDS`, as `time_limit: float | None`."""
    help_text = "Timeout for each search. A timeout gives exit status 3."
    return _create_option(
        ["--time-limit"], overrides, type=float, metavar="SECONDS", help=help_text
    )


def solver_options() -> Decorator:
    """The three arguments of `create_solver`, and `--verbose`, which only enables logging."""
    verbose_option = click.option(
        "--verbose",
        "-v",
        is_flag=True,
        expose_value=False,
        callback=_enable_logging,
        help="Log which backend is selected, and why.",
    )
    return _compose(backend_option(), jobs_option(), time_limit_option(), verbose_option)


def symmetry_options() -> Decorator:
    """`--distinct` and `--symmetry`, as `distinct: bool` and `symmetry: str | None`."""
    return _compose(
        click.option(
            "--distinct",
            is_flag=True,
            help="Treat solutions that differ by a rotation or a reflection as one.",
        ),
        click.option(
            "--symmetry",
            metavar="colours,shifts",
            help="Like --distinct, with these symmetries too.",
        ),
    )


def format_option(get_names: Callable[[], Iterable[str]], **overrides: Any) -> Decorator:
    """`--format NAME`, as `format_name: str | None`. Tab offers `get_names()`."""
    return _create_option(
        ["--format", "-f", "format_name"],
        overrides,
        metavar="NAME",
        help="A format from `placewise list`.",
        shell_complete=completion.create_completer(get_names),
    )


def json_option(**overrides: Any) -> Decorator:
    """`--json`, as `as_json: bool`."""
    help_text = "Print JSON, one object per line."
    return _create_option(["--json", "as_json"], overrides, is_flag=True, help=help_text)


def output_option(**overrides: Any) -> Decorator:
    """`--output FILE`, as `output_path: Path | None`."""
    return _create_option(
        ["--output", "-o", "output_path"],
        overrides,
        type=_OUTPUT_PATH,
        metavar="FILE",
        help="Write the results to this file.",
    )


def picture_option(**overrides: Any) -> Decorator:
    """`--picture FILE`, as `picture_path: Path | None` for `save_picture`."""
    return _create_option(
        ["--picture", "picture_path"],
        overrides,
        type=_OUTPUT_PATH,
        metavar="FILE",
        callback=_check_picture_suffix,
        help="Draw the solutions, with the marked cells, in this .svg or .png file.",
    )


def create_solver(backend: str | None, jobs: int | None, time_limit: float | None) -> Solver:
    """Return `Solver(backend, jobs, time_limit)`, with a progress bar if stderr is a terminal."""
    solver = Solver(backend, jobs, time_limit)
    if sys.stderr.isatty():
        from placewise.cli.progress import ProgressBar

        solver.progress = ProgressBar()
    return solver


def _create_option(names: list[str], overrides: dict[str, Any], **settings: Any) -> Decorator:
    return click.option(*names, **settings | overrides)


def _compose(*decorators: Decorator) -> Decorator:
    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def _split_backend_list(_: click.Context, __: click.Parameter, text: str | None) -> object:
    return None if text is None else [spec.strip() for spec in text.split(",")]


def _enable_logging(context: click.Context, _: click.Parameter, is_verbose: bool) -> None:
    if is_verbose:  # The root context is closed even if a later option fails to parse.
        context.find_root().with_resource(print_log_records())


def _check_picture_suffix(_: click.Context, __: click.Parameter, path: Path | None) -> object:
    if path and path.suffix.lower() not in (".svg", ".png"):
        raise click.BadParameter(f"{escape_controls(path)} must end in .svg or .png")
    return path
