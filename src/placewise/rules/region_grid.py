"""Builds and recognises region grids, which several plugins share.

A region grid has the same number of stars in each row, column and region, and no two are adjacent,
even diagonally.
"""

from collections.abc import Mapping, Sequence
from itertools import chain, product

from placewise.geometry.board import Board
from placewise.geometry.cell import Cell, Cells
from placewise.geometry.pieces import Piece, piece
from placewise.problem.problem import Problem
from placewise.rules import NoAttack, PerColumn, PerRegion, PerRow, Rule

KING_MOVES = piece("king").leaps


def make_region_grid(side: int, regions: Mapping[str, Sequence[Cell]], stars: int) -> Problem:
    """Return the `side` x `side` grid with `stars` in each region. Other cells become holes."""
    holes = set(product(range(side), repeat=2)).difference(*regions.values())
    star = Piece("queen" if stars == 1 else "star", leaps=KING_MOVES)
    rules = _make_rules(stars, PerRegion(stars, regions=regions))
    return Problem(Board(side, holes=holes), star, rules, name="regions")


def match_region_grid(problem: Problem) -> tuple[dict[str, Cells], int] | None:
    """Return the regions and the star count of `problem`, or None if it is not a region grid."""
    board, (star, *other_pieces) = problem.board, problem.pieces
    per_region = next((rule for rule in problem.rules if type(rule) is PerRegion), None)
    if not (per_region and (stars := per_region.exactly)) or problem.goal or other_pieces:
        return None
    regions, expected_rules = per_region.cells_by_region, _make_rules(stars, per_region)
    is_region_grid = (
        all(rule in expected_rules for rule in problem.rules)
        and all(rule in problem.rules for rule in expected_rules)
        and (star.leaps, star.rides) == (KING_MOVES, frozenset())
        and not (star.hops or star.attackable)
        and (board.shape, board.wrap, board.outline) == ((len(regions),) * 2, "none", "box")
        and all(regions.values())
        and sorted(chain(*regions.values())) == list(board.cells)
    )
    return (regions, stars) if is_region_grid else None


def _make_rules(stars: int, per_region: PerRegion) -> list[Rule]:
    return [PerRow(stars), PerColumn(stars), per_region, NoAttack()]
