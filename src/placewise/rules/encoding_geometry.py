"""Lines and attacks for the rules' encodings. The geometric checks use `attack_check` instead."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import count, product, takewhile
from math import prod

from placewise.geometry.board import Board, translate_cell
from placewise.geometry.cell import Cell, Step
from placewise.geometry.pieces import Piece
from placewise.geometry.topology import mirror_step


def negate_step(step: Step) -> Step:
    """Return `step` in the opposite direction."""
    return tuple(-delta for delta in step)


def get_line_step(board: Board, step: Step) -> Step:
    """Return one representative of the steps that have the same lines as `step`."""
    if board.is_twisted:
        return abs(step[0]), abs(step[1])
    return max(step, negate_step(step))


def get_line_rides(board: Board, piece: Piece) -> frozenset[Step]:
    """Return the rides that `piece` has on every cell of their lines, which a twist mirrors."""
    if not board.is_twisted:
        return piece.rides
    rides = piece.rides
    return frozenset(ride for ride in rides if not ride[1] or mirror_step(ride) in rides)


def has_disjoint_lines(board: Board, step: Step) -> bool:
    """Return whether the lines of `step` partition the cells. Twisted oblique lines cross."""
    return not (board.is_twisted and all(step))


@lru_cache(maxsize=4)  # NoAttack and Dominate ask for the same lines in turn
def compute_lines(board: Board, step: Step) -> list[list[Cell]]:
    """Return the sorted cells of each line along which a rider with `step` moves.

    On a twisted board, the lines of the mirrored step are included, since one becomes the other.
    """
    if board.is_twisted:
        return _compute_twisted_lines(board, step)
    lines, visited = [], set[Cell]()
    forward = max(step, negate_step(step))
    for start in board.cells:
        if start not in visited:  # unless the board wraps, this is the line's first cell
            line = [start, *iter_ray(board, start, forward)]
            if board.wrap != "none":
                line = sorted({*line, *iter_ray(board, start, negate_step(forward))})
            visited.update(line)
            if board.holes:
                line = [cell for cell in line if cell not in board.holes]
            lines.append(line)
    return lines


def _compute_twisted_lines(board: Board, step: Step) -> list[list[Cell]]:
    forward = get_line_step(board, step)  # it points rightward, as does its mirror image
    directions = [forward, mirror_step(forward)] if all(step) else [forward]
    lines, visited = [], set[tuple[Cell, Step]]()
    for start, direction in product(board.cells, directions):
        if (start, direction) not in visited:
            states = {(start, direction), *iter_directed_ray(board, start, direction)}
            backward = iter_directed_ray(board, start, negate_step(direction))
            states.update((cell, negate_step(reverse)) for cell, reverse in backward)
            visited |= states
            lines.append(sorted({cell for cell, _ in states} - board.holes))
    return lines


def count_origins(board: Board, step: Step, repeat: int = 1) -> int:
    """Count the cells, with holes and walls, from which `step` fits `repeat` times in a row."""
    if board.outline != "box":
        row_offset, column_offset, total = repeat * step[0], repeat * step[1], 0
        for row in range(max(0, -row_offset), board.rows - max(0, row_offset)):
            sources, targets = map(board.topology.get_columns, (row, row + row_offset))
            start = max(sources.start, targets.start - column_offset)
            total += max(0, min(sources.stop, targets.stop - column_offset) - start)
        return total
    axes = zip(board.shape, step, board.wraps, strict=True)
    return prod(
        side if wraps else max(0, side - repeat * abs(delta)) for side, delta, wraps in axes
    )


def restrict_moves(board: Board, piece: Piece) -> Piece:
    """Return `piece` without the moves that are too long for `board`."""
    leaps = frozenset(step for step in piece.leaps if count_origins(board, step))
    rides = frozenset(step for step in piece.rides if count_origins(board, step))
    return replace(piece, leaps=leaps, rides=rides)


def estimate_attack_count(board: Board, piece: Piece) -> int:
    """Estimate the number of (source, target) pairs of `piece`, without visiting each cell."""
    if board.walls or not board.area:  # a wall may stop a rider after one step
        return board.area * len(piece.leaps | piece.rides)
    if board.wrap != "none":
        return board.area * len(find_attack_sources(board, piece, board.cells[0]))
    total = sum(count_origins(board, leap) for leap in piece.leaps)
    for ride in piece.rides:
        total += sum(takewhile(bool, (count_origins(board, ride, repeat) for repeat in count(1))))
    return total * board.area**2 // board.topology.cell_count**2  # neither end is a hole


def find_attack_sources(board: Board, piece: Piece, target: Cell) -> set[Cell]:
    """Return the cells from which `piece` would attack `target`. Some may be off the board."""
    if board.is_twisted:
        return _find_twisted_attack_sources(board, piece, target)
    sources = {translate_cell(board, target, negate_step(leap)) for leap in piece.leaps}
    for ride in piece.rides:
        sources.update(iter_ray(board, target, negate_step(ride)))
    return sources - {target}


def _find_twisted_attack_sources(board: Board, piece: Piece, target: Cell) -> set[Cell]:
    """Go backward along each move and its mirror image, and keep the cells that have that move."""
    sources = set[Cell]()
    for moves, is_rider in (piece.leaps, False), (piece.rides, True):
        reversed_moves = set(map(negate_step, moves))
        for step in reversed_moves.union(map(mirror_step, reversed_moves)):
            leap_state = board.topology.translate(target, step)
            states = iter_directed_ray(board, target, step) if is_rider else [leap_state]
            sources.update(cell for cell, direction in states if direction in reversed_moves)
    return sources - {target}


def find_attack_targets(board: Board, piece: Piece, source: Cell) -> set[Cell]:
    """Return the cells that `piece` would attack from `source`. Some may be off the board."""
    targets = {translate_cell(board, source, leap) for leap in piece.leaps}
    for ride in piece.rides:
        targets.update(iter_ray(board, source, ride))
    return targets - {source}


def format_line_label(board: Board, step: Step, line: list[Cell]) -> str:
    """Return the label of a constraint on `line`, such as "row 3" or "diagonal a8-h1"."""
    if step == (0, 1) and not board.walls:
        first, last = line[0][0] + 1, line[-1][0] + 1  # a twist joins two rows
        return f"row {first}" if first == last else f"rows {first} and {last}"
    if step == (1, 0) and not board.walls:
        return f"column {line[0][1] + 1}"
    noun = "diagonal" if step in ((1, 1), (1, -1)) and board.outline == "box" else "line"
    return f"{noun} {board.name(line[0])}-{board.name(line[-1])}"


def iter_ray(board: Board, start: Cell, step: Step) -> Iterator[Cell]:
    """Yield the cells of `iter_directed_ray`, except `start`."""
    if board.wrap == "none" and len(start) == 2 and board.outline == "box":  # a third of the cost
        (row, column), (rows, columns), walls = start, board.shape, board.walls
        while 0 <= (row := row + step[0]) < rows and 0 <= (column := column + step[1]) < columns:
            if (row, column) in walls:
                return
            yield row, column
        return
    yield from (cell for cell, _ in iter_directed_ray(board, start, step) if cell != start)


def iter_directed_ray(board: Board, start: Cell, step: Step) -> Iterator[tuple[Cell, Step]]:
    """Yield each cell after `start`, with the ray's direction there. Holes are included.

    The ray ends at an edge, at a wall, or when it is back at `start` with its first direction. On
    a twisted board it may cross itself, so a cell may occur twice and `start` may occur once.
    """
    translate, initial = board.topology.translate, (start, step)
    state = translate(start, step)
    while state != initial and board.is_in_bounds(state[0]) and state[0] not in board.walls:
        yield state
        state = translate(*state)
