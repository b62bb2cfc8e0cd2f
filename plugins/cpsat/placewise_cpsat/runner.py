"""Runs CP-SAT on a thread, so that its solutions can be read lazily and it can be interrupted."""

import atexit
from collections.abc import Callable, Generator
from contextlib import suppress
from queue import Empty, Queue, ShutDown
from threading import Thread

from ortools.sat.python import cp_model

import placewise as pw

POLL_SECONDS = 0.05
QUEUE_CAPACITY = 256
MAX_SMALL_MODEL_VARIABLES = 64
"""Up to this size, simplifying a model takes longer than it saves."""
MAX_PRESOLVE_SUM = 2**30
"""One presolve step of OR-Tools 9.15 adds coefficients in 32 bits, and then loses solutions."""

type SolutionReader[Value] = Callable[[cp_model.CpSolverSolutionCallback], Value | None]
"""Runs on the solver's thread at each solution, and returns the value to yield, if any."""


class SolverRunner[Value](cp_model.CpSolverSolutionCallback):
    """One call of `CpSolver.solve` on a daemon thread, which feeds a bounded queue."""

    def __init__(
        self, search: pw.Search, model: cp_model.CpModel, read_solution: SolutionReader[Value]
    ) -> None:
        super().__init__()
        self.search, self.model, self.read_solution = search, model, read_solution
        self.solver = cp_model.CpSolver()
        parameters = self.solver.parameters
        parameters.catch_sigint_signal = False  # otherwise it swallows Ctrl-C
        if len(model.proto.variables) <= MAX_SMALL_MODEL_VARIABLES:
            parameters.cp_model_presolve = parameters.use_sat_inprocessing = False
            parameters.symmetry_level = parameters.cp_model_probing_level = 0
        elif _get_max_sum(search.model) > MAX_PRESOLVE_SUM:
            parameters.presolve_inclusion_work_limit = 0
        self.queue: Queue[Value | None] = Queue(QUEUE_CAPACITY)  # None marks the end
        self.thread = Thread(target=self._solve, daemon=True)
        self.status = cp_model.UNKNOWN

    def iter_values(self) -> Generator[Value]:
        """Yield the values of `read_solution`. Raise Incomplete if the solver stops early."""
        atexit.register(self._cancel)  # a solver that is still running at exit aborts the process
        self.thread.start()
        try:
            while (value := self._dequeue()) is not None:
                yield value
        finally:
            self._cancel()
            atexit.unregister(self._cancel)
            with suppress(RuntimeError):  # there are no statistics if it failed to start
                self.search.add_statistics(
                    nodes=self.solver.num_branches, conflicts=self.solver.num_conflicts
                )
        if self.status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
            raise pw.Incomplete(f"CP-SAT stopped with status {self.status.name}")

    def on_solution_callback(self) -> None:
        if (value := self.read_solution(self)) is not None:
            self._enqueue(value)

    def _solve(self) -> None:
        try:
            self.status = self.solver.solve(self.model, self)
        finally:
            self._enqueue(None)

    def _enqueue(self, value: Value | None) -> None:
        with suppress(ShutDown):
            self.queue.put(value)

    def _dequeue(self) -> Value | None:
        while True:
            self.search.tick()
            with suppress(Empty):
                return self.queue.get(timeout=POLL_SECONDS)

    def _cancel(self) -> None:
        self.queue.shutdown()
        while self.thread.is_alive():  # stop_search() is lost if it precedes the start of solve()
            self.solver.stop_search()
            self.thread.join(POLL_SECONDS / 10)


def _get_max_sum(model: pw.Model) -> int:
    """Return the largest total of the coefficients of one constraint, definition or objective."""
    rows = [constraint.coefficients for constraint in model.linear_constraints]
    rows += [definition.coefficients for definition in model.definitions]
    return max([sum(map(abs, model.weights or ())), *map(sum, rows)])
