"""Tab completion: the candidates for arguments and options, and the shell scripts."""

import glob
import os
import sys
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from placewise.cli.output import print_result
from placewise.errors import BadInput
from placewise.registry.config import AUTO
from placewise.registry.registry import get_default_registry

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

COMPLETE_VARIABLE = "_PLACEWISE_COMPLETE"
"""The environment variable through which a completion script requests candidates."""

Completer = Callable[[click.Context, click.Parameter, str], list[str]]

_SHELLS = ("bash", "zsh", "fish", "powershell")
_CURRENT_SHELL = "auto"
# For each shell: the script's path, and the start-up file and line that load it. The paths are
# those of earlier releases, so that installing again replaces an outdated script.
_INSTALLATIONS = {
    "bash": (".bash_completions/placewise.sh", ".bashrc", "source '{script_path}'"),
    "zsh": (".zfunc/_placewise", ".zshrc", "fpath+=~/.zfunc; autoload -Uz compinit; compinit"),
    "fish": (".config/fish/completions/placewise.fish", "", ""),
}
# For each shell that would end KEY= with a space: a part of Click's script, and its replacement.
_NO_SPACE_AFTER_KEY = {
    "bash": ("COMPREPLY+=", "[[ $value == *= ]] && compopt -o nospace; COMPREPLY+="),
    "zsh": ("compadd", "local -a flags; [[ $key == *= ]] && flags=(-S ''); compadd \"$flags[@]\""),
}


def create_completer(get_names: Callable[[], Iterable[str]]) -> Completer:
    """Return a Click `shell_complete` callback that offers the matches among `get_names()`."""
    return lambda _, __, prefix: [name for name in get_names() if name.startswith(prefix)]


def complete_puzzle(
    context: click.Context, parameter: click.Parameter, prefix: str
) -> list[str] | list[CompletionItem]:
    """Offer a named puzzle's parameters, puzzle names for a first argument, or else files."""
    from click.shell_completion import CompletionItem

    puzzles, arguments = get_default_registry().puzzles, context.params.get(parameter.name)
    if arguments and arguments[0] in puzzles:
        return _complete_key(puzzles[arguments[0]].parameters, arguments, prefix)
    names = [name for name in puzzles if name.startswith(prefix)]
    has_matching_file = any(glob.iglob(f"{glob.escape(prefix)}*"))
    if names and not has_matching_file and not arguments:
        return names
    return [CompletionItem(prefix, type="file")]


def _complete_key(keys: Collection[str], arguments: Sequence[str], prefix: str) -> list[str]:
    if arguments[-1] == "=" or arguments[-1] in keys:  # bash splits KEY=VALUE into three words
        return []
    used_keys = {argument.partition("=")[0] for argument in arguments}
    return [f"{key}=" for key in keys if key.startswith(prefix) and key not in used_keys]


complete_backend = create_completer(lambda: [AUTO, *get_default_registry().backends])


def complete_backend_list(
    context: click.Context, parameter: click.Parameter, prefix: str
) -> list[str]:
    """Complete the last name of a comma-separated list of backends."""
    *listed_names, last_prefix = prefix.split(",")
    return [
        ",".join([*listed_names, name])
        for name in get_default_registry().backends
        if name.startswith(last_prefix) and name not in listed_names
    ]


def print_completions(command: click.Command, instruction: str) -> int:
    """Answer a completion script's `instruction`, and return the exit status."""
    from click.shell_completion import shell_complete

    return shell_complete(command, {}, "placewise", COMPLETE_VARIABLE, instruction)


def _detect_shell() -> str:
    import shellingham  # type: ignore[import-untyped]

    try:
        name = shellingham.detect_shell()[0]
    except shellingham.ShellDetectionFailure:
        name = Path(os.environ.get("SHELL", "unknown")).name
    shell = "powershell" if name == "pwsh" else str(name)
    if shell not in _SHELLS:
        raise BadInput(f"the shell {shell!r} has no completion; name one of {', '.join(_SHELLS)}")
    return shell


def _create_script(command: click.Command, shell: str) -> str:
    from click.shell_completion import get_completion_class

    completion_class = get_completion_class(shell)
    assert completion_class
    script = completion_class(command, {}, "placewise", COMPLETE_VARIABLE).source()
    if shell == "fish":  # Click splits a candidate at every comma, which truncates `--backend A,B`.
        return script.replace('string split ","', 'string split --max 1 ","')
    if shell == "zsh":  # Autoloaded, Click's script completes nothing on its second call.
        script += "compdef _placewise_completion placewise\n"
    return script.replace(*_NO_SPACE_AFTER_KEY[shell]) if shell in _NO_SPACE_AFTER_KEY else script


def _print_script(command: click.Command, shell: str) -> None:
    print(_create_script(command, shell), end="", flush=True)


def _install_script(command: click.Command, shell: str) -> None:
    if shell not in _INSTALLATIONS:
        raise BadInput(f"add the output of `placewise --show-completion {shell}` to your profile")
    script_name, startup_name, startup_template = _INSTALLATIONS[shell]
    script_path = Path.home() / script_name
    script_path.parent.mkdir(parents=True, exist_ok=True)
    script_path.write_text(_create_script(command, shell), "utf-8", newline="\n")
    if startup_name:
        quoted_path = str(script_path).replace("'", r"'\''")
        _append_once(Path.home() / startup_name, startup_template.format(script_path=quoted_path))
    print_result(sys.stdout, f"{shell} completion is installed in {script_path}; restart the shell")


def _append_once(path: Path, line: str) -> None:
    with path.open("a+b") as file:  # Binary, since the file's encoding is unknown.
        file.seek(0)
        if os.fsencode(line) not in file.read():
            file.write(os.fsencode(f"\n{line}\n"))


def _run_and_exit(
    action: Callable[[click.Command, str], None],
    context: click.Context,
    parameter: click.Parameter,
    shell: str | None,
) -> None:
    if shell and not context.resilient_parsing:
        action(context.command, _detect_shell() if shell == _CURRENT_SHELL else shell)
        context.exit()


_shell_option = partial(
    click.option,
    type=click.Choice([_CURRENT_SHELL, *_SHELLS]),
    metavar="[SHELL]",
    is_flag=False,
    flag_value=_CURRENT_SHELL,
    expose_value=False,
)
install_completion_option = _shell_option(
    "--install-completion",
    callback=partial(_run_and_exit, _install_script),
    help="Install completion for bash, zsh or fish. Default: the current shell.",
)
show_completion_option = _shell_option(
    "--show-completion",
    callback=partial(_run_and_exit, _print_script),
    help="Print the completion script for one of those, or for powershell.",
)
