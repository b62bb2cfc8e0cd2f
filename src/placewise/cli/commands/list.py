"""The `list` command."""

import os
from dataclasses import asdict, is_dataclass
from inspect import getdoc
from pathlib import Path
from typing import Any, TextIO

import click

from placewise.backend import Backend, Task
from placewise.cli import options
from placewise.cli.completion import create_completer
from placewise.cli.output import open_output, print_json, print_result
from placewise.cli.output_files import check_output_paths
from placewise.cli.tables import print_table
from placewise.registry.config import BACKEND_ENVIRONMENT_VARIABLE, Config
from placewise.registry.registry import Registry, get_default_registry


@click.command("list")
@click.argument(
    "puzzle_name",
    required=False,
    metavar="[PUZZLE]",
    help="Describe this puzzle's parameters.",
    shell_complete=create_completer(lambda: get_default_registry().puzzles),
)
@options.json_option()
@options.output_option()
def list_components(puzzle_name: str | None, as_json: bool, output_path: Path | None) -> None:
    """List the puzzles, backends and formats, and the active configuration.

    Example: placewise list queens
    """
    registry = get_default_registry()
    catalogue = _build_catalogue(registry)
    check_output_paths([output_path])
    with open_output(output_path) as stream:
        if puzzle_name:
            puzzle = registry.puzzles[puzzle_name]
            if as_json:
                print_json(stream, catalogue["puzzles"][puzzle_name])
            else:
                print_result(stream, f"{puzzle_name}: {puzzle.summary}\n")
                print_table(stream, ("parameter", "meaning"), puzzle.parameters.items())
        elif as_json:
            print_json(stream, catalogue)
        else:
            _print_catalogue(stream, catalogue)


def _build_catalogue(registry: Registry) -> dict[str, Any]:
    """Return the object that `list --json` prints."""
    config = Config.find(registry)
    return {
        "puzzles": {
            name: {"summary": puzzle.summary, "parameters": dict(puzzle.parameters)}
            for name, puzzle in registry.puzzles.items()
        },
        "backends": {
            name: _describe_backend(config.create_backend(name, registry))
            for name in registry.backends
        },
        "readers": {name: reader.summary for name, reader in registry.readers.items()},
        "formats": {name: writer.summary for name, writer in registry.writers.items()},
        "config": _describe_config(config),
        "faults": registry.errors,
    }


def _describe_backend(backend: Backend) -> dict[str, Any]:
    return {
        "summary": (getdoc(backend) or "").partition("\n")[0],
        "tasks": [task for task in Task if task in backend.tasks],
        "unavailable": backend.unavailable(),
        "options": asdict(backend) if is_dataclass(backend) else {},
    }


def _describe_config(config: Config) -> dict[str, Any]:
    if backend_spec := os.environ.get(BACKEND_ENVIRONMENT_VARIABLE):
        return {"backend": backend_spec, "from": BACKEND_ENVIRONMENT_VARIABLE, "puzzles": {}}
    origin = str(config.path or "the defaults")
    return {"backend": config.backend, "from": origin, "puzzles": dict(config.puzzles)}


def _print_catalogue(stream: TextIO, catalogue: dict[str, Any]) -> None:
    puzzle_rows, first_name_by_keys = [], dict[str, str]()
    for name, puzzle in catalogue["puzzles"].items():
        keys = _format_pairs(dict.fromkeys(puzzle["parameters"], ""))
        first_name = first_name_by_keys.setdefault(keys, name)
        is_repeated = keys and first_name != name
        puzzle_rows.append(
            (name, puzzle["summary"], f"as for {first_name}" if is_repeated else keys)
        )
    backend_rows = [
        (name, backend["summary"], " ".join(backend["tasks"]), _format_pairs(backend["options"]))
        for name, backend in catalogue["backends"].items()
    ]
    for headers, rows in (
        (("puzzle", "description", "parameters"), puzzle_rows),
        (("puzzle file", "description"), catalogue["readers"].items()),
        (("backend", "description", "tasks", "options"), backend_rows),
        (("format", "description"), catalogue["formats"].items()),
    ):
        print_table(stream, headers, rows)
        print_result(stream, "")
    for name, backend in catalogue["backends"].items():
        if backend["unavailable"]:
            print_result(stream, f"{name} cannot run here: {backend['unavailable']}")
    config = catalogue["config"]
    print_result(stream, f"backend in force: {config['backend']}, from {config['from']}")
    for puzzle_name, backend_spec in config["puzzles"].items():
        print_result(stream, f"backend for {puzzle_name}: {backend_spec}")


def _format_pairs(values: dict[str, Any]) -> str:
    return " ".join(f"{key}={value}" for key, value in values.items())
