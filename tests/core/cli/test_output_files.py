"""An output file never destroys an input, a checkpoint or an earlier complete result."""

import os
import shutil
import signal
import stat
import subprocess
import sys
from pathlib import Path
from time import monotonic, sleep

import pytest

from support import paths

TIMED_OUT_ENUMERATION = "solve rooks 12 --all --format columns --backend backtrack --time-limit 0.5"
TIMED_OUT_RANGE = "count queens 4..24:20 --backend scan --time-limit 0.5"


def read_files():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def wait_until(condition):
    deadline = monotonic() + 120
    while not condition():
        assert monotonic() < deadline
        sleep(0.05)


@pytest.fixture
def input_files(run_cli):
    Path("levels").mkdir()
    for name in ("grid.txt", "grid.svg", "other.txt", "levels/old.txt"):
        shutil.copyfile(paths.EXAMPLES / "grid.txt", name)
    Path("symlink.txt").symlink_to("grid.txt")
    Path("hardlink.txt").hardlink_to("grid.txt")
    Path("solution.txt").write_text("2 4 1 3\n")
    Path("solver.py").write_text("def solve(n): return []\n")
    Path("placewise.toml").write_text('backend = "backtrack"\n')
    assert run_cli("count queens 5 --checkpoint five.db").status == 0


@pytest.mark.parametrize(
    "command",
    [
        *(
            f"{name} grid.txt --output grid.txt"
            for name in ("solve", "count", "optimum", "unique", "check", "trace", "fuzz")
        ),
        "count other.txt grid.txt --output ./grid.txt",
        "count grid.txt --output symlink.txt",
        "count grid.txt --output hardlink.txt",
        "count queens 4 --output placewise.toml",
        "list --output placewise.toml",
        "export grid.txt --format toml --output grid.txt",
        "verify grid.txt --solution solution.txt --output grid.txt",
        "verify queens 4 --solution solution.txt --output solution.txt",
        "verify grid.svg --solution solution.txt --picture grid.svg",
        "unique grid.svg --picture grid.svg",
        "check grid.svg --picture grid.svg",
        "unique grid.txt --mended grid.txt",
        "unique grid.txt --mended new.txt --output new.txt",
        "unique grid.txt --picture new.svg --output new.svg",
        "unique grid.txt --against levels --output levels/old.txt",
        "judge queens 4 --saved solution.txt --output solution.txt",
        "judge grid.txt --saved solution.txt --output grid.txt",
        "judge queens 4 --function solver.py:solve --output solver.py",
        "judge queens 4 --output solver.py -- python3 solver.py",
        "count queens 4 --output five.db",
        "count queens 4 --output five.db-journal",
        "count queens 4 --checkpoint new.db --output new.db",
        "count queens 4 --checkpoint new.db --output new.db-journal",
        "solve queens 4 --output five.db",
        "generate queens 5 --output five.db",
        "list --output five.db",
        "fuzz --problems 1 --output five.db",
        "checkpoint five.db --output five.db",
    ],
)
def test_output_that_would_overwrite_an_input_is_refused(run_cli, input_files, command):
    original_files = read_files()

    result = run_cli(command)

    assert (result.status, result.stdout) == (2, "")
    assert "would overwrite" in result.stderr
    assert read_files() == original_files


def test_output_that_is_standard_input_is_refused(placewise_command, input_files):
    with open("grid.txt") as grid:
        command = [*placewise_command, "count", "-", "--output", "grid.txt"]
        process = subprocess.run(command, stdin=grid, capture_output=True, text=True)

    assert process.returncode == 2
    assert Path("grid.txt").read_bytes() == (paths.EXAMPLES / "grid.txt").read_bytes()


def test_output_may_share_a_name_with_a_puzzle(run_cli):
    for _ in range(2):
        assert run_cli("count queens 8 --output queens") == (0, "", "")
    assert read_files() == {"queens": b"92\n"}


@pytest.mark.parametrize(
    "command",
    [
        TIMED_OUT_ENUMERATION,
        TIMED_OUT_RANGE,
        "count queens 24 --backend scan --time-limit 0.05 --json",
        "optimum domination 1..21:20 --backend scan --time-limit 0.5",
        "solve queens 3..43:40 --backend scan --time-limit 0.5 --why",
        "trace queens 20 --time-limit 0.3 --events 1000000",
        "generate queens 4 --count 2 --seed 1",
    ],
)
def test_incomplete_command_keeps_the_earlier_file(run_cli, command):
    Path("out.txt").write_text("complete")

    result = run_cli(f"{command} --output out.txt")

    assert result.status in (1, 3)
    assert "out.txt is unchanged; the incomplete result is in out.partial.txt" in result.stderr
    assert read_files().keys() == {"out.txt", "out.partial.txt"}
    assert Path("out.txt").read_text() == "complete"


def test_timed_out_enumeration_does_not_get_the_output_name(run_cli):
    Path("out.partial.txt").write_text("earlier")

    assert run_cli(f"{TIMED_OUT_ENUMERATION} --output out.txt").status == 3

    assert read_files().keys() == {"out.partial.txt", "out.partial-2.txt"}
    assert Path("out.partial.txt").read_text() == "earlier"
    lines = Path("out.partial-2.txt").read_text().splitlines()
    assert {len(line.split()) for line in lines} == {12}


def test_failed_command_keeps_the_earlier_file(run_cli):
    Path("out.txt").write_text("earlier")

    assert run_cli("count queens 4 -b unknown -o out.txt").status == 2
    assert run_cli("count queens 14 -b scan --time-limit 0.01 -o out.txt").status == 3

    assert read_files() == {"out.txt": b"earlier"}


def test_finished_counts_of_a_timed_out_range_go_to_a_new_file(run_cli):
    assert run_cli(f"{TIMED_OUT_RANGE} --output out.txt").status == 3
    assert read_files() == {"out.txt": b"4 2\n"}


@pytest.mark.parametrize("command", ["count queens 4", "solve queens 4"])
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_replaced_file_keeps_its_mode(run_cli, command, mode):
    Path("out.txt").write_text("earlier")
    Path("out.txt").chmod(mode)

    assert run_cli(f"{command} --output out.txt") == (0, "", "")

    assert read_files() == {"out.txt": run_cli(command).stdout.encode()}
    assert stat.S_IMODE(Path("out.txt").stat().st_mode) == mode


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("signal_name", ["SIGTERM", "SIGHUP"])
@pytest.mark.parametrize(
    "arguments",
    ["solve rooks 12 --all --backend backtrack", "check queens 20 --backend scan,backtrack"],
)
def test_termination_leaves_no_temporary_file(placewise_command, tmp_path, arguments, signal_name):
    signal_number = getattr(signal, signal_name)
    Path("out.txt").write_text("complete")
    with subprocess.Popen(
        [*placewise_command, *arguments.split(), "--output", "out.txt"],
        env=os.environ | {"TMPDIR": str(tmp_path)},
        preexec_fn=lambda: signal.signal(signal_number, signal.SIG_DFL),
    ) as process:
        try:
            wait_until(lambda: [*Path().glob(".*.part"), *Path().glob("placewise-*/*")])
        finally:
            process.send_signal(signal_number)

    assert process.returncode == 128 + signal_number
    assert os.listdir() == ["out.txt"]
    assert Path("out.txt").read_text() == "complete"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_write_error_names_the_file(run_cli):
    expected = "placewise: cannot write /dev/full: No space left on device\n"
    assert run_cli("count queens 4 --output /dev/full") == (2, "", expected)


def test_unrelated_system_error_is_not_attributed_to_the_output(run_cli, monkeypatch):
    def raise_disk_full(*_):
        raise OSError(28, "No space left on device", "scratch")

    monkeypatch.setattr("placewise_textbook.Scan.count", raise_disk_full)

    result = run_cli("count queens 4 --backend scan --output out.txt")

    assert result == (3, "", "placewise: [Errno 28] No space left on device: 'scratch'\n")


@pytest.mark.parametrize("name", ["solve", "trace", "generate", "export"])
def test_pdf_suffix_is_refused(run_cli, name):
    result = run_cli(f"{name} queens 4 --output page.PDF")

    assert result.status == 2
    assert "no format writes .pdf" in result.stderr
    assert not Path("page.PDF").exists()


def test_export_to_html_suggests_solve(run_cli):
    assert "placewise solve" in run_cli("export queens 4 --output page.html").stderr
