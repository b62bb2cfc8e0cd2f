"""The jobs that run.py times, each with its peer."""

import os
import sys
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import king_peers
import peers
import puzzle_sets
from timing import DATA_DIRECTORY, run_placewise, run_process

import placewise as pw


class Job(NamedTuple):
    """A timed function. Its result must equal that of `run_peer`, or without one `expected`."""

    name: str
    run: Callable
    peer_name: str = ""
    run_peer: Callable | None = None
    peer_yardsticks: float | None = None
    """The recorded time, in Y, of a peer that is not on PyPI."""
    expected: object = None


def create_command_job(command_line, **fields):
    """Return a job that runs `command_line` as a process, which prints one integer."""
    return Job(f"`{command_line}`", lambda: int(run_placewise(command_line)), **fields)


def count_solutions(name, size, backend=None, **parameters):
    return pw.count(pw.puzzle(name, size, **parameters), backend=backend, jobs=1)


def enumerate_in_batches(size):
    return sum(map(len, pw.batches(pw.puzzle("queens", size), jobs=1)))


def enumerate_by_iterator(size):
    return sum(1 for _ in pw.solutions(pw.puzzle("queens", size), jobs=1))


def run_king_peer(peer_name, interpreter, size):
    return int(run_process(interpreter, king_peers.__file__, peer_name, str(size)).split()[-1])


def iter_queens_command_jobs():
    yield create_command_job("count queens 8", expected=92)
    yield create_command_job("count queens 17 --backend simd --jobs 1", expected=95815104)
    for size, peer_name, peer_yardsticks, expected in (
        (18, "N-Queens-Count-Sol", 1.8, 666090624),
        (19, "colorsplit-nqueens", 7.7, 4968057848),
        (20, "colorsplit-nqueens", 62, 39029188884),
    ):
        job = create_command_job(f"count queens {size} --jobs 1", expected=expected)
        yield job._replace(peer_name=peer_name, peer_yardsticks=peer_yardsticks)
    run_one_core = create_command_job("count queens 20 --jobs 1").run
    yield create_command_job(
        "count queens 20 --jobs 2", peer_name="one core", run_peer=run_one_core
    )


def iter_exact_cover_jobs():
    for size in (14, 13):
        count_by_peer = partial(peers.count_queens_miniexact, size)
        enumerate_by_peer = partial(count_by_peer, extracts_solutions=True)
        for name, run, run_peer in (
            (f"list {size} queens into arrays", enumerate_in_batches, enumerate_by_peer),
            (f"list {size} queens by the iterator", enumerate_by_iterator, enumerate_by_peer),
        ):
            yield Job(name, partial(run, size), "miniexact", run_peer)
        run = partial(count_solutions, "queens", size, "bitset")
        yield Job(f"count {size} queens with `bitset`", run, "miniexact", count_by_peer)
    run = partial(count_solutions, "queens", 17, wrap="torus")
    run_peer = partial(peers.count_queens_miniexact, 17, is_torus=True)
    yield Job("count 17 queens on a torus", run, "miniexact", run_peer)
    for size in ("6x10", "5x12"):
        run = partial(count_solutions, "pentominoes", size)
        run_peer = partial(peers.count_pentominoes_miniexact, size)
        yield Job(f"count {size} pentominoes", run, "miniexact", run_peer)
    yield create_command_job("count pentominoes 6x10 --jobs 1", expected=9356)


def iter_king_jobs():
    interpreters = {"pyganak": os.environ.get("PYGANAK_PYTHON"), "graphillion": sys.executable}
    for size, peer_name in ((16, "pyganak"), (14, "pyganak"), (14, "graphillion")):
        name = f"count the most kings on {size}x{size}"
        if interpreter := interpreters[peer_name]:
            run = partial(count_solutions, "kings", size, pieces="max")
            yield Job(name, run, peer_name, partial(run_king_peer, peer_name, interpreter, size))
        else:
            print(f"skipped: {name} against pyganak; set PYGANAK_PYTHON", file=sys.stderr)
    yield create_command_job("count kings 16 pieces=max --jobs 1", expected=254977173389319)


def iter_construction_jobs():
    size = 10**6
    yield Job(
        f"one solution of {size:,} queens",
        lambda: len(pw.solve(pw.puzzle("queens", size))),
        "NQ.c",
        peer_yardsticks=0.074,
        expected=size,
    )
    line = f"solve queens {size} --format columns"
    yield Job(f"`{line}`", lambda: run_placewise(line).count("\t") + 1, expected=size)


def iter_adapter_jobs():
    for backend, count_by_peer in (
        ("cp-sat", peers.count_queens_cpsat),
        ("python-constraint", peers.count_queens_python_constraint),
    ):
        run, run_peer = partial(count_solutions, "queens", 11, backend), partial(count_by_peer, 11)
        yield Job(f"count 11 queens with `{backend}`", run, "a direct model", run_peer)


def iter_puzzle_set_jobs():
    if not DATA_DIRECTORY.is_dir():
        print("skipped: the puzzle sets, which are not in ../shared/data", file=sys.stderr)
        return
    for name, iter_cases in (
        ("241 region grids", puzzle_sets.iter_region_grids),
        ("61 Star Battles", puzzle_sets.iter_star_battles),
        ("49 Akari", puzzle_sets.iter_akari),
        ("20 blocked-queens boards", puzzle_sets.iter_blocked_queens),
    ):
        run = partial(puzzle_sets.check_with_placewise, iter_cases)
        run_peer = partial(puzzle_sets.check_with_peer, iter_cases)
        yield Job(f"uniqueness of {name}", run, "a direct CP-SAT model", run_peer)


def iter_jobs():
    yield from iter_queens_command_jobs()
    yield from iter_exact_cover_jobs()
    yield from iter_king_jobs()
    yield from iter_construction_jobs()
    yield from iter_adapter_jobs()
    yield from iter_puzzle_set_jobs()
