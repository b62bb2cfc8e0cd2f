"""Finds attacks by walking the board, for the rules' geometric checks.

The encodings use `encoding_geometry` instead. The duplication is deliberate: an error in one module
shows up as a disagreement with the other.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, pairwise, product
from operator import itemgetter

from placewise.geometry.board import Board, follow_step, step_within_board
from placewise.geometry.cell import Cell, Step
from placewise.geometry.pieces import Piece
from placewise.problem.problem import Solution

type Attack = tuple[Cell, Cell]
"""The cells of an attacker and of its target, which are both occupied."""

MAX_CACHED_AREA = 2500
"""On a board of up to this many cells, the cells attacked from each cell are cached."""


def iter_attacked_cells(
    solution: Solution, selector: str | None = None
) -> Iterator[tuple[Cell, frozenset[Cell]]]:
    """Yield the cell of each placed piece that matches `selector`, and the cells it attacks."""
    board, pieces = solution.problem.board, solution.problem.pieces
    for piece in pieces:
        if piece.shapes or not piece.matches_selector(selector):
            continue
        if piece.hops or (piece.rides and any(other.blocks for other in pieces)):
            for (cell, *_), name in solution.placements:
                if name == piece.name:
                    yield cell, frozenset(walk_attacks(solution, piece, cell))
        else:
            cache = _get_attack_cache(board, piece)
            for cells, name in solution.placements:
                if name == piece.name:
                    if (attacked := cache.get(cell := cells[0])) is None:
                        attacked = _compute_attacked_cells(board, piece, cell)
                        if board.area <= MAX_CACHED_AREA:
                            cache[cell] = attacked
                    yield cell, attacked


def iter_attacks(solution: Solution) -> Iterator[Attack]:
    """Yield every attack in `solution`."""
    occupied = set(solution.placement_by_cell)  # two sets intersect without rehashing their cells
    for source, attacked in iter_attacked_cells(solution):
        if not attacked.isdisjoint(occupied):
            yield from ((source, target) for target in sorted(attacked & occupied))


def iter_nearest_attacks(solution: Solution) -> Iterator[Attack]:
    """Yield at least one attack by each attacker.

    On a large unwrapped board, only the nearest target along each ride is yielded, so that the
    time depends on the number of pieces and not on the board's size.
    """
    board, occupied = solution.problem.board, solution.placement_by_cell
    if board.area <= MAX_CACHED_AREA or board.wrap != "none":
        yield from iter_attacks(solution)
        return
    cells = sorted([*occupied, *board.walls.difference(occupied)])
    for piece in solution.problem.pieces:
        yield from iter_leap_attacks(solution, piece, cells)
        for forward in sorted({max(ride, _reverse_step(ride)) for ride in piece.rides}):
            backward = _reverse_step(forward)
            for first, second in chain.from_iterable(map(pairwise, _group_by_line(cells, forward))):
                for ride, source, target in (forward, first, second), (backward, second, first):
                    is_attacker = source in occupied and occupied[source].piece == piece.name
                    if is_attacker and ride in piece.rides and target not in board.walls:
                        yield source, target


def iter_leap_attacks(solution: Solution, piece: Piece, cells: list[Cell]) -> Iterator[Attack]:
    """Yield the attacks by a leap of `piece` from those of `cells` that hold it."""
    if not piece.leaps:
        return
    board, occupied = solution.problem.board, solution.placement_by_cell
    sources = [cell for cell in cells if cell in occupied and occupied[cell].piece == piece.name]
    for leap, source in product(sorted(piece.leaps), sources):
        if (target := step_within_board(board, source, leap)) in occupied and target != source:
            yield source, target


def walk_attacks(solution: Solution, piece: Piece, source: Cell) -> dict[Cell, bool]:
    """Return the cells that `piece` attacks from `source`, given the other pieces of `solution`.

    A cell's value is whether it stays attacked whatever pieces are added.
    """
    problem, occupied = solution.problem, solution.placement_by_cell
    board, blockers = problem.board, {other.name for other in problem.pieces if other.blocks}
    attacks = [(step_within_board(board, source, leap), True) for leap in piece.leaps]
    for ride in piece.rides:
        is_lasting = True
        for cell in walk_ride(board, source, ride):
            attacks.append((cell, is_lasting))
            if cell in occupied and occupied[cell].piece in blockers:
                break
            if blockers and cell not in occupied and cell not in board.holes:
                is_lasting = False
    for hop in piece.hops:
        state, is_lasting = follow_step(board, source, hop), True
        while state and state != (source, hop) and state[0] not in board.walls:
            cell, state = state[0], follow_step(board, *state)
            if cell != source and cell in occupied:
                attacks.append((state[0] if state else None, is_lasting))
                break
            is_lasting &= cell == source or cell in board.holes
    attacks.sort(key=itemgetter(1))  # a lasting attack on a cell overrides any other
    return {cell: is_lasting for cell, is_lasting in attacks if cell and cell != source}


def walk_ride(board: Board, source: Cell, ride: Step) -> Iterator[Cell]:
    """Yield the cells that a rider passes, with holes, up to an edge, a wall or a full circuit.

    On a twisted board, a cell may occur twice, and the rider passes over `source` if it returns
    there in the mirrored direction. `source` is never yielded.
    """
    if board.is_twisted:
        state = follow_step(board, source, ride)
        while state and state != (source, ride) and state[0] not in board.walls:
            if state[0] != source:
                yield state[0]
            state = follow_step(board, *state)
        return
    cell = step_within_board(board, source, ride)
    while cell and cell != source and cell not in board.walls:
        yield cell
        cell = step_within_board(board, cell, ride)


def _compute_attacked_cells(board: Board, piece: Piece, source: Cell) -> frozenset[Cell]:
    attacked = {cell for leap in piece.leaps if (cell := step_within_board(board, source, leap))}
    for ride in piece.rides:
        attacked.update(walk_ride(board, source, ride))
    return frozenset(attacked - {source})  # a piece never attacks itself on a wrapped board


@lru_cache(maxsize=32)
def _get_attack_cache(board: Board, piece: Piece) -> dict[Cell, frozenset[Cell]]:
    return {}


def _reverse_step(step: Step) -> Step:
    return tuple(-delta for delta in step)


def _group_by_line(cells: list[Cell], step: Step) -> Iterator[list[Cell]]:
    """Yield each group of two or more `cells` that differ by multiples of `step`, in order."""
    row_step, column_step = step[:2]
    if len({cell[0] * column_step - cell[1] * row_step for cell in cells}) == len(cells):
        return  # fast path: cells on one line have the same cross product with the step
    axis = next(axis for axis, delta in enumerate(step) if delta)
    lines: dict[Cell, list[Cell]] = defaultdict(list)
    for cell in cells:
        multiple = cell[axis] // step[axis]
        origin = tuple([index - multiple * delta for index, delta in zip(cell, step, strict=True)])
        lines[origin].append(cell)
    yield from (line for line in lines.values() if len(line) > 1)
