"""The contents of a checkpoint: an SQLite database with a count's plan and its finished units.

The schema text, the checksums and the order of the units are frozen as format 1. In the schema,
`turn` is a unit's sequence index, and `sittings` has a row for each counting session.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import partial
from itertools import batched, chain
from math import gcd, isqrt
from time import monotonic, time
from typing import Any, NamedTuple
from zlib import crc32

from placewise.counting.fingerprint import compute_digest
from placewise.errors import BadInput
from placewise.units import Counted

APPLICATION_ID = int.from_bytes(b"PlWs")
FORMAT_VERSION = 1
COMMIT_INTERVAL_SECONDS = 0.5
ROWS_PER_INSERT = 150
MAX_LISTED_UNITS = 20
"""The number of units that a message lists before it is truncated."""

_SCHEMA = (
    "CREATE TABLE plan (problem TEXT, fingerprint TEXT, optimum INTEGER, backend TEXT, "
    "split TEXT, units INTEGER, stride INTEGER, checksum TEXT)",
    # `solutions` is text because it can exceed 64 bits. A failed audit sets `checksum` to NULL.
    "CREATE TABLE units (turn INTEGER PRIMARY KEY, unit INTEGER, solutions TEXT, nodes INTEGER, "
    "seconds REAL, checksum INTEGER)",
    "CREATE TABLE sittings (began REAL, seconds REAL, units INTEGER)",
)


class Plan(NamedTuple):
    """What is counted, and how. The fields are columns of the `plan` table, and JSON keys.

    Attributes:
        problem: The problem's description, for messages.
        fingerprint: The result of `compute_fingerprint`.
        optimum: The goal's optimal value, if there is one.
        backend: The backend's name and options, in the syntax of `--backend`.
        split: The `Split.identity`.
        units: The number of work units.
    """

    problem: str
    fingerprint: str
    optimum: int | None
    backend: str
    split: str
    units: int


@dataclass
class CheckpointSummary:
    """Totals over the valid units. A unit is invalid if it is corrupt or has failed an audit."""

    finished_count: int = 0
    solution_count: int = 0
    node_count: int = 0
    total_seconds: float = 0.0
    max_unit_seconds: float = 0.0
    pending_ranges: list[range] = field(default_factory=list)
    """The non-empty ranges of sequence indices that have no row."""
    invalid_indices: list[int] = field(default_factory=list)
    """The sequence indices of the invalid rows. A corrupt one may be out of range."""


class Checkpoint:
    """An open checkpoint. `name` identifies it in messages, and `plan` is set if `has_plan`.

    Units are counted in the order of their sequence index, a permutation that scatters them, so
    that the finished units are a representative sample of all.
    """

    plan: Plan
    _stride: int
    _salt: str

    def __init__(self, database: sqlite3.Connection, name: str) -> None:
        self.database, self.name = database, name
        database.text_factory = partial(bytes.decode, errors="replace")  # the checksum then fails
        self._uncommitted: list[Counted] = []
        self._commit_time = monotonic()
        self.has_plan = bool(self._query_value("PRAGMA page_count"))
        if self.has_plan:
            self._load_plan()

    def initialize(self, plan: Plan) -> None:
        """Create the tables in an empty database, and store `plan`."""
        stride = (isqrt(5 * plan.units**2) - plan.units) // 2 or 1  # units / golden ratio
        while gcd(stride, plan.units) > 1:
            stride += 1
        row = (*plan, stride, _compute_plan_checksum(*plan, stride))
        with self.database:
            self.database.execute("BEGIN")
            self.database.execute(f"PRAGMA application_id={APPLICATION_ID}")
            for statement in _SCHEMA:
                self.database.execute(statement)
            self.database.execute(f"PRAGMA user_version={FORMAT_VERSION}")
            self.database.execute("INSERT INTO plan VALUES (?,?,?,?,?,?,?,?)", row)
        self._load_plan()
        self.has_plan = True

    def get_unit(self, sequence_index: int) -> int:
        """Return the unit at `sequence_index` in the counting order."""
        return sequence_index * self._stride % self.plan.units

    def get_sequence_index(self, unit: int) -> int:
        """Return the position of `unit` in the counting order."""
        return unit * pow(self._stride, -1, self.plan.units) % self.plan.units

    def summarize(self) -> CheckpointSummary:
        """Read every unit, and verify its checksum."""
        summary, next_index = CheckpointSummary(), 0
        for sequence_index, record in self._select_units("ORDER BY turn"):
            if 0 <= sequence_index < self.plan.units:
                if next_index < sequence_index:
                    summary.pending_ranges.append(range(next_index, sequence_index))
                next_index = sequence_index + 1
            if record is None:
                summary.invalid_indices.append(sequence_index)
                continue
            summary.finished_count += 1
            summary.solution_count += record.solutions
            summary.node_count += record.nodes
            summary.total_seconds += record.seconds
            summary.max_unit_seconds = max(summary.max_unit_seconds, record.seconds)
        if next_index < self.plan.units:
            summary.pending_ranges.append(range(next_index, self.plan.units))
        return summary

    def iter_pending_units(self, summary: CheckpointSummary) -> Iterator[int]:
        """Yield the units that `summary` lacks, in the counting order."""
        return map(self.get_unit, chain.from_iterable(summary.pending_ranges))

    def iter_finished_units(self) -> Iterator[Counted]:
        """Yield the valid units in ascending order."""
        return (record for _, record in self._select_units("ORDER BY unit") if record)

    def sample_finished_units(self, sample_size: int) -> list[Counted]:
        """Return up to `sample_size` valid units, preferring those with solutions."""
        clause = f"WHERE checksum NOT NULL ORDER BY solutions = '0', turn LIMIT {sample_size}"
        return [record for _, record in self._select_units(clause) if record]

    def describe_invalid_units(self, summary: CheckpointSummary) -> str:
        """Return a message that lists the invalid units."""
        units = sorted(map(self.get_unit, summary.invalid_indices))
        listed = ", ".join(map(str, units[:MAX_LISTED_UNITS]))
        ellipsis = ", ..." if len(units) > MAX_LISTED_UNITS else ""
        return f"{self.name} has units that are corrupt or failed an audit: {listed}{ellipsis}"

    def get_stored_count(self, unit: int) -> str:
        """Return the text of the unit's solution count, without verifying its checksum."""
        query = "SELECT solutions FROM units WHERE turn = ?"
        return str(self._query_value(query, self.get_sequence_index(unit)))

    def get_seconds_per_unit(self) -> float | None:
        """Return the wall-clock time per unit in the latest session that finished any."""
        query = "SELECT seconds / units FROM sittings WHERE units ORDER BY rowid DESC"
        return next((seconds for (seconds,) in self.database.execute(query)), None)

    def start_session(self) -> None:
        """Record the start of a counting session. Call it before `add_units`."""
        with self.database:
            cursor = self.database.execute("INSERT INTO sittings VALUES (?, 0, 0)", [time()])
        self._session_id, self._session_start_time = cursor.lastrowid, monotonic()

    def add_units(self, records: Iterable[Counted]) -> None:
        """Buffer finished units, and commit if `COMMIT_INTERVAL_SECONDS` have passed."""
        self._uncommitted += records
        if monotonic() > self._commit_time + COMMIT_INTERVAL_SECONDS:
            self.commit()

    def commit(self) -> None:
        """Write the buffered units in one transaction."""
        records, self._uncommitted, self._commit_time = self._uncommitted, [], monotonic()
        if not records:
            return
        with self.database:
            # Multi-row inserts, since this thread must reacquire the GIL after each statement.
            for rows in batched(map(self._make_row, records), ROWS_PER_INSERT, strict=False):
                placeholders = ",".join(["(?,?,?,?,?,?)"] * len(rows))
                self.database.execute(f"INSERT INTO units VALUES {placeholders}", [*chain(*rows)])
            self.database.execute(
                "UPDATE sittings SET seconds = ?, units = units + ? WHERE rowid = ?",
                (monotonic() - self._session_start_time, len(records), self._session_id),
            )

    def invalidate_unit(self, unit: int) -> None:
        """Mark `unit` as having failed an audit. Its stored count remains."""
        with self.database:
            query = "UPDATE units SET checksum = NULL WHERE turn = ?"
            self.database.execute(query, [self.get_sequence_index(unit)])

    def delete_units(self, sequence_indices: Iterable[int]) -> None:
        """Delete the rows at `sequence_indices`, which makes their units pending again."""
        with self.database:
            self.database.executemany("DELETE FROM units WHERE turn = ?", zip(sequence_indices))

    def set_split_identity(self, identity: str) -> None:
        """Replace the plan's split identity, and every valid checksum, in one transaction."""
        plan = self.plan._replace(split=identity)
        salt = _compute_plan_checksum(*plan, self._stride)
        checksums = [
            (_compute_unit_checksum(salt, *row), row[0])
            for *row, checksum in self.database.execute("SELECT * FROM units")
            if checksum == _compute_unit_checksum(self._salt, *row)
        ]
        with self.database:
            self.database.execute("UPDATE plan SET split = ?, checksum = ?", (identity, salt))
            self.database.executemany("UPDATE units SET checksum = ? WHERE turn = ?", checksums)
        self.plan, self._salt = plan, salt

    def _load_plan(self) -> None:
        """Raise BadInput for a foreign or newer database, and DatabaseError for a corrupt one."""
        if self._query_value("PRAGMA application_id") != APPLICATION_ID:
            raise BadInput(f"{self.name} is a database, but not a checkpoint")
        if (version := self._query_value("PRAGMA user_version")) > FORMAT_VERSION:
            raise BadInput(
                f"{self.name} has checkpoint format {version}, but this release supports only "
                f"formats up to {FORMAT_VERSION}; upgrade Placewise"
            )
        tables = self.database.execute("SELECT sql FROM sqlite_master WHERE type = 'table'")
        if not {" ".join(str(sql).split()) for (sql,) in tables} >= set(_SCHEMA):
            raise sqlite3.DatabaseError("its schema is not that of a checkpoint")
        row = self.database.execute("SELECT * FROM plan").fetchone()
        if not row or row[-1] != _compute_plan_checksum(*row[:-1]):
            raise sqlite3.DatabaseError("its plan does not match its checksum")
        if (integrity := self._query_value("PRAGMA quick_check(1)")) != "ok":
            raise sqlite3.DatabaseError(integrity.splitlines()[-1])
        *plan_fields, stride, checksum = row
        # The plan's checksum salts each unit's, so that a row is valid under one plan only.
        self.plan, self._stride, self._salt = Plan(*plan_fields), int(stride), str(checksum)

    def _query_value(self, query: str, *parameters: object) -> Any:
        return self.database.execute(query, parameters).fetchone()[0]

    def _select_units(self, clause: str) -> Iterator[tuple[int, Counted | None]]:
        """Yield each selected row's sequence index and unit, or None for an invalid unit."""
        for *row, checksum in self.database.execute(f"SELECT * FROM units {clause}"):
            sequence_index, unit, solutions, nodes, seconds = row
            if checksum == _compute_unit_checksum(self._salt, *row):
                yield sequence_index, Counted(unit, int(Decimal(solutions)), nodes, seconds)
            else:
                yield sequence_index, None

    def _make_row(self, record: Counted) -> tuple[object, ...]:
        unit, solutions, nodes, seconds = record
        nodes = min(nodes, 2**63 - 1)  # SQLite's largest integer
        row = (self.get_sequence_index(unit), unit, format_integer(solutions), nodes, seconds)
        return *row, _compute_unit_checksum(self._salt, *row)


def format_integer(value: int) -> str:
    """Return the decimal digits of `value`, even beyond the 4,300 that `str` allows."""
    return str(Decimal(value))


def _compute_plan_checksum(*row: object) -> str:
    return compute_digest([*map(str, row)])


def _compute_unit_checksum(salt: str, *row: object) -> int:
    return crc32(ascii((salt, *row)).encode())
