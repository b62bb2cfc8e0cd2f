"""Stopping and resuming a count, and the `checkpoint` command."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

import placewise as pw
from support import kill_and_resume
from support.long_counts import (
    CHECKPOINT,
    QUEENS,
    RESUME_COMMAND,
    Backtrack,
    FixedSplitBackend,
    assert_rejected,
    execute_sql,
)


def test_one_checkpoint_serves_solutions_and_symmetry_classes(run_cli, partial_checkpoint):
    assert run_cli(f"{RESUME_COMMAND} --distinct --audit 1").stdout == "6\n"
    assert run_cli(RESUME_COMMAND).stdout == "40\n"


@pytest.mark.parametrize(
    ("problem", "settings", "expected"),
    [
        (pw.puzzle("queens", 12), {"backend": "colour-split", "distinct": True}, 1787),
        (pw.puzzle("queens", 3), {"distinct": True}, 0),
        (pw.puzzle("peaceable", 4), {"symmetry": "colours"}, 10),
    ],
)
def test_symmetry_class_count_is_the_same_when_resumed(problem, settings, expected):
    for _ in range(2):
        assert pw.long_count(problem, CHECKPOINT, **settings).value() == expected


def test_stopped_class_count_does_not_report_solutions_as_classes():
    result = pw.long_count(pw.puzzle("queens", 19), distinct=True, backend="simd", time_limit=0.5)
    assert (result.complete, result.answer, result.solution_count) == (False, None, 0)


@pytest.mark.parametrize("jobs", [1, 3])
def test_auto_resumes_with_the_recorded_backend_and_any_jobs(run_cli, partial_checkpoint, jobs):
    original_rows = execute_sql("SELECT * FROM units")

    (result,) = run_cli(f"{RESUME_COMMAND} --json --jobs {jobs}").json_lines

    assert (result["count"], result["backend"]) == (40, "backtrack")
    assert result["stats"]["units_resumed"] == 10
    assert execute_sql("SELECT unit FROM units ORDER BY unit") == [(unit,) for unit in range(20)]
    assert set(original_rows) <= set(execute_sql("SELECT * FROM units"))
    assert list(Path().iterdir()) == [CHECKPOINT]


def test_fifty_kills_never_change_the_total():
    output = subprocess.check_output([sys.executable, kill_and_resume.__file__, "50"], timeout=300)
    results = [json.loads(line) for line in output.splitlines()]
    assert {result["count"] for result in results} == {92}
    assert any(result["resumed"] for result in results)


def test_stopped_count_keeps_its_units_and_has_no_answer():
    stopped = pw.long_count(QUEENS, CHECKPOINT, backend=FixedSplitBackend([5, None, 7]), jobs=1)
    assert (stopped.answer, stopped.complete, stopped.solution_count) == (None, False, 5)

    resumed = pw.long_count(QUEENS, CHECKPOINT, backend=FixedSplitBackend([5, 6, 7]))
    assert (resumed.answer, resumed.stats["units_resumed"]) == (18, 1)


def test_counts_have_arbitrary_precision():
    backend = FixedSplitBackend([2**64 + 1, 10**5000, 3])
    for _ in range(2):
        assert pw.long_count(QUEENS, CHECKPOINT, backend=backend).answer == sum(backend.counts)


def test_split_may_have_no_units(run_cli):
    backend = FixedSplitBackend([])
    assert pw.long_count(QUEENS, CHECKPOINT, backend=backend).answer == 0
    assert "0 of 0 (100%)" in run_cli(f"checkpoint {CHECKPOINT}").stdout
    assert pw.estimate(QUEENS, backend=backend).count == 0


def test_optimum_is_not_recomputed_on_resume(run_cli, monkeypatch):
    command = f"count domination 4 --checkpoint {CHECKPOINT} --backend backtrack --units 6 --json"
    (first,) = run_cli(command).json_lines
    execute_sql("DELETE FROM units WHERE turn > 2")
    monkeypatch.setattr(Backtrack, "optimum", None)

    (resumed,) = run_cli(command).json_lines

    assert (first["optimum"], first["count"]) == (resumed["optimum"], resumed["count"]) == (2, 12)


def test_infeasible_problem_with_a_goal_counts_zero(run_cli):
    command = f"count queens 4 pieces=max given=a1,b1 --checkpoint {CHECKPOINT} --backend backtrack"
    assert run_cli(command).stdout == run_cli(command).stdout == "0\n"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (f"count queens 8 --checkpoint {CHECKPOINT}", "another problem: 7 queens on 7x7"),
        (f"{RESUME_COMMAND} given=a1", "another problem: 7 queens on 7x7, with other rules"),
        (f"{RESUME_COMMAND} --backend scan", "only by backend 'backtrack'"),
        (f"{RESUME_COMMAND} --units 21", "units=21 differs from the 20 units"),
        (f"{RESUME_COMMAND} --output ./{CHECKPOINT}", "would overwrite the checkpoint"),
        (f"checkpoint {CHECKPOINT} --csv --output {CHECKPOINT}", "would overwrite the checkpoint"),
        (f"count queens 6..7 --checkpoint {CHECKPOINT}", "--checkpoint takes one puzzle of one"),
        (f"{RESUME_COMMAND} --symmetry shifts", "a cylinder or a torus"),
        ("count queens 7 --estimate --distinct", "--estimate cannot be combined with --distinct"),
        (f"{RESUME_COMMAND} --by-pieces", "--checkpoint cannot be combined with --by-pieces"),
        ("count queens 7 --units 3 --by-pieces", "--units cannot be combined with --by-pieces"),
        (f"{RESUME_COMMAND} --estimate", "--estimate cannot be combined with --checkpoint"),
        (f"{RESUME_COMMAND} --audit 0", "audit must be a fraction in (0, 1], got 0.0"),
        (f"{RESUME_COMMAND} --audit nan", "audit must be a fraction in (0, 1], got nan"),
        (f"{RESUME_COMMAND} --cluster nowhere", "cannot use cluster='nowhere'"),
        ("count queens 7 --units 0", "at least 1"),
        (f"count queens 7 --units {2**70}", "exceeds the maximum"),
        ("count queens 7 --checkpoint no/such/directory", "cannot open no/such/directory"),
        ("count queens 7 --checkpoint .", "not a regular file"),
        ("checkpoint absent", "absent does not exist"),
        ("checkpoint absent --forget-doubted", "absent does not exist"),
    ],
)
def test_invalid_command_modifies_no_file(run_cli, partial_checkpoint, command, message):
    assert_rejected(run_cli, command, message)
    assert list(Path().iterdir()) == [CHECKPOINT]


@pytest.mark.parametrize(
    ("counts", "message"),
    [([5, 6, 7, 0], "3 units by fixed"), ([6, 5, 7], "unit 0 has 5 solutions")],
)
def test_different_split_is_rejected(counts, message):
    pw.long_count(QUEENS, CHECKPOINT, backend=FixedSplitBackend([5, None, 7]), jobs=1)
    with pytest.raises(pw.BadInput, match=f"has a different split.*{message}"):
        pw.long_count(QUEENS, CHECKPOINT, backend=FixedSplitBackend(counts))


def test_command_shows_progress_and_remaining_time(run_cli, partial_checkpoint):
    execute_sql("UPDATE sittings SET seconds = 7200, units = 4")

    text = run_cli(f"checkpoint {CHECKPOINT}").stdout
    (fields,) = run_cli(f"checkpoint {CHECKPOINT} --json").json_lines

    assert "10 of 20 (50%)" in text
    assert "not known yet" in text
    assert "about 5.0 h" in text
    assert (fields["count"], fields["complete"], fields["seconds_left"]) == (None, False, 18000)


def test_command_json_keeps_its_released_keys(run_cli, finished_checkpoint):
    (fields,) = run_cli(f"checkpoint {CHECKPOINT} --json").json_lines
    assert " ".join(fields) == (
        "problem fingerprint optimum backend split units done doubted complete count found "
        "work_seconds slowest_unit_seconds seconds_left"
    )


def test_command_exports_units_as_csv(run_cli, finished_checkpoint):
    rows = list(csv.DictReader(run_cli(f"checkpoint {CHECKPOINT} --csv").stdout.splitlines()))
    assert [int(row["unit"]) for row in rows] == list(range(20))
    assert sum(int(row["solutions"]) for row in rows) == 40
