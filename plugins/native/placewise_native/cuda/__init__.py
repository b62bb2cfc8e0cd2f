"""The `cuda` backend: counts n queens by the colour split on an NVIDIA GPU."""

from functools import cache
from importlib.util import find_spec

import placewise as pw
from placewise.units import Split, count_units
from placewise_native.colour_split.colour_classes import ColourClasses
from placewise_native.queens_instance import QueensInstance

MAX_CUDA_ROWS = 31
"""A warp's histogram must fit the 48 KB of shared memory that every GPU allows a block."""
MIN_COMPUTE_CAPABILITY = (7, 5)
"""The oldest architecture that CUDA 13 compiles for."""
STARTUP_SECONDS, SECONDS_PER_STEP = 2.0, 4e-12


class Cuda(pw.Backend):
    """The colour split on an NVIDIA GPU."""

    name = "cuda"
    constraint_types = pw.ALL_CONSTRAINT_TYPES  # it reads the rules, and declines all others
    tasks = frozenset({pw.Task.COUNT})
    least_seconds = STARTUP_SECONDS

    def unavailable(self) -> str | None:
        if not find_spec("numba_cuda"):
            return "numba-cuda is not installed; run pip install '.[cuda]' in a clone of Placewise"
        if (capability := _get_compute_capability()) is None:
            return "no NVIDIA GPU was found"
        if capability < MIN_COMPUTE_CAPABILITY:
            message = "the GPU's compute capability {}.{} is below the minimum of {}.{}"
            return message.format(*capability, *MIN_COMPUTE_CAPABILITY)
        return None

    def assess(self, search: pw.Search, task: pw.Task) -> pw.Offer:
        steps = ColourClasses(
            QueensInstance.from_problem(search.problem, MAX_CUDA_ROWS)
        ).estimated_steps
        return pw.Offer(STARTUP_SECONDS + steps * SECONDS_PER_STEP)

    def split(self, search: pw.Search) -> Split:
        from placewise_native.cuda.split import CudaSplit

        return CudaSplit(QueensInstance.from_problem(search.problem, MAX_CUDA_ROWS))

    def count(self, search: pw.Search) -> int:
        return count_units(search, self.split(search))


@cache
def _get_compute_capability() -> tuple[int, int] | None:
    """Return the major and minor version of the current GPU, or None if there is none."""
    from numba import cuda

    return tuple(cuda.get_current_device().compute_capability) if cuda.is_available() else None


@pw.hookimpl
def placewise_backends() -> list[type[pw.Backend]]:
    return [Cuda]
