"""`pw.check` on backends and rules with known bugs."""

import sqlite3
import subprocess
import sys

import pytest

import placewise as pw
from placewise.crosscheck import runner
from support import extended_backends, faulty_backends

QUEENS = pw.puzzle("queens", 7)


def index_differences(report):
    return {(difference.kind, difference.backends): difference for difference in report.differences}


@pytest.mark.parametrize(
    ("backend_type", "expected_kinds"),
    [
        (faulty_backends.DropsFirstSolution, {"missing"}),
        (faulty_backends.DuplicatesSolution, {"duplicated"}),
        (faulty_backends.ReplacesSolution, {"missing", "duplicated"}),
        (faulty_backends.AddsInvalidSolution, {"invalid"}),
        (faulty_backends.RaisesException, {"crashed"}),
        (faulty_backends.ExitsProcess, {"crashed"}),
        (faulty_backends.YieldsUnknownVariable, {"crashed"}),
    ],
)
def test_faulty_backend_is_reported_and_others_finish(backend_type, expected_kinds):
    report = pw.check(QUEENS, ["scan", backend_type(), "backtrack"])

    kinds = {kind for kind, names in index_differences(report) if names == (backend_type.name,)}
    assert (report.verdict, kinds) == ("disagree", expected_kinds)
    assert {"scan", "backtrack"} <= {result.backend for result in report.finished_results}


def test_first_missing_solution_is_reported():
    (difference,) = pw.check(QUEENS, ["scan", faulty_backends.DropsFirstSolution()]).differences

    assert difference.solution == pw.solve(QUEENS, backend="scan")
    assert difference.message == "missing solution: found by scan, but not by drops-first"


def test_invalid_solution_is_reported_when_all_backends_yield_it():
    class SameBug(faulty_backends.AddsInvalidSolution):
        name = "same-bug"

    (difference,) = pw.check(QUEENS, [faulty_backends.AddsInvalidSolution(), SameBug()]).differences

    assert (difference.kind, difference.cells) == ("invalid", ((0, 0), (1, 1)))


def test_suboptimal_solution_is_extra():
    problem = pw.puzzle("queens", 3, pieces="max")

    report = pw.check(problem, ["scan", faulty_backends.UnderestimatesOptimum()])

    assert len(index_differences(report)["extra", ("low-optimum",)].solution) == 1
    assert "optimum" in {difference.kind for difference in report.differences}


def test_geometry_backend_detects_too_strict_encoding():
    problem = pw.puzzle("queens", 5).with_rules(faulty_backends.TooStrictRule())

    (difference,) = pw.check(problem, "scan,backtrack").differences

    assert (difference.kind, difference.backends) == ("missing", ("scan", "backtrack"))
    assert (0, 1) in difference.solution.cells
    assert "TooStrictRule" in difference.message


def test_backend_without_enumeration_is_compared_by_count():
    assert pw.check(QUEENS, ["scan", faulty_backends.CountsOnly()]).agreed

    (difference,) = pw.check(QUEENS, ["scan", faulty_backends.CountsAtMostThree()]).differences

    assert difference.message == "the counts differ: scan 40, wrong-count 3"


def test_direct_count_must_equal_enumerated_count():
    class CountsAndEnumerates(faulty_backends.CountsAtMostThree):
        tasks = frozenset(pw.Task)

    (difference,) = pw.check(QUEENS, ["scan", CountsAndEnumerates()]).differences

    assert difference.message == "wrong-count listed 40 but counted 3"


def test_wrong_class_count_is_reported():
    class DoublesCount(faulty_backends.FaultyBackend):
        name = "doubles"

        def count(self, search):
            return 2 * super().count(search)

    (difference,) = pw.check(QUEENS, ["scan", DoublesCount()], distinct=True).differences

    assert difference.message == "doubles listed 6 but counted 12"


def test_one_finished_backend_is_incomplete(monkeypatch):
    monkeypatch.setattr(runner, "GRACE_PERIOD_SECONDS", 2)

    report = pw.check(pw.puzzle("queens", 4), ["scan", faulty_backends.Hangs()], time_limit=1)

    assert report.verdict == "incomplete"
    assert [result.state for result in report.results] == ["finished", "stopped", "finished"]


def test_stopped_backend_with_too_many_solutions_disagrees():
    backends = ["scan", "backtrack", faulty_backends.RepeatsForever()]

    report = pw.check(pw.puzzle("queens", 4), backends, time_limit=1)

    assert set(index_differences(report)) == {("duplicated", ("repeats",))}


SCRIPT_WITH_RULE = """
import placewise as pw
class AlwaysSatisfied(pw.Rule):
    def violations(self, solution): return []
    def encode(self, choices): return []
print(pw.check(pw.puzzle("queens", 4).with_rules(AlwaysSatisfied()), "scan,backtrack").agreed)
"""


def test_script_needs_no_main_guard_and_may_define_a_rule():
    assert subprocess.check_output([sys.executable, "-c", SCRIPT_WITH_RULE], text=True) == "True\n"


def test_different_digests_disagree_without_space_to_sort(monkeypatch):
    def raise_disk_full(name):
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(sqlite3, "connect", raise_disk_full)

    (difference,) = pw.check(QUEENS, ["scan", faulty_backends.ReplacesSolution()]).differences

    assert difference.kind == "digest"


def test_progress_is_reported_after_each_backend():
    fractions = []
    solver = pw.Solver(progress=fractions.append)

    runner.cross_check(pw.puzzle("queens", 3), "scan,backtrack", solver)

    assert fractions[:4] == [0, 1 / 3, 2 / 3, 1]


CONNECTED_KINGS = pw.Problem(pw.Board((2, 3)), pw.piece("king"), [pw.Connected()])


class LimitsOnly(extended_backends.CountsRelaxation):
    name = "limits-only"
    constraint_types = frozenset({pw.Limit})


class CountsLimitsOnly(LimitsOnly):
    name = "counts-limits-only"
    tasks = frozenset({pw.Task.COUNT})


@pytest.mark.parametrize(("distinct", "expected"), [(False, 55), (True, 20)])
def test_backend_without_a_constraint_type_is_filtered(distinct, expected):
    report = pw.check(CONNECTED_KINGS, [LimitsOnly(), "backtrack"], distinct=distinct)

    filtered = report.results[0]
    assert report.agreed
    assert (filtered.solutions, filtered.note) == (expected, "the core filtered its solutions")


def test_backend_that_cannot_be_filtered_is_declined():
    with pytest.raises(pw.Declined, match="other constraint types"):
        pw.check(CONNECTED_KINGS, [CountsLimitsOnly(), "backtrack"])


def test_ignored_constraint_type_gives_an_invalid_solution():
    report = pw.check(CONNECTED_KINGS, [extended_backends.IgnoresGlobalConstraints()])

    assert ("invalid", ("ignores-global",)) in index_differences(report)
