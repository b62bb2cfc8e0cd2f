"""Finds attacks on a large wrapped board by modular arithmetic. Walking would be quadratic.

A Moebius strip or a Klein bottle is replaced by its double cover: a cylinder or a torus of twice
the width, whose right half is the board upside down.
"""

from collections import defaultdict
from collections.abc import Iterator
from math import gcd

from placewise.geometry.board import Board
from placewise.geometry.cell import Cell, Step
from placewise.problem.problem import Solution
from placewise.rules.attack_check import MAX_CACHED_AREA, Attack, iter_leap_attacks


def is_large_wrapped_board(board: Board) -> bool:
    """Return whether `iter_wrapped_attacks` supports `board` and is faster than walking it."""
    is_supported = board.wrap != "none" and len(board.shape) == 2 and not board.walls
    return is_supported and board.area > MAX_CACHED_AREA


def iter_wrapped_attacks(solution: Solution) -> Iterator[Attack]:
    """Yield every attack by a leap, and one attack for each ride that meets a piece."""
    board, occupied = solution.problem.board, solution.placement_by_cell
    cells = sorted(occupied)
    cover, cell_by_lift = board, {cell: cell for cell in cells}
    if board.is_twisted:
        cover = Board((board.rows, 2 * board.columns), "torus" if board.wraps[0] else "cylinder")
        cell_by_lift |= {
            (board.rows - 1 - cell[0], board.columns + cell[1]): cell for cell in cells
        }
    lifts = sorted(cell_by_lift)
    for piece in solution.problem.pieces:
        sources = {cell for cell in cells if occupied[cell].piece == piece.name}
        yield from iter_leap_attacks(solution, piece, cells)
        for ride in sorted(piece.rides):
            lines = defaultdict(list)
            for lift in lifts if ride[0] >= 0 else reversed(lifts):
                lines[_compute_line_key(cover, lift, ride)].append(lift)
            is_cyclic = cover.wrap == "torus" or not ride[0]
            for line in lines.values():
                if len(line) > 1:
                    path = line + line[:2] if is_cyclic else line
                    for index, source in enumerate(line):
                        # The next piece on the line may be the source's own second copy.
                        ahead = map(cell_by_lift.__getitem__, path[index + 1 : index + 3])
                        target = next((cell for cell in ahead if cell != source), None)
                        if target and source in sources:
                            yield source, target


def _compute_line_key(board: Board, cell: Cell, step: Step) -> Cell:
    """Return a representative of the cells that differ from `cell` by a multiple of `step`."""
    (row, column), (row_step, column_step), (rows, columns) = cell, step, board.shape
    if board.wrap == "torus":
        row_spacing = gcd(row_step, rows)
        period = rows // row_spacing  # the number of steps that return to the same row
        multiple = row // row_spacing * pow(row_step // row_spacing, -1, period)
        column_spacing = gcd(period * column_step, columns)
        return row % row_spacing, (column - multiple * column_step) % column_spacing
    if not row_step:
        return row, column % gcd(column_step, columns)
    return row % row_step, (column - row // row_step * column_step) % columns
