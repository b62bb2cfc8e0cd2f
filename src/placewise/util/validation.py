"""Parses parameters, which are text on the command line and any value in Python and TOML.

Each parser takes the parameter's `name` for its error message.
"""

from collections.abc import Collection, Iterable
from typing import Any

from placewise.errors import BadInput

_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def parse_int(name: str, value: object, minimum: int | None = 0) -> int:
    """Return `value` as an integer. Raise BadInput if it is not one, or is below `minimum`."""
    try:
        integer = int(str(value))
    except ValueError:
        raise BadInput(f"{name} must be an integer, got {value!r}") from None
    if minimum is not None and integer < minimum:
        raise BadInput(f"{name} must be at least {minimum}, got {integer}")
    return integer


def parse_choice(name: str, value: object, choices: Collection[str]) -> str:
    """Return `value` in lower case. Raise BadInput if it is not in `choices`."""
    choice = str(value).strip().lower()
    if choice not in choices:
        raise BadInput(f"{name} cannot be {value!r}; {suggest_name(choice, choices)}")
    return choice


def parse_bool(name: str, value: object) -> bool:
    """Return `value` as a Boolean. Raise BadInput unless it is true/false, yes/no or 1/0."""
    if (text := str(value).lower()) not in _BOOLEANS:
        raise BadInput(f"{name} must be true or false, got {value!r}")
    return _BOOLEANS[text]


def parse_key_values(arguments: Iterable[str]) -> dict[str, str]:
    """Return `key=value` arguments as a dict. Raise BadInput for another form or a repeated key."""
    values: dict[str, str] = {}
    for argument in arguments:
        key, separator, value = argument.partition("=")
        if not separator:
            raise BadInput(f"expected key=value, got {argument!r}")
        if key in values:
            raise BadInput(f"{key}= is given twice")
        values[key] = value
    return values


def parse_table(name: str, value: object, keys: Collection[str] | None = None) -> dict[str, Any]:
    """Return `value`. Raise BadInput unless it is a TOML table whose keys are all in `keys`."""
    if not isinstance(value, dict):
        raise BadInput(f"{name} must be a table, got {value!r}")
    for key in value:
        if keys and key not in keys:
            raise make_unknown_name_error("key", key, keys)
    return value


def suggest_name(name: str, known_names: Iterable[str]) -> str:
    """Return a phrase that offers the closest of `known_names`, or all if none is close."""
    from difflib import get_close_matches

    names = sorted(known_names)
    if close_matches := get_close_matches(name.lower(), names, n=1):
        return f"did you mean {close_matches[0]!r}?"
    return f"choose from {', '.join(names)}" if names else "there are none"


def make_unknown_name_error(category: str, name: object, known_names: Iterable[str]) -> BadInput:
    """Return the error for a `name` of a `category`, such as "piece", that is not known."""
    return BadInput(f"unknown {category} {name!r}; {suggest_name(str(name), known_names)}")
