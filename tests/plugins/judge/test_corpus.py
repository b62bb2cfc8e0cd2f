"""Small submissions, correct and buggy, with the expected verdict and smallest failing size."""

import shutil
import subprocess
import sys

import pytest

import placewise as pw
from placewise_judge.api import Function, Judge, Program
from support import paths

PROGRAM_DIRECTORY = paths.TEST_DATA / "programs"

# program, sizes, settings, verdict kind, smallest failing size, substring of the pattern
CORPUS = [
    ("right_columns.cpp", range(1, 9), {"ordered": True}, "right", None, ""),
    ("right_first_three.cpp", (1, 2, 8), {"expect": "first:3", "ordered": True}, "right", None, ""),
    ("right_count_until_zero.cpp", range(1, 9), {"expect": "count"}, "right", None, ""),
    ("right_drawn.py", range(1, 7), {}, "right", None, ""),
    ("right_one.py", range(1, 7), {"expect": "one"}, "right", None, ""),
    ("right_leetcode.py:Solution.solveNQueens", range(1, 7), {}, "right", None, ""),
    ("only_classes.py", range(4, 8), {"expect": "distinct"}, "right", None, ""),
    ("total_only.py", range(1, 7), {"expect": "count"}, "right", None, ""),
    ("not_restored.cpp", range(1, 7), {}, "no-solution", 4, ""),
    ("short_array.cpp", range(9, 12), {}, "missing", 11, ""),
    ("one_column_too_many.cpp", range(2, 6), {}, "invalid", 2, ""),
    ("total_not_reset.cpp", range(2, 6), {"expect": "count"}, "total", 4, "twice"),
    ("null_pointer.cpp", range(1, 6), {"expect": "one"}, "crashed", 2, ""),
    ("one_diagonal.py", range(1, 5), {}, "invalid", 2, "a \\ diagonal"),
    ("previous_row_only.py", range(3, 7), {}, "invalid", 5, "only the row before"),
    ("last_column_skipped.py", range(2, 6), {}, "missing", 5, "piece on e5"),
    ("stops_after_first.py", range(1, 6), {}, "missing", 4, "stops after the first"),
    ("only_classes.py", range(5, 7), {}, "missing", 5, "each symmetry class"),
    ("middle_mirrored_twice.py", range(2, 7), {}, "duplicated", 5, ""),
    ("total_off_by_one.py", range(1, 5), {}, "total", 1, ""),
    ("total_only.py", range(1, 5), {}, "no-boards", 1, ""),
    ("never_called.py", range(2, 5), {}, "no-output", 4, ""),
    ("kept_between_calls.py:Solution.solveNQueens", range(1, 5), {}, "duplicated", 1, "state is"),
    ("not_copied.py:solve", range(2, 6), {}, "invalid", 4, "without a copy"),
    ("random_forever.py", range(2, 5), {"expect": "one", "time_limit": 0.3}, "timeout", 2, ""),
]  # fmt: skip


def create_submission(name):
    file, _, function = name.partition(":")
    if function:
        return Function(PROGRAM_DIRECTORY / file, function)
    if file.endswith(".py"):
        return Program([sys.executable, "-S", "-B", "-X", "utf8", PROGRAM_DIRECTORY / file])
    if not (compiler := shutil.which("c++") or shutil.which("g++")):
        pytest.skip("there is no C++ compiler")
    subprocess.run([compiler, "-o", "program", PROGRAM_DIRECTORY / file], check=True)
    reads_until_zero = "until a 0" in (PROGRAM_DIRECTORY / file).read_text()
    return Program(["./program"], "{n}\n{n}\n0\n" if reads_until_zero else None)


@pytest.mark.parametrize(
    ("name", "sizes", "settings", "expected_kind", "expected_size", "expected_pattern"),
    CORPUS,
    ids=[f"{row[0]}-{row[3]}" for row in CORPUS],
)
def test_verdict_and_smallest_failing_size(
    name, sizes, settings, expected_kind, expected_size, expected_pattern
):
    problems = [pw.puzzle("queens", size) for size in sizes]
    report = Judge(problems, **settings).report(create_submission(name))
    failing_size = report.failure.exercise.problem.board.rows if report.failure else None
    finding = report.summary_verdict.finding
    assert (finding.kind, failing_size) == (expected_kind, expected_size), finding
    assert expected_pattern in finding.pattern


def test_every_program_is_in_the_corpus():
    files = {path.name for path in PROGRAM_DIRECTORY.iterdir() if path.is_file()}
    assert files - {"search.py"} == {row[0].partition(":")[0] for row in CORPUS}
