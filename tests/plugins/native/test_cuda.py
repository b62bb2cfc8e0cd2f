"""The `cuda` backend, against the CPU backends. Without a GPU, only availability is tested."""

import subprocess
import sys
from dataclasses import replace

import pytest

import placewise as pw
from placewise_native.colour_split.partition import CounterOverflow
from placewise_native.cuda import MAX_CUDA_ROWS, Cuda
from support.oeis import A000170
from support.queens import count_by_unit, find_nonempty_unit, make_completion_problems

UNAVAILABLE_REASON = Cuda().unavailable()
requires_gpu = pytest.mark.skipif(bool(UNAVAILABLE_REASON), reason=UNAVAILABLE_REASON or "")


def make_split(n, steps_per_unit):
    return replace(Cuda().split(pw.Search(pw.puzzle("queens", n))), steps_per_unit=steps_per_unit)


@pytest.mark.skipif(not UNAVAILABLE_REASON, reason="a GPU is available")
def test_backend_declines_with_reason_without_gpu():
    with pytest.raises(pw.Declined, match=r"numba-cuda|no NVIDIA GPU"):
        pw.count(pw.puzzle("queens", 8), backend="cuda")


@pytest.mark.parametrize(
    ("capability", "expected"),
    [
        (None, "no NVIDIA GPU was found"),
        ((7, 0), "the GPU's compute capability 7.0 is below the minimum of 7.5"),
        ((7, 5), None),
        ((12, 0), None),
    ],
)
def test_availability_depends_on_compute_capability(monkeypatch, capability, expected):
    monkeypatch.setattr("placewise_native.cuda.find_spec", lambda name: True)
    monkeypatch.setattr("placewise_native.cuda._get_compute_capability", lambda: capability)

    assert Cuda().unavailable() == expected


@requires_gpu
def test_counts_match_a000170():
    counts = [pw.count(pw.puzzle("queens", n), backend="cuda") for n in range(20)]

    assert counts == [*A000170[:17], 95_815_104, 666_090_624, 4_968_057_848]


@requires_gpu
def test_first_launch_is_thread_safe():
    command = [sys.executable, "-m", "placewise", "count", "queens", "20", "-b", "cuda", "-j", "16"]

    assert subprocess.check_output(command, text=True) == "39029188884\n"


@requires_gpu
@pytest.mark.parametrize("n", range(4, MAX_CUDA_ROWS + 1))
def test_completion_problems_match_simd(n):
    for problem in make_completion_problems(n):
        assert pw.count(problem, backend="cuda") == pw.count(problem, backend="simd") > 0


@requires_gpu
@pytest.mark.parametrize("n", range(22, MAX_CUDA_ROWS + 1))
def test_unit_of_large_board_matches_cpu(n):
    split = make_split(n, steps_per_unit=1)
    units = [find_nonempty_unit(split)]

    assert count_by_unit(split, units) == count_by_unit(split.twin(), units) != [0]


@requires_gpu
def test_audit_uses_colour_split():
    result = pw.long_count(pw.puzzle("queens", 16), audit=1, backend="cuda")

    assert (result.value(), result.stats["audit"]["by"]) == (A000170[16], "colour-split")


@requires_gpu
def test_too_many_rounds_raise_overflow(monkeypatch):
    monkeypatch.setattr("placewise_native.cuda.split.OVERFLOW_ROUNDS", 5)

    with pytest.raises(CounterOverflow):
        count_by_unit(make_split(14, steps_per_unit=1e9))
