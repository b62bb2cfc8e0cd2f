"""Cost estimates from the board alone, so that `auto` builds no model for a wide frontier."""

from math import prod

import placewise as pw

# The largest cross-sections, in cells, for which a full estimate is worth its cost.
MAX_CROSS_SECTION = 32
MAX_ROOK_CROSS_SECTION = 128
MAX_HEXAGONAL_ROOK_CROSS_SECTION = 20
MAX_QUEEN_CROSS_SECTION = 10
MAX_REGION_CROSS_SECTION = 13

SHORT_ATTEMPT = pw.Offer(0.1, timeout=0.3)
UNKNOWN_COST = pw.Offer()


def estimate_from_board(problem: pw.Problem) -> pw.Offer | None:
    """Return a cost estimate, or None if the frontier may be narrow and needs a full estimate."""
    *other_sides, length = sorted(problem.board.shape)
    cross_section, rule_types = prod(other_sides), set(map(type, problem.rules))
    if pw.PerRegion in rule_types and length < 2 * cross_section:
        # Regions prune more than the estimate shows, and an attempt costs less than loading Numba.
        return SHORT_ATTEMPT if cross_section <= MAX_REGION_CROSS_SECTION else UNKNOWN_COST
    direction_count = max(len(piece.rides) for piece in problem.pieces) // 2
    has_blockers = any(piece.blocks for piece in problem.pieces)
    is_hexagonal_rook = direction_count == 3 and problem.board.outline != "box"
    if (direction_count > 2 and not is_hexagonal_rook) or any(map(_is_long_range, problem.rules)):
        is_narrow = cross_section <= MAX_QUEEN_CROSS_SECTION and length >= 1.5 * cross_section
    elif is_hexagonal_rook:
        is_narrow = cross_section <= MAX_HEXAGONAL_ROOK_CROSS_SECTION
    elif direction_count == 2 and not (problem.board.walls or has_blockers):
        is_narrow = cross_section <= MAX_ROOK_CROSS_SECTION
    else:
        is_narrow = cross_section <= MAX_CROSS_SECTION
    return None if is_narrow else UNKNOWN_COST


def _is_long_range(rule: pw.Rule) -> bool:
    """Return whether `rule` relates cells at every distance and in every direction."""
    if isinstance(rule, pw.ForbiddenPattern):
        return rule.scalings or rule.tilts
    return isinstance(rule, pw.NoThreeInLine | pw.DistinctDifferences)
