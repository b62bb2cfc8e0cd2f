"""Timing helpers for the benchmarks. Machines differ, so compare only times from one run."""

import compileall
import os
import subprocess
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

ROOT = Path(__file__).resolve().parents[1]
DATA_DIRECTORY = ROOT.parent / "shared" / "data"
PLACEWISE_EXECUTABLE = str(Path(sys.executable).with_name("placewise"))
MAX_REPEAT_SECONDS = 15
"""A function is not repeated once its runs total this long."""


def time_function(function, repeats=5):
    """Return the shortest wall time of `function()` in seconds, and its result."""
    return time_interleaved([function], repeats)[0]


def time_interleaved(functions, repeats=7):
    """Return (shortest wall time, result) for each of `functions`.

    Other load on the machine only adds time, and interleaving the runs spreads it evenly.
    """
    samples, results = [[] for _ in functions], [None] * len(functions)
    for _ in range(repeats):
        for index, function in enumerate(functions):
            if sum(samples[index]) < MAX_REPEAT_SECONDS:
                start_time = perf_counter()
                results[index] = function()
                samples[index].append(perf_counter() - start_time)
    return list(zip(map(min, samples), results, strict=True))


def measure_process(command, expected_status=0):
    """Run `command`, and return its CPU seconds and the peak megabytes of its largest process."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        stderr = process.stderr.read().decode()
        _, wait_status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(wait_status)
    assert process.returncode == expected_status, f"{command}: {process.returncode}, {stderr}"
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def run_process(*command, quiet=False):
    """Return the standard output of `command`. With `quiet`, discard its standard error."""
    stderr = subprocess.DEVNULL if quiet else None
    return subprocess.check_output(command, stderr=stderr, text=True).strip()


def run_placewise(command_line, quiet=False):
    """Return the standard output of `placewise COMMAND_LINE`, run as a process."""
    return run_process(PLACEWISE_EXECUTABLE, *command_line.split(), quiet=quiet)


def is_selected(name):
    """Return whether `name` contains one of the script's arguments, or there are none."""
    return not sys.argv[1:] or any(text in name for text in sys.argv[1:])


def print_row(*cells):
    """Print one row of a Markdown table."""
    print("|", " | ".join(cells), "|", flush=True)


def print_header(*headers):
    """Print the first two rows of a Markdown table."""
    print_row(*headers)
    print_row(*["---"] * len(headers))


def compile_sources():
    """Compile the bytecode, which an installed package has and a checkout may lack."""
    for directory in ("src", "plugins"):
        compileall.compile_dir(ROOT / directory, quiet=1)


def load_kernels():
    """Compile or load every backend's kernels."""
    import placewise as pw

    problem = pw.puzzle("queens", 9)
    for backend in pw.Registry().backends:
        for query in (pw.count, pw.unique):
            with suppress(pw.Declined):
                query(problem, backend=backend)


@cache
def time_yardstick():
    """Return 1 Y: the seconds that yardstick.c takes for 16 queens."""
    with TemporaryDirectory() as directory:
        source_path, executable = str(ROOT / "benchmarks/yardstick.c"), f"{directory}/yardstick"
        run_process("cc", "-O3", "-march=native", source_path, "-o", executable)
        return time_function(lambda: run_process(executable, "16"))[0]
