"""Finds lines that are interchangeable in the rest of the model, such as a rook's columns.

A line is an exclusive constraint. It is open from its first variable in the order until its last.
For a class of interchangeable open lines, a state needs only the number that are used.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator

import placewise as pw
from placewise_native.frontier.reduced_model import ReducedModel, is_exclusive
from placewise_native.frontier.variable_order import VariableOrder

MIN_LINE_LENGTH = 5
"""If all lines are shorter, like the four dominoes on a cell, few are ever interchangeable."""

type LineClasses = dict[int, list[list[int]]]
"""By position in the order, the classes of the lines open after it, as constraint indices."""


def find_line_classes(model: ReducedModel, order: VariableOrder, tick: pw.Tick) -> LineClasses:
    """Return the classes at each position where a line ends.

    There are none unless every constraint is a line, and each variable is on at most two.
    """
    lines = model.constraints
    max_length = max((len(line.literals) for line in lines), default=0)
    if model.extension or max_length < MIN_LINE_LENGTH or not all(map(is_exclusive, lines)):
        return {}
    lines_of = defaultdict(list)
    for index, line in enumerate(lines):
        for variable in line.literals:
            lines_of[variable].append(index)
    if max(map(len, lines_of.values())) > 2:
        return {}
    position_of = {variable: position for position, variable in enumerate(order)}
    positions = [sorted(map(position_of.__getitem__, line.literals)) for line in lines]
    # For each line and each of its variables in order: the weight, and the crossing line if any.
    signatures = [
        tuple(
            (model.weights[variable], *{*lines_of[variable]} - {index})
            for variable in map(order.__getitem__, line_positions)
        )
        for index, line_positions in enumerate(positions)
    ]
    line_classes = {}
    for end, open_lines in _iter_open_lines(positions):
        tick()
        classes = defaultdict(list)
        for index in open_lines:
            remaining_signature = signatures[index][bisect_right(positions[index], end) :]
            classes[lines[index].lo, remaining_signature].append(index)
        line_classes[end] = list(classes.values())
    return line_classes


def _iter_open_lines(positions: list[list[int]]) -> Iterator[tuple[int, list[int]]]:
    """Yield each position at which a line ends, with the indices of the lines open after it."""
    unopened = sorted(range(len(positions)), key=lambda index: -positions[index][0])
    open_lines: list[int] = []
    for end in sorted({line_positions[-1] for line_positions in positions}):
        while unopened and positions[unopened[-1]][0] <= end:
            open_lines.append(unopened.pop())
        open_lines = [index for index in open_lines if positions[index][-1] > end]
        yield end, open_lines[:]
