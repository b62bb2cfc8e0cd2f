"""The interface of a solver that keeps what it has learned from one call to the next."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Self

from placewise.model.model import Constraint, Picks


class IncrementalSolver(ABC):
    """Solves one model repeatedly, with added constraints and under assumptions.

    It enforces the model's constraints, but not its objective bound. As a context manager, it
    closes itself.
    """

    @abstractmethod
    def create_selector(self) -> int:
        """Return a new variable, which can switch constraints on as an assumption."""

    @abstractmethod
    def add_constraint(self, constraint: Constraint, selector: int | None = None) -> None:
        """Enforce `constraint` in every later call, or only in those that assume `selector`.

        It is normalised, and may have defined variables. If it never holds, it has no literals.
        """

    @abstractmethod
    def solve(self, assumptions: Sequence[int] = ()) -> Picks | None:
        """Return the true placement variables of a solution under `assumptions`, or None.

        An assumption is a selector or a literal of the model.
        """

    @abstractmethod
    def get_core(self) -> Sequence[int]:
        """After `solve` returned None, return assumptions of that call that have no solution."""

    def close(self) -> None:  # noqa: B027  # optional
        """Release the solver's resources."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
