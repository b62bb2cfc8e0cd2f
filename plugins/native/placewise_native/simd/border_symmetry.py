"""Breaks a plain board's eight symmetries by fixing the queens on its four borders."""

from functools import lru_cache

import numpy as np

from placewise_native.arrays import Int64Array, UInt32Array


@lru_cache(maxsize=2)
def compute_border_classes(n: int) -> tuple[UInt32Array, Int64Array]:
    """Return one placement of the border queens per symmetry class, and each class's size.

    A placement is returned as the domain of each of the `n` rows. `n` must be at least 2.
    """
    last = n - 1
    # The queens' columns in the top and bottom rows, and their rows in the left and right columns.
    top, bottom, left, right = np.indices((n,) * 4, np.int32).reshape(4, -1)
    is_valid = (top != bottom) & (left != right)
    for column, corner_column, row, corner_row in (
        (top, 0, left, 0),
        (top, last, right, 0),
        (bottom, 0, left, last),
        (bottom, last, right, last),
    ):
        is_valid &= (column == corner_column) == (row == corner_row)  # a corner is on two borders
    top, bottom, left, right = top[is_valid], bottom[is_valid], left[is_valid], right[is_valid]
    keys = np.array(_encode_images(n, top, bottom, left, right))
    leaders = np.flatnonzero(keys[0] == keys.min(axis=0))
    class_sizes = 8 // (keys[:, leaders] == keys[0, leaders]).sum(axis=0)
    domains, classes = np.full((len(leaders), n), (1 << n) - 1, np.int64), np.arange(len(leaders))
    domains[classes, left[leaders]] &= 1
    domains[classes, right[leaders]] &= 1 << last
    domains[:, 0] &= 1 << top[leaders].astype(np.int64)
    domains[:, last] &= 1 << bottom[leaders].astype(np.int64)
    # A lex leader has its top queen nearest a corner, where it attacks the fewest cells.
    # Reversing the rows moves that queen to the last row, which makes the tree a third smaller.
    return domains[:, ::-1].astype(np.uint32, order="C"), class_sizes.astype(np.int64)


def _encode_images(n: int, *borders: Int64Array) -> list[Int64Array]:
    """Return the eight images of each placement as base-`n` numbers, the identity first."""
    (top, bottom, left, right), keys = borders, []
    for _ in range(4):
        keys.append(((top * n + bottom) * n + left) * n + right)
        keys.append(((left * n + right) * n + top) * n + bottom)  # transposed
        top, bottom, left, right = n - 1 - left, n - 1 - right, bottom, top  # a quarter turn
    return keys
