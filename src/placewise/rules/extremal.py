"""Maximal and minimal sets: solutions in which no piece can be added, or none removed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from placewise.errors import BadInput
from placewise.model.model import Constraint
from placewise.problem.choices import Choices
from placewise.problem.encoding import encode_rule
from placewise.problem.problem import OnePerCell, Problem, Rule, Solution
from placewise.problem.violation import Violation
from placewise.rules.cardinality import Total
from placewise.rules.flip_encoding import FlipEncoder
from placewise.rules.symmetric import Symmetric


@dataclass(frozen=True)
class _Extremal(Rule):
    rules: Iterable[Rule] | None = None
    piece: str | None = None

    is_addition: ClassVar[bool]
    verb: ClassVar[str]

    @property
    def bound_rules(self) -> tuple[Rule, ...]:
        """The value of `rules`. The rule must come from `Problem.rules`."""
        assert isinstance(self.rules, tuple), "the rule is not bound to a problem"
        return self.rules

    def bind(self, problem: Problem) -> Self:
        problem.select_piece_names(self.piece)
        excluded = Total | Symmetric | _Extremal
        if (rules := self.rules) is None:
            rules = [rule for rule in problem.rules if not isinstance(rule, excluded)]
        rules = list(rules) if isinstance(rules, Iterable) else [rules]
        if not all(isinstance(rule, Rule) and not isinstance(rule, _Extremal) for rule in rules):
            name = type(self).__name__
            raise BadInput(f"{name} needs rules other than Maximal and Minimal, got {rules!r}")
        return replace(self, rules=tuple([rule.bind(problem) for rule in rules]))

    def describe(self, problem: Problem) -> str:
        conditions = "; ".join(rule.describe(problem) for rule in self.bound_rules)
        requirement = f"no {self.piece or 'piece'} can be {self.verb}"
        return f"{conditions}; and {requirement} so that this holds" if conditions else requirement

    def violations(self, solution: Solution) -> Iterator[Violation]:
        problem, placements = solution.problem, set(solution)
        for rule in self.bound_rules:
            for violation in rule.violations(solution):
                message = f"the pieces are not a {type(self).__name__.lower()} solution"
                yield violation._replace(message=f"{message}: {violation.message}")
                return
        names, occupied = problem.select_piece_names(self.piece), solution.placement_by_cell
        for placement in problem.choices if self.is_addition else solution:
            overlaps = self.is_addition and any(cell in occupied for cell in placement.cells)
            if placement.piece in names and not overlaps:
                changed = Solution.of(problem, placements ^ {placement})
                if not any(any(rule.violations(changed)) for rule in self.bound_rules):
                    squares = " ".join(map(problem.board.name, placement.cells))
                    message = f"{placement.piece} on {squares} can be {self.verb}"
                    yield Violation(message, placement.cells)

    def encode(self, choices: Choices) -> Iterator[Constraint]:
        rules = (*self.bound_rules, OnePerCell())
        constraints = [item for rule in rules for item in encode_rule(rule, choices)]
        variables = choices.of(self.piece)
        encoder = FlipEncoder(choices, constraints, variables, self.is_addition)
        yield from constraints
        noun = "maximality" if self.is_addition else "minimality"
        for variable in variables:
            cells, name = choices[variable]
            squares = " ".join(map(choices.board.name, cells))
            yield encoder.forbid_flip(variable, f"{noun} for {name} on {squares}")


class Maximal(_Extremal):
    """The solution satisfies `rules`, and adding any piece would break one of them.

    Attributes:
        rules: The default is every other rule of the problem except `Total` and `Symmetric`,
            which one more piece would break for a trivial reason.
        piece: Only the pieces with this name, kind or colour are tried. None means all.
    """

    is_addition = True
    verb = "added"


class Minimal(_Extremal):
    """The solution satisfies `rules`, and removing any piece would break one of them.

    `rules` and `piece` are as for `Maximal`.
    """

    is_addition = False
    verb = "removed"
