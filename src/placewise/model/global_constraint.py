"""Global constraints: conditions that are tested by code, and explained by clauses."""

from abc import ABC, abstractmethod
from collections.abc import Container, Hashable, Iterable, Mapping, Sequence

type LiteralMap = Sequence[int] | Mapping[int, int]
"""The image of each literal."""


def is_true(literal: int, true_variables: Container[int]) -> bool:
    """Return the value of `literal` when exactly `true_variables` are true."""
    return literal in true_variables if literal >= 0 else ~literal not in true_variables


class GlobalConstraint(ABC):
    """A condition that has no short linear form. A subclass needs only `is_satisfied`.

    A clause is a list of literals, of which at least one is true whenever the constraint holds.

    Args:
        literals: The scope. The constraint depends on no other variable.
        label: What messages call the constraint.

    Attributes:
        rule: The rule that produced the constraint. The encoder sets it.
    """

    rule: object = None

    def __init__(self, literals: Iterable[int], label: str = "") -> None:
        self.literals, self.label = tuple(literals), label

    @abstractmethod
    def is_satisfied(self, true_variables: Container[int]) -> bool:
        """Return whether the constraint holds when exactly `true_variables` are true."""

    def holds(self, true_variables: Container[int]) -> bool:
        """Return `is_satisfied(true_variables)`, under the name that every constraint has."""
        return self.is_satisfied(true_variables)

    def explain(self, true_variables: Container[int]) -> Sequence[int]:
        """Return a clause that is false in `true_variables`, which violate the constraint.

        A shorter clause excludes more assignments. The default excludes this one alone.
        """
        clause = (~item if is_true(item, true_variables) else item for item in self.literals)
        return list(dict.fromkeys(clause))

    def propagate(
        self, true_variables: Container[int], false_variables: Container[int]
    ) -> Iterable[Sequence[int]]:
        """Yield clauses in which a partial assignment leaves at most one literal not false."""
        return ()

    def canonicalize(self, images: LiteralMap) -> Hashable:
        """Return a key for this constraint with each literal replaced by `images[literal]`.

        Equal keys must mean equivalent constraints, even of different classes. With the default,
        a symmetry of the problem has to fix every literal of the scope.
        """
        return id(self), tuple([images[literal] for literal in self.literals])
