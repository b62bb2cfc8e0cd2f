"""Runs the kernel on one subproblem, in calls of bounded work."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

import placewise as pw
from placewise_native.arrays import Int64Array, SolutionBatch, allocate_aligned
from placewise_native.bitset.extension.tables import Extension
from placewise_native.bitset.kernel import (
    KernelArguments,
    resume_extended_search,
    resume_search,
    unpack_bitsets,
)
from placewise_native.bitset.propagation import WEIGHT_SCALE
from placewise_native.bitset.state import DEPTH, NODES, OBJECTIVE_BOUND, RNG_STATE, WORK, Workspace
from placewise_native.bitset.tables import NONE, ModelTables

WORK_PER_CALL = 30_000_000
WORK_PER_CHECK = 300_000
"""The work that testing one solution in Python counts as."""
MAX_OUTPUT_WORDS = 2**17
INITIAL_STACK_FRAMES = 32


class Subproblem(NamedTuple):
    """The root of a subtree. See `symmetry_breaking` for `orbit_representative`."""

    frame: Int64Array
    orbit_representative: int = NONE


@dataclass(frozen=True)
class SearchConfig:
    """What the searches of all subproblems share."""

    tables: ModelTables
    objective_lower_bound: int
    group: Int64Array
    """The symmetries as permutations of the variables, the identity first."""
    uses_wdeg: bool = False
    failure_counts: Int64Array | None = None
    """The initial dom/wdeg weights, from an earlier search."""
    extension: Extension | None = None
    checked_model: pw.Model | None = None
    """A model whose global constraints the kernel cannot propagate. Python checks each solution."""


class DepthFirstSearch:
    """The resumable search of `subproblem`. A nonzero `seed` randomises the branching."""

    def __init__(self, config: SearchConfig, subproblem: Subproblem, seed: int = 0) -> None:
        tables, frame_words = config.tables, config.tables.frame_words
        self.config, self.orbit_representative = config, subproblem.orbit_representative
        if config.failure_counts is None:
            failure_counts = np.ones(tables.at_least_count, np.int64)
        else:
            failure_counts = config.failure_counts.copy()
        self.workspace = Workspace(
            counters=np.zeros(5, np.int64),
            stack=allocate_aligned(INITIAL_STACK_FRAMES * frame_words, np.int64),
            scratch=allocate_aligned(3 * frame_words, np.int64),
            gain_scratch=np.empty(tables.variable_count + tables.at_least_count + 1, np.int64),
            failure_counts=failure_counts,
            inverse_weights=WEIGHT_SCALE // failure_counts + 1,
            branch_variables=np.empty(tables.at_least_count, np.int64),
            solution_counts=np.zeros(tables.variable_count + 1, np.int64),
            output=np.empty((0, frame_words), np.int64),
            symmetries=config.group[1:].ravel(),
        )
        self.extension = config.extension and config.extension.copy_state()
        self.workspace.stack[:frame_words] = subproblem.frame
        self.workspace.counters[OBJECTIVE_BOUND] = config.objective_lower_bound
        self.workspace.counters[RNG_STATE] = seed

    @property
    def is_done(self) -> bool:
        return bool(self.workspace.counters[DEPTH] < 0)

    @property
    def work(self) -> int:
        """The deterministic measure of the time used so far."""
        return int(self.workspace.counters[WORK])

    def run_kernel(
        self, max_output: int = 0, work_budget: int = WORK_PER_CALL, outputs_children: bool = False
    ) -> Int64Array:
        """Do bounded work. Return up to `max_output` frames of solutions, or of children."""
        if (model := self.config.checked_model) is None or outputs_children:
            return self._call_kernel(max_output, work_budget, outputs_children)
        max_work, accepted = self.work + min(work_budget, WORK_PER_CALL), list[Int64Array]()
        while not self.is_done and self.work < max_work and not 0 < max_output <= len(accepted):
            previous_counts = self.workspace.solution_counts.copy()
            for frame in self._call_kernel(1, max_work - self.work, False):
                if not self._check_solution(model, frame):
                    self.workspace.solution_counts[:] = previous_counts
                elif max_output:
                    accepted.append(frame)
        return np.array(accepted, np.int64).reshape(-1, self.config.tables.frame_words)

    def iter_outputs(
        self, max_output: int = 0, outputs_children: bool = False
    ) -> Iterator[Int64Array]:
        """Yield the result of each `run_kernel` until the search is done."""
        while not self.is_done:
            yield self.run_kernel(max_output, outputs_children=outputs_children)

    def pop_counts(self) -> tuple[Int64Array, int]:
        """Return the solution counts and the node count, and reset them so that they fit int64."""
        solution_counts, counters = self.workspace.solution_counts, self.workspace.counters
        result = solution_counts.copy(), int(counters[NODES])
        solution_counts[:] = counters[NODES] = 0
        return result

    def _check_solution(self, model: pw.Model, frame: Int64Array) -> bool:
        """Return whether `frame` satisfies the global constraints, and add a cut if it does not."""
        assert self.extension
        self.workspace.counters[WORK] += WORK_PER_CHECK
        solution = decode_solutions(self.config.tables, frame[None])[0].tolist()
        assignment = model.extend_assignment(solution)
        for constraint in model.global_constraints:
            if not constraint.is_satisfied(assignment):
                self.extension.add_cut(constraint.explain(assignment))
                return False
        return True

    def _call_kernel(self, max_output: int, work_budget: int, outputs_children: bool) -> Int64Array:
        config, workspace, frame_words = self.config, self.workspace, self.config.tables.frame_words
        if workspace.counters[DEPTH] == len(workspace.stack) // frame_words - 1:
            stack = allocate_aligned(2 * len(workspace.stack), np.int64)
            stack[: len(workspace.stack)] = workspace.stack
            workspace = workspace._replace(stack=stack)
        if max_output := min(max_output, MAX_OUTPUT_WORDS // frame_words + 1):
            workspace = workspace._replace(output=np.empty((max_output, frame_words), np.int64))
        self.workspace = workspace
        arguments = KernelArguments(
            max_work=self.work + min(work_budget, WORK_PER_CALL),
            stack_frames=len(workspace.stack) // frame_words,
            max_output=max_output,
            outputs_children=outputs_children,
            uses_wdeg=config.uses_wdeg,
            orbit_representative=self.orbit_representative,
            symmetry_count=len(config.group) - 1,
        )
        kernel = resume_extended_search if self.extension else resume_search
        output_count = kernel(config.tables, workspace, self.extension, arguments)
        frames: Int64Array = workspace.output[:output_count]
        return frames


def iter_children(
    config: SearchConfig, parent: Subproblem, batch_size: int, tick: pw.Tick = lambda: None
) -> Iterator[Subproblem]:
    """Yield the subproblems that partition `parent`. A solution is its own only child."""
    for frames in DepthFirstSearch(config, parent).iter_outputs(batch_size, outputs_children=True):
        tick()
        yield from (Subproblem(frame, parent.orbit_representative) for frame in frames.copy())


def count_bits(bitsets: Int64Array) -> Int64Array:
    """Return the number of set bits in each row of `bitsets`."""
    bit_counts: Int64Array = np.bitwise_count(bitsets.view(np.uint64)).sum(1, np.int64)
    return bit_counts


def decode_solutions(tables: ModelTables, frames: Int64Array) -> SolutionBatch:
    """Return the true variables of each of `frames`."""
    bitsets = tables.slice_true(frames).copy()
    rows = np.full((len(bitsets), count_bits(bitsets).max(initial=0)), -1, np.int32)
    unpack_bitsets(bitsets, rows)
    return rows
