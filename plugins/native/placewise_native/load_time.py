"""The start-up cost that a compiled backend adds to its estimates."""

import sys

import placewise as pw

COLD_START_SECONDS, WARM_START_SECONDS = 0.45, 0.001


def estimate_load_seconds(search: pw.Search) -> float:
    """Return the time to import Numba and load a cached kernel.

    `search.prior_search_seconds` is subtracted, since a series of small searches amortises it.
    """
    if f"{__package__}.jit" in sys.modules:
        return WARM_START_SECONDS
    return max(COLD_START_SECONDS - search.prior_search_seconds, WARM_START_SECONDS)
