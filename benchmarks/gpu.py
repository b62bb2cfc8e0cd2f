"""Counts 18 to 23 queens on the GPU and on every CPU core, as whole processes.

    python benchmarks/gpu.py [MAX_CPU_SIZE]

The CPU is skipped above MAX_CPU_SIZE, 21 by default. It exits with status 1 if the counts differ.
"""

import sys
from functools import partial

from timing import run_placewise, time_function

BACKENDS = ("cuda", "colour-split")


def main(max_cpu_size=21):
    for backend in BACKENDS:
        run_placewise(f"count queens 12 --backend {backend}")  # Compiles the kernels.
    has_mismatch = False
    for size in range(18, 24):
        counts = set()
        for backend in BACKENDS if size <= max_cpu_size else ("cuda",):
            command_line = f"count queens {size} --backend {backend}"
            seconds, count = time_function(partial(run_placewise, command_line), repeats=1)
            counts.add(count)
            print(f"{command_line}: {count} in {seconds:.2f} s", flush=True)
        has_mismatch |= len(counts) > 1
    sys.exit("the counts differ" if has_mismatch else 0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
