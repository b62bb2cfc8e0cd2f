"""Times each command and public function on a small input and on a very large one.

    python benchmarks/scaling.py [TEXT...]

With arguments, it runs only the jobs whose names contain one of them. Each run is a whole process
with its children. The last column is the marginal CPU time per item.
"""

import shlex
import sys
from contextlib import chdir
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

from timing import (
    compile_sources,
    is_selected,
    measure_process,
    print_header,
    print_row,
    run_placewise,
)

QUEENS_SOLUTION_COUNTS = {8: 92, 13: 73_712, 14: 365_596}


class Job(NamedTuple):
    name: str
    template: str
    """A command line, or a call that starts with `pw.`, with {n} for the size."""
    item_name: str
    item_counts: dict[int, int]
    """The number of items at the small size and at the large one."""
    status: int = 0


def count_cells(*sides):
    return {side: side * side for side in sides}


def count_linear(*sizes):
    return {size: size for size in sizes}


def count_solutions(*sizes):
    return {size: QUEENS_SOLUTION_COUNTS[size] for size in sizes}


def create_enumeration_job(format_name, size):
    template = f"solve queens {{n}} --all -f {format_name}"
    return Job(f"solve --all, {format_name}", template, "solution", count_solutions(8, size))


def create_export_job(format_name):
    template = f"export queens {{n}} -f {format_name}"
    return Job(f"export {format_name}", template, "cell", count_cells(8, 100))


JOBS = [
    Job("read Akari", "pw.puzzle('akari-{n}.txt')", "cell", count_cells(10, 300)),
    Job("read regions", "pw.puzzle('regions-{n}.txt', stars=1)", "cell", count_cells(10, 100)),
    Job("read TOML", "pw.puzzle('akari-{n}.toml')", "cell", count_cells(10, 300)),
    Job("model, queens", "pw.puzzle('queens', {n}).model", "cell", count_cells(8, 300)),
    Job("model, knights", "pw.puzzle('knights', {n}).model", "cell", count_cells(8, 100)),
    Job("model, pentominoes", "pw.puzzle('pentominoes', {n}).model", "cell", count_cells(8, 25)),
    Job("model, Akari", "pw.puzzle('akari-{n}.txt').model", "cell", count_cells(10, 300)),
    Job("count --distinct", "count queens {n} --distinct", "solution", count_solutions(8, 14)),
    Job(
        "count --distinct, strip", "count dominoes 4x{n} --distinct", "column", count_linear(8, 80)
    ),
    Job(
        "count --by-pieces",
        "count kings 4x{n} pieces=any --by-pieces",
        "column",
        count_linear(8, 80),
    ),
    Job("solve", "solve queens {n} -f columns", "queen", count_linear(8, 1_000_000)),
    Job(
        "solve --distinct",
        "solve queens {n} --distinct -f columns",
        "solution",
        count_solutions(8, 14),
    ),
    Job(
        "solve --sample",
        "solve dominoes 8 --sample {n} -f pairs",
        "solution",
        count_linear(10, 10_000),
    ),
    Job(
        "solve --why", "solve queens {n} given=a1,c3,d6 --why", "cell", count_cells(8, 26), status=1
    ),
    create_enumeration_job("board", 13),
    create_enumeration_job("fen", 13),
    create_enumeration_job("columns", 14),
    create_enumeration_job("pairs", 14),
    create_enumeration_job("jsonl", 14),
    Job("batches", "pw.batches(pw.puzzle('queens', {n}))", "solution", count_solutions(8, 14)),
    Job("optimum", "optimum kings 4x{n} pieces=max", "column", count_linear(8, 80)),
    Job("unique", "unique akari-{n}.txt", "cell", count_cells(10, 100), status=1),
    Job("verify", "verify queens {n} -s solution-{n}.txt", "queen", count_linear(8, 1_000_000)),
    Job(
        "verify, a wall",
        "verify queens {n} walls=a1 -s solution-{n}.txt",
        "queen",
        count_linear(8, 1_000_000),
    ),
    Job("check", "check queens {n} -b simd,bitset", "solution", count_solutions(8, 14)),
    Job("judge", "judge queens {n} --saved all-{n}.txt", "solution", count_solutions(8, 13)),
    Job("render svg", "solve queens {n} -f svg", "cell", count_cells(8, 100)),
    Job("render png", "solve queens {n} -f png", "cell", count_cells(8, 100)),
    Job("render heatmap", "solve queens {n} --all -f heatmap", "solution", count_solutions(8, 14)),
    *map(create_export_job, ("dimacs", "opb", "minizinc", "dlx")),
    Job("export toml", "export akari-{n}.txt -f toml", "cell", count_cells(10, 300)),
    Job(
        "trace text", "trace queens 12 --events {n}", "event", count_linear(100, 100_000), status=3
    ),
    Job(
        "trace html", "trace queens 12 --events {n} -f html", "event", count_linear(100, 100_000), 3
    ),
    Job("generate", "generate regions 8 --seed 1 --count {n}", "puzzle", count_linear(1, 20)),
]


def write_inputs():
    rng = Random(1)
    for side in (10, 100, 300):
        rows = [" ".join(rng.choices("-x", (4, 1), k=side)) for _ in range(side)]
        Path(f"akari-{side}.txt").write_text("\n".join(rows))
        run_placewise(f"export akari-{side}.txt -o akari-{side}.toml")
    for side in (10, 100):
        rows = [" ".join([str(row)] * side) for row in range(side)]
        Path(f"regions-{side}.txt").write_text("\n".join(rows))
    for size in (8, 1_000_000):
        run_placewise(f"solve queens {size} -f columns -o solution-{size}.txt")
    for size in (8, 13):
        run_placewise(f"solve queens {size} --all -f columns -o all-{size}.txt")


def build_command(job, size):
    text = job.template.format(n=size)
    if not text.startswith("pw."):
        return [sys.executable, "-m", "placewise", *shlex.split(text)]
    statement = f"for _ in {text}: pass" if "batches" in text else text
    return [sys.executable, "-c", f"import placewise as pw\n{statement}"]


def measure_job(job):
    """Run `job` at both sizes, and print its row."""
    cells, times = [], []
    for size, item_count in job.item_counts.items():
        cpu_seconds, megabytes = measure_process(build_command(job, size), job.status)
        cells += [f"{item_count:,}", f"{cpu_seconds:.2f}", f"{megabytes:.0f}"]
        times.append(cpu_seconds)
    small_count, large_count = job.item_counts.values()
    seconds_per_item = (times[1] - times[0]) / (large_count - small_count)
    print_row(job.name, *cells, f"{1e6 * seconds_per_item:,.1f} µs/{job.item_name}")


def main():
    compile_sources()
    with TemporaryDirectory() as directory, chdir(directory):
        write_inputs()
        print_header("job", "small", "seconds", "MB", "large", "seconds", "MB", "marginal cost")
        for job in JOBS:
            if is_selected(job.name):
                measure_job(job)


if __name__ == "__main__":
    main()
