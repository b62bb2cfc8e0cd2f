"""Validates TOML values. Each `parse_*` function raises BadInput for a value of the wrong type."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Any

import placewise as pw
from placewise.formats import error_context
from placewise.util import parse_table
from placewise_files.label_grid import is_printable

type TomlTable = dict[str, Any]

TOP_LEVEL_KEYS = ("name", "board", "pieces", "rules", "goal")


class TokenError(pw.BadInput):
    """An error whose line the reader can look up by `tokens`: keys or strings, innermost first."""

    def __init__(self, cause: object, token: str = "") -> None:
        super().__init__(str(cause))
        self.tokens = [token]


@contextmanager
def attach_token(token: object) -> Iterator[None]:
    """If `token` is a string, add it to a BadInput that the block raises, except to TooLarge."""
    try:
        yield
    except pw.BadInput as error:
        if isinstance(token, str) and isinstance(error, TokenError):
            error.tokens.append(token)
        elif isinstance(token, str) and type(error) is pw.BadInput:
            raise TokenError(error, token) from None
        raise


def expand_shorthand(value: object, main_key: str) -> TomlTable:
    """Return `value` if it is a table, and otherwise the table `{main_key: value}`."""
    return value if isinstance(value, dict) else {main_key: value}


def check_keys(table: TomlTable, keys: Collection[str]) -> None:
    """Raise TokenError for the first key of `table` that is not in `keys`."""
    if (key := next((key for key in table if key not in keys), None)) is None:
        return
    if key in TOP_LEVEL_KEYS:
        raise TokenError(f"unknown key {key!r}; move it above the first [heading]", key)
    with attach_token(key):
        parse_table("the entry", table, keys)


def parse_key[T](table: TomlTable, key: str, parse: Callable[[Any], T]) -> T | None:
    """Return `parse(table[key])`, or None if `key` is absent. An error's message names `key`."""
    if key not in table:
        return None
    with error_context(key), attach_token(table[key]):
        return parse(table[key])


def ensure_list(value: object) -> list[Any]:
    """Return `value`, wrapped in a list unless it is one."""
    return value if isinstance(value, list) else [value]


def parse_string(value: object) -> str:
    """Return `value`. Raise BadInput unless it is one line of printable text."""
    if not isinstance(value, str) or not is_printable(value):
        raise pw.BadInput(f"expected one line of text in quotes, got {value!r}")
    return value


def parse_boolean(value: object) -> bool:
    """Return `value`. Raise BadInput unless it is a TOML Boolean."""
    if not isinstance(value, bool):
        raise pw.BadInput(f"expected true or false, without quotes, got {value!r}")
    return value


def parse_sides(size: object) -> list[object]:
    """Return the formula of each side of 8, "nx2n" or [4, "n"]. Raise BadInput if there is none."""
    if size == []:
        raise pw.BadInput("expected at least one side, got []")
    return [*re.split("(?<!ma)[xX\u00d7]", size)] if isinstance(size, str) else ensure_list(size)


def parse_vectors(value: object) -> list[pw.Cell]:
    """Return `value` as tuples. Raise BadInput unless it is a list of integer lists."""
    if not isinstance(value, list) or not all(
        isinstance(vector, list) and all(type(component) is int for component in vector)
        for vector in value
    ):
        raise pw.BadInput(f"expected a list such as [[0, 1], [1, 2]], got {value!r}")
    return list(map(tuple, value))
