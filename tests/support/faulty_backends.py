"""Backends that are wrong on almost any problem, and a rule with a wrong encoding."""

import os
import time

import placewise as pw
from placewise_textbook.backtrack import Backtrack


class FaultyBackend(Backtrack):
    def list_correct_solutions(self, search):
        return list(super().solutions(search))


class DropsFirstSolution(FaultyBackend):
    name = "drops-first"

    def solutions(self, search):
        return self.list_correct_solutions(search)[1:]


class DuplicatesSolution(FaultyBackend):
    """Adds two copies of one solution, which would cancel in an exclusive-or digest."""

    name = "duplicates"

    def solutions(self, search):
        solutions = self.list_correct_solutions(search)
        return solutions + solutions[:1] * 2


class ReplacesSolution(FaultyBackend):
    """Has the correct count, but its first solution is a copy of the second."""

    name = "replaces"

    def solutions(self, search):
        solutions = self.list_correct_solutions(search)
        return [solutions[1], *solutions[1:]]


class AddsInvalidSolution(FaultyBackend):
    name = "adds-invalid"

    def solutions(self, search):
        side = search.problem.board.rows
        return [*self.list_correct_solutions(search), range(0, side * side, side + 1)]


class UnderestimatesOptimum(FaultyBackend):
    name = "low-optimum"

    def optimum(self, search):
        return super().optimum(search) - 1


class RaisesException(FaultyBackend):
    name = "raises"

    def solutions(self, search):
        raise ZeroDivisionError("no queens")


class ExitsProcess(FaultyBackend):
    name = "exits"

    def solutions(self, search):
        os._exit(9)


class YieldsUnknownVariable(FaultyBackend):
    name = "unknown-variable"

    def solutions(self, search):
        return [[search.model.size]]


class Hangs(FaultyBackend):
    name = "hangs"

    def solutions(self, search):
        time.sleep(600)


class RepeatsForever(FaultyBackend):
    name = "repeats"

    def solutions(self, search):
        while True:
            yield from self.list_correct_solutions(search)


class CountsOnly(FaultyBackend):
    """Correct, but it does not support enumeration."""

    name = "counts-only"
    tasks = frozenset({pw.Task.COUNT})


class CountsAtMostThree(CountsOnly):
    name = "wrong-count"

    def count(self, search):
        return min(len(self.list_correct_solutions(search)), 3)


class TooStrictRule(pw.Rule):
    """Forbids a piece on the first corner, but its encoding forbids the next cell too."""

    def violations(self, solution):
        if (0, 0) in solution.cells:
            yield pw.Violation("the corner is occupied")

    def encode(self, choices):
        yield pw.Limit(choices.on([(0, 0), (0, 1)]), 0, 0, "the corner")
