"""Decides which subsets of a problem's rules have a solution, with one incremental solver."""

from collections.abc import Sequence
from typing import Self

from placewise.backend import Backend
from placewise.errors import Declined
from placewise.model.constraint import Limit
from placewise.model.model import Constraint
from placewise.model.presolve import Encoding, presolve
from placewise.problem.definitions import DefinitionTable
from placewise.problem.encoding import encode_rule
from placewise.problem.problem import OnePerCell, Rule
from placewise.search import Search


class RuleOracle:
    """Gives each of `rules` a selector, so that one solver serves every subset.

    As a context manager, it closes the solver. The constructor raises Declined if `backend` has no
    incremental solver for the rules.
    """

    def __init__(self, backend: Backend, search: Search, rules: Sequence[Rule]) -> None:
        choices = search.problem.choices
        table = DefinitionTable(len(choices), search.tick)
        view, self._size = choices.with_definition_table(table), len(choices)
        self._encodings = {id(rule): encode_rule(rule, view) for rule in rules}
        self._background = Encoding(encode_rule(OnePerCell(), view), table.definitions)
        everything = [item for constraints in self._encodings.values() for item in constraints]
        whole = presolve(self._size, Encoding(everything, table.definitions))
        solver = None
        if whole.relax(backend.constraint_types) is whole:
            model = presolve(self._size, self._background)
            solver = backend.create_incremental_solver(search, model)
        if solver is None:
            raise Declined("it has no incremental solver for these rules")
        self._solver = solver
        self._selectors: dict[object, int] = {}
        """By the id of a rule, or the literals and bounds of a constraint from presolve."""
        self._cores: list[set[int]] = []

    def is_satisfiable(self, rules: Sequence[Rule]) -> bool:
        """Return whether `rules`, which are among the oracle's, have a common solution."""
        constraints = [item for rule in rules for item in self._encodings[id(rule)]]
        encoding = Encoding([*constraints, *self._background.constraints], ())
        # Presolve adds counting arguments, such as pigeonholes, which resolution cannot find.
        limits = presolve(self._size, encoding).limits
        if limits and not limits[0].literals:
            return False
        stated = {limit[:3] for limit in encoding.limits}
        assumptions = {self._get_selector(id(rule), self._encodings[id(rule)]) for rule in rules}
        for limit in limits:
            if limit[:3] not in stated:
                assumptions.add(self._get_selector(limit[:3], [limit]))
        if any(core <= assumptions for core in self._cores):
            return False
        if self._solver.solve(sorted(assumptions)) is not None:
            return True
        self._cores.append(set(self._solver.get_core()))
        return False

    def _get_selector(self, key: object, constraints: Sequence[Constraint]) -> int:
        if key not in self._selectors:
            selector = self._selectors[key] = self._solver.create_selector()
            for constraint in constraints:
                is_trivial = (
                    isinstance(constraint, Limit)
                    and constraint.lo == 0
                    and constraint.hi == len(constraint.literals)
                )
                if not is_trivial:
                    self._solver.add_constraint(constraint, selector)
        return self._selectors[key]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._solver.close()
