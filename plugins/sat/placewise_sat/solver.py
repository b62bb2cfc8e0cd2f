"""Enumerates solutions by incremental SAT solving, with a blocking clause for each solution.

A blocking clause has only placement variables, so no solution repeats.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

import placewise as pw
from placewise_sat.incremental import Cut, SatSolver

MAX_BLOCKING_CLAUSES = 500
"""Each blocking clause slows the solver, so a subproblem with this many is split in two."""

type TrueVariables = frozenset[int]


def iter_solutions(search: pw.Search) -> Iterator[pw.Picks]:
    """Yield the true variables of each solution."""
    # Each subproblem is its fixed literals, and those of its solutions that have been yielded.
    subproblems: list[tuple[list[int], list[TrueVariables]]] = [([], [])]
    cuts: list[Cut] = []
    while subproblems:
        fixed_literals, blocked = subproblems.pop()
        for solution in _solve_subproblem(search, fixed_literals, blocked, cuts):
            yield sorted(solution)
            blocked.append(solution)
            if len(blocked) >= MAX_BLOCKING_CLAUSES:
                pivot = _select_pivot(blocked)
                subproblems += [
                    ([*fixed_literals, ~pivot], [other for other in blocked if pivot not in other]),
                    ([*fixed_literals, pivot], [other for other in blocked if pivot in other]),
                ]
                break


def _select_pivot(solutions: list[TrueVariables]) -> int:
    """Return the variable that divides `solutions` most evenly."""
    true_counts = Counter(chain.from_iterable(solutions))
    return min(true_counts, key=lambda variable: abs(2 * true_counts[variable] - len(solutions)))


def _solve_subproblem(
    search: pw.Search, fixed_literals: list[int], blocked: list[TrueVariables], cuts: list[Cut]
) -> Iterator[TrueVariables]:
    """Yield the solutions that satisfy `fixed_literals` and are not in `blocked`."""
    model = search.model
    with SatSolver(search, model, cuts) as solver:
        if model.objective_constraint:
            solver.add_constraint(model.objective_constraint)
        for literal in fixed_literals:
            solver.add_constraint(pw.Limit([literal], 1, 1))
        for solution in blocked:
            solver.exclude_solution(solution)
        while (true_variables := solver.solve()) is not None:
            yield (solution := frozenset(true_variables))
            solver.exclude_solution(solution)
