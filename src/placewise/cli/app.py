"""The `placewise` command group, and the mapping from exceptions to exit statuses."""

import os
import sys
import warnings
from collections.abc import Sequence
from pkgutil import resolve_name
from typing import NoReturn

import click

from placewise.cli import completion
from placewise.cli.exit_status import ExitStatus
from placewise.cli.output import print_error
from placewise.errors import PlacewiseError
from placewise.registry.registry import get_default_registry

_CORE_COMMANDS = {
    "solve": "placewise.cli.commands.solve:solve",
    "count": "placewise.cli.commands.count:count",
    "optimum": "placewise.cli.commands.optimum:optimum",
    "check": "placewise.cli.commands.check:check",
    "verify": "placewise.cli.commands.verify:verify",
    "checkpoint": "placewise.cli.commands.checkpoint:checkpoint",
    "list": "placewise.cli.commands.list:list_components",
}


class _LazyGroup(click.Group):
    """Imports a command on first use. A plugin's command replaces a core command of its name."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_get_command_paths())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if (path := _get_command_paths().get(cmd_name)) is None:
            return None
        try:
            return _load_command(path)
        except Exception as error:
            print_error(f"command {cmd_name!r} failed to load: {error!r}")
            return None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand:  # Click suggests only the commands that were added eagerly.
            other_names = [name for name in self.list_commands(ctx) if name != args[0]]
            raise click.NoSuchCommand(args[0], possibilities=other_names, ctx=ctx) from None


def _get_command_paths() -> dict[str, str]:
    plugin_commands = get_default_registry().commands
    return _CORE_COMMANDS | {name: command.function for name, command in plugin_commands.items()}


def _load_command(path: str) -> click.Command:
    command = resolve_name(path)
    if not isinstance(command, click.Command):
        raise TypeError(f"{path} must be a click.Command, got {type(command).__name__}")
    # Click's default is the first sentence, truncated to one line.
    command.short_help = command.short_help or (command.help or "").partition("\n\n")[0]
    return command


@click.group(cls=_LazyGroup, context_settings={"show_default": True})
@click.version_option(
    package_name="placewise", message="placewise %(version)s", help="Show the version."
)
@completion.install_completion_option
@completion.show_completion_option
def placewise() -> None:
    """Solve, count and cross-check N-Queens and other board-placement puzzles.

    Example: placewise check queens 8
    """


def main(arguments: Sequence[str]) -> NoReturn:
    """Run the command line `arguments`, which exclude the program's name, and raise SystemExit."""
    sys.set_int_max_str_digits(0)  # A count can have any number of digits.
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: print_error(f"warning: {message}")
            status = _run_command(list(arguments))
    except click.exceptions.Exit as exit_request:
        status = exit_request.exit_code
    except click.ClickException as error:
        error.show()
        status = error.exit_code
    except PlacewiseError as error:
        print_error(error)
        status = error.status
    except OSError as error:  # A traceback would exit with status 1, which is a verdict.
        print_error(error)
        status = ExitStatus.INCOMPLETE
    except KeyboardInterrupt, click.Abort:
        status = ExitStatus.INTERRUPTED
    sys.exit(int(status))


def _run_command(arguments: list[str]) -> int:
    # Not `placewise.main()`, which exits with status 1 on Ctrl-C, EOFError and a broken pipe.
    if instruction := os.environ.get(completion.COMPLETE_VARIABLE):
        return completion.print_completions(placewise, instruction)
    with placewise.make_context("placewise", arguments) as context:
        return placewise.invoke(context) or ExitStatus.SUCCESS
