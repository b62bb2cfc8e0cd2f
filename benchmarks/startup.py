"""Times small commands, whose cost is nearly all start-up, as whole processes.

    python benchmarks/startup.py [TEXT...]

With arguments, it runs only the commands that contain one of them.
"""

import shutil
import sys
from contextlib import chdir
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import (
    PLACEWISE_EXECUTABLE,
    ROOT,
    compile_sources,
    is_selected,
    measure_process,
    print_header,
    print_row,
    time_function,
)

REPEATS = 15
COMMAND_LINES = (
    "count queens 8",
    "count queens 8 -j 2",
    "solve queens 8 --json",
    "optimum domination 4",
    "unique grid.txt",
    "verify queens 4 --solution solution.txt",
    "list",
    "--help",
)


def main():
    compile_sources()
    commands = {"python -c pass": [sys.executable, "-c", "pass"]}
    for line in filter(is_selected, COMMAND_LINES):
        commands[f"placewise {line}"] = [PLACEWISE_EXECUTABLE, *line.split()]
    samples = {name: [] for name in commands}
    with TemporaryDirectory() as directory, chdir(directory):
        shutil.copy(ROOT / "examples/grid.txt", ".")
        Path("solution.txt").write_text("2 4 1 3\n")
        for _ in range(REPEATS):
            for name, command in commands.items():
                wall_seconds, (cpu_seconds, _) = time_function(partial(measure_process, command), 1)
                samples[name].append((wall_seconds, cpu_seconds))
    print_header("command", "wall ms", "CPU ms")
    for name, times in samples.items():
        print_row(
            f"`{name}`", *(f"{1000 * min(column):.0f}" for column in zip(*times, strict=True))
        )


if __name__ == "__main__":
    main()
