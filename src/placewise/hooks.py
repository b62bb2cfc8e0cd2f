"""The hook specifications, and the records that plugins return from them.

The registry calls each hook once, on first use. If an implementation raises, or supplies a name
that is taken, the registry warns and keeps the other plugins' items.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import pluggy

from placewise.backend import Backend
from placewise.problem.problem import Problem, Solution
from placewise.util.source import Source

__all__ = ["Command", "Executor", "Puzzle", "Reader", "Writer", "hookimpl"]

hookimpl = pluggy.HookimplMarker("placewise")
_hookspec = pluggy.HookspecMarker("placewise")


@dataclass(frozen=True)
class Puzzle:
    """A family of problems.

    Attributes:
        name: The name on the command line.
        summary: One line for `placewise list`.
        build: `build(shape, **parameters)` returns a problem or raises BadInput. A parameter is
            text from the command line, and any value from Python.
        parameters: The description of each parameter, by name.
        sized: Whether `build` takes a shape.
        assumed: For each parameter that a file omits, the default and then the other feasible
            values. The file is ambiguous if exactly one of the others, and not the default, gives
            a unique solution.
    """

    name: str
    summary: str
    build: Callable[..., Problem]
    parameters: Mapping[str, str] = field(default_factory=dict)
    sized: bool = True
    assumed: Mapping[str, Sequence[object]] = field(default_factory=dict)


@dataclass(frozen=True)
class Reader:
    """A puzzle file format.

    Attributes:
        name: The format's name.
        summary: One line for `placewise list`.
        read: Returns the puzzle in a source, or None if the source is in another format. It raises
            BadInput for a malformed source in this format.
        last_resort: Whether it is tried after the others, because it accepts nearly any text.
    """

    name: str
    summary: str
    read: Callable[[Source], Puzzle | None]
    last_resort: bool = False


@dataclass(frozen=True)
class Writer:
    """An output format.

    Attributes:
        name: The value of `--format`.
        summary: One line for `placewise list`.
        write: Yields text or bytes as the solutions arrive. It raises BadInput for a problem that
            the format cannot express.
        suffix: The suffix of the output files for which this format is the default.
        of_puzzle: Whether it writes the problem, for `export`, and ignores the solutions.
    """

    name: str
    summary: str
    write: Callable[[Problem, Iterable[Solution]], Iterable[str] | Iterable[bytes]]
    suffix: str | None = None
    of_puzzle: bool = False


@dataclass(frozen=True)
class Command:
    """A subcommand of `placewise`. It replaces a core command of the same name.

    Attributes:
        name: The name on the command line.
        function: "module:name" of a `click.Command`, which is imported only when it is needed.
    """

    name: str
    function: str


@dataclass(frozen=True)
class Executor:
    """A way to run a count's work units, for `--cluster`.

    Attributes:
        name: The executor's name.
        summary: One line for `placewise list`.
        function: "module:name" of a `placewise.units.Connect`.
    """

    name: str
    summary: str
    function: str


@_hookspec
def placewise_puzzles() -> Iterable[Puzzle]:
    """Return the puzzle families that `pw.puzzle` and the commands accept by name."""
    raise NotImplementedError


@_hookspec
def placewise_backends() -> Iterable[type[Backend]]:
    """Return backend classes. The core instantiates each with its configured options."""
    raise NotImplementedError


@_hookspec
def placewise_readers() -> Iterable[Reader]:
    """Return puzzle file formats. They are tried in registration order until one accepts."""
    raise NotImplementedError


@_hookspec
def placewise_writers() -> Iterable[Writer]:
    """Return output formats for `solve` and `export`."""
    raise NotImplementedError


@_hookspec
def placewise_executors() -> Iterable[Executor]:
    """Return executors. They are tried in registration order until one accepts the cluster."""
    raise NotImplementedError


@_hookspec
def placewise_commands() -> Iterable[Command]:
    """Return subcommands of `placewise`."""
    raise NotImplementedError
