"""The output and the exit status of `placewise check`."""

import subprocess

import pytest

import placewise as pw
from support.faulty_backends import AddsInvalidSolution
from support.oeis import A000170

SEVEN_BACKENDS = "scan,backtrack,permutation,branch-and-bound,cp-sat,python-constraint,simd"


def test_seven_backends_agree_on_queens(run_cli):
    outcome = run_cli(f"check queens 0..8:4 --json --backend {SEVEN_BACKENDS}")

    assert outcome.status == 0
    for size, report in zip((0, 4, 8), outcome.json_lines, strict=True):
        finished = [result for result in report["backends"] if result["state"] == "finished"]
        assert report["verdict"] == "agree"
        assert len(finished) == (8 if size < 8 else 7)  # geometry declines 64 variables
        assert {result["count"] for result in finished} == {A000170[size]}
        assert len({result["digest"] for result in finished}) == 1


@pytest.mark.parametrize("backend", SEVEN_BACKENDS.split(","))
def test_queens_counts_match_oeis(backend):
    counts = [pw.count(pw.puzzle("queens", size), backend=backend) for size in range(10)]

    assert counts == A000170[:10]


def test_invalid_solution_is_drawn(run_cli, monkeypatch):
    monkeypatch.setitem(pw.get_default_registry().backends, "adds-invalid", AddsInvalidSolution)

    outcome = run_cli("check queens 4 --backend scan,adds-invalid")

    assert outcome.status == 1
    assert "invalid solution from adds-invalid: queen on a4 attacks queen on b3" in outcome.stdout
    assert "[Q] .  .  .\n . [Q] .  .\n" in outcome.stdout


def test_single_backend_is_incomplete(run_cli):
    assert run_cli("check queens 4 --backend scan").status == 3


def test_declining_backend_is_skipped_unless_named(run_cli):
    outcome = run_cli("check queens 3 pieces=2 --json")

    results = {result["backend"]: result for result in outcome.json_lines[0]["backends"]}
    assert (outcome.status, results["permutation"]["state"]) == (0, "skipped")
    assert "row and column" in results["permutation"]["note"]


def test_table_shows_why_a_backend_was_skipped(run_cli):
    outcome = run_cli("check queens 7 --backend scan,backtrack")

    assert "skipped: 49 variables exceed the maximum of 40" in outcome.stdout


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("pieces=2 --backend scan,simd", "simd declines"),
        ("--backend scan,scan", "got 'scan' twice"),
        ("--backend scan,auto", "got 'auto'"),
        ("--symmetry shifts", "torus"),
    ],
)
def test_bad_input(run_cli, arguments, expected):
    outcome = run_cli(f"check queens 4 {arguments}")

    assert (outcome.status, outcome.stdout) == (2, "")
    assert expected in outcome.stderr


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("queens 8 --distinct --backend backtrack,simd,colour-split", "3 backends found 12"),
        ("rooks 4 wrap=cylinder --symmetry shifts --backend scan,frontier", "geometry found 3"),
    ],
)
def test_symmetry_classes_are_compared(run_cli, arguments, expected):
    outcome = run_cli(f"check {arguments}")

    assert outcome.status == 0
    assert f"{expected} solutions, up to symmetry" in outcome.stdout


@pytest.mark.parametrize("max_file_size", [0, 100, 4000])
def test_full_disk_is_incomplete(placewise_command, max_file_size):
    resource = pytest.importorskip("resource")

    process = subprocess.run(
        [*placewise_command, "check", "queens", "9", "--backend", "scan,backtrack"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (max_file_size,) * 2),
        capture_output=True,
        text=True,
    )

    assert process.returncode == 3
    assert "temporary directory" in process.stdout + process.stderr
    assert "disagree" not in process.stdout
