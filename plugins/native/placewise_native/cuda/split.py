"""Runs the CUDA kernel on a unit's subproblems."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from threading import Lock, Semaphore

import numpy as np
from numba import cuda

import placewise as pw
from placewise.units import Split, Tally
from placewise_native.colour_split.colour_classes import EVEN_COLUMNS, ODD_COLUMNS
from placewise_native.colour_split.partition import SLOT_COUNT, ColourPartition, CounterOverflow
from placewise_native.cuda.kernel import (
    HIGH_SUM,
    LOW_SUM,
    ROUNDS,
    SHARD_COUNT,
    STEPS,
    WARP_SIZE,
    DeviceArray,
    count_subproblems,
)

OVERFLOW_ROUNDS = 2**31 // WARP_SIZE
"""A round adds at most 1 per lane to a 32-bit counter, which may then be doubled."""

# A launch cannot be cancelled. Two saturate the GPU, and more would only delay a Ctrl-C.
_LAUNCH_SEMAPHORE = Semaphore(2)
# The first launch loads the kernel, which fails if two threads do it concurrently.
_LOAD_LOCK = Lock()

warnings.filterwarnings("ignore", ".*Grid size .* GPU under-utilization")  # on a small board


@dataclass(frozen=True)
class CudaSplit(ColourPartition):
    """The colour split's units, counted on the GPU. `count` may raise CounterOverflow."""

    steps_per_unit: float = 2e10

    def twin(self) -> Split:
        from placewise_native.colour_split.split import CpuSplit

        return CpuSplit(self.queens, self.steps_per_unit)

    @cached_property
    def _device_tables(self) -> list[DeviceArray]:
        """The kernel's `even_colourings`, `odd_colourings`, `bins` and `row_table`."""
        even, odd = self.colourings[EVEN_COLUMNS], self.colourings[ODD_COLUMNS]
        bins = np.zeros(1 << self.queens.n // 2, np.uint16)
        odd_starts = odd["white_count"].searchsorted(odd["white_count"])
        bins[odd["white_lines"]] = np.arange(len(odd)) - odd_starts + 1
        row_table = np.full((2, WARP_SIZE, 2), -1, np.int32)
        for colour, order in enumerate(self.classes.row_orders):
            for lane, row in enumerate(order):
                row_table[colour, lane] = row, self.classes.colour_domains[colour][row]
        arrays = even, odd, np.array([bins, bins[::-1]]), row_table
        return [cuda.to_device(array) for array in arrays]

    def count(self, unit: int, tick: pw.Tick) -> Tally:
        subproblems = self.make_subproblems(unit)
        if not len(subproblems):
            return Tally(0)
        bin_count = int((subproblems["odd_stop"] - subproblems["odd_start"]).max()) + 1
        with _LAUNCH_SEMAPHORE:
            tick()
            stream, grid = cuda.stream(), (len(subproblems), SLOT_COUNT)
            device_totals = cuda.to_device(np.zeros((4, SHARD_COUNT), np.int64), stream)
            launch = count_subproblems[grid, WARP_SIZE, stream, 4 * bin_count]
            with _LOAD_LOCK:
                launch(cuda.to_device(subproblems, stream), *self._device_tables, device_totals)
            totals = device_totals.copy_to_host(stream=stream)
            stream.synchronize()
        if totals[ROUNDS].max() >= OVERFLOW_ROUNDS:
            raise CounterOverflow
        low, high, steps = (sum(totals[row].tolist()) for row in (LOW_SUM, HIGH_SUM, STEPS))
        return Tally(low + (high << 32), steps)
