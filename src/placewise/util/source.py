"""Input text with its origin, and error messages that name a location in it."""

import re
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from placewise.errors import BadInput
from placewise.util import size_limits

_CODE_FENCE = r"(?m)^```\w*+[ \t]*+$"
_DOTTED_KEY = r"""(?m)(?:^|[{,])[ \t\[]*+(?:[\w"'-]++[ \t]*+\.[ \t]*+)++"""


@contextmanager
def error_context(location: str) -> Iterator[None]:
    """Prefix `location` to the message of a BadInput that the block raises, keeping its type."""
    try:
        yield
    except BadInput as error:
        error.args = (f"{location}: {error}",)
        raise


@dataclass(frozen=True)
class Source:
    """The text of a puzzle, solution or configuration file.

    Attributes:
        name: The path or URL as the user typed it, or "standard input".
        text: The content, without a byte-order mark and with LF line endings.
    """

    name: str
    text: str

    def __post_init__(self) -> None:
        text = self.text.removeprefix("\ufeff")
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        object.__setattr__(self, "text", text)

    @classmethod
    def read(
        cls, path: str | Path, size_limit: size_limits.SizeLimit = size_limits.MAX_FILE_SIZE
    ) -> Source:
        """Read the UTF-8 file at `path`, or standard input if `path` is `-`.

        Raises:
            BadInput: If the file is unreadable or is not UTF-8 text.
            TooLarge: If it has more characters than `size_limit` allows.
        """
        is_stdin = str(path) == "-"
        name = "standard input" if is_stdin else str(path)
        try:
            target = sys.stdin.fileno() if is_stdin else path
            with open(target, encoding="utf-8-sig", closefd=not is_stdin) as file:
                text = file.read(size_limit.maximum + 1)
        except OSError as error:
            raise BadInput(f"{name}: {error.strerror}") from None
        except UnicodeDecodeError:
            raise _make_not_text_error(name) from None
        with error_context(name):
            size_limit.check(len(text))
        if "\0" in text:  # UTF-16 without a byte-order mark decodes as UTF-8 with NULs
            raise _make_not_text_error(name)
        return cls(name, text)

    @property
    def suffix(self) -> str:
        """The file extension in lower case, such as ".toml"."""
        return Path(self.name).suffix.lower()

    def strip_code_fence(self) -> Source:
        """Return the source with Markdown fence lines blanked, which preserves line numbers."""
        return Source(self.name, re.sub(_CODE_FENCE, "", self.text)) if "```" in self.text else self

    def parse_toml(self) -> dict[str, Any]:
        """Return the text as a TOML document. Raise BadInput, with the line, if it is not one."""
        import tomllib

        for key in re.finditer(_DOTTED_KEY, self.text):  # tomllib is quadratic in their length
            size_limits.MAX_NESTING.check(key[0].count("."))
        try:
            return tomllib.loads(self.text)
        except tomllib.TOMLDecodeError as error:
            cause = f"not valid TOML: {error.msg} (column {error.colno})"
            raise self.make_error(cause, error.lineno) from error
        except (ValueError, RecursionError) as error:  # a huge integer, or deep nesting
            raise self.make_error(f"not valid TOML: {error}") from None

    def make_error(self, cause: object, line_number: int | None = None) -> BadInput:
        """Return a BadInput whose message is the name, `line_number` if any, and `cause`."""
        return BadInput(f"{self._format_location(line_number)}: {cause}")

    def locate_errors(self, line_number: int | None = None) -> AbstractContextManager[None]:
        """Return a context that prefixes the name and `line_number` to a BadInput's message."""
        return error_context(self._format_location(line_number))

    def _format_location(self, line_number: int | None) -> str:
        return f"{self.name}, line {line_number}" if line_number else self.name


def _make_not_text_error(name: str) -> BadInput:
    from mimetypes import guess_file_type

    if (guess_file_type(name)[0] or "").startswith("image/"):
        return BadInput(f"{name}: images are not a supported input; type the grid as text")
    return BadInput(f"{name} is not UTF-8 text; save it as UTF-8 text or CSV")
