"""The options that override the parser's heuristics."""

import re
from dataclasses import dataclass

from placewise import BadInput, Board
from placewise.util import parse_choice
from placewise_judge.parsing.matches import Interpretation

_INDEXED_FORMATS = ("columns", "rows", "pairs", "xy")
_FORMATS = (*_INDEXED_FORMATS, "squares", "picture", "placewise")


@dataclass(frozen=True)
class ParseOptions:
    """`--read FORMAT:VARIANT`, `--total`, `--ignore` and `--no-solution`, parsed."""

    format_name: str
    variant: str
    total: re.Pattern[str] | None
    ignore: re.Pattern[str] | None
    no_solution: re.Pattern[str] | None
    requires_total: bool = False
    """Whether `--expect` requires a total."""

    @classmethod
    def parse(
        cls, read: str | None, total: str | None, ignore: str | None, no_solution: str | None
    ) -> ParseOptions:
        """Raise BadInput for an unknown format or variant, or an invalid regular expression."""
        format_name, _, variant = (read or "").partition(":")
        format_name = format_name and parse_choice("--read", format_name, _FORMATS)
        is_index_base = format_name in _INDEXED_FORMATS and variant in ("0", "1")
        if variant and format_name != "picture" and not is_index_base:
            raise BadInput(
                f"invalid --read {read!r}: columns, rows, pairs and xy accept :0 or :1, "
                "and picture accepts :MARK"
            )
        return cls(
            format_name,
            variant,
            _compile_option("--total", "(?!)" if total == "none" else total),
            _compile_option("--ignore", ignore),
            _compile_option("--no-solution", no_solution),
        )

    def check_board(self, board: Board) -> None:
        """Raise BadInput if the format of `--read` cannot express a solution on `board`."""
        if self.format_name in ("columns", "rows") and board.outline != "box":
            raise BadInput(
                f"--read {self.format_name} needs square cells, but the board is {board}; "
                "use pairs, squares or picture"
            )

    def allows(self, candidate: Interpretation) -> bool:
        """Return whether `--read` permits `candidate`. An inverted one must be named explicitly."""
        if self.format_name not in ("", candidate.format_name):
            return False
        return self.variant == candidate.variant if self.variant else not candidate.is_inverted


def _compile_option(option: str, pattern: str | None) -> re.Pattern[str] | None:
    try:
        return None if pattern is None else re.compile(pattern, re.MULTILINE)
    except re.error as error:
        raise BadInput(f"{option} {pattern!r} is not a regular expression: {error}") from None
