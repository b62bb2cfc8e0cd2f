"""Recounts a random sample of the work units with an independent algorithm."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain
from math import ceil
from random import Random
from typing import NamedTuple

from placewise.backend import Backend, Task, count_subproblem
from placewise.counting.checkpoint import MAX_LISTED_UNITS, Checkpoint, format_integer
from placewise.errors import AuditFailed, BadInput, Declined, Incomplete
from placewise.solver.result import AuditDifference, AuditReport
from placewise.solver.selection import BackendSelector
from placewise.solver.session import SolveSession
from placewise.units import Split, Tally, Workers
from placewise.util.cancellation import Tick
from placewise.util.text import format_count


class Auditor(NamedTuple):
    """An independent algorithm, as a split with the same units as the audited one."""

    name: str
    split: Split


@dataclass(frozen=True)
class _SubproblemSplit(Split):
    """The units of `split`, each counted by `backend` as a problem of its own."""

    backend: Backend
    split: Split

    def __len__(self) -> int:
        return len(self.split)

    def count(self, unit: int, tick: Tick) -> Tally:
        problem = self.split.as_problem(unit)
        assert problem
        try:
            return count_subproblem(self.backend, problem, tick)
        except Declined as error:
            raise Incomplete(f"{self.backend.name} cannot audit unit {unit}: {error}") from None


def select_auditor(session: SolveSession, split: Split) -> Auditor:
    """Return the fastest other backend for the units of `split`, or else `split.twin()`.

    Raise BadInput if there is neither.
    """
    audited_name, reason = session.result.backend, "its units have no second algorithm"
    if (problem := split.as_problem(len(split) // 2)) is not None:
        others = [other for other in session.settings.all_backends if other.name != audited_name]
        try:
            search = session.search.with_problem(problem)
            backend = BackendSelector(others, search, Task.COUNT).select_fastest().backend
            return Auditor(backend.name, _SubproblemSplit(backend, split))
        except Declined:
            reason = "no other backend supports its units"
    if (twin := split.twin()) is not None:
        return Auditor(twin.name, twin)
    raise BadInput(f"backend {audited_name!r} cannot be audited: {reason}; choose another backend")


def run_audit(
    session: SolveSession,
    checkpoint: Checkpoint,
    auditor: Auditor,
    workers: Workers,
    audit_fraction: float,
    invalid_units: set[int],
) -> None:
    """Recount `invalid_units` and `audit_fraction` of all units, into `session.result.audit`.

    Raise AuditFailed if any unit differs. Each such unit is invalidated in `checkpoint`.
    """
    # In decimal, since a float product can round up to one unit too many.
    sample_size = ceil(Decimal(str(audit_fraction)) * checkpoint.plan.units)
    sample = _sample_stratified(sample_size, checkpoint.plan.units)
    units = chain(invalid_units, (unit for unit in sample if unit not in invalid_units))
    report = session.result.audit = AuditReport(auditor.name)
    with closing(workers(session.search, auditor.split, units)) as batches:
        for recount in chain.from_iterable(batches):
            report.unit_count += 1
            session.search.progress(report.unit_count / (sample_size + len(invalid_units)))
            recorded = checkpoint.get_stored_count(recount.unit)
            if recorded != (audited := format_integer(recount.solutions)):
                report.differences.append(AuditDifference(recount.unit, recorded, audited))
                checkpoint.invalidate_unit(recount.unit)
    if report.differences:
        report.differences.sort()
        raise AuditFailed(format_audit_report(report))


def format_audit_report(report: AuditReport) -> str:
    """Return a summary line, followed by a line for each unit that differs."""
    audited_units, differences = format_count(report.unit_count, "unit"), report.differences
    if not differences:
        return f"audit: {report.auditor} agrees on {audited_units}"
    lines = [f"audit: {report.auditor} differs on {len(differences):,} of {audited_units}"]
    for unit, recorded, audited in differences[:MAX_LISTED_UNITS]:
        lines.append(f"  unit {unit}: {recorded} recorded, {audited} by the audit")
    if len(differences) > MAX_LISTED_UNITS:
        lines.append(f"  and {len(differences) - MAX_LISTED_UNITS:,} more")
    return "\n".join(lines)


def _sample_stratified(sample_size: int, unit_count: int) -> Iterator[int]:
    """Yield a random unit from each of `sample_size` equal ranges."""
    rng = Random()  # unseeded, so that a repeated audit checks other units
    for index in range(sample_size):
        start, stop = index * unit_count // sample_size, (index + 1) * unit_count // sample_size
        yield rng.randrange(start, stop)
