"""Generates puzzles with a unique solution, repairs region grids and finds duplicate ones."""

from typing import TYPE_CHECKING

import placewise as pw
from placewise.util import lazy_attributes

if TYPE_CHECKING:
    from placewise_generate.archive import Archive
    from placewise_generate.generator import GeneratedPuzzle, generate, puzzles
    from placewise_generate.repair import Recolouring, suggestions

__all__ = ["Archive", "GeneratedPuzzle", "Recolouring", "generate", "puzzles", "suggestions"]

# Every command loads this entry point, so the public names are imported on first use.
__getattr__ = lazy_attributes(
    __name__,
    {
        "archive": "Archive",
        "generator": "GeneratedPuzzle generate puzzles",
        "repair": "Recolouring suggestions",
    },
)


@pw.hookimpl
def placewise_commands() -> list[pw.Command]:
    return [
        pw.Command("generate", f"{__name__}.generate_command:generate"),
        pw.Command("unique", f"{__name__}.unique_command:unique"),
    ]
