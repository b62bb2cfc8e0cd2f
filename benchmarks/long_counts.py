"""Measures the overhead of a checkpoint and of a local Dask cluster, relative to threads.

    python benchmarks/long_counts.py [MIN_SECONDS]

The backend is `simd`, whose small work units give the highest overhead. Each count takes a little
over MIN_SECONDS, 60 by default. The three modes are interleaved, and the shortest time of each is
used. It exits with status 1 if the counts differ or an overhead reaches MAX_OVERHEADS.
"""

import sys
from collections import defaultdict
from functools import partial
from itertools import count, product
from tempfile import TemporaryDirectory

from timing import compile_sources, run_placewise, time_function

import placewise as pw

REPEATS = 2
MAX_OVERHEADS = {"checkpoint": 0.03, "Dask": 0.1}


def estimate_seconds(size, blocked_cells):
    problem = pw.puzzle("queens", size, blocked=blocked_cells)
    return pw.estimate(problem, 0.7, backend="simd").seconds


def build_command_line(min_seconds):
    """Take the smallest size that exceeds `min_seconds`, and block cells until it barely does."""
    blocked_cells = [(0, 0)]
    lower_bound, upper_bound = 1.1 * min_seconds, 1.25 * min_seconds
    size = next(size for size in count(12) if estimate_seconds(size, blocked_cells) > lower_bound)
    for cell in product(range(2), range(1, size)):
        if (seconds := estimate_seconds(size, [*blocked_cells, cell])) > lower_bound:
            blocked_cells.append(cell)
            if seconds < upper_bound:
                break
    cell_list = ",".join(f"({row},{column})" for row, column in blocked_cells)
    return f"count queens {size} blocked={cell_list} --backend simd"


def main(min_seconds=60):
    compile_sources()
    print(command_line := build_command_line(min_seconds))
    times, solution_counts = defaultdict(list), set()
    with TemporaryDirectory(dir=".") as directory:  # On a real disk, which /tmp may not be.
        for repeat in range(REPEATS):
            mode_options = {
                "threads": "",
                "checkpoint": f"--checkpoint {directory}/{repeat}",
                "Dask": "--cluster local",
            }
            for mode, option in mode_options.items():
                run_count = partial(run_placewise, f"{command_line} {option}")
                seconds, solution_count = time_function(run_count, repeats=1)
                print(f"{mode}: {solution_count} in {seconds:.1f} s", flush=True)
                times[mode].append(seconds)
                solution_counts.add(solution_count)
    failures = ["the counts differ"] if len(solution_counts) > 1 else []
    if (thread_seconds := min(times["threads"])) < min_seconds:
        failures.append(f"the count took {thread_seconds:.1f} s, less than {min_seconds} s")
    for mode, max_overhead in MAX_OVERHEADS.items():
        overhead = min(times[mode]) / thread_seconds - 1
        print(f"{mode} overhead: {overhead:+.1%}")
        if overhead >= max_overhead:
            failures.append(f"the {mode} overhead exceeds the maximum of {max_overhead:.0%}")
    sys.exit("\n".join(failures) or 0)


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
