"""Array types and allocation, shared by the kernels."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

CACHE_LINE_BYTES = 64

Int64Array = NDArray[np.int64]
UInt32Array = NDArray[np.uint32]
SolutionBatch = NDArray[np.int32]
"""One row of true variables per solution, padded with -1."""


def allocate_aligned[Item: np.generic](
    length: int, dtype: type[Item], allocate: Callable[..., NDArray[Any]] = np.empty
) -> NDArray[Item]:
    """Return `length` items from `allocate`, such as `np.zeros`, that start on a cache line."""
    padded = allocate(length + CACHE_LINE_BYTES, dtype)
    start = -padded.__array_interface__["data"][0] % CACHE_LINE_BYTES // padded.itemsize
    return padded[start : start + length]
