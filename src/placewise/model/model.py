"""The input of a backend: Boolean variables, constraints and a linear objective."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

from placewise.model.constraint import Limit, get_variable
from placewise.model.definition import Definition, extend_assignment
from placewise.model.global_constraint import GlobalConstraint
from placewise.model.linear import Linear, normalize_linear, to_linear

Picks = Sequence[int]
"""A solution as a backend gives it: the indices of its true variables, in any order."""

type Constraint = Limit | Linear | GlobalConstraint

ALL_CONSTRAINT_TYPES: frozenset[type] = frozenset({Limit, Linear, Definition, GlobalConstraint})
"""The `constraint_types` of a backend that supports every model."""


@dataclass(frozen=True)
class Model:
    """A Boolean model. Each assignment that satisfies its constraints is exactly one solution.

    `size`, `limits` and the objective alone are a relaxation, which every backend can solve.

    Attributes:
        size: The number of placement variables, which are 0 to `size` - 1.
        limits: The cardinality constraints on those. None has a variable twice, and
            0 <= lo <= hi <= len(literals), except that an unsatisfiable one has no literals and
            lo = hi = 1.
        weights: The objective coefficient of each placement variable, or None. The objective is
            maximised.
        objective_lower_bound: If not None, solutions with a lower objective value are excluded.
        definitions: The defined variables, which are numbered from `size`.
        linear_constraints: The constraints with a coefficient above 1 or with a defined variable.
            None has a variable twice, and 0 <= lo <= hi <= sum(coefficients).
        global_constraints: The constraints that are tested by code.
    """

    size: int
    limits: tuple[Limit, ...]
    weights: tuple[int, ...] | None = None
    objective_lower_bound: int | None = None
    definitions: tuple[Definition, ...] = ()
    linear_constraints: tuple[Linear, ...] = ()
    global_constraints: tuple[GlobalConstraint, ...] = ()

    @property
    def variable_count(self) -> int:
        """The number of variables, including the defined ones."""
        return self.size + len(self.definitions)

    @property
    def is_extended(self) -> bool:
        """Whether the model has more than `limits` and the objective."""
        return bool(self.definitions or self.linear_constraints or self.global_constraints)

    @property
    def has_unit_weights(self) -> bool:
        """Whether every weight is -1, 0 or 1. The objective bound is then one of `limits`."""
        return all(abs(weight) <= 1 for weight in self.weights or ())

    @cached_property
    def objective_constraint(self) -> Linear | None:
        """The objective bound, normalised; None if there is none, or it is one of `limits`.

        If no assignment reaches the bound, it has no literals and lo > hi.
        """
        if self.weights is None or self.objective_lower_bound is None or self.has_unit_weights:
            return None
        maximum = sum(map(abs, self.weights))
        bound = Linear(range(self.size), self.weights, self.objective_lower_bound, maximum)
        return to_linear(normalize_linear(bound._replace(label="the goal")))

    def compute_objective(self, true_variables: Iterable[int]) -> int:
        """Return the sum of the weights of `true_variables`; 0 without an objective."""
        return sum(map(self.weights.__getitem__, true_variables)) if self.weights else 0

    def extend_assignment(self, true_variables: Iterable[int]) -> set[int]:
        """Return the true placement variables, with the defined variables that they make true."""
        return extend_assignment(true_variables, self.definitions)

    def find_violated(self, true_variables: Iterable[int]) -> Constraint | None:
        """Return a constraint that the true placement variables violate, or None."""
        assignment = self.extend_assignment(true_variables)
        constraints = chain[Constraint](
            self.limits, self.linear_constraints, self.global_constraints
        )
        return next((item for item in constraints if not item.holds(assignment)), None)

    @cached_property
    def limits_of(self) -> list[list[int]]:
        """The occurrence lists: `limits_of[literal]` has the indices of its `limits`.

        A negated literal is a negative index, so it counts from the end.
        """
        occurrences: list[list[int]] = [[] for _ in range(2 * self.size)]
        for index, constraint in enumerate(self.limits):
            for literal in constraint.literals:
                occurrences[literal].append(index)
        return occurrences

    @property
    def flattened(self) -> Model:
        """An equivalent model in which constraints tie the defined variables to their values.

        Its `size` is `variable_count`, and it has no `definitions`. Its solutions, without their
        variables from this model's `size` on, are this model's, once each.
        """
        return self._flattened if self.definitions else self

    @cached_property
    def _flattened(self) -> Model:
        constraints = [normalize_linear(item, item.rule) for item in self.linear_constraints]
        for definition in self.definitions:
            constraints += definition.to_constraints()
        return replace(
            self,
            size=self.variable_count,
            limits=(*self.limits, *(item for item in constraints if isinstance(item, Limit))),
            weights=None if self.weights is None else self.weights + (0,) * len(self.definitions),
            definitions=(),
            linear_constraints=tuple(item for item in constraints if isinstance(item, Linear)),
        )

    def relax(self, constraint_types: Collection[type]) -> Model:
        """Return the part of the model that has only `constraint_types`, or the model itself."""
        types = tuple(constraint_types)
        definitions = self.definitions if Definition in types and Linear in types else ()

        def is_kept(constraint: Linear | GlobalConstraint) -> bool:
            last_variable = max(map(get_variable, constraint.literals), default=-1)
            return isinstance(constraint, types) and last_variable < self.size + len(definitions)

        relaxation = replace(
            self,
            definitions=definitions,
            linear_constraints=tuple(filter(is_kept, self.linear_constraints)),
            global_constraints=tuple(filter(is_kept, self.global_constraints)),
        )
        return self if relaxation == self else relaxation
