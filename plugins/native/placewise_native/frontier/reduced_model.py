"""The input of the dynamic program: a model without the variables that are fixed to false."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import comb, log2

import placewise as pw
from placewise_native.frontier.reduced_extension import (
    Extension,
    iter_negated_vertices,
    reduce_extension,
)


def is_exclusive(constraint: pw.Limit) -> bool:
    """Return whether `constraint` is an at-most-one or exactly-one of positive literals."""
    return constraint.hi == 1 and constraint.is_positive


def needs_counter(constraint: pw.Limit) -> bool:
    """Return whether `constraint` is anything but a positive at-most-, at-least- or exactly-one."""
    literals, lo, hi = constraint[:3]
    return lo > 1 or hi not in (1, len(literals)) or not constraint.is_positive


@dataclass(frozen=True)
class ReducedModel:
    """The placement variables that may be true, and the constraints that can still be violated.

    Attributes:
        weights: The objective coefficients, by placement variable; all 0 unless optimising.
        piece_counts: The allowed numbers of true variables, if each is to be counted separately.
            It replaces the constraints on the total.
        extension: The other constraints and the defined variables, or None if there are none.
        is_infeasible: Whether the reduction alone proved that there is no solution.
    """

    variables: list[int]
    constraints: list[pw.Limit]
    weights: tuple[int, ...]
    piece_counts: range | None = None
    extension: Extension | None = None
    is_infeasible: bool = False

    def compute_count_bounds(self) -> tuple[int, int]:
        """Return upper bounds on a partial solution's piece count, and on a count's bit length."""
        ungrouped, group_sizes = set(self.variables), []
        for constraint in filter(is_exclusive, self.constraints):
            if size := len(ungrouped.intersection(constraint.literals)):
                ungrouped.difference_update(constraint.literals)
                group_sizes.append(size)
        max_pieces = len(group_sizes) + len(ungrouped)
        bit_count = int(sum(log2(size + 1) for size in group_sizes)) + len(ungrouped) + 2
        if self.piece_counts is not None and self.piece_counts.stop <= max_pieces:
            max_pieces = max(self.piece_counts.stop - 1, 0)
            max_count = comb(len(self.variables) + max_pieces, max_pieces)
            bit_count = min(bit_count, max_count.bit_length())
        return max_pieces, bit_count


def reduce_model(model: pw.Model, optimise: bool, by_pieces: bool) -> ReducedModel:
    """Reduce `model`. `optimise` keeps its objective; `by_pieces` separates the piece counts."""
    weights = model.weights if optimise and model.weights else (0,) * model.size
    false_variables = set(_iter_false_variables(model)).difference(iter_negated_vertices(model))
    if (extension := reduce_extension(model, false_variables)) is None:
        return ReducedModel([], [], weights, is_infeasible=True)
    variables = [variable for variable in range(model.size) if variable not in false_variables]
    constraints, piece_counts = [], range(len(variables) + 1) if by_pieces else None
    for constraint in model.limits:
        if false_variables:
            constraint = _substitute_false(constraint, false_variables)
        literals, lo, hi = constraint[:3]
        if lo > min(hi, len(literals)):
            return ReducedModel([], [], weights, is_infeasible=True)
        if lo == 0 and hi == len(literals):
            continue
        # The best objective depends on the piece count, so optimising keeps a total in the state.
        if len(literals) == len(variables) and hi > 1 and constraint.is_positive and not optimise:
            if piece_counts is not None:
                lo, hi = max(lo, piece_counts.start), min(hi, piece_counts.stop - 1)
            piece_counts = range(lo, hi + 1)
        else:
            constraints.append(constraint)
    return ReducedModel(
        variables, constraints, weights, piece_counts, extension if any(extension) else None
    )


def _iter_false_variables(model: pw.Model) -> Iterator[int]:
    """Yield the variables that one round of unit propagation makes false."""
    true_literals = {
        constraint.literals[0]
        for constraint in model.limits
        if len(constraint.literals) == 1 == constraint.lo
    }
    for constraint in model.limits:
        if constraint.hi == 0:
            yield from (literal for literal in constraint.literals if literal >= 0)
        elif true_literals and is_exclusive(constraint):
            for true_literal in true_literals.intersection(constraint.literals):
                yield from (literal for literal in constraint.literals if literal != true_literal)


def _substitute_false(constraint: pw.Limit, variables: set[int]) -> pw.Limit:
    literals = [
        literal for literal in constraint.literals if pw.get_variable(literal) not in variables
    ]
    true_count = sum(~literal in variables for literal in constraint.literals)
    lo, hi = max(constraint.lo - true_count, 0), min(constraint.hi - true_count, len(literals))
    return constraint._replace(literals=literals, lo=lo, hi=hi)
