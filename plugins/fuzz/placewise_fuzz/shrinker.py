"""Greedy structural shrinking. Hypothesis cannot delete a row and keep the other rows' contents."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import fields, replace
from functools import partial
from itertools import product
from typing import Any

import placewise as pw

type FieldChanges = dict[str, Any]
"""Keyword arguments for `dataclasses.replace`."""

type CellMap = Callable[[pw.Cell], pw.Cell | None]
"""Gives a cell's coordinates on a smaller board, or None if it is deleted."""


def shrink_problem(problem: pw.Problem, is_failing: Callable[[pw.Problem], bool]) -> pw.Problem:
    """Remove one component at a time from `problem`, for as long as `is_failing` stays true."""
    while smaller := next(filter(is_failing, _iter_smaller_problems(problem)), None):
        problem = smaller
    return problem


def _iter_smaller_problems(problem: pw.Problem) -> Iterator[pw.Problem]:
    for changes in _iter_reductions(problem):
        with suppress(pw.BadInput):  # a remaining rule may refer to a removed piece or cell
            yield replace(problem, **changes)


def _iter_reductions(problem: pw.Problem) -> Iterator[FieldChanges]:
    board, pieces = problem.board, problem.pieces
    yield from ({"rules": remaining} for remaining in _omit_each(problem.rules))
    yield from ({"pieces": remaining} for remaining in _omit_each(pieces))
    if problem.goal:
        yield {"goal": None}
    for shape, cell_map in _iter_smaller_shapes(board):
        yield _move_to_shape(problem, shape, cell_map)
    if board.wrap != "none":
        yield {"board": replace(board, wrap="none")}
    for cell in sorted(board.holes | board.walls):
        yield {"board": replace(board, holes=board.holes - {cell}, walls=board.walls - {cell})}
    yield from ({"pieces": simpler} for simpler in _replace_each(pieces, _clear_each_flag))
    yield from ({"rules": simpler} for simpler in _replace_each(problem.rules, _simplify_rule))


def _omit_each(items: tuple[Any, ...]) -> Iterator[tuple[Any, ...]]:
    return (items[:index] + items[index + 1 :] for index in range(len(items)))


def _replace_each(
    items: tuple[Any, ...], get_replacements: Callable[[Any], Iterable[Any]]
) -> Iterator[tuple[Any, ...]]:
    for index, item in enumerate(items):
        yield from ((*items[:index], new, *items[index + 1 :]) for new in get_replacements(item))


def _clear_each_flag(item: Any) -> Iterator[Any]:
    """Yield a piece or a rule with each true field, such as `blocks`, set to False."""
    names = [field.name for field in fields(item) if getattr(item, field.name) is True]
    return (replace(item, **{name: False}) for name in names)


def _simplify_rule(rule: pw.Rule) -> Iterator[pw.Rule]:
    yield from _clear_each_flag(rule)
    if isinstance(rule, pw.Maximal | pw.Minimal):
        yield from (nested := rule.bound_rules)
        for rules in (*_omit_each(nested), *_replace_each(nested, _simplify_rule)):
            yield replace(rule, rules=rules)
    for name, items in _get_fields(rule, "squares", "cells", "weights", "pattern").items():
        yield from (_replace_fields(rule, {name: rest}) for rest in _omit_each(items) if rest)


def _iter_smaller_shapes(board: pw.Board) -> Iterator[tuple[pw.Shape, CellMap]]:
    """Delete each line of a box, or cut a smaller hexagon or triangle at each position."""
    if board.outline == "box":
        for axis, side in enumerate(board.shape):
            shape = (*board.shape[:axis], side - 1, *board.shape[axis + 1 :])
            yield from ((shape, partial(_delete_line, axis, i)) for i in range(side) if side > 1)
    elif board.side > 1:
        smaller = pw.Board(board.side - 1, outline=board.outline)
        for origin in product(range(board.rows - smaller.rows + 1), repeat=2):
            yield smaller.shape, partial(_crop_cell, smaller, origin)


def _delete_line(axis: int, deleted_index: int, cell: pw.Cell) -> pw.Cell | None:
    shifted = (*cell[:axis], cell[axis] - (cell[axis] > deleted_index), *cell[axis + 1 :])
    return None if cell[axis] == deleted_index else shifted


def _crop_cell(board: pw.Board, origin: pw.Cell, cell: pw.Cell) -> pw.Cell | None:
    shifted = cell[0] - origin[0], cell[1] - origin[1]
    return shifted if shifted in board else None


def _move_to_shape(problem: pw.Problem, shape: pw.Shape, cell_map: CellMap) -> FieldChanges:
    def move_cells(cells: Iterable[pw.Cell]) -> list[pw.Cell]:
        return list(filter(None, map(cell_map, cells)))

    def move_weights(weights: Iterable[tuple[pw.Cell, int]]) -> tuple[tuple[pw.Cell, int], ...]:
        return tuple((new, weight) for old, weight in weights if (new := cell_map(old)))

    def move_rule(rule: pw.Rule) -> Any:
        cell_fields = _get_fields(rule, "squares", "cells")
        changes: FieldChanges = {name: move_cells(cells) for name, cells in cell_fields.items()}
        changes |= {name: move_weights(old) for name, old in _get_fields(rule, "weights").items()}
        if isinstance(rule, pw.PerRegion):
            changes["regions"] = {key: move_cells(old) for key, old in rule.cells_by_region.items()}
        if isinstance(rule, pw.Maximal | pw.Minimal):
            changes["rules"] = tuple(map(move_rule, rule.bound_rules))
        return _replace_fields(rule, changes)

    board, goal = problem.board, problem.goal
    if goal and goal.weights:
        goal = replace(goal, weights=move_weights(goal.weights))
    holes, walls = move_cells(board.holes), move_cells(board.walls)
    smaller = pw.Board(shape, board.wrap, holes, walls, board.outline)
    return {"board": smaller, "rules": list(map(move_rule, problem.rules)), "goal": goal}


def _get_fields(rule: Any, *names: str) -> dict[str, tuple[Any, ...]]:
    return {field.name: getattr(rule, field.name) for field in fields(rule) if field.name in names}


def _replace_fields(rule: Any, changes: FieldChanges) -> Any:
    # The default label of `Among` lists its cells, so it must be generated again.
    return replace(rule, **changes, **({"label": ""} if isinstance(rule, pw.Among) else {}))
