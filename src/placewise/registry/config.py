"""The default backend and the backends' options, from the environment and the nearest file."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from pathlib import Path
from typing import Any

from placewise.backend import Backend
from placewise.registry.registry import Registry
from placewise.util import size_limits
from placewise.util.source import Source, error_context
from placewise.util.validation import (
    make_unknown_name_error,
    parse_bool,
    parse_int,
    parse_key_values,
    parse_table,
)

AUTO = "auto"
BACKEND_ENVIRONMENT_VARIABLE = "PLACEWISE_BACKEND"
_PYPROJECT_TABLE = rb"""tool["' ]*\.["' ]*placewise|(?m:^|[{,])["' \t]*placewise["' ]*[.=](?!=)"""
"""Matches the key `tool.placewise`, or `placewise` as a key; not the name of a dependency."""


@dataclass(frozen=True)
class Config:
    """The contents of a configuration file.

    A backend spec is `name` or `name:option=value:option=value`.

    Attributes:
        backend: The default backend spec.
        puzzles: The backend spec of each puzzle that has its own.
        options: The options of each backend.
        path: The file, or None for the defaults.
    """

    backend: str = AUTO
    puzzles: Mapping[str, str] = field(default_factory=dict)
    options: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    path: Path | None = None

    @classmethod
    def find(cls, registry: Registry) -> Config:
        """Load the nearest placewise.toml or [tool.placewise] table. Raise BadInput if invalid."""
        for path in find_config_paths():
            if (table := _read_table(path)) is not None:
                with error_context(str(path)):
                    return cls._parse(table, path, registry)
        return cls()

    @classmethod
    def _parse(cls, table: object, path: Path, registry: Registry) -> Config:
        root = parse_table("the configuration", table, ("backend", "puzzles", "backends"))
        puzzle_specs = {}
        for name, entry in parse_table("[puzzles]", root.get("puzzles", {})).items():
            if name not in (known_names := [*registry.puzzles, *registry.readers]):
                raise make_unknown_name_error("puzzle", name, known_names)
            if puzzle_table := parse_table(f"[puzzles.{name}]", entry, ("backend",)):
                puzzle_specs[name] = str(puzzle_table["backend"])
        options = {
            name: parse_table(f"[backends.{name}]", entry)
            for name, entry in parse_table("[backends]", root.get("backends", {})).items()
        }
        config = cls(str(root.get("backend", AUTO)), puzzle_specs, options, path)
        for spec in {config.backend, *puzzle_specs.values(), *options} - {AUTO}:
            config.create_backend(spec, registry)  # validates it
        return config

    def get_backend_spec(self, puzzle_name: str) -> str:
        """Return the environment's backend spec, or else the puzzle's, or else the default."""
        environment_spec = os.environ.get(BACKEND_ENVIRONMENT_VARIABLE)
        return environment_spec or self.puzzles.get(puzzle_name, self.backend)

    def create_backend(self, spec: str, registry: Registry) -> Backend:
        """Instantiate the backend of `spec`. Raise BadInput for an unknown name or option."""
        name, *assignments = spec.strip().split(":")
        if name not in registry.backends:
            raise make_unknown_name_error("backend", name, [*registry.backends, AUTO])
        backend_class = registry.backends[name]
        defaults: dict[str, Any] = {}
        if is_dataclass(backend_class):
            defaults = {option.name: option.default for option in fields(backend_class)}
        options = {**self.options.get(name, {}), **parse_key_values(assignments)}
        for option, value in options.items():
            if option not in defaults:
                raise make_unknown_name_error(f"{name} option", option, defaults)
            if isinstance(defaults[option], int):
                parse_value = parse_bool if isinstance(defaults[option], bool) else parse_int
                options[option] = parse_value(option, value)
        return backend_class(**options)


def find_config_paths() -> Iterator[Path]:
    """Yield each existing file that may hold the configuration, nearest first."""
    for directory in (Path.cwd(), *Path.cwd().parents):
        paths = [directory / "placewise.toml", directory / "pyproject.toml"]
        yield from filter(Path.is_file, paths)


def _read_table(path: Path) -> object:
    """Return the configuration in `path`, or None for a pyproject.toml that has none."""
    if path.name == "placewise.toml":
        return Source.read(path).parse_toml()
    # Most projects do not configure Placewise, and an error in such a file is irrelevant.
    try:
        with path.open("rb") as file:
            content = file.read(size_limits.MAX_FILE_SIZE.maximum)
    except OSError:
        return None
    if not re.search(_PYPROJECT_TABLE, content.replace(b"\0", b"")):  # matches UTF-16 too
        return None
    tools = Source.read(path).parse_toml().get("tool")
    return tools.get("placewise") if isinstance(tools, dict) else None
