"""Running submissions: crashes, limits, child processes and Python functions."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

import placewise as pw
from placewise_judge.api import Function, Judge, Program
from support.judge_outputs import QUEENS_4_OUTPUT

PYTHON = [sys.executable, "-S"]

# Forks a child in a new session, writes both PIDs to `pids`, and sleeps for argv[1] seconds.
FORKING_PROGRAM = """
import os, sys, time
if not (child_pid := os.fork()):
    os.setsid()
    time.sleep(60)
    os._exit(0)
with open("pids.tmp", "w") as file:
    print(os.getpid(), child_pid, file=file)
os.rename("pids.tmp", "pids")
time.sleep(float(sys.argv[1]))
"""


def judge_code(run_cli, command_line, code, *arguments):
    """Judge the Python source `code`, and return the exit status and each verdict kind."""
    result = run_cli(f"judge {command_line} --json --", *PYTHON, "-c", code, *arguments)
    return result.status, [fields["kind"] for fields in result.json_lines]


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


def have_processes_exited():
    return not any(Path("/proc", pid).exists() for pid in Path("pids").read_text().split())


@pytest.mark.parametrize(
    ("code", "expected_kinds"),
    [
        ("pass", ["no-output"] * 2),
        ("def (", ["unloadable"] * 2),
        (f"print({QUEENS_4_OUTPUT!r}); 1 / 0", ["crashed"] * 2),
        (f"print({QUEENS_4_OUTPUT!r}); raise SystemExit(1)", ["crashed"] * 2),
        ("import os; os.abort()", ["crashed"] * 2),
        ("while True: print('2 4 1 3' * 99)", ["endless", "skipped"]),
        ("import sys\nwhile True: sys.stderr.write('x' * 999)", ["endless", "skipped"]),
    ],
)
def test_abnormal_exit_verdicts(run_cli, code, expected_kinds):
    assert judge_code(run_cli, "queens 4..5 --output-limit 0.1", code) == (1, expected_kinds)


@pytest.mark.parametrize(
    "code", ["print('NO'); raise SystemExit(1)", "raise SystemExit('No solution')"]
)
def test_status_1_is_allowed_with_no_solution(run_cli, code):
    assert judge_code(run_cli, "queens 3..4", code) == (1, ["right", "no-solution"])


def test_no_solution_option_marks_a_checked_claim(run_cli):
    command_line = "queens 3..4 --expect one --no-solution ^Hakuna"
    code = "print('Hakuna jibu')"
    assert judge_code(run_cli, command_line, code) == (1, ["right", "no-solution"])


def test_placeholders_are_filled_without_a_shell(run_cli):
    code = f"""import sys
assert sys.argv[1:] == ['4', '$HOME; {{x}}', '--json'] and sys.stdin.read() == '1\\n4 4\\n0\\n'
print({QUEENS_4_OUTPUT!r})"""
    arguments = ["--stdin", r"1\n{rows} {columns}\n0", "--", *PYTHON, "-c", code]
    assert run_cli("judge queens 4", *arguments, "{n}", "$HOME; {x}", "--json").status == 0


@pytest.mark.skipif(sys.platform != "linux", reason="requires /proc")
@pytest.mark.parametrize(("seconds", "expected_kind"), [("0", "no-output"), ("60", "timeout")])
def test_child_processes_are_killed_with_the_program(run_cli, seconds, expected_kind):
    time_limit = 2 if expected_kind == "timeout" else 30
    command_line = f"queens 4 --time-limit {time_limit}"
    assert judge_code(run_cli, command_line, FORKING_PROGRAM, seconds) == (1, [expected_kind])
    assert have_processes_exited()


@pytest.mark.skipif(sys.platform != "linux", reason="requires /proc")
@pytest.mark.parametrize(("signal_number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_child_processes_are_killed_with_the_judge(placewise_command, signal_number, status):
    command = [*placewise_command, "judge", "queens", "4..6", "--time-limit", "60", "--"]
    with subprocess.Popen(
        [*command, *PYTHON, "-c", FORKING_PROGRAM, "60"],
        env=os.environ | {"TMPDIR": os.getcwd()},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as judge:
        assert wait_until(Path("pids").exists)
        judge.send_signal(signal_number)
        assert judge.wait(30) == status
    assert wait_until(have_processes_exited)


@pytest.mark.parametrize(
    ("body", "expect", "expected_kind"),
    [
        ("print(9, 9, 9, 9); return [(1, 3, 0, 2), (2, 0, 3, 1)]", "all", "right"),
        ("b = [1, 3, 0, 2]; yield b; print(7); b.reverse(); yield b", "all", "right"),
        ("return {frozenset(enumerate(b)) for b in ([1, 3, 0, 2], [2, 0, 3, 1])}", "all", "right"),
        (f"print({QUEENS_4_OUTPUT!r}); return True", "all", "right"),
        ("return dict(enumerate([1, 3, 0, 2]))", "one", "right"),
        ("return [[1, 3, 0, 2]], 2", "first:1", "right"),
        ("return 2", "count", "right"),
        ("return 3", "count", "total"),
        ("return 2", "all", "no-boards"),
        ("return []", "all", "no-solution"),
        ("yield from ()", "all", "no-solution"),
        ("return None", "all", "no-output"),
        ("return [][n]", "all", "crashed"),
        ("return (", "all", "unloadable"),
        ("pass\nimport no_such_module", "all", "unloadable"),
        ("pass\ndel solve", "all", "unloadable"),
    ],
)
def test_function_submission(body, expect, expected_kind):
    Path("solver.py").write_text(f"def solve(n):\n    {body}\n")
    report = Judge(pw.puzzle("queens", 4), expect).report(Function("solver.py", "solve"))
    assert report.summary_verdict.kind == expected_kind
    assert os.listdir() == ["solver.py"]


def test_windows_is_rejected(run_cli, monkeypatch):
    monkeypatch.setattr("placewise_judge.runner.sys", SimpleNamespace(platform="win32"))
    status, _, stderr = run_cli("judge queens 4 -- a.exe")
    assert (status, "requires Linux or macOS" in stderr) == (2, True)
    with pytest.raises(pw.BadInput, match="requires Linux or macOS"):
        Judge(pw.puzzle("queens", 4))


def test_import_requires_no_posix_module():
    code = """import sys
sys.modules.update(resource=None, fcntl=None)
import placewise_judge.api, placewise_judge.command
print("placewise_judge.supervisor" in sys.modules)"""
    process = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert process.stdout == "False\n", process.stderr


@pytest.mark.parametrize("expression", ["{}", "list({})"])
def test_function_may_return_placewise_solutions(expression):
    solutions = expression.format("pw.solutions(pw.puzzle('dominoes', f'{rows}x{columns}'))")
    code = f"import placewise as pw\ndef solve(rows, columns):\n    return {solutions}\n"
    Path("solver.py").write_text(code)
    report = Judge(pw.puzzle("dominoes", "2x3"), time_limit=60).report(
        Function("solver.py", "solve")
    )
    assert report.agreed, report.summary_verdict.finding


@pytest.mark.parametrize(
    ("code", "expected_message"),
    [
        ("\nraise KeyError('a: b')", "it does not load: KeyError: 'a: b' (line 2)"),
        ("raise SystemExit", "it does not load: it ends the process when it is imported"),
        (
            "def solve(n):\n    1 / 0",
            "it ended with status 1: ZeroDivisionError: division by zero (line 2)",
        ),
    ],
)
def test_function_error_message(code, expected_message):
    Path("solver.py").write_text(code)
    report = Judge(pw.puzzle("queens", 4)).report(Function("solver.py", "solve"))
    assert report.failure.finding.message == expected_message


@pytest.mark.skipif(sys.platform != "linux", reason="requires /proc")
def test_closing_reports_kills_running_programs_and_starts_no_more():
    judge = Judge(pw.puzzle("queens", 4), time_limit=60, solver=pw.Solver(jobs=1))
    programs = [Program(["true"]), Program([*PYTHON, "-c", FORKING_PROGRAM, "60"])]
    reports = judge.reports([*programs, Program(["touch", "started"])])
    next(reports)
    assert wait_until(Path("pids").exists)
    reports.close()
    assert have_processes_exited()
    assert not Path("started").exists()
