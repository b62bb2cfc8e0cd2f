"""What readers and writers of text formats share.

Writing a solution imports this package, so the parsers, which compile regular expressions, are
imported on first use.
"""

from typing import TYPE_CHECKING

from placewise.formats.annotations import BoardAnnotations
from placewise.geometry.fen import parse_fen
from placewise.geometry.text import MAX_DISPLAY_WIDTH, get_piece_symbols
from placewise.rules.region_grid import make_region_grid, match_region_grid
from placewise.util.lazy import lazy_attributes
from placewise.util.source import error_context

if TYPE_CHECKING:
    from placewise.formats.fen import FEN_PIECE_NAMES, get_fen_letters, is_fen
    from placewise.formats.parse_solution import read_solution
    from placewise.formats.pzprv3 import read_pzprv3
    from placewise.formats.tokenizer import (
        TextRow,
        check_cell_count,
        check_row_widths,
        get_grid_width,
        is_axis_labels,
        normalise_numbers,
        parse_rows,
        strip_invisible,
        strip_row_numbers,
    )
else:
    __getattr__ = lazy_attributes(
        __name__,
        {
            "fen": "FEN_PIECE_NAMES get_fen_letters is_fen",
            "parse_solution": "read_solution",
            "pzprv3": "read_pzprv3",
            "tokenizer": "TextRow check_cell_count check_row_widths get_grid_width is_axis_labels "
            "normalise_numbers parse_rows strip_invisible strip_row_numbers",
        },
    )

__all__ = [
    "FEN_PIECE_NAMES",
    "MAX_DISPLAY_WIDTH",
    "BoardAnnotations",
    "TextRow",
    "check_cell_count",
    "check_row_widths",
    "error_context",
    "get_fen_letters",
    "get_grid_width",
    "get_piece_symbols",
    "is_axis_labels",
    "is_fen",
    "make_region_grid",
    "match_region_grid",
    "normalise_numbers",
    "parse_fen",
    "parse_rows",
    "read_pzprv3",
    "read_solution",
    "strip_invisible",
    "strip_row_numbers",
]
