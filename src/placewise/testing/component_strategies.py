"""Hypothesis strategies for the components of a problem: boards, pieces and goals.

As in Hypothesis, a strategy is named for the values that it draws. A change to the order or the
range of the draws changes the problems of every `fuzz --seed`.
"""

from dataclasses import replace
from functools import cache
from itertools import product

from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

import placewise as pw
from placewise.geometry.board import WRAP_MODES
from placewise.geometry.topology import Topology

TILE_SHAPES = ("##", "#", "###", "##/#.", "#.#", "##/##", "###/#..", ".##/##.", "###/.#.")
WEIGHTS = (0, 1, -1, 2, -2, 3, -3, 4, 5)

get_cached_piece = cache(pw.piece)


@cache
def biased_booleans(one_in: int) -> SearchStrategy[bool]:
    """True with probability 1 / `one_in`. It shrinks to False."""
    return st.sampled_from([False] * (one_in - 1) + [True])


@st.composite
def optional[Value](draw: DrawFn, values: SearchStrategy[Value], one_in: int) -> Value | None:
    """One of `values` with probability 1 / `one_in`, and otherwise None."""
    return draw(values) if draw(biased_booleans(one_in)) else None


@st.composite
def boards(draw: DrawFn, max_side: int = 4, min_side: int = 1) -> pw.Board:
    """Boxes of two or three dimensions, triangles and hexagons; some with wraps, holes or walls."""
    sides = st.sampled_from(range(min_side, max_side + 1))
    kind = draw(st.sampled_from(["box"] * 7 + ["triangle", "hexagon", "layers"]))
    if kind == "hexagon":  # it is 2 * side - 1 cells wide
        board = pw.Board.hexagon(min(draw(sides), (max_side + 1) // 2))
    elif kind == "triangle":
        board = pw.Board.triangle(draw(sides))
    else:
        shape, wraps = [draw(sides), draw(sides)], list(WRAP_MODES[1:])
        if kind == "layers":
            shape, wraps = [2, *(min(side, max_side // 2) for side in shape)], wraps[:2]
        board = pw.Board(shape, draw(optional(st.sampled_from(wraps), one_in=2)) or "none")
    removed_cells = optional(cell_lists(board, 2), one_in=4)
    holes, walls = (frozenset(draw(removed_cells) or ()) for _ in range(2))
    return replace(board, holes=holes, walls=walls - holes)


def cell_lists(board: pw.Board, max_size: int) -> SearchStrategy[list[pw.Cell]]:
    """Sorted lists of 1 to `max_size` different cells of `board`, even holes and walls."""
    return _cell_lists(board.topology, max_size)


@cache
def _cell_lists(topology: Topology, max_size: int) -> SearchStrategy[list[pw.Cell]]:
    all_cells = st.sampled_from(list(topology.iter_cells()))
    return st.lists(all_cells, min_size=1, max_size=max_size).map(lambda cells: sorted(set(cells)))


def pieces(board: pw.Board) -> SearchStrategy[pw.Piece]:
    """Named and generic pieces, compounds of those, and pieces with asymmetric moves."""
    return _pieces(len(board.shape), board.topology.tiling)


@cache
def _pieces(dimensions: int, tiling: str) -> SearchStrategy[pw.Piece]:
    offsets = st.sampled_from([(short, long) for long in (1, 2, 3) for short in range(long + 1)])
    generic_moves = st.tuples(st.sampled_from(["leaper", "rider", "hopper"]), offsets)
    generic_names = generic_moves.map(lambda move: f"{move[0]}:{move[1][0]}:{move[1][1]}")
    # A semiqueen has no equivalent on hexagonal cells.
    named = [name for name in pw.NAMED_PIECES if tiling == "square" or name != "semiqueen"]
    simple_names = st.sampled_from(named) | generic_names
    names = simple_names | st.tuples(simple_names, simple_names).map("+".join)
    steps = [step for step in product((0, 1, -1, 2, -2), repeat=dimensions) if any(step)]
    step_sets = st.frozensets(st.sampled_from(steps), max_size=2)
    asymmetric = st.builds(
        pw.Piece,
        st.sampled_from(["pawn", "lance"]),
        step_sets,
        step_sets,
        tiling=st.just(tiling),
        hops=optional(step_sets, one_in=4).map(lambda hops: hops or frozenset()),
    )
    # Without moves, a piece's tiling has no meaning, and a file does not record it.
    asymmetric = asymmetric.map(lambda piece: piece if piece.has_moves else pw.Piece(piece.name))
    return names.map(lambda name: get_cached_piece(name, dimensions)) | asymmetric


@cache
def tiles(dimensions: int = 2) -> SearchStrategy[pw.Piece]:
    """Tiles of up to four cells, with or without rotation and reflection."""

    def create_tile(index: int, is_fixed: bool, is_one_sided: bool) -> pw.Piece:
        turns, flips = not is_fixed, not is_one_sided
        return pw.tile(f"tile{index}", TILE_SHAPES[index], turns, flips, dimensions)

    indices = st.sampled_from(range(len(TILE_SHAPES)))
    return st.builds(create_tile, indices, st.booleans(), st.booleans())


@st.composite
def piece_lists(draw: DrawFn, board: pw.Board) -> list[pw.Piece]:
    """One to three piece or tile types, or a white one and a black one. Some stop riders."""
    piece_types = pieces(board) | tiles(len(board.shape))
    if draw(biased_booleans(one_in=5)):
        piece_by_colour = {colour: draw(pieces(board)) for colour in ("white", "black")}
        drawn = [
            replace(piece, name=f"{colour} {piece.name}", colour=colour)
            for colour, piece in piece_by_colour.items()
        ]
    else:
        others = optional(st.lists(piece_types, max_size=2), one_in=3)
        drawn = [draw(piece_types), *(draw(others) or ())]
    match draw(st.sampled_from([None] * 7 + ["all block", "blocker", "independent"])):
        case "all block":
            drawn = [replace(piece, blocks=True) for piece in drawn]
        case "blocker":
            drawn = [*drawn[:2], pw.piece("blocker")]
        case "independent":
            flags = st.booleans()
            drawn = [replace(item, blocks=draw(flags), attackable=draw(flags)) for item in drawn]
    return list({piece.name: piece for piece in drawn}.values())


@st.composite
def goals(draw: DrawFn, problem: pw.Problem) -> pw.Goal:
    """Goals for `problem`, of either sense, with or without a piece selector and weights."""
    create_goal = draw(st.sampled_from([pw.most, pw.fewest]))
    cells = draw(optional(cell_lists(problem.board, 8), one_in=2))
    weights = {cell: draw(st.sampled_from(WEIGHTS)) for cell in cells} if cells else None
    return create_goal(draw(optional(piece_selectors(problem), one_in=3)), weights)


def piece_selectors(problem: pw.Problem) -> SearchStrategy[str]:
    """The names, kinds and colours of the pieces of `problem`."""
    names = {name for piece in problem.pieces for name in (piece.name, piece.kind, piece.colour)}
    return st.sampled_from(sorted(filter(None, names)))
