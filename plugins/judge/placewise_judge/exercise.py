"""The input that a submission receives, and the answer that it must give."""

import re
from dataclasses import dataclass
from pathlib import Path

from placewise import BadInput, Problem
from placewise.util import format_count, parse_choice, parse_int

_PLACEHOLDER = re.compile(r"\{(n|rows|columns|file|name|text)\}")


@dataclass(frozen=True)
class Exercise:
    """One problem to judge on. A submission receives `file` if there is one, or else the size."""

    problem: Problem
    file: str | Path | None = None

    def __str__(self) -> str:
        if self.file:
            return str(self.file)
        return f"n = {self.size}" if self.is_square else self.size

    @property
    def is_square(self) -> bool:
        return len(set(self.problem.board.shape)) == 1

    @property
    def size(self) -> str:
        """The value of `{n}`: the side of a regular board, or else a shape such as `3x5`."""
        return str(self.problem.board.side) if self.is_square else self.problem.board.size

    @property
    def arguments(self) -> list[str] | list[int]:
        """The arguments of a submitted function."""
        if self.file:
            return [str(self.file)]
        return [self.problem.board.side] if self.is_square else list(self.problem.board.shape)

    @property
    def default_stdin(self) -> str:
        """The template for a program's standard input."""
        return "{text}" if self.file else " ".join(map(str, self.arguments)) + "\n"

    def fill_template(self, template: str) -> str:
        """Return `template` with its placeholders replaced, and any other braces unchanged.

        Raises BadInput for `{file}`, `{name}` or `{text}` if there is no `file`.
        """
        return _PLACEHOLDER.sub(lambda match: self._get_placeholder_value(match[1]), template)

    def _get_placeholder_value(self, name: str) -> str:
        board = self.problem.board
        sizes = {"n": self.size, "rows": board.rows, "columns": board.columns}
        if name in sizes:
            return str(sizes[name])
        if not self.file:
            raise BadInput(f"placeholder {{{name}}} requires a puzzle file; use {{n}} for the size")
        if name == "text":
            return Path(self.file).read_text("utf-8-sig", "replace")
        return Path(self.file).stem if name == "name" else str(self.file)


@dataclass(frozen=True)
class Expectation:
    """The required answer: `--expect` and `--ordered`, parsed.

    Attributes:
        mode: "all", "count", "one", "distinct" or "first".
        solution_limit: K for "first:K", 1 for "one", and otherwise 0.
        ordered: Whether the solutions must be in ascending order.
        query_count: The number of times that one execution must answer.
    """

    mode: str
    solution_limit: int
    ordered: bool
    query_count: int = 1

    @classmethod
    def parse(cls, expect: str, ordered: bool) -> Expectation:
        """Raise BadInput if `expect` is invalid, or is "count" with `ordered`."""
        mode, _, limit = expect.partition(":")
        if mode.strip().lower() == "first":
            return cls("first", parse_int("K in first:K", limit, minimum=1), ordered)
        mode = parse_choice("--expect", expect, ("all", "count", "one", "distinct", "first:K"))
        if ordered and mode == "count":
            raise BadInput("--ordered cannot be used with --expect count")
        return cls(mode, int(mode == "one"), ordered)

    @property
    def requires_total(self) -> bool:
        return self.mode in ("count", "first")

    def __str__(self) -> str:
        """Return the `compared` field of a report."""
        if self.mode == "count":
            return "the total alone"
        if self.mode == "one":
            return "the least solution" if self.ordered else "any one solution"
        if self.mode == "first":
            solutions = format_count(self.solution_limit, "solution")
            if self.ordered:
                return f"the least {solutions}, in ascending order, and the total"
            return f"any {solutions} and the total"
        subject = "every solution" if self.mode == "all" else "one solution of each symmetry class"
        order = "ascending" if self.ordered else "any"
        return f"{subject}, in {order} order, and any printed total"
