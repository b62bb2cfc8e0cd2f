"""Builds a problem from a puzzle name, a file or a URL."""

from placewise.loading.assumptions import has_unique_solution
from placewise.loading.parameters import (
    create_outline,
    evaluate_on_cells,
    get_formula_variables,
    is_condition,
    parse_number,
    parse_piece_count,
)
from placewise.loading.puzzles import build_problem, find_puzzle

__all__ = [
    "build_problem",
    "create_outline",
    "evaluate_on_cells",
    "find_puzzle",
    "get_formula_variables",
    "has_unique_solution",
    "is_condition",
    "parse_number",
    "parse_piece_count",
]
