"""Runs a long count: plans or resumes it, counts the pending work units, and audits them."""

import warnings
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass
from itertools import chain
from os import PathLike

from placewise.backend import SingleUnitSplit, Task
from placewise.counting.audit import run_audit, select_auditor
from placewise.counting.checkpoint import Checkpoint, CheckpointSummary, format_integer
from placewise.counting.checkpoint_file import open_exclusive
from placewise.counting.planning import create_plan, restore_split
from placewise.errors import BadInput, Declined
from placewise.problem.symmetry import SymmetryOptions
from placewise.search import Search
from placewise.solver.session import SolveSession
from placewise.solver.settings import SolverSettings
from placewise.solver.symmetry_classes import count_by_burnside, get_symmetry_group
from placewise.units import Connect, Split, Workers, count_on_threads
from placewise.util.lazy import lazy_function

RESUME_SAMPLE_SIZE = 3
MIGRATION_SAMPLE_SIZE = 16


@dataclass(frozen=True)
class LongCount:
    """A query for `Solver.run_query`. The fields are the parameters of `placewise.long_count`."""

    checkpoint: str | PathLike[str] | None = None
    cluster: object = None
    audit: float | None = None
    units: int | None = None
    distinct: bool = False
    symmetry: SymmetryOptions = ()

    def __post_init__(self) -> None:
        if self.audit is not None and not 0 < self.audit <= 1:
            raise BadInput(f"audit must be a fraction in (0, 1], got {self.audit}")

    def __call__(self, session: SolveSession) -> int:
        if not (self.distinct or self.symmetry):
            return self._count_solutions(session)
        group = get_symmetry_group(session, self.symmetry)
        class_counts = count_by_burnside(
            session, group, Task.COUNT, lambda: {0: self._count_solutions(session)}
        )
        return sum(class_counts.values())

    def _count_solutions(self, session: SolveSession) -> int:
        with (
            open_exclusive(self.checkpoint) as checkpoint,
            _connect_workers(self.cluster, session.settings) as workers,
        ):
            if checkpoint.has_plan:
                plan, split = checkpoint.plan, restore_split(session, checkpoint, self.units)
            else:
                plan, split = create_plan(session, self.units)
            auditor = select_auditor(session, split) if self.audit else None
            if not checkpoint.has_plan:  # only now, so that a rejected audit leaves no file
                checkpoint.initialize(plan)

            search, summary = session.search, checkpoint.summarize()
            if not auditor:
                _reject_invalid_units(checkpoint, summary)
            search.add_solutions(summary.solution_count)
            search.add_statistics(
                nodes=summary.node_count, units=plan.units, units_resumed=summary.finished_count
            )
            if summary.pending_ranges or split.supersedes(plan.split):
                _verify_split(search, checkpoint, split, workers)
            if summary.pending_ranges:
                if isinstance(split, SingleUnitSplit) and (self.checkpoint or self.cluster):
                    warnings.warn(
                        f"backend {split.backend.name!r} counts this problem as one unit, "
                        "which cannot be distributed or resumed part-way",
                        stacklevel=2,
                    )
                _count_pending_units(search, checkpoint, split, workers, summary)

            if auditor and self.audit:
                indices = (index for index in summary.invalid_indices if 0 <= index < plan.units)
                invalid_units = set(map(checkpoint.get_unit, indices))
                run_audit(session, checkpoint, auditor, workers, self.audit, invalid_units)
            return _read_total(checkpoint)


def _connect_workers(cluster: object, settings: SolverSettings) -> AbstractContextManager[Workers]:
    """Return the workers of the first executor that accepts `cluster`, or threads for None."""
    if cluster is None:
        return nullcontext(count_on_threads)
    reasons = []
    for executor in settings.registry.executors.values():
        connect: Connect = lazy_function(executor.function)
        try:
            return connect(cluster, settings.jobs)
        except Declined as error:
            reasons.append(f"{executor.name} declines: {error}")
    reason = "; ".join(reasons) or "no executor is installed"
    raise BadInput(f"cannot use cluster={cluster!r}; {reason}")


def _verify_split(search: Search, checkpoint: Checkpoint, split: Split, workers: Workers) -> None:
    """Recount some finished units, in case the split has changed but its identity has not.

    A checkpoint with a superseded identity is migrated after a larger sample.
    """
    is_migration = split.supersedes(checkpoint.plan.split)
    sample_size = MIGRATION_SAMPLE_SIZE if is_migration else RESUME_SAMPLE_SIZE
    stored = {record.unit: record for record in checkpoint.sample_finished_units(sample_size)}
    # Zero solutions prove little, and a migration has no identity to rely on.
    compares_nodes = is_migration and not any(record.solutions for record in stored.values())
    field = "nodes" if compares_nodes else "solutions"
    with closing(workers(search, split, iter(stored))) as batches:
        for recount in chain.from_iterable(batches):
            expected, actual = getattr(stored[recount.unit], field), getattr(recount, field)
            if actual != expected:
                raise BadInput(
                    f"{checkpoint.name} has a different split, or a wrong count: unit "
                    f"{recount.unit} has {format_integer(expected)} {field}, but a recount gives "
                    f"{format_integer(actual)}"
                )
    if is_migration:
        checkpoint.set_split_identity(split.identity)


def _count_pending_units(
    search: Search,
    checkpoint: Checkpoint,
    split: Split,
    workers: Workers,
    summary: CheckpointSummary,
) -> None:
    finished_count = summary.finished_count
    checkpoint.start_session()
    try:
        with closing(workers(search, split, checkpoint.iter_pending_units(summary))) as batches:
            for batch in batches:
                checkpoint.add_units(batch)
                finished_count += len(batch)
                search.add_solutions(sum(record.solutions for record in batch))
                search.add_statistics(nodes=sum(record.nodes for record in batch))
                search.progress(finished_count / len(split))
    finally:
        checkpoint.commit()


def _read_total(checkpoint: Checkpoint) -> int:
    """Return the sum of the stored units, so that the answer is exactly what the file holds."""
    summary = checkpoint.summarize()
    _reject_invalid_units(checkpoint, summary)
    if summary.finished_count < checkpoint.plan.units:
        raise BadInput(f"{checkpoint.name} lost units while in use; run the same command again")
    return summary.solution_count


def _reject_invalid_units(checkpoint: Checkpoint, summary: CheckpointSummary) -> None:
    if summary.invalid_indices:
        raise BadInput(
            f"{checkpoint.describe_invalid_units(summary)}. Run `placewise checkpoint "
            f"{checkpoint.name} --forget-doubted`, then the same command to recount only those"
        )
