"""A fake backend with fixed work units, and helpers for tests of checkpoints."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import placewise as pw
from placewise.units import Split, Tally

CHECKPOINT = Path("count.sqlite")
RESUME_COMMAND = f"count queens 7 --checkpoint {CHECKPOINT}"
QUEENS = pw.puzzle("queens", 7)
Backtrack = pw.get_default_registry().backends["backtrack"]


@dataclass(frozen=True)
class FixedSplit(Split):
    """Unit i has `counts[i]` solutions. A unit whose count is None stops the search."""

    counts: tuple[int | None, ...]

    def __len__(self):
        return len(self.counts)

    def count(self, unit, tick):
        if self.counts[unit] is None:
            raise pw.Incomplete("stopped")
        return Tally(self.counts[unit])


class FixedSplitBackend(pw.Backend):
    """Splits any problem into a `FixedSplit` of `counts`."""

    name = "fixed"

    def __init__(self, counts):
        self.counts = tuple(counts)

    def split(self, search):
        return FixedSplit(self.counts)


def count_each_unit(split):
    return [split.count(unit, lambda: None) for unit in range(len(split))]


def execute_sql(statement):
    """Run `statement` on CHECKPOINT, and return its rows."""
    with closing(sqlite3.connect(CHECKPOINT)) as database, database:
        return database.execute(statement).fetchall()


def assert_rejected(run_cli, command, message):
    """Assert that `command` fails as bad input, with `message`, and leaves CHECKPOINT unchanged."""
    original_bytes, outcome = CHECKPOINT.read_bytes(), run_cli(command)
    assert (outcome.status, outcome.stdout) == (2, ""), outcome
    assert message in outcome.stderr, outcome.stderr
    assert CHECKPOINT.read_bytes() == original_bytes
