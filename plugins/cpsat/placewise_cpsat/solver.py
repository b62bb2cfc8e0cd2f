"""The tasks of the backend. CP-SAT has no lazy constraints, so it is restarted to add cuts."""

from collections.abc import Generator, Iterable
from contextlib import closing
from math import floor

from ortools.sat.python import cp_model

import placewise as pw
from placewise_cpsat.connectivity import add_connectivity
from placewise_cpsat.encoding import add_clause, encode_model, encode_objective
from placewise_cpsat.runner import SolutionReader, SolverRunner

MAX_FIXED_SEARCH_VARIABLES = 256
MAX_VARIABLES_WITHOUT_LP = 36
"""Up to this size, the LP slows an enumeration at the objective bound more than it prunes."""
RESTART_COST = 50
"""The fixed cost of a restart, in rejected assignments."""
MAX_REMEMBERED_SOLUTIONS = 100_000
"""A restart repeats the solutions so far. After this many, the enumeration only filters."""


def iter_solutions(search: pw.Search) -> Generator[pw.Picks]:
    """Yield the true placement variables of each solution."""
    encoded, model = encode_model(search), search.model
    lazy_constraints = list(model.global_constraints)
    if search.solution_limit == 1:
        lazy_constraints = _encode_global_constraints(encoded, search)
    if lazy_constraints:
        return _enumerate_with_cuts(encoded, search)
    return _enumerate(encoded, search, _make_reader(model.size), search.solution_limit != 1)


def count_solutions(search: pw.Search) -> int:
    """Return the number of solutions, without reading their values if possible."""
    solution_count = 0

    def increment_count(_: object) -> None:
        nonlocal solution_count
        solution_count += 1

    try:
        if search.model.global_constraints:
            for solution in _enumerate_with_cuts(encode_model(search), search):
                increment_count(solution)
        else:
            list(_enumerate(encode_model(search), search, increment_count))
    finally:
        search.add_solutions(solution_count)
    return solution_count


def maximize_objective(search: pw.Search) -> int | None:
    """Return the maximum objective value, or None if the model is infeasible."""
    encoded, model, statistics = encode_model(search), search.model, search.statistics
    objective = encode_objective(encoded, model.weights or ())
    encoded.maximize(objective)
    lazy_constraints = _encode_global_constraints(encoded, search)
    best_objective = None

    def record_bound(bound: float) -> None:
        # It bounds a relaxation of the model, and so the model itself.
        previous = statistics.objective_upper_bound
        if previous is None or bound < previous:
            statistics.objective_upper_bound = floor(bound)

    while True:
        runner = SolverRunner(search, encoded, _make_reader(model.variable_count))
        runner.solver.best_bound_callback = record_bound
        parameters = runner.solver.parameters
        parameters.num_workers = search.jobs
        parameters.linearization_level = 2  # below that, the LP omits covering constraints
        parameters.extra_subsolvers.append("max_lp")  # the same setting for several workers
        cuts, is_last_rejected = [], False
        with closing(runner.iter_values()) as assignments:
            for assignment in assignments:
                new_cuts = list(pw.find_cuts(lazy_constraints, set(assignment)))
                cuts += new_cuts
                if not (is_last_rejected := bool(new_cuts)):
                    value = model.compute_objective(_select_placements(model, assignment))
                    best_objective = max(value, value if best_objective is None else best_objective)
                    statistics.best_objective = best_objective
        if not is_last_rejected:  # the relaxation is infeasible, or its optimum is a solution
            return best_objective
        for cut in cuts:
            add_clause(encoded, cut)
        if best_objective is not None:  # not strict, so that the bounds stay those of the model
            encoded.add(objective >= best_objective)


def _encode_global_constraints(
    encoded: cp_model.CpModel, search: pw.Search
) -> list[pw.GlobalConstraint]:
    """Add the global constraints that have an exact encoding, and return the others."""
    lazy_constraints = []
    for constraint in search.model.global_constraints:
        if type(constraint) is pw.Connectivity:  # a subclass may have another meaning
            add_connectivity(encoded, constraint, search.tick)
        else:
            lazy_constraints.append(constraint)
    return lazy_constraints


def _enumerate_with_cuts(encoded: cp_model.CpModel, search: pw.Search) -> Generator[pw.Picks]:
    """Filter by the global constraints, and restart with their cuts when most are rejected."""
    model, yielded, cut_count = search.model, set[tuple[int, ...]](), 0
    while True:
        cuts, rejection_count = set[tuple[int, ...]](), 0
        with closing(_enumerate(encoded, search, _make_reader(model.variable_count))) as candidates:
            for assignment in candidates:
                can_restart = len(yielded) < MAX_REMEMBERED_SOLUTIONS
                if new_cuts := list(pw.find_cuts(model.global_constraints, set(assignment))):
                    if can_restart:
                        cuts.update(new_cuts)
                        rejection_count += 1
                        # A restart takes time for each solution that it repeats, and for each cut.
                        if rejection_count > RESTART_COST + len(yielded) + cut_count // 8:
                            break
                elif (solution := _select_placements(model, assignment)) not in yielded:
                    if can_restart:
                        yielded.add(solution)
                    yield solution
            else:
                return
        cut_count += len(cuts)
        for cut in cuts:
            add_clause(encoded, cut)


def _enumerate[Value](
    encoded: cp_model.CpModel,
    search: pw.Search,
    read_solution: SolutionReader[Value],
    is_exhaustive: bool = True,
) -> Generator[Value]:
    runner, size = SolverRunner(search, encoded, read_solution), search.model.size
    parameters = runner.solver.parameters
    parameters.num_workers = 1  # with more, CP-SAT loses solutions and still reports OPTIMAL
    parameters.enumerate_all_solutions = is_exhaustive
    has_lp = search.problem.goal is not None and size > MAX_VARIABLES_WITHOUT_LP
    parameters.linearization_level = 2 if has_lp else 0
    if search.solution_limit is None and size <= MAX_FIXED_SEARCH_VARIABLES:
        # Faster to exhaust a small model, but far slower to the first solution of a large one.
        parameters.search_branching = cp_model.FIXED_SEARCH
    return runner.iter_values()


def _make_reader(variable_count: int) -> SolutionReader[list[int]]:
    """Return a reader of the true variables below `variable_count`."""
    variables = range(variable_count)
    # SolutionBooleanValue reads a solution five times faster than value().
    return lambda callback: list(filter(callback.SolutionBooleanValue, variables))


def _select_placements(model: pw.Model, true_variables: Iterable[int]) -> tuple[int, ...]:
    return tuple([variable for variable in true_variables if variable < model.size])
