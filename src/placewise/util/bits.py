"""Sets of small integers, stored as the bits of an `int`."""

from collections.abc import Iterator


def iter_set_bits(mask: int) -> Iterator[int]:
    """Yield the index of each set bit of the non-negative `mask`, lowest first."""
    while mask:
        yield (lowest_bit := mask & -mask).bit_length() - 1
        mask ^= lowest_bit
