"""Parses the arguments `PUZZLE... [SIZE] [KEY=VALUE]...` and builds their problems."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from os.path import isfile
from typing import Any

from placewise.errors import BadInput
from placewise.geometry.cell import Shape
from placewise.hooks import Puzzle
from placewise.loading.assumptions import (
    ProblemFactory,
    get_assumed_parameters,
    get_assumption_deadline,
    iter_unique_values,
)
from placewise.loading.puzzles import build_problem, build_unambiguous, find_puzzle
from placewise.problem.problem import Problem
from placewise.registry.registry import get_default_registry
from placewise.sizes import parse_sizes
from placewise.util.validation import parse_key_values


@dataclass(frozen=True)
class ProblemInstance:
    """One puzzle at one size.

    Attributes:
        problem: The problem to solve.
        puzzle_name: The puzzle's name, path or URL, as it was typed.
        size: The size as text, such as "8" or "6x10".
        label: The file or the index in a range that identifies this instance; empty if it is the
            only one.
        assumed_parameters: For each parameter that neither the file nor the user gave, the
            assumed value and then the alternatives.
        create_variant: Builds the problem with the given parameters overridden.
    """

    problem: Problem
    puzzle_name: str
    size: str
    label: str
    assumed_parameters: Mapping[str, Sequence[object]]
    create_variant: ProblemFactory

    @property
    def json_fields(self) -> dict[str, Any]:
        """The first fields of every JSON result."""
        return {"puzzle": self.puzzle_name, "size": self.size}

    @property
    def assumption_suffix(self) -> str:
        """Text such as " (assuming stars=1)"; empty if no parameter is assumed."""
        pairs = " ".join(f"{key}={values[0]}" for key, values in self.assumed_parameters.items())
        return f" (assuming {pairs})" if pairs else ""

    def add_label(self, text: object, separator: str = ": ") -> str:
        """Return `text` prefixed with `label` and `separator`, if there is a label."""
        return f"{self.label}{separator}{text}" if self.label else str(text)

    def iter_unique_parameters(self, time_limit: float | None) -> Iterator[tuple[str, object]]:
        """Yield each alternative (key, value) to an assumed one that gives a unique solution.

        Raises Incomplete after `time_limit` seconds, or after the default timeout if it is shorter.
        """
        deadline = get_assumption_deadline(self.problem, time_limit)
        for key, values in self.assumed_parameters.items():
            for value in iter_unique_values(self.create_variant, key, values, deadline):
                yield key, value


class ProblemArguments:
    """The parsed arguments `PUZZLE... [SIZE] [KEY=VALUE]...`. No file is read until it is needed.

    Args:
        arguments: The command's positional arguments.
        time_limit: The timeout in seconds of the search that tests a file for ambiguity.
        allow_ambiguous: Whether to skip that test.

    Attributes:
        puzzle_names: The registered name, or the paths and URLs.
        parameters: The KEY=VALUE pairs.
        has_size: Whether SIZE was given.
        is_single: Whether there is one puzzle and no range of sizes.

    Raises:
        BadInput: There are two sizes, a size is malformed, or a key is repeated.
    """

    def __init__(
        self,
        arguments: Sequence[str],
        time_limit: float | None = None,
        allow_ambiguous: bool = False,
    ) -> None:
        self._time_limit, self._allow_ambiguous = time_limit, allow_ambiguous
        self.puzzle_names = [arguments[0]]
        is_registered = arguments[0] in get_default_registry().puzzles
        pairs, sizes = [], []
        for argument in arguments[1:]:
            if re.match(r"[\w-]*=", argument) and not isfile(argument):
                pairs.append(argument)
            elif is_registered or re.fullmatch(r"[0-9][0-9x.:]*", argument):
                sizes.append(argument)
            else:
                self.puzzle_names.append(argument)
        self.parameters = parse_key_values(pairs)
        if len(sizes) > 1:
            raise BadInput(f"expected one size and then KEY=VALUE pairs, got {' '.join(sizes)!r}")
        self.has_size = bool(sizes)
        self._is_range = self.has_size and ".." in sizes[0]
        self._shapes: Sequence[tuple[int, Shape | None]] = (
            parse_sizes(sizes[0]) if sizes else [(0, None)]
        )
        self.is_single = len(self.puzzle_names) == 1 and not self._is_range

    @property
    def input_paths(self) -> list[str]:
        """The puzzle files, with "-" for standard input, for `check_output_paths`."""
        return [name for name in self.puzzle_names if name not in get_default_registry().puzzles]

    def require_single(self, subject: str) -> None:
        """Raise BadInput, naming `subject` (such as "--picture"), unless `is_single`."""
        if not self.is_single:
            raise BadInput(f"{subject} takes one puzzle of one size")

    def load_single(self) -> ProblemInstance:
        """Build the only instance. Raise BadInput if there are several."""
        self.require_single("this command")
        return next(self.iter_instances(self.puzzle_names[0]))

    def iter_instances(self, puzzle_name: str) -> Iterator[ProblemInstance]:
        """Build an instance of each size for one of `puzzle_names`. Raise BadInput on failure."""
        puzzle = find_puzzle(puzzle_name)
        assumed_parameters = get_assumed_parameters(puzzle, self.parameters)
        for index, shape in self._shapes:
            create_variant = partial(self._create_variant, puzzle, shape)
            if self._allow_ambiguous:
                problem = create_variant({})
            else:
                problem = build_unambiguous(
                    puzzle_name, puzzle, shape, self.parameters, self._time_limit
                )
            size = "x".join(map(str, shape)) if shape else problem.board.size
            label = self._format_label(puzzle_name, index)
            yield ProblemInstance(
                problem, puzzle_name, size, label, assumed_parameters, create_variant
            )

    def _create_variant(
        self, puzzle: Puzzle, shape: Shape | None, overrides: Mapping[str, object]
    ) -> Problem:
        return build_problem(puzzle, shape, {**self.parameters, **overrides})

    def _format_label(self, puzzle_name: str, index: int) -> str:
        parts = [puzzle_name] if len(self.puzzle_names) > 1 else []
        return " ".join([*parts, str(index)] if self._is_range else parts)
