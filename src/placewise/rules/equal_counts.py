"""The rule that two groups of pieces have the same size."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from placewise.model.constraint import Limit
from placewise.problem.choices import Choices
from placewise.problem.problem import Problem, Rule, Solution
from placewise.problem.violation import Violation


@dataclass(frozen=True)
class EqualArmies(Rule):
    """Two groups of pieces are equal in number.

    `first` and `second` each select a group by piece name, kind or colour.
    """

    first: str = "white"
    second: str = "black"

    def bind(self, problem: Problem) -> Self:
        problem.select_piece_names(self.first)
        problem.select_piece_names(self.second)
        return self

    def describe(self, problem: Problem) -> str:
        return f"{self.first} and {self.second} are equal in number"

    def violations(self, solution: Solution) -> Iterator[Violation]:
        first_count = len(solution.filter_placements(self.first))
        second_count = len(solution.filter_placements(self.second))
        if first_count != second_count:
            counts = f"{first_count} {self.first} and {second_count} {self.second}"
            yield Violation(f"the armies differ: {counts}")

    def encode(self, choices: Choices) -> Iterator[Limit]:
        # sum(first) == sum(second) is sum(first) + sum(~second) == len(second).
        negated = [~variable for variable in choices.of(self.second)]
        yield Limit(choices.of(self.first) + negated, len(negated), len(negated), "equal armies")
