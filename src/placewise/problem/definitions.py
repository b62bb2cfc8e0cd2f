"""Collects the variables that rules define while they are encoded, and validates literals."""

from collections.abc import Sequence
from numbers import Integral

from placewise.errors import BadInput
from placewise.model.constraint import Limit
from placewise.model.definition import Definition
from placewise.model.linear import Linear, normalize_linear, to_linear
from placewise.model.model import Constraint
from placewise.util import size_limits
from placewise.util.cancellation import Tick


class DefinitionTable:
    """The defined variables of one model, which are numbered from `placement_count`.

    Attributes:
        definitions: Those that have been made.
        rule: The rule that is being encoded.
        literal_count: The size of the model so far, in the unit of `MAX_LITERALS`.
        encoded_rules: Each rule that has defined variables, with its constraints.
    """

    def __init__(self, placement_count: int, tick: Tick) -> None:
        self.placement_count, self.tick = placement_count, tick
        self.definitions: list[Definition] = []
        self.rule: object = None
        self.literal_count = 0
        self.encoded_rules: list[tuple[object, list[Constraint]]] = []

    def define(self, constraint: Limit | Linear) -> int:
        """Return a new variable that is true exactly when `constraint` holds."""
        self.tick()
        constraint = constraint._replace(
            literals=self.validate_literals(constraint.literals, constraint.label)
        )
        literals, coefficients, lo, hi, label, _ = to_linear(
            normalize_linear(constraint, self.rule)
        )
        if lo > hi:
            return self._append((), (), 1, label)
        if (total := sum(coefficients)) == hi:
            return self._append(literals, coefficients, lo, label)
        negations = tuple([~literal for literal in literals])
        at_most = self._append(negations, coefficients, total - hi, label)
        if not lo:
            return at_most
        at_least = self._append(literals, coefficients, lo, label)
        return self._append((at_most, at_least), (1, 1), 2, label)

    def validate_literals(self, literals: Sequence[int], label: str) -> Sequence[int]:
        """Return `literals` as built-in integers. Raise BadInput for one without a variable."""
        size = self.placement_count + len(self.definitions)
        if set(map(type, literals)) == {int} and -size <= min(literals) and max(literals) < size:
            return literals
        for literal in literals:
            if not (isinstance(literal, Integral) and -size <= int(literal) < size):
                raise BadInput(
                    f"the constraint {label!r} of {type(self.rule).__name__} has the literal "
                    f"{literal!r}; a literal must be v or ~v for an integer v in range({size})"
                )
        # A NumPy integer would overflow as the shift count of a bit mask.
        return [*map(int, literals)]

    def _append(
        self, literals: Sequence[int], coefficients: Sequence[int], threshold: int, label: str
    ) -> int:
        variable = self.placement_count + len(self.definitions)
        self.literal_count += len(literals) + size_limits.CONSTRAINT_OVERHEAD
        size_limits.MAX_LITERALS.check(self.literal_count)
        size_limits.MAX_VARIABLES.check(variable + 1)
        definition = Definition(variable, literals, coefficients, threshold, label, self.rule)
        self.definitions.append(definition)
        return variable
