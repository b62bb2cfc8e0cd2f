"""Times `auto` against each backend that could be fastest, as whole processes on one core.

    python benchmarks/auto.py [TEXT...]

With arguments, it runs only the commands that contain one of them. It exits with status 1 if
`auto` takes longer than MAX_SLOWDOWN times the fastest backend, plus IMPORT_SECONDS.
"""

import subprocess
import sys
from math import inf

from timing import (
    DATA_DIRECTORY,
    compile_sources,
    is_selected,
    load_kernels,
    print_header,
    print_row,
    run_placewise,
    time_function,
)

BACKENDS = ("backtrack", "bitset", "colour-split", "construct", "cp-sat", "frontier", "simd")
REPEATS = 3
MAX_SLOWDOWN = 1.5
IMPORT_SECONDS = 0.5
"""The allowance for importing one library that `auto` then does not use."""

COMMAND_LINES = [
    "count queens 8",
    "count queens 17",
    "count queens 16 blocked=a1,c5,h8",
    "count queens 16 --distinct",
    "count queens 10 pieces=any",
    "count queens 17 wrap=torus",
    "count queens 40 pieces=2",
    "count amazons 16",
    "count rooks 12",
    "count bishops 10",
    "count kings 12 pieces=max",
    "count knights 8 --by-pieces",
    "count dominoes 12",
    "count pentominoes 4x15",
    "count domination 9",
    "count no-three-in-line 9",
    "optimum domination 10 piece=knight",
    "optimum peaceable 7",
    "optimum queens 5 dimensions=3 pieces=max",
    "solve queens 30",
    "solve queens 200 given=(0,5),(7,9)",
    "solve queens 29 wrap=torus",
    "solve amazons 60",
    "solve dominoes 30",
    "solve kings 10 pieces=any --sample 3",
    "unique queens 40",
    *(f"unique {path}" for path in sorted(DATA_DIRECTORY.glob("blocked-queens/*.param"))[::6]),
]


def time_backend(command_line, backend, time_limit, repeats=1):
    """Return (seconds, standard output), or (inf, None) if `backend` declines or times out."""

    def run_command():
        try:
            options = f"-j 1 -b {backend} --time-limit {time_limit}"
            return run_placewise(f"{command_line} {options}", quiet=True)
        except subprocess.CalledProcessError as error:
            return error.stdout.strip() if error.returncode == 1 else None

    seconds, stdout = time_function(run_command, repeats)
    return (inf, None) if stdout is None else (seconds, stdout)


def measure_command(command_line):
    """Print the row for `command_line`, and return whether `auto` was fast enough."""
    auto_seconds, auto_stdout = time_backend(command_line, "auto", 60, REPEATS)
    time_limit = min(auto_seconds + 0.2, 10)  # A backend that is slower than auto is not fastest.
    results = {name: time_backend(command_line, name, time_limit) for name in BACKENDS}
    if command_line.startswith(("count", "optimum")) and auto_stdout:
        assert {stdout for _, stdout in results.values()} <= {auto_stdout, None}, command_line
    finished = {name: seconds for name, (seconds, _) in results.items() if seconds < inf}
    fastest = min(finished, key=finished.get, default="auto")
    seconds = time_backend(command_line, fastest, 60, REPEATS)[0] if finished else auto_seconds
    label = command_line.replace(f"{DATA_DIRECTORY}/blocked-queens/", "")
    ratio = auto_seconds / seconds
    print_row(f"`{label}`", f"{auto_seconds:.2f}", fastest, f"{seconds:.2f}", f"{ratio:.2f}")
    return auto_seconds <= MAX_SLOWDOWN * seconds + IMPORT_SECONDS


def main():
    compile_sources()
    load_kernels()
    print_header("command", "auto seconds", "fastest backend", "seconds", "ratio")
    slow_lines = [line for line in filter(is_selected, COMMAND_LINES) if not measure_command(line)]
    if slow_lines:
        sys.exit(f"auto exceeds MAX_SLOWDOWN={MAX_SLOWDOWN} on: {'; '.join(slow_lines)}")


if __name__ == "__main__":
    main()
