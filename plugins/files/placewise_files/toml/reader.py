"""Builds a puzzle family from a TOML document."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import placewise as pw
from placewise.formats import error_context
from placewise_files.toml.boards import BOARD_KEYS, find_sides, parse_board
from placewise_files.toml.context import BoardContext
from placewise_files.toml.pieces import parse_pieces
from placewise_files.toml.rules import parse_goal, parse_rules
from placewise_files.toml.validation import (
    TOP_LEVEL_KEYS,
    TokenError,
    TomlTable,
    check_keys,
    expand_shorthand,
    parse_key,
    parse_string,
)

_MAX_TOKEN_LENGTH = 100


def parse_puzzle(source: pw.Source) -> pw.Puzzle:
    """Return the puzzle family in `source`.

    Raises BadInput for an invalid document. Whatever depends on the size is checked by `build`.
    """
    document = source.parse_toml()
    with _locate_errors(source):
        check_keys(document, TOP_LEVEL_KEYS)
        name = parse_key({"name": "toml"} | document, "name", parse_string) or ""
        board_table = expand_shorthand(document.get("board", {}), "size")
        with error_context("board"):
            check_keys(board_table, BOARD_KEYS)
        sides = find_sides(board_table, document)

    def build_problem(size: pw.Shape = ()) -> pw.Problem:
        with _locate_errors(source):
            with error_context("board"):
                context = parse_board(board_table, sides, size)
            return _parse_problem(document, context, name)

    needs_size = not sides or any(re.search(r"(?<![a-z])n\b", str(side)) for side in sides)
    return pw.Puzzle(name, "a puzzle in TOML", build_problem, sized=needs_size)


@contextmanager
def _locate_errors(source: pw.Source) -> Iterator[None]:
    """Prefix the file name to a BadInput, and the line of its first token that has one."""
    try:
        yield
    except pw.BadInput as error:
        tokens = error.tokens if isinstance(error, TokenError) else []
        line_numbers = (_find_line(source, token) for token in tokens)
        with source.locate_errors(next(filter(None, line_numbers), None)):
            raise
    except RecursionError:
        raise source.make_error("its tables are nested too deeply") from None


def _find_line(source: pw.Source, token: str) -> int | None:
    """Return the only line that has `token` outside a comment. tomllib keeps no positions."""
    if not 0 < len(token) <= _MAX_TOKEN_LENGTH:
        return None
    pattern = re.compile(rf"[^#]*?(?<![\w-]){re.escape(token)}(?![\w-])")
    lines = enumerate(source.text.split("\n"), 1)
    line_numbers = [line_number for line_number, line in lines if pattern.match(line)]
    return line_numbers[0] if len(line_numbers) == 1 else None


def _parse_problem(document: TomlTable, context: BoardContext, name: str) -> pw.Problem:
    if "pieces" not in document:
        raise pw.BadInput('the key pieces is missing; add a line such as pieces = "queen"')
    problem = pw.Problem(context.board, parse_pieces(document["pieces"], context), name=name)
    rules = parse_rules(document.get("rules", []), context, problem)
    if (copy_count := sum(getattr(rule, "rules", ()) is None for rule in rules)) > 1:
        context.budget.reserve(copy_count * len(repr(rules)))  # each copies the other rules
    with error_context("goal"):
        goal = parse_goal(document["goal"], context, problem) if "goal" in document else None
    return replace(problem, rules=tuple(rules), goal=goal)
