"""Estimates the number of states in each layer from the constraints that cross the frontier."""

from itertools import accumulate
from math import comb, log2
from typing import NamedTuple

import placewise as pw
from placewise_native.frontier.extension_spans import iter_field_spans
from placewise_native.frontier.interchangeability import LineClasses
from placewise_native.frontier.reduced_model import ReducedModel, is_exclusive, needs_counter
from placewise_native.frontier.variable_order import VariableOrder

# Neighbouring flags on the frontier are correlated, so each has less than one bit of entropy.
FLAG_ENTROPY = 0.62  # the measured growth rate for kings and knights
EXACTLY_ONE_ENTROPY = 0.88  # the measured growth rate for dominoes
MAX_ENTROPY = 200
"""A cap that prevents overflow, far above any width that fits in memory."""


class WidthEstimate(NamedTuple):
    """The states in the largest layer and in all layers, and the bit length of one state."""

    max_states: float
    total_states: float
    state_bits: int


def estimate_width(
    model: ReducedModel, order: VariableOrder, line_classes: LineClasses
) -> WidthEstimate:
    """Estimate the layers of the dynamic program for `model` in `order`.

    A state is determined by its open constraints, by the undecided variables that they affect, or
    by the decided variables in them. A layer's entropy is the smallest of the three sums, plus
    that of the extension's fields that are independent of them.
    """
    size, position_of = len(order), {variable: index for index, variable in enumerate(order)}
    # Difference arrays over the positions: the three entropies, and the bits of a state.
    by_constraints, by_undecided, by_decided, state_bits = ([0.0] * (size + 1) for _ in range(4))
    forbidden_from, relevant_until = list(range(size)), list(range(size))

    for constraint in model.constraints:
        positions = [position_of[pw.get_variable(literal)] for literal in constraint.literals]
        first, last, is_line = min(positions), max(positions), is_exclusive(constraint)
        if needs_counter(constraint):
            entropy = 0.8 * log2(1 + min(constraint.hi, len(positions) - constraint.lo))
        else:
            entropy = EXACTLY_ONE_ENTROPY if is_line and constraint.lo else FLAG_ENTROPY
        _add_to_range(by_constraints, first, last, entropy)
        _add_to_range(state_bits, first, last, constraint.hi.bit_length())
        if not is_line:
            _add_to_range(by_undecided, first, last, entropy)
        for position in positions:
            if relevant_until[position] < last:
                relevant_until[position] = last
            if is_line and forbidden_from[position] > first:
                forbidden_from[position] = first
    independent = [0.0] * (size + 1)
    if model.extension:
        for span in iter_field_spans(model.extension, position_of, len(model.variables)):
            _add_to_range(state_bits, span.first, span.last, span.bit_length)
            for differences in (by_constraints, by_undecided) if span.inputs else (independent,):
                _add_to_range(differences, span.first, span.last, span.entropy)
            for position in span.inputs:
                relevant_until[position] = max(relevant_until[position], span.last)
    for position in range(size):
        _add_to_range(by_undecided, forbidden_from[position], position, FLAG_ENTROPY)
        _add_to_range(state_bits, forbidden_from[position], position, 1)
        _add_to_range(by_decided, position, relevant_until[position], FLAG_ENTROPY)

    max_entropy = min(
        MAX_ENTROPY,
        _bound_by_line_classes(line_classes),
        _bound_by_piece_count(model, round(max(accumulate(by_decided)) / FLAG_ENTROPY)),
    )
    entropies = zip(*map(accumulate, (by_constraints, by_undecided, by_decided)), strict=True)
    widths = [2 ** min(*sums, max_entropy) for sums in entropies]
    if model.extension:
        # The assigned placements determine the state, however many fields it has.
        placements = set(model.variables)
        caps = accumulate(variable in placements for variable in order)
        layers = zip(widths, accumulate(independent), caps, strict=False)
        widths = [2 ** min(log2(width) + extra, cap, MAX_ENTROPY) for width, extra, cap in layers]
    return WidthEstimate(max(widths), sum(widths), int(max(accumulate(state_bits))))


def _add_to_range(differences: list[float], start: int, stop: int, amount: float) -> None:
    differences[start] += amount
    differences[stop] -= amount


def _bound_by_line_classes(line_classes: LineClasses) -> float:
    """A state has a used count for each class, and the current line may use one more line."""
    entropies = [
        sum(log2(len(members) + 1) for members in classes) + log2(1 + sum(map(len, classes))) / 2
        for classes in line_classes.values()
    ]
    return max(entropies, default=MAX_ENTROPY)


def _bound_by_piece_count(model: ReducedModel, frontier_size: int) -> float:
    """Of the `frontier_size` decided variables that matter, at most the piece count are true."""
    if model.piece_counts is None or model.piece_counts.stop > MAX_ENTROPY:
        return MAX_ENTROPY
    max_pieces = max(model.piece_counts.stop - 1, 0)
    return log2(comb(frontier_size + max_pieces, max_pieces))
