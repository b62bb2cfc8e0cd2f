"""Parameter parsing, size limits and other helpers that plugins share with the core."""

from typing import TYPE_CHECKING

from placewise.util.bits import iter_set_bits
from placewise.util.lazy import lazy_attributes, lazy_function
from placewise.util.size_limits import MAX_BOARD_SIDE, MAX_NESTING, MAX_VARIABLES, SizeLimit
from placewise.util.source import error_context
from placewise.util.text import format_count
from placewise.util.validation import (
    make_unknown_name_error,
    parse_bool,
    parse_choice,
    parse_int,
    parse_key_values,
    parse_table,
    suggest_name,
)

if TYPE_CHECKING:
    from placewise.util.formulas import evaluate_formula
else:
    __getattr__ = lazy_attributes(__name__, {"formulas": "evaluate_formula"})

__all__ = [
    "MAX_BOARD_SIDE",
    "MAX_NESTING",
    "MAX_VARIABLES",
    "SizeLimit",
    "error_context",
    "evaluate_formula",
    "format_count",
    "iter_set_bits",
    "lazy_attributes",
    "lazy_function",
    "make_unknown_name_error",
    "parse_bool",
    "parse_choice",
    "parse_int",
    "parse_key_values",
    "parse_table",
    "suggest_name",
]
