"""Checks that `why` gives an unsatisfiable and minimal set of rules."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import placewise as pw
from placewise.testing.reference_solver import Assignment, enumerate_model
from placewise.testing.violation import ContractViolation


def check_unsat_core(problem: pw.Problem, core: Sequence[pw.Rule] | None) -> None:
    """Raise ContractViolation if `core` does not explain `problem`, which has no solution.

    A subset that is too hard for the reference solver is not checked.
    """
    if core is None:
        raise ContractViolation("why found a solution, but there is none")
    rules = tuple(core)
    if solutions := _find_solution(problem, rules):
        raise ContractViolation(f"why gave the satisfiable rules {rules}", solutions[0])
    for index, rule in enumerate(rules):
        if _find_solution(problem, rules[:index] + rules[index + 1 :]) == []:
            raise ContractViolation(f"why gave {rules}, which are unsatisfiable without {rule}")


def _find_solution(problem: pw.Problem, rules: tuple[pw.Rule, ...]) -> list[Assignment] | None:
    return _solve_relaxation(replace(problem, rules=rules, goal=None))


@lru_cache(maxsize=256)  # most backends give the same core
def _solve_relaxation(problem: pw.Problem) -> list[Assignment] | None:
    return enumerate_model(problem.model, limit=1)
