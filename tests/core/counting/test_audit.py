"""Audits of long counts."""

import pytest

import placewise as pw
from placewise.counting.checkpoint_file import open_exclusive
from placewise.units import Counted
from support.long_counts import (
    CHECKPOINT,
    QUEENS,
    RESUME_COMMAND,
    Backtrack,
    FixedSplitBackend,
    assert_rejected,
    execute_sql,
)


class UndercountingBackend(Backtrack):
    name = "undercounting"

    def solutions(self, search):
        return (solution for solution in super().solutions(search) if 0 not in solution)


def test_audit_recounts_its_fraction_on_another_backend(run_cli):
    outcome = run_cli("count queens 7 --backend backtrack --units 20 --audit 0.35 --json")
    report = outcome.json_lines[0]["stats"]["audit"]
    assert (outcome.status, report["units"], report["differences"]) == (0, 7, [])
    assert report["by"] != "backtrack"
    assert outcome.stderr == f"audit: {report['by']} agrees on 7 units\n"


@pytest.mark.parametrize("has_valid_checksum", [False, True])
def test_full_audit_detects_a_wrong_stored_count(run_cli, finished_checkpoint, has_valid_checksum):
    ((expected,),) = execute_sql("SELECT solutions FROM units WHERE unit = 13")
    if has_valid_checksum:  # as if a worker had miscounted
        with open_exclusive(CHECKPOINT) as checkpoint:
            checkpoint.delete_units([checkpoint.get_sequence_index(13)])
            checkpoint.start_session()
            checkpoint.add_units([Counted(13, 99, 0, 0.0)])
            checkpoint.commit()
    else:
        execute_sql("UPDATE units SET solutions = 99 WHERE unit = 13")

    outcome = run_cli(f"{RESUME_COMMAND} --audit 1")

    report = f"differs on 1 of 20 units\n  unit 13: 99 recorded, {expected} by the audit"
    assert (outcome.status, outcome.stdout) == (1, "")
    assert report in outcome.stderr
    assert_rejected(run_cli, RESUME_COMMAND, "failed an audit: 13")
    run_cli(f"checkpoint {CHECKPOINT} --forget-doubted")
    assert run_cli(f"{RESUME_COMMAND} --audit 1")[:2] == (0, "40\n")


def test_audit_detects_a_faulty_backend():
    result = pw.long_count(QUEENS, audit=1, units=7, backend=UndercountingBackend())

    assert result.answer is None
    assert [difference["unit"] for difference in result.stats["audit"]["differences"]] == [0]
    with pytest.raises(pw.AuditFailed, match="unit 0"):
        result.value()


def test_audit_without_an_independent_algorithm_is_rejected_before_the_count():
    with pytest.raises(pw.BadInput, match="cannot be audited: its units have no second algorithm"):
        pw.long_count(QUEENS, CHECKPOINT, audit=1, backend=FixedSplitBackend([1, 2]))
    empty_registry = pw.Registry(installed=False)
    with pytest.raises(pw.BadInput, match="cannot be audited: no other backend"):
        pw.long_count(QUEENS, CHECKPOINT, audit=1, backend=Backtrack(), registry=empty_registry)
    assert not CHECKPOINT.exists()
