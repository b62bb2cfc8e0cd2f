"""Checks that placements are whole pieces of the problem, on the board and disjoint."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

from placewise.geometry.board import Board, step_within_board
from placewise.geometry.cell import Cell, Cells, Placement
from placewise.geometry.pieces import Piece
from placewise.problem.violation import Violation

MAX_CACHED_AREA = 1000


def check_placements(
    board: Board, pieces: tuple[Piece, ...], placements: Sequence[Placement], cell_count: int
) -> list[Violation]:
    """Return the violations of `placements`, which cover `cell_count` distinct cells."""
    valid_placements = _get_valid_placements(board, pieces)
    is_disjoint = cell_count == sum([len(placement.cells) for placement in placements])
    if is_disjoint and valid_placements.issuperset(placements):
        return []
    violations = list(_find_violations(board, pieces, placements))
    if not violations and board.area <= MAX_CACHED_AREA:
        valid_placements.update(placements)
    return violations


@lru_cache(maxsize=32)
def _get_valid_placements(board: Board, pieces: tuple[Piece, ...]) -> set[Placement]:
    """Return the cache of placements that have passed. An enumeration repeats them often."""
    return set()


def _find_violations(
    board: Board, pieces: tuple[Piece, ...], placements: Sequence[Placement]
) -> Iterator[Violation]:
    pieces_by_name, occupied = {piece.name: piece for piece in pieces}, set[Cell]()
    for cells, name in placements:
        if name not in pieces_by_name:
            yield Violation(f"this puzzle has no piece called {name!r}", cells, True)
            continue
        for cell in cells:
            if cell not in board:
                yield Violation(f"no piece can stand on {board.name(cell)}", (cell,), True)
            elif cell in occupied:
                yield Violation(f"two pieces share {board.name(cell)}", (cell,), True)
            occupied.add(cell)
        if not _has_shape(board, pieces_by_name[name], cells):
            cell_names = " ".join(map(board.name, cells))
            yield Violation(f"{cell_names} is not the shape of {name}", cells, True)


def _has_shape(board: Board, piece: Piece, cells: Cells) -> bool:
    if not piece.shapes:
        return len(cells) == 1
    shapes: Collection[Cells] = piece.shapes
    if board.is_twisted:  # the shape is unmirrored as seen from at least one of its cells
        shapes = [
            tuple((row - origin_row, column - origin_column) for row, column in shape)
            for shape in shapes
            for origin_row, origin_column in shape
        ]
    # On a wrapped board, any of the cells may be the shape's origin.
    return any(
        len(shape) == len(cells)
        and {step_within_board(board, origin, offset) for offset in shape} == set(cells)
        for origin in filter(board.is_in_bounds, cells)
        for shape in shapes
    )
