"""Runs each task as a short trial search and, if needed, in parallel with symmetry breaking."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

import placewise as pw
from placewise.units import count_units
from placewise_native.arrays import Int64Array, SolutionBatch
from placewise_native.bitset.configuration import make_config
from placewise_native.bitset.dfs import DepthFirstSearch, Subproblem, decode_solutions
from placewise_native.bitset.split import BitsetSplit, get_nonzero_counts, make_subproblems
from placewise_native.bitset.state import OBJECTIVE_BOUND
from placewise_native.bitset.symmetry_breaking import compute_group
from placewise_native.bitset.table_builder import count_literals, iter_scopes
from placewise_native.bitset.tables import NO_OBJECTIVE_BOUND

UNIT_COUNT = 256
MIN_TRIAL_WORK = 10_000_000
TRIAL_WORK_PER_LITERAL = 4000
"""A trial does about as much work as symmetry detection would."""
MAX_RESTART_SOLUTIONS = 100
RESTART_WORK = 300_000_000
"""The additional work for restarts, if the caller needs at most MAX_RESTART_SOLUTIONS."""
WDEG_SOLUTION_THRESHOLD = 10
"""A trial that finds this many solutions indicates a large tree rather than a hard one."""


class BitsetEngine:
    """Runs one task for `search`. With `count_only`, it does not search the free variables."""

    def __init__(self, search: pw.Search, count_only: bool) -> None:
        model = search.model
        self.search, self.model = search, model
        self.free_variables = _find_free_variables(model) if count_only else []
        self.config = make_config(search, self.free_variables)
        self.root = Subproblem(self.config.tables.root)
        self.trial_work = MIN_TRIAL_WORK + TRIAL_WORK_PER_LITERAL * count_literals(model)
        self.trial_solution_count = 0

    def count_solutions(self) -> int:
        solution_counts = self._run_trial_count()
        if solution_counts is None:
            return count_units(self.search, self.make_split(UNIT_COUNT))
        return int(solution_counts.sum()) << len(self.free_variables)

    def count_by_pieces(self) -> Mapping[int, int]:
        if (solution_counts := self._run_trial_count()) is None:
            counts: dict[int, int] = self.make_split(UNIT_COUNT).count_by_pieces(self.search)
        else:
            counts = get_nonzero_counts(solution_counts)
        totals, free_count, binomial = Counter[int](), len(self.free_variables), 1
        for true_count in range(free_count + 1):  # of the free variables
            self.search.tick()
            totals.update({size + true_count: count * binomial for size, count in counts.items()})
            binomial = binomial * (free_count - true_count) // (true_count + 1)
        return totals

    def iter_batches(self) -> Iterator[SolutionBatch]:
        """Yield all solutions. Restarts may find the first `search.solution_limit` much sooner."""
        solution_limit = self.search.solution_limit or MAX_RESTART_SOLUTIONS + 1
        work = self.trial_work + (RESTART_WORK if solution_limit <= MAX_RESTART_SOLUTIONS else 0)
        frames, is_complete = self._search_with_restarts(
            min(solution_limit, MAX_RESTART_SOLUTIONS), work
        )
        self.trial_solution_count = len(frames)
        if len(frames) and (is_complete or len(frames) >= solution_limit):
            yield (first_batch := decode_solutions(self.config.tables, frames))
        else:
            first_batch = np.empty((0, 0), np.int32)
        if not is_complete:  # the caller may read past its solution_limit
            batches = self.make_split(UNIT_COUNT).iter_batches(self.search)
            yield from _exclude_solutions(batches, first_batch)

    def maximize_objective(self) -> int | None:
        """Return the optimum by sequential branch and bound, or None if there is no solution."""
        bound, best = max(self.config.objective_lower_bound, NO_OBJECTIVE_BOUND + 1), None
        dfs = DepthFirstSearch(replace(self.config, objective_lower_bound=bound), self.root)
        for frames in dfs.iter_outputs(1):
            for solution in decode_solutions(self.config.tables, frames).tolist():
                best = self.model.compute_objective(solution)
                self.search.statistics.best_objective = best
                dfs.workspace.counters[OBJECTIVE_BOUND] = best + 1
            self.search.add_statistics(nodes=dfs.pop_counts()[1])
            self.search.tick()
        return best

    def make_split(self, unit_count: int) -> BitsetSplit:
        """Detect the symmetries, and divide the search into about `unit_count` units."""
        group, free_variables = compute_group(self.search), self.free_variables
        group = group[np.isin(group[:, free_variables], free_variables).all(1)]
        # dom/wdeg helps where clues make one part of the board hard, or a lower bound exceeds 1.
        is_hard = len(group) == 1 and self.trial_solution_count < WDEG_SOLUTION_THRESHOLD
        config = replace(self.config, group=group)
        if not (is_hard or (config.tables.at_least_bounds > 1).any()):
            config = replace(config, uses_wdeg=False, failure_counts=None)
        subproblems = make_subproblems(config, unit_count, self.search.tick)
        return BitsetSplit(config, subproblems, len(free_variables))

    def _run_trial_count(self) -> Int64Array | None:
        """Return the solution counts by size, or None if `trial_work` does not suffice."""
        dfs = DepthFirstSearch(self.config, self.root)
        while not dfs.is_done and dfs.work < self.trial_work:
            self.search.tick()
            dfs.run_kernel(work_budget=self.trial_work - dfs.work)
        solution_counts, nodes = dfs.pop_counts()
        self.search.add_statistics(nodes=nodes)
        self.config = replace(self.config, failure_counts=dfs.workspace.failure_counts)
        self.trial_solution_count = int(solution_counts.sum())
        return solution_counts if dfs.is_done else None

    def _search_with_restarts(self, solution_limit: int, work: int) -> tuple[Int64Array, bool]:
        """Return up to `solution_limit` solutions' frames, and whether there are no others.

        The restarts are geometric, keep the dom/wdeg weights, and end after `work` in total.
        """
        solutions: dict[bytes, Int64Array] = {}
        tables, seed = self.config.tables, 0
        cutoff = max(MIN_TRIAL_WORK, 4 * tables.variable_count * tables.frame_words)
        while True:
            dfs = DepthFirstSearch(self.config, self.root, seed)
            while not dfs.is_done and dfs.work < cutoff and len(solutions) < solution_limit:
                self.search.tick()
                frames = dfs.run_kernel(solution_limit - len(solutions), cutoff - dfs.work)
                solutions.update((tables.slice_true(frame).tobytes(), frame) for frame in frames)
            self.search.add_statistics(nodes=dfs.pop_counts()[1])
            self.config = replace(self.config, failure_counts=dfs.workspace.failure_counts)
            work, cutoff, seed = work - cutoff, cutoff * 5 // 4, seed + 1
            if dfs.is_done or len(solutions) >= solution_limit or work <= 0:
                return np.array([*solutions.values()]), dfs.is_done


def _find_free_variables(model: pw.Model) -> list[int]:
    """Return the variables that are in no constraint and do not affect the objective bound."""
    literals = set[int]().union(*iter_scopes(model))
    if model.objective_lower_bound is not None:
        literals.update(variable for variable, weight in enumerate(model.weights or ()) if weight)
    return [
        variable
        for variable in range(model.size)
        if variable not in literals and ~variable not in literals
    ]


def _exclude_solutions(
    batches: Iterator[SolutionBatch], excluded: SolutionBatch
) -> Iterator[SolutionBatch]:
    keys = {row[row >= 0].tobytes() for row in excluded}
    for batch in batches:
        yield batch[[row[row >= 0].tobytes() not in keys for row in batch]] if keys else batch
