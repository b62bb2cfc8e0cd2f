"""Parses the entries of `rules` and `goal`. A rule's keys are the fields of its dataclass."""

from collections.abc import Callable, Mapping
from dataclasses import MISSING, fields
from functools import partial

import placewise as pw
from placewise.formats import error_context
from placewise.util import make_unknown_name_error
from placewise_files.toml.context import BoardContext
from placewise_files.toml.figures import parse_figure
from placewise_files.toml.loops import expand_loops
from placewise_files.toml.validation import (
    TokenError,
    TomlTable,
    attach_token,
    check_keys,
    ensure_list,
    expand_shorthand,
    parse_boolean,
    parse_key,
    parse_string,
)

RULE_CLASS_NAMES = {
    "total": "Total",
    "per-row": "PerRow",
    "per-column": "PerColumn",
    "per-region": "PerRegion",
    "among": "Among",
    "equal-armies": "EqualArmies",
    "symmetric": "Symmetric",
    "no-attack": "NoAttack",
    "dominate": "Dominate",
    "exact-cover": "ExactCover",
    "no-three-in-line": "NoThreeInLine",
    "given": "Given",
    "blocked": "Blocked",
    "per-line": "PerLine",
    "attacks": "Attacks",
    "connected": "Connected",
    "irredundant": "Irredundant",
    "maximal": "Maximal",
    "minimal": "Minimal",
    "forbidden-pattern": "ForbiddenPattern",
    "weighted-sum": "WeightedSum",
    "distinct-differences": "DistinctDifferences",
}
"""Names, so that a file loads only the rules that it uses."""
CELL_KEYS = ("cells", "squares")

_GOAL_FACTORIES = {"most": pw.most, "fewest": pw.fewest}


def parse_rules(entries: object, context: BoardContext, problem: pw.Problem) -> list[pw.Rule]:
    """Return the rules of `entries` for the board and pieces of `problem`."""
    rules = []
    for position, entry in enumerate(ensure_list(entries), 1):
        with error_context(f"rule {position}"):
            for value, loop_context in expand_loops(entry, context, problem.pieces_by_name):
                table = expand_shorthand(value, "kind")
                with attach_token(table.get("kind")):
                    rules.append(_parse_rule(table, loop_context, problem))
    return rules


def _parse_rule(table: TomlTable, context: BoardContext, problem: pw.Problem) -> pw.Rule:
    rule_type = getattr(pw, _parse_kind(table, RULE_CLASS_NAMES))
    keys = [field.name for field in fields(rule_type)]
    cell_key = next((key for key in keys if key in CELL_KEYS), None)
    check_keys(table, ["kind", "for", *keys, *(["picture"] if cell_key else [])])
    parsers = {key: _get_parser(key, context, problem) for key in keys if key in table}
    arguments = {key: parse_key(table, key, parser) for key, parser in parsers.items()}
    if cell_key and "picture" in table:
        if cell_key in arguments:
            raise pw.BadInput(f"give {cell_key} or picture, not both")
        arguments[cell_key] = parse_key(table, "picture", context.parse_marked_cells)
    for field in fields(rule_type):
        if field.default is MISSING and field.name not in arguments:
            raise pw.BadInput(f"{table['kind']} needs the key {field.name!r}")
    rule: pw.Rule = rule_type(**arguments)
    _check_piece_selectors(table, problem)
    # By default, `rules` refers to the problem's other rules, which are not all parsed yet.
    return rule if "rules" in keys and "rules" not in table else rule.bind(problem)


def _get_parser(key: str, context: BoardContext, problem: pw.Problem) -> Callable[[object], object]:
    match key:
        case "exactly" | "at_least" | "at_most":
            return context.parse_number
        case "total" | "between_colours" | "turns" | "scalings" | "tilts":
            return parse_boolean
        case "regions":
            return context.parse_regions
        case "weights":
            return context.parse_weights
        case "pattern":
            return partial(parse_figure, context=context)
        case "rules":
            return partial(parse_rules, context=context, problem=problem)
    return context.parse_squares if key in CELL_KEYS else parse_string


def parse_goal(value: object, context: BoardContext, problem: pw.Problem) -> pw.Goal:
    """Return the goal for the value of `goal`. `problem` has the pieces that it may name."""
    table = expand_shorthand(value, "kind")
    check_keys(table, ("kind", "piece", "weights"))
    piece = parse_key(table, "piece", parse_string)
    weights = parse_key(table, "weights", context.parse_weights)
    _check_piece_selectors(table, problem)
    return _parse_kind(table, _GOAL_FACTORIES)(piece, weights)


def _parse_kind[T](table: TomlTable, values_by_kind: Mapping[str, T]) -> T:
    if (kind := parse_key(table, "kind", parse_string)) is None:
        other_keys = f"{', '.join(map(repr, table))} but " if table else ""
        kinds = ", ".join(values_by_kind)
        raise pw.BadInput(f"the table has {other_keys}no key 'kind', which is one of {kinds}")
    if kind not in values_by_kind:
        raise TokenError(make_unknown_name_error("kind", kind, values_by_kind), kind)
    return values_by_kind[kind]


def _check_piece_selectors(table: TomlTable, problem: pw.Problem) -> None:
    """Reject an unknown piece here, where the error can carry its token."""
    for key in ("piece", "first", "second"):
        if key in table:
            with attach_token(table[key]):
                problem.select_piece_names(table[key])
