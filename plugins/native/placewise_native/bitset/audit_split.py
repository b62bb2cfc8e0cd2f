"""The work units of `bitset`, counted by the audit kernel."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain
from typing import Protocol

import numpy as np

import placewise as pw
from placewise.units import Split, Tally
from placewise_native.bitset.audit_kernel import AuditModel, AuditState, CsrLists, resume_dpll
from placewise_native.bitset.bitset_ops import BLOCK_WORDS
from placewise_native.bitset.dfs import Subproblem
from placewise_native.bitset.split import BitsetSplit
from placewise_native.bitset.tables import NO_OBJECTIVE_BOUND, NONE, PENDING_VARIABLE


class SubproblemSource(Protocol):
    """The part of `HierarchicalSplit` that an audit reads."""

    problem: pw.Problem

    def __len__(self) -> int: ...

    @property
    def root_split(self) -> BitsetSplit: ...

    def make_subproblems(self, unit: int, tick: pw.Tick) -> list[Subproblem]: ...


@dataclass(frozen=True)
class BitsetAuditSplit(Split):
    """The units of `source`, counted by the scalar kernel."""

    source: SubproblemSource

    def __len__(self) -> int:
        return len(self.source)

    def count(self, unit: int, tick: pw.Tick) -> Tally:
        subproblems = self.source.make_subproblems(unit, tick)
        solution_count = sum(self._count_solutions(subproblem, tick) for subproblem in subproblems)
        return Tally(solution_count << self.source.root_split.free_variable_count)

    @cached_property
    def _model(self) -> AuditModel:
        return _build_audit_model(self.source.problem.model)

    def _count_solutions(self, subproblem: Subproblem, tick: pw.Tick) -> int:
        config = self.source.root_split.config
        (frame, representative), size = subproblem, config.tables.variable_count
        is_unassigned, is_true = (
            np.unpackbits(bitset.astype("<i8").view(np.uint8), count=size, bitorder="little") > 0
            for bitset in (config.tables.slice_unassigned(frame), config.tables.slice_true(frame))
        )
        if (pending := frame[PENDING_VARIABLE - BLOCK_WORDS]) != NONE:
            if not is_unassigned[pending]:
                return 0
            is_true[pending] = True
        is_fixed = is_true | ~is_unassigned
        assumptions = 2 * np.flatnonzero(is_fixed) + ~is_true[is_fixed]
        group = config.group if representative != NONE else config.group[:0]
        model, state = self.source.problem.model, _create_state(self._model)
        checked = [item for item in model.global_constraints if type(item) is not pw.Connectivity]
        solution_count, is_done = 0, False
        while not is_done:
            tick()
            is_done, new_solutions = resume_dpll(
                self._model, state, assumptions, group, representative, bool(checked)
            )
            if checked and new_solutions:
                assignment = model.extend_assignment(np.flatnonzero(state.solution).tolist())
                new_solutions *= all(constraint.is_satisfied(assignment) for constraint in checked)
            solution_count, assumptions = solution_count + new_solutions, assumptions[:0]
        return solution_count


def _build_audit_model(model: pw.Model) -> AuditModel:
    flattened, bound = model.flattened, model.objective_lower_bound
    constraints: list[pw.Limit | pw.Linear] = [*flattened.limits, *flattened.linear_constraints]
    rows = [[(1, literal) for literal in constraint.literals] for constraint in flattened.limits]
    for constraint in flattened.linear_constraints:
        terms = zip(constraint.coefficients, constraint.literals, strict=True)
        rows.append(sorted(terms, reverse=True))
    occurrences: list[list[int]] = [[] for _ in range(2 * flattened.size)]
    for index, row in enumerate(rows):
        for coefficient, literal in row:
            occurrences[_encode_literal(literal)] += index, coefficient
    graphs, neighbours = [], list[list[int]]()
    for graph in model.global_constraints:
        if type(graph) is pw.Connectivity:
            graphs.append([*map(_encode_literal, graph.literals)])
            start = len(neighbours)
            neighbours += [[start + vertex for vertex in others] for others in graph.neighbours]
    return AuditModel(
        lo=np.array([constraint.lo for constraint in constraints], np.int64),
        hi=np.array([constraint.hi for constraint in constraints], np.int64),
        literals=_flatten_lists([[_encode_literal(literal) for _, literal in row] for row in rows]),
        coefficients=np.array([coefficient for row in rows for coefficient, _ in row], np.int64),
        occurrences=_flatten_lists(occurrences),
        branch_constraint_count=len(model.limits),
        weights=np.array(model.weights or [0] * model.size, np.int64),
        objective_lower_bound=NO_OBJECTIVE_BOUND if bound is None else bound,
        graphs=_flatten_lists(graphs),
        neighbours=_flatten_lists(neighbours),
    )


def _create_state(model: AuditModel) -> AuditState:
    literal_count, offsets = len(model.occurrences.offsets) - 1, model.literals.offsets
    # A running total may wrap around, but the difference of two is still exact.
    totals = np.diff(np.append(0, model.coefficients).cumsum()[offsets])
    return AuditState(
        is_true=np.zeros(literal_count, np.int64),
        true_sums=np.zeros_like(totals),
        possible_sums=totals,
        trail=np.zeros(literal_count + 2, np.int64),
        is_decision=np.zeros(literal_count + 2, np.int64),
        solution=np.zeros_like(model.weights),
        parents=np.empty_like(model.graphs.items),
    )


def _encode_literal(literal: int) -> int:
    return 2 * literal if literal >= 0 else 2 * ~literal + 1


def _flatten_lists(lists: list[list[int]]) -> CsrLists:
    offsets = np.fromiter(accumulate(map(len, lists), initial=0), np.int64)
    return CsrLists(offsets, np.fromiter(chain.from_iterable(lists), np.int64))
