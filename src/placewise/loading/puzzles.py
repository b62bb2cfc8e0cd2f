"""Resolves a name, a file or a URL to a puzzle family, and builds its problem."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from itertools import product
from pathlib import Path

from placewise.errors import BadInput
from placewise.hooks import Puzzle
from placewise.loading.assumptions import (
    ProblemFactory,
    check_assumption,
    get_assumed_parameters,
    get_assumption_deadline,
)
from placewise.problem.problem import Problem
from placewise.registry.registry import Registry, get_default_registry
from placewise.sizes import Size, parse_shape
from placewise.util import size_limits
from placewise.util.source import Source
from placewise.util.validation import make_unknown_name_error, suggest_name

_INLINE_PUZZLE = re.compile(r".*(://|\?)|[KQRBNPkqrbnp\d]+(/[KQRBNPkqrbnp\d]+){3,}( |$)")
"""A URL or a FEN: an argument that is the puzzle's text and not a path."""


def puzzle(name: str | Path, size: Size | None = None, /, **parameters: object) -> Problem:
    """Return the problem for a registered puzzle, a file or a URL.

    Args:
        name: A puzzle's name, a path, `-` for standard input, a puzz.link URL or a FEN.
        size: The board size, such as 8, "6x10" or (4, 4, 4), unless the file gives it.
        parameters: The puzzle's parameters, such as `pieces="max"`.

    Raises:
        BadInput: For an unknown name, an invalid size or parameter, or a malformed or ambiguous
            file.
        Incomplete: If the search that tests a file for ambiguity times out.
    """
    return build_unambiguous(str(name), find_puzzle(name), size, parameters)


def parse(text: str, size: Size | None = None, /, **parameters: object) -> Problem:
    """Return the problem for `text`, the content of a puzzle file in any supported format.

    `size`, `parameters` and the errors are those of `puzzle`.
    """
    source = Source("the text", text)
    size_limits.MAX_FILE_SIZE.check(len(source.text))
    return build_unambiguous(source.name, read_puzzle(source), size, parameters)


def find_puzzle(name: str | Path, registry: Registry | None = None) -> Puzzle:
    """Return the puzzle family for `name`, as `puzzle` interprets it, or raise BadInput."""
    registry = registry or get_default_registry()
    if isinstance(name, str) and name in registry.puzzles:
        return registry.puzzles[name]
    if isinstance(name, str) and _INLINE_PUZZLE.match(name) and not os.path.exists(name):
        return read_puzzle(Source(name, name), registry)  # a URL is decoded, never fetched
    if isinstance(name, Path) or name == "-" or set(name) & set("./\\") or os.path.exists(name):
        return read_puzzle(Source.read(name), registry)
    raise BadInput(f"no puzzle or file is called {name!r}; {suggest_name(name, registry.puzzles)}")


def read_puzzle(source: Source, registry: Registry | None = None) -> Puzzle:
    """Return the result of the first reader that recognises `source`, or raise BadInput."""
    readers, source = (registry or get_default_registry()).readers, source.strip_code_fence()
    if not source.text.strip():
        raise source.make_error("it is empty")
    for reader in sorted(readers.values(), key=lambda reader: reader.last_resort):
        if family := reader.read(source):
            return family
    raise source.make_error(f"unknown format; expected one of {', '.join(readers)}")


def build_problem(family: Puzzle, size: Size | None, parameters: Mapping[str, object]) -> Problem:
    """Build one problem of `family`. Raise BadInput unless it accepts `size` and `parameters`."""
    for key in parameters:
        if key not in family.parameters:
            raise make_unknown_name_error(f"{family.name} parameter", key, family.parameters)
    if family.sized and size is None:
        raise BadInput(f"{family.name} needs a size, such as 8 or 6x10")
    if size is None:
        return family.build(**parameters)
    if not family.sized:
        raise BadInput(f"this {family.name} puzzle has a fixed size; omit the size argument")
    return family.build(parse_shape(size), **parameters)


def build_unambiguous(
    name: str,
    family: Puzzle,
    size: Size | None,
    parameters: Mapping[str, object],
    time_limit: float | None = None,
) -> Problem:
    """Like `build_problem`, but reject the file `name` if a parameter that it omits is ambiguous.

    Raises:
        BadInput: If the assumed value gives no unique solution and exactly one other value does.
        Incomplete: If that is undecided after `time_limit` seconds or the default timeout.
    """
    problem = build_problem(family, size, parameters)
    deadline = get_assumption_deadline(problem, time_limit)
    factories: list[ProblemFactory] = [
        lambda overrides: build_problem(family, size, {**parameters, **overrides})
    ]
    assumed = {
        key: values
        for key, values in get_assumed_parameters(family, parameters).items()
        if values[1:]
    }
    if assumed and parameters:  # given= can exclude the file's intended solution
        with suppress(BadInput):  # some files cannot be built without their parameters
            build_problem(family, size, {})
            factories.append(partial(build_problem, family, size))
    for create_problem, (key, values) in product(factories, assumed.items()):
        check_assumption(name, create_problem, key, values, deadline)
    return problem
