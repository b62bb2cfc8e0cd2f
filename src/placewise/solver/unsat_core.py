"""Explains why a problem has no solution."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from placewise.backend import Backend, Task, is_incremental
from placewise.errors import Declined, TooLarge
from placewise.problem.problem import Problem, Rule
from placewise.search import Search
from placewise.solver.rule_oracle import RuleOracle
from placewise.solver.session import SolveSession


def find_unsat_core(session: SolveSession) -> list[Rule] | None:
    """Return a minimal unsatisfiable set of rules, or None if the problem has a solution.

    It minimises first over whole rules and then over their decompositions. The result depends only
    on which sets are satisfiable, so it is the same on every backend.
    """
    problem = session.problem

    def relax(rules: list[Rule]) -> Problem:
        return replace(problem, rules=tuple(rules), goal=None)

    def is_satisfiable(rules: list[Rule]) -> bool:
        return session.solve_subproblem(Task.FIND, relax(rules)) is not None

    def minimize(rules: list[Rule]) -> list[Rule]:
        if len(rules) > 1 and is_incremental(backend):
            search = Search(relax(rules), session.search.jobs, session.search.deadline)
            with suppress(Declined, TooLarge), RuleOracle(backend, search, rules) as oracle:
                return _run_quickxplain(oracle.is_satisfiable, [], rules)
        return _run_quickxplain(is_satisfiable, [], rules)

    backend, solution = session.solve_subproblem(Task.FIND, relax(list(problem.rules)), _find)
    if solution is not None:
        return None
    core = minimize(list(problem.rules))
    decompositions = sorted((list(rule.decompose(problem)) for rule in core), key=len)
    return minimize(list(chain.from_iterable(decompositions)))


def _find(backend: Backend, search: Search) -> tuple[Backend, object]:
    return backend, backend.find(search)


def _run_quickxplain(
    is_satisfiable: Callable[[list[Rule]], bool],
    background: list[Rule],
    candidates: list[Rule],
    has_grown: bool = False,
) -> list[Rule]:
    """Return a minimal subset of `candidates` that is unsatisfiable with `background`.

    This is QuickXplain (Junker, 2004).
    """
    if has_grown and not is_satisfiable(background):
        return []
    if len(candidates) <= 1:
        return candidates
    first, second = candidates[: len(candidates) // 2], candidates[len(candidates) // 2 :]
    second_core = _run_quickxplain(is_satisfiable, background + first, second, True)
    first_core = _run_quickxplain(
        is_satisfiable, background + second_core, first, bool(second_core)
    )
    return first_core + second_core
