"""One MiniCard instance, which keeps its learned clauses and its cuts from one call to the next."""

from bisect import bisect_left
from collections.abc import Container, Sequence
from itertools import chain

from pysat.solvers import Solver

import placewise as pw
from placewise_sat.encoding import Encoder, convert_literals

MAX_CONFLICTS_WITHOUT_THREAD = 1000
POLL_SECONDS = 0.05

type Cut = list[int]
"""A clause of SAT literals that a global constraint implies."""


class SatSolver(pw.IncrementalSolver):
    """Solves `model`, and enforces its global constraints by lazy cuts.

    It starts with the `cuts` of earlier solvers of the same model, and appends its own.
    """

    def __init__(self, search: pw.Search, model: pw.Model, cuts: list[Cut] | None = None) -> None:
        self.search, self.model, self.cuts = search, model, [] if cuts is None else cuts
        # Gluecard has native at-most constraints too, but it stops only at a restart, which may
        # be minutes away.
        self.solver = Solver("minicard")
        self.encoder = Encoder(self.solver, model.variable_count, search.tick)
        self.global_constraints: dict[int | None, list[pw.GlobalConstraint]] = {}
        """By selector."""
        for limit in model.limits:
            search.tick()
            self.encoder.add_limit(limit)
        for definition in model.definitions:
            search.tick()
            self.encoder.add_definition(definition)
        for constraint in chain[pw.Constraint](model.linear_constraints, model.global_constraints):
            self.add_constraint(constraint)
        for cut in self.cuts:
            self.solver.add_clause(cut)

    def create_selector(self) -> int:
        return self.encoder.formula.create_variable() - 1

    def add_constraint(self, constraint: pw.Constraint, selector: int | None = None) -> None:
        self.search.tick()
        guards = [] if selector is None else [selector + 1]
        if isinstance(constraint, pw.GlobalConstraint):
            self.global_constraints.setdefault(selector, []).append(constraint)
        elif isinstance(constraint, pw.Linear):
            self.encoder.add_linear(constraint, guards)
        else:
            literals, lo, hi, *_ = constraint
            self.encoder.add_linear(pw.Linear(literals, [1] * len(literals), lo, hi), guards)

    def exclude_solution(self, solution: Container[int]) -> None:
        """Add the blocking clause of the true placement variables `solution`."""
        variables = range(self.model.size)
        self.solver.add_clause([~index if index in solution else index + 1 for index in variables])

    def solve(self, assumptions: Sequence[int] = ()) -> pw.Picks | None:
        if assumptions:  # saved phases would switch on the selectors of the last call
            self.solver.set_phases(list(range(-self.encoder.formula.variable_count, 0)))
        while self._is_satisfiable(convert_literals(assumptions)):
            # The variables that no constraint names may be missing. They count as false.
            values = self.solver.get_model()[: self.model.variable_count]
            true_variables = [literal - 1 for literal in values if literal > 0]
            if not (self.global_constraints and self._add_cuts(set(true_variables), assumptions)):
                return true_variables[: bisect_left(true_variables, self.model.size)]
        return None

    def get_core(self) -> Sequence[int]:
        # PySAT returns None if the clauses alone are unsatisfiable.
        return [literal - 1 if literal > 0 else literal for literal in self.solver.get_core() or ()]

    def close(self) -> None:
        if statistics := self.solver.accum_stats():
            self.search.add_statistics(nodes=statistics["decisions"])
        self.solver.delete()

    def _is_satisfiable(self, assumptions: list[int]) -> bool:
        self.search.tick()
        self.solver.clear_interrupt()
        self.solver.conf_budget(MAX_CONFLICTS_WITHOUT_THREAD)
        status = self.solver.solve_limited(assumptions, expect_interrupt=True)
        return bool(self._solve_on_thread(assumptions) if status is None else status)

    def _solve_on_thread(self, assumptions: list[int]) -> object:
        """Solve in one interruptible call. Many short calls would each shrink the learned set."""
        from concurrent.futures import ThreadPoolExecutor, wait

        self.solver.conf_budget(-1)
        with ThreadPoolExecutor(1) as executor:
            try:
                future = executor.submit(self.solver.solve_limited, assumptions, True)
                while not wait([future], POLL_SECONDS).done:
                    self.search.tick()
            finally:
                self.solver.interrupt()
        return future.result()

    def _add_cuts(self, true_variables: set[int], assumptions: Sequence[int]) -> bool:
        """Add a cut for each active global constraint that is violated. Return whether any is."""
        initial_count = len(self.cuts)
        for selector, constraints in self.global_constraints.items():
            if selector is None or selector in assumptions:
                unless = [] if selector is None else [~selector]
                for clause in pw.find_cuts(constraints, true_variables):
                    self.cuts.append(cut := unless + convert_literals(clause))
                    self.solver.add_clause(cut)
        return len(self.cuts) > initial_count
