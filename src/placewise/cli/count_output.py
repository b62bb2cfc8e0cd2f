"""Formats the durations and estimates of long counts."""

from typing import TYPE_CHECKING

from placewise.util.text import format_count

if TYPE_CHECKING:
    from placewise.counting.estimation import Estimate

_SECONDS_PER_TIME_UNIT = {"years": 365.25 * 86400, "days": 86400, "h": 3600, "min": 60, "s": 1}


def format_duration(seconds: float, error_seconds: float | None = None) -> str:
    """Return text such as '3.5 days' or '3.5 ± 0.2 days', in the largest unit that fits twice."""
    names = (name for name, scale in _SECONDS_PER_TIME_UNIT.items() if seconds >= 2 * scale)
    scale = _SECONDS_PER_TIME_UNIT[name := next(names, "s")]
    margin = "" if error_seconds is None else f" ± {error_seconds / scale:,.1f}"
    return f"{seconds / scale:,.1f}{margin} {name}"


def format_estimate(estimate: Estimate, backend_name: str) -> list[str]:
    """Return the output lines of `count --estimate`."""
    from decimal import Decimal  # a count can overflow a float

    if estimate.sampled == estimate.units:
        count = f"{estimate.count}, exactly: every unit was counted"
    elif estimate.count_error is None:
        count = "unknown: the sample had no solution"
    else:
        count = f"about {Decimal(estimate.count):.4g} ± {Decimal(estimate.count_error):.2g}"
    duration = format_duration(estimate.seconds, estimate.seconds_error)
    units = format_count(estimate.units, "unit")
    return [
        f"count   {count}",
        f"time    about {duration} by {backend_name} with {format_count(estimate.jobs, 'job')}",
        f"sample  {estimate.sampled:,} of {units}; ± is at 95% confidence",
    ]
