"""Counts and enumerates solutions up to symmetry."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from placewise.backend import Backend, Task, counts_by_enumeration
from placewise.problem.problem import Solution
from placewise.problem.symmetry import (
    Permutation,
    SymmetryOptions,
    compute_symmetry_group,
    is_lex_leader,
    iter_conjugacy_classes,
)
from placewise.search import Search
from placewise.solver.session import SolveSession

type Counts = Mapping[int, int]
"""A count for each number of pieces. For Task.COUNT the total is under one key."""


def get_symmetry_group(session: SolveSession, symmetry: SymmetryOptions) -> list[Permutation]:
    """Return the problem's symmetry group, and record its order in the statistics."""
    group = compute_symmetry_group(session.problem, symmetry or (), session.search.tick)
    session.search.add_statistics(symmetries=len(group))
    return group


def iter_representatives(
    session: SolveSession, symmetry: SymmetryOptions, solution_limit: int | None
) -> Iterator[Solution]:
    """Yield the lexicographically least solution of each orbit."""
    group, solutions = get_symmetry_group(session, symmetry), session.iter_solutions(solution_limit)
    return (solution for solution in solutions if is_lex_leader(solution.true_variables, group))


def count_classes(session: SolveSession, symmetry: SymmetryOptions, task: Task) -> Counts:
    """Return the number of orbits, for `task` COUNT or BY_PIECES."""
    group = get_symmetry_group(session, symmetry)

    def count_orbits(backend: Backend, search: Search) -> Counts:
        if counts_by_enumeration(backend):  # one pass is then faster than Burnside's lemma
            solutions = backend.iter_solutions(search)
            return Counter(len(member) for member in solutions if is_lex_leader(member, group))
        count = backend.count if task is Task.COUNT else backend.by_pieces
        return count_by_burnside(session, group, task, lambda: _to_counts(task, count(search)))

    return session.run_task(task, session.optimal_problem, count_orbits) or {}


def count_by_burnside(
    session: SolveSession, group: list[Permutation], task: Task, count_all: Callable[[], Counts]
) -> Counts:
    """Return the number of orbits: the mean number of solutions that an element of `group` fixes.

    `count_all` counts all solutions, which is the term of the identity, `group[0]`.
    """
    from placewise.rules.symmetric import InvariantUnder

    try:
        fixed_counts = Counter(count_all())
    finally:
        session.search.statistics.solution_count = 0  # it counts solutions, not orbits
    if (problem := session.optimal_problem) is None:
        return {}
    for permutation, class_size in iter_conjugacy_classes(group[1:], session.search.tick):
        answer = session.solve_subproblem(task, problem.with_rules(InvariantUnder(permutation)))
        for piece_count, count in _to_counts(task, answer).items():
            fixed_counts[piece_count] += class_size * count
    if any(count % len(group) for count in fixed_counts.values()):
        raise RuntimeError(
            f"a backend miscounted: {fixed_counts} is not divisible by the group order {len(group)}"
        )
    return {piece_count: count // len(group) for piece_count, count in fixed_counts.items()}


def _to_counts(task: Task, answer: Any) -> Counts:
    return {0: answer} if task is Task.COUNT else answer
