"""Hypothesis strategies for the bundled rules."""

from collections.abc import Callable
from functools import cache
from typing import Any

from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

import placewise as pw
from placewise.rules.symmetric import get_motions
from placewise.testing.component_strategies import (
    TILE_SHAPES,
    WEIGHTS,
    biased_booleans,
    cell_lists,
    optional,
    piece_selectors,
)

type Arguments = dict[str, Any]
"""A rule's keyword arguments. Each is a value, or a strategy that draws it."""

LARGE_WEIGHTS = (1, 10**9, -(10**9), 10**9 - 1, 2**16, -255)
RIDERS = ("queen", "rook", "bishop", "nightrider", "rider:0:2", "semiqueen")
CONNECTING_MOVES = (None, None, None, "wazir", "king", "rook", "knight", "grasshopper", "semiqueen")


@st.composite
def rules(draw: DrawFn, problem: pw.Problem, rule_type: type[pw.Rule] | None = None) -> pw.Rule:
    """Rules of `rule_type`, or of any type, for `problem`. Adding one may raise BadInput."""
    rule_type = rule_type or draw(st.sampled_from(RULE_TYPES))
    arguments = _ARGUMENTS[rule_type](draw, problem)
    if hasattr(rule_type, "piece"):
        arguments["piece"] = optional(piece_selectors(problem), one_in=3)
    for name, value in arguments.items():
        arguments[name] = draw(value) if isinstance(value, SearchStrategy) else value
    return rule_type(**arguments)


def _draw_bounds(draw: DrawFn, maximum: int = 2) -> Arguments:
    return dict(draw(_bounds(maximum)))


@cache
def _bounds(maximum: int) -> SearchStrategy[dict[str, int]]:
    counts = range(1, maximum + 1)
    bounds = [{"exactly": count} for count in (*counts, 0)]
    bounds += [{keyword: count} for keyword in ("at_most", "at_least") for count in counts]
    bounds += [{"at_least": lo, "at_most": hi} for lo, hi in ((1, 2), (2, 3), (2, 1))]
    return st.sampled_from(bounds)


def _draw_regions(draw: DrawFn, problem: pw.Problem) -> Arguments:
    regions = st.dictionaries(st.sampled_from("ABC"), cell_lists(problem.board, 4), min_size=1)
    return _draw_bounds(draw) | {"regions": regions}


def _draw_weighted_sum(draw: DrawFn, problem: pw.Problem) -> Arguments:
    """The bound is the weight of one or two cells, which a solution is likely to have."""
    values = st.sampled_from(LARGE_WEIGHTS if draw(biased_booleans(one_in=5)) else WEIGHTS)
    weights = {cell: draw(values) for cell in draw(cell_lists(problem.board, 10))}
    total = sum(draw(st.lists(st.sampled_from([*weights.values()]), min_size=1, max_size=2)))
    bounds = [{"exactly": total}, {"at_most": total}, {"at_least": total}]
    bounds += [{"at_least": total - 2, "at_most": total + 1}]
    return {"weights": weights, **draw(st.sampled_from(bounds))}


def _draw_pattern(draw: DrawFn, problem: pw.Problem) -> Arguments:
    can_tilt = problem.board.wrap == "none" and len(problem.board.shape) == 2
    arguments: Arguments = {"pattern": st.sampled_from([*TILE_SHAPES, "#./.#", ".#/#."])}
    arguments |= {"turns": st.booleans(), "scalings": biased_booleans(one_in=3)}
    return arguments | {"tilts": can_tilt and biased_booleans(one_in=3)}


def _draw_extremal(draw: DrawFn, problem: pw.Problem) -> Arguments:
    """The rules are the default, or one or two others."""
    if not draw(biased_booleans(one_in=2)):
        return {}
    rule_types = st.sampled_from([item for item in RULE_TYPES if item not in EXTREMAL_TYPES])
    drawn_types = draw(st.lists(rule_types, min_size=1, max_size=2))
    return {"rules": tuple(draw(rules(problem, rule_type)) for rule_type in drawn_types)}


def _has_colours(problem: pw.Problem) -> bool:
    return len({piece.colour for piece in problem.pieces}) > 1


_ARGUMENTS: dict[type[pw.Rule], Callable[[DrawFn, pw.Problem], Arguments]] = {
    pw.Total: lambda draw, _: _draw_bounds(draw, 4),
    pw.PerRow: lambda draw, _: _draw_bounds(draw),
    pw.PerColumn: lambda draw, _: _draw_bounds(draw),
    pw.Among: lambda draw, problem: _draw_bounds(draw) | {"cells": cell_lists(problem.board, 4)},
    pw.PerRegion: _draw_regions,
    pw.NoAttack: lambda _, problem: {"between_colours": _has_colours(problem) and st.booleans()},
    pw.Blocked: lambda _, problem: {"squares": cell_lists(problem.board, 3)},
    pw.Given: lambda _, problem: {"squares": cell_lists(problem.board, 2)},
    pw.Dominate: lambda *_: {"total": st.booleans()},
    pw.ExactCover: lambda *_: {},
    pw.NoThreeInLine: lambda *_: {},
    pw.Symmetric: lambda _, problem: {"motion": st.sampled_from(get_motions(problem.board))},
    pw.EqualArmies: lambda _, problem: dict.fromkeys(["first", "second"], piece_selectors(problem)),
    pw.PerLine: lambda draw, _: _draw_bounds(draw) | {"moves": st.sampled_from(RIDERS)},
    pw.WeightedSum: _draw_weighted_sum,
    pw.ForbiddenPattern: _draw_pattern,
    pw.DistinctDifferences: lambda *_: {},
    pw.Attacks: lambda draw, _: _draw_bounds(draw, 3),
    pw.Connected: lambda *_: {"moves": st.sampled_from(CONNECTING_MOVES)},
    pw.Irredundant: lambda *_: {},
    pw.Maximal: _draw_extremal,
    pw.Minimal: _draw_extremal,
}
"""By rule type, a function that gives all arguments except `piece`."""

RULE_TYPES: tuple[type[pw.Rule], ...] = (*_ARGUMENTS, pw.NoAttack)  # it is twice as likely
EXTREMAL_TYPES = (pw.Maximal, pw.Minimal)
