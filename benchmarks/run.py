"""Times Placewise against its peers, asserts that the answers match, and prints a table.

    pip install -e '.[bench]' && python benchmarks/run.py [TEXT...]

With arguments, it runs only the jobs whose names contain one of them.
"""

import sys

import puzzle_sets
from jobs import iter_jobs
from timing import (
    DATA_DIRECTORY,
    compile_sources,
    is_selected,
    load_kernels,
    print_header,
    print_row,
    time_function,
    time_interleaved,
    time_yardstick,
)


def measure_job(job):
    """Time `job` and its peer, and print their row."""
    if job.run_peer:
        (seconds, actual), (peer_seconds, expected) = time_interleaved([job.run, job.run_peer])
    else:
        (seconds, actual), expected = time_function(job.run), job.expected
        peer_seconds = job.peer_yardsticks and job.peer_yardsticks * time_yardstick()
    assert actual == expected, f"{job.name}: expected {expected}, got {actual}"
    peer_cells = ("", "", "")
    if peer_seconds:
        peer_name = job.peer_name + (f", {job.peer_yardsticks} Y" if job.peer_yardsticks else "")
        peer_cells = (peer_name, f"{peer_seconds:.3f}", f"{peer_seconds / seconds:.2f}x")
    print_row(job.name, f"{seconds:.3f}", *peer_cells)


def main():
    compile_sources()
    load_kernels()
    print(f"1 Y = {time_yardstick():.2f} s\n")
    print_header("job", "seconds", "peer", "peer seconds", "speed-up")
    for job in iter_jobs():
        if is_selected(job.name):
            measure_job(job)
    if DATA_DIRECTORY.is_dir() and not sys.argv[1:]:
        print(f"\n{puzzle_sets.check_published_answers()} published counts and solutions match")


if __name__ == "__main__":
    main()
