"""The result of a failed geometric check."""

from typing import NamedTuple

from placewise.geometry.cell import Cells


class Violation(NamedTuple):
    """One way in which a candidate solution breaks a rule.

    Attributes:
        message: What is wrong, in the puzzle's terms.
        cells: The cells to mark.
        lasting: Whether the violation persists when pieces are added. If so, the `geometry`
            backend prunes by it.
    """

    message: str
    cells: Cells = ()
    lasting: bool = False
