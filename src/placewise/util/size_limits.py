"""Maximum input sizes. Each is checked before anything of that size is built."""

from typing import NamedTuple

from placewise.errors import TooLarge


class SizeLimit(NamedTuple):
    """The maximum of one quantity.

    Attributes:
        maximum: The largest accepted value.
        subject: The start of the error message, with `{}` in place of the value.
        hint: How to reduce the value, if that is not obvious.
    """

    maximum: int
    subject: str
    hint: str = ""

    def check(self, value: int) -> None:
        """Raise TooLarge if `value` exceeds the maximum."""
        if value > self.maximum:
            # Python refuses to format an integer of thousands of digits.
            digits = str(value) if value < 10**30 else "10^30 or more"
            message = f"{self.subject.format(digits)} exceeds the maximum of {self.maximum:,}"
            raise TooLarge(f"{message}; {self.hint}" if self.hint else message)


_HINT = "use a smaller board"

MAX_BOARD_SIDE = SizeLimit(10_000_000, "board side length {}")
MAX_DIMENSIONS = SizeLimit(6, "dimensions={}")
MAX_VARIABLES = SizeLimit(250_000, "model is too large: variable count {}", _HINT)
MAX_LITERALS = SizeLimit(4_000_000, "model is too large: literal count of at least {}", _HINT)
CONSTRAINT_OVERHEAD = 10
"""The number of literals that each constraint adds to the count for `MAX_LITERALS`."""
MAX_ATTACKS = SizeLimit(600_000, "model is too large: pairwise attack count of at least {}", _HINT)
MAX_FILE_SIZE = SizeLimit(4_000_000, "file length of at least {} characters")
MAX_SOLUTION_FILE_SIZE = MAX_FILE_SIZE._replace(maximum=200_000_000)
MAX_NESTING = SizeLimit(1000, "nesting depth {}")
MAX_SIZE_RANGE = SizeLimit(100_000, "size range length {}")
MAX_JOBS = SizeLimit(1024, "jobs={}")
MAX_WEIGHT = SizeLimit(1_000_000_000, "cell weight magnitude {}")
MAX_COEFFICIENT_SUM = SizeLimit(10**18, "sum of the coefficients of a constraint {}")
MAX_PATTERN_CELLS = SizeLimit(100, "pattern cell count {}")
MAX_SYMMETRY = SizeLimit(
    20_000_000, "symmetry table size {} (candidate symmetries times variables)"
)
