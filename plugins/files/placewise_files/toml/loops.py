"""Expands the key `for`, which repeats an entry of `pieces` or `rules`."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from placewise.formats import error_context
from placewise_files.toml.context import BoardContext
from placewise_files.toml.validation import TokenError, attach_token, ensure_list, parse_string

EACH_PIECE = "each piece"

_RANGE = re.compile(r"([a-z]) +in +([^.]+)\.\.([^.]+)")
_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_REPETITION_COST = 200
"""What a repetition adds to the expansion size, besides its characters."""

type _Repetition = tuple[Any, BoardContext]


def expand_loops(
    entry: object, context: BoardContext, piece_names: Collection[str] = ()
) -> Iterator[_Repetition]:
    """Yield each repetition of `entry`, with the context that has its loop variables.

    Only an entry with `for` has its placeholders, such as "{k+1}", replaced. `piece_names` are the
    values of the loop "each piece". Raises BadInput for an invalid loop.
    """
    if not isinstance(entry, dict) or "for" not in entry:
        yield entry, context
        return
    template = {key: value for key, value in entry.items() if key != "for"}
    cost = _REPETITION_COST + len(str(template))
    repetitions: list[_Repetition] = [({}, context)]
    with error_context("for"):
        for loop in map(parse_string, ensure_list(entry["for"])):
            if loop == EACH_PIECE and (not piece_names or "piece" in template):
                raise TokenError(f"{loop!r} needs a rule without the key piece", loop)
            outer_repetitions, repetitions = repetitions, []
            for outer in outer_repetitions:
                for repetition in _iter_loop(loop, *outer, piece_names):
                    context.budget.reserve(cost)
                    repetitions.append(repetition)
    for selector, loop_context in repetitions:
        yield _fill_placeholders(template, loop_context) | selector, loop_context


def _iter_loop(
    loop: str, selector: dict[str, str], context: BoardContext, piece_names: Collection[str]
) -> Iterator[_Repetition]:
    if loop == EACH_PIECE:
        yield from (({"piece": name}, context) for name in piece_names)
        return
    if not (match := _RANGE.fullmatch(loop.strip())):
        raise TokenError(f'expected "k in 1..n" or "{EACH_PIECE}", got {loop!r}', loop)
    if (name := match[1]) in context.variables:
        raise TokenError(f"the name {name!r} is in use; choose another letter", loop)
    with attach_token(loop):
        first, last = map(context.parse_number, match.group(2, 3))
    for value in range(first, last + 1):
        yield selector, replace(context, variables={**context.variables, name: value})


def _fill_placeholders(value: Any, context: BoardContext) -> Any:
    """Replace the placeholders in the strings of `value`. A nested loop replaces its own."""
    if isinstance(value, str):
        with attach_token(value):
            return _PLACEHOLDER.sub(lambda match: str(context.parse_number(match[1])), value)
    if isinstance(value, list):
        return [_fill_placeholders(item, context) for item in value]
    if isinstance(value, dict) and "for" not in value:
        return {key: _fill_placeholders(item, context) for key, item in value.items()}
    return value
