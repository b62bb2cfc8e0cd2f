"""Backends that are correct on most problems, each with one realistic bug."""

import os
import time
from dataclasses import replace

import placewise as pw
from placewise.units import Split, Tally
from placewise_textbook.backtrack import Backtrack


class AltersConstraints(pw.Backend):
    """Solves the model after `alter_constraint` has changed or dropped each constraint."""

    def alter_constraint(self, constraint):
        raise NotImplementedError

    def solutions(self, search):
        constraints = tuple(filter(None, map(self.alter_constraint, search.model.limits)))

        class AlteredSearch(pw.Search):
            model = replace(search.model, limits=constraints)

        return Backtrack().solutions(AlteredSearch(**vars(search)))


class IgnoresNegation(AltersConstraints):
    name = "ignores-negation"

    def alter_constraint(self, constraint):
        return constraint._replace(literals=tuple(map(pw.get_variable, constraint.literals)))


class TightensAtMostTwo(AltersConstraints):
    name = "at-most-one"

    def alter_constraint(self, constraint):
        is_at_most_two = (constraint.lo, constraint.hi) == (0, 2)
        return constraint._replace(hi=1) if is_at_most_two else constraint


class IgnoresEmptyConstraints(AltersConstraints):
    name = "ignores-empty-constraints"

    def alter_constraint(self, constraint):
        return constraint if constraint.literals else None


class IgnoresShortDiagonals(AltersConstraints):
    name = "short-diagonals"

    def alter_constraint(self, constraint):
        is_short_diagonal = len(constraint.literals) == 2 and "diagonal" in constraint.label
        return None if is_short_diagonal else constraint


class DropsEmptySolution(Backtrack):
    name = "drops-empty-solution"

    def solutions(self, search):
        return filter(len, super().solutions(search))


class YieldsOnlyMinimalSolutions(Backtrack):
    """Stops adding pieces as soon as every constraint is satisfied."""

    name = "minimal-solutions"

    def solutions(self, search):
        solutions = list(map(frozenset, super().solutions(search)))
        for solution in solutions:
            if not any(solution > other for other in solutions if other):
                yield sorted(solution)


class IgnoresWeights(Backtrack):
    name = "ignores-weights"

    def optimum(self, search):
        signs = [(weight > 0) - (weight < 0) for weight in search.model.weights]
        values = (sum(map(signs.__getitem__, solution)) for solution in self.solutions(search))
        return max(values, default=None)


class OverflowsCount(Backtrack):
    name = "count-overflow"
    tasks = frozenset({pw.Task.COUNT})

    def count(self, search):
        return super().count(search) % 256


class IgnoresTorus(Backtrack):
    name = "ignores-torus"

    def solutions(self, search):
        problem = search.problem
        if problem.board.wrap == "torus" and problem.choices.has_one_variable_per_cell:
            problem = replace(problem, board=replace(problem.board, wrap="none"))
        return super().solutions(search.with_problem(problem))


class EqualHalvesSplit(Split):
    def __init__(self, count):
        self.half_count = count // 2

    def __len__(self):
        return 2

    def count(self, unit, tick):
        return Tally(self.half_count)


class SplitsIntoEqualHalves(Backtrack):
    """Its two work units lose one solution of an odd count."""

    name = "equal-halves"

    def split(self, search):
        return EqualHalvesSplit(self.count(search))


class SamplesWithReplacement(Backtrack):
    name = "samples-with-replacement"

    def sample(self, search, size, seed):
        return (list(self.iter_solutions(search)) * size)[:size]


class PadsBatchesWithZero(Backtrack):
    name = "zero-padding"

    def batches(self, search):
        return (rows.clip(0) for rows in super().batches(search))


class RaisesOnWalls(Backtrack):
    name = "raises-on-walls"

    def solutions(self, search):
        if search.problem.board.walls:
            print("this output must not reach the worker's reply pipe", flush=True)
            raise IndexError("a wall")
        return super().solutions(search)


class ExitsOnSeveralPieceTypes(Backtrack):
    name = "exits"

    def solutions(self, search):
        if len(search.problem.pieces) > 1:
            os._exit(9)
        return super().solutions(search)


class HangsOnSingleCell(Backtrack):
    name = "hangs"

    def solutions(self, search):
        if search.problem.board.area == 1:
            time.sleep(600)
        return super().solutions(search)


WRONG_BACKENDS = [
    IgnoresNegation,
    TightensAtMostTwo,
    IgnoresEmptyConstraints,
    IgnoresShortDiagonals,
    DropsEmptySolution,
    YieldsOnlyMinimalSolutions,
    IgnoresWeights,
    OverflowsCount,
    IgnoresTorus,
    SplitsIntoEqualHalves,
    SamplesWithReplacement,
    PadsBatchesWithZero,
    RaisesOnWalls,
]
"""Those that neither exit nor hang, and so can run in the test's own process."""
