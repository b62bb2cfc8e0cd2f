"""Parses the nested brackets of JSON or of source code in any language, without executing it."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import placewise as pw
from placewise.formats import check_cell_count, strip_invisible
from placewise.util import MAX_NESTING, MAX_VARIABLES

_TOKEN = re.compile(
    r"""(?P<newline>\n)|(?P<open>[\[{(])|(?P<close>[\]})])|//.*+|\#\ \w\w.*+
    |(?<!\w)(?P<quoted>"(?:[^"\\\n]++|\\.)*+"?|'[^'\n]*+')(?P<colon>\s*+:)?
    |(?P<unquoted>[^\s\[\]{}(),;:="']++)(?P<assignment>[ \t]*+[:=])?""",
    re.VERBOSE,
)


class Scalar(NamedTuple):
    """A string without its quotes, a number or an identifier."""

    line_number: int
    text: str


@dataclass
class BracketNode:
    """The content of one pair of brackets.

    Attributes:
        line_number: The line of the opening bracket.
        name: The key or the variable whose value it is, if any.
        is_array: Whether the brackets are square.
        is_closed: Whether the closing bracket is present.
        has_keys: Whether it holds `key: value` or `name = value` items.
        has_identifiers: Whether it is no array and has unquoted names, as an import statement has.
    """

    line_number: int
    name: str = ""
    is_array: bool = False
    is_closed: bool = False
    has_keys: bool = False
    has_identifiers: bool = False
    scalars: list[Scalar] = field(default_factory=list)
    children: list[BracketNode] = field(default_factory=list)


def parse_brackets(source: pw.Source) -> list[BracketNode]:
    """Return a root node for the whole text, then every bracketed node in preorder.

    Raises TooLarge if the nesting is too deep or there are too many values.
    """
    line_number, name, nodes = 1, "", [BracketNode(1, has_keys=True)]
    stack, scalar_count = nodes.copy(), 0
    for token in _TOKEN.finditer(strip_invisible(source.text)):
        parent, is_key = stack[-1], token["colon"] or token["assignment"]
        if token["open"]:
            with source.locate_errors():
                MAX_NESTING.check(len(stack))
            node = BracketNode(line_number, name, is_array=token["open"] == "[")
            nodes.append(node)
            parent.children.append(node)
            stack.append(node)
        elif token["close"] and len(stack) > 1:
            stack.pop().is_closed = True
        elif is_key:
            parent.has_keys = True
        elif token["unquoted"] or token["quoted"]:
            text = token["unquoted"] or _unquote(token["quoted"])
            parent.scalars.append(Scalar(line_number, text))
            if token["unquoted"] and text.isidentifier() and not parent.is_array:
                parent.has_identifiers = True
            scalar_count += 1
            if scalar_count > MAX_VARIABLES.maximum:
                check_cell_count(source, scalar_count * 4 // 5)  # allow for other fields
        if not token["newline"]:
            name = (token["unquoted"] or _unquote(token["quoted"])) if is_key else ""
        line_number += token[0].count("\n")
    return nodes


def _unquote(quoted: str) -> str:
    if "\\" in quoted:
        with suppress(ValueError):
            return strip_invisible(json.loads(quoted)).strip()
    return quoted.strip("\"' ")
