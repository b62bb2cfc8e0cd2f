"""Rules that state one arbitrary constraint. With one piece type, variable i is cell i."""

from abc import abstractmethod
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress

import placewise as pw


@dataclass(frozen=True)
class RawRule(pw.Rule):
    """A constraint on `literals`. The variables after the cells' are those of `definitions`."""

    literals: tuple[int, ...]
    definitions: tuple[pw.Linear, ...] = field(default=(), kw_only=True)

    @abstractmethod
    def accepts_values(self, values: Sequence[bool]) -> bool:
        """Return whether the constraint holds when the literals have `values`."""

    @abstractmethod
    def create_constraint(self, literals: Sequence[int]) -> pw.Constraint:
        """Return the constraint on `literals`, which are this rule's in the model's numbering."""

    def violations(self, solution: pw.Solution) -> Iterator[pw.Violation]:
        values = [cell in solution.placement_by_cell for cell in solution.problem.board.cells]

        def evaluate(literals: Iterable[int]) -> list[bool]:
            return [values[pw.get_variable(literal)] == (literal >= 0) for literal in literals]

        for literals, coefficients, lo, hi, *_ in self.definitions:
            values.append(lo <= sum(compress(coefficients, evaluate(literals))) <= hi)
        if not self.accepts_values(actual := evaluate(self.literals)):
            yield pw.Violation(f"the literals {self.literals} have the values {actual}")

    def encode(self, choices: pw.Choices) -> Iterator[pw.Constraint]:
        variables = list(range(len(choices)))

        def renumber(literals: Iterable[int]) -> list[int]:
            return [variables[item] if item >= 0 else ~variables[~item] for item in literals]

        for linear in self.definitions:
            variables.append(choices.define(linear._replace(literals=renumber(linear.literals))))
        yield self.create_constraint(renumber(self.literals))


@dataclass(frozen=True)
class RawConstraint(RawRule):
    """A cardinality constraint."""

    lo: int
    hi: int

    def accepts_values(self, values: Sequence[bool]) -> bool:
        return self.lo <= sum(values) <= self.hi

    def create_constraint(self, literals: Sequence[int]) -> pw.Limit:
        return pw.Limit(literals, self.lo, self.hi, "raw")


@dataclass(frozen=True)
class RawLinear(RawRule):
    """A linear constraint."""

    coefficients: tuple[int, ...]
    lo: int
    hi: int

    def accepts_values(self, values: Sequence[bool]) -> bool:
        return self.lo <= sum(compress(self.coefficients, values)) <= self.hi

    def create_constraint(self, literals: Sequence[int]) -> pw.Linear:
        return pw.Linear(literals, self.coefficients, self.lo, self.hi, "raw sum")


@dataclass(frozen=True)
class RawConnectivity(RawRule):
    """The true literals are connected by `edges`, which are pairs of their positions."""

    edges: tuple[tuple[int, int], ...]

    def accepts_values(self, values: Sequence[bool]) -> bool:
        labels = {vertex: vertex for vertex, value in enumerate(values) if value}
        for first, second in self.edges:
            if values[first] and values[second]:
                old, new = labels[first], labels[second]
                labels = {vertex: new if item == old else item for vertex, item in labels.items()}
        return len(set(labels.values())) <= 1

    def create_constraint(self, literals: Sequence[int]) -> pw.Connectivity:
        return pw.Connectivity(literals, self.edges, "raw graph")


@dataclass(frozen=True)
class RawParity(RawRule):
    """An odd number of the literals are true, by a global constraint that no backend knows."""

    has_propagator: bool = False

    def accepts_values(self, values: Sequence[bool]) -> bool:
        return sum(values) % 2 == 1

    def create_constraint(self, literals: Sequence[int]) -> pw.GlobalConstraint:
        return (PropagatingParity if self.has_propagator else Parity)(literals, "raw parity")


class Parity(pw.GlobalConstraint):
    """An odd number of `literals` are true. It has only the required method."""

    def is_satisfied(self, true_variables: Container[int]) -> bool:
        true_count = sum(
            (pw.get_variable(literal) in true_variables) == (literal >= 0)
            for literal in self.literals
        )
        return true_count % 2 == 1


class PropagatingParity(Parity):
    """It also fixes the last unassigned literal. The literals have different variables."""

    def propagate(
        self, true_variables: Container[int], false_variables: Container[int]
    ) -> Iterator[list[int]]:
        clause, unassigned, true_count = [], [], 0
        for literal in self.literals:
            variable = pw.get_variable(literal)
            if variable in true_variables or variable in false_variables:
                clause.append(~variable if variable in true_variables else variable)
                true_count += clause[-1] != literal
            else:
                unassigned.append(literal)
        if len(unassigned) == 1:
            yield [*clause, ~unassigned[0] if true_count % 2 else unassigned[0]]
