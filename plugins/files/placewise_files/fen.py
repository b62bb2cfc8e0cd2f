"""Reads a FEN position as a completion puzzle, and writes solutions as FEN."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

import placewise as pw
from placewise.formats import FEN_PIECE_NAMES, check_cell_count, get_fen_letters, is_fen, parse_fen
from placewise.loading import parse_piece_count
from placewise.util import parse_bool

PARAMETERS = {
    "pieces": "the total piece count: a number, any, max or min (default: the shorter side)",
    "peaceable": "true: equal armies that do not attack each other; false: colour is ignored",
}


def read_fen(source: pw.Source) -> pw.Puzzle | None:
    """Return the puzzle of adding pieces to the position in `source`; None for another format.

    Raises BadInput unless there is exactly one valid position.
    """
    lines = {
        line_number: line
        for line_number, line in enumerate(source.text.splitlines(), 1)
        if line.strip() and not line.startswith("#")
    }
    if not lines or not (source.suffix == ".fen" or all(map(_is_position, lines.values()))):
        return None
    for line_number, line in lines.items():
        if not is_fen(line):
            raise source.make_error("expected a FEN, such as 4/Q3/4/4", line_number)
    line_number, *others = lines
    if others:
        raise source.make_error("this is a second position; give one per file", others[0])
    check_cell_count(source, sum(map(str.isalpha, lines[line_number].split()[0])))
    with source.locate_errors(line_number):
        shape, letters = parse_fen(lines[line_number])
        unknown = {letter for letter in letters.values() if letter.upper() not in FEN_PIECE_NAMES}
        if unknown:
            expected = " ".join(FEN_PIECE_NAMES)
            raise pw.BadInput(f"{min(unknown)!r} is not one of the pieces {expected}")
        build = partial(_build_completion, pw.Board(shape), letters)
    return pw.Puzzle("fen", "pieces to add to", build, PARAMETERS, sized=False)


def _is_position(line: str) -> bool:
    """Tell a FEN from region labels joined by slashes, whose rows all have the same length."""
    if not is_fen(line):
        return False
    placement_field, *other_fields = line.split()
    ranks = placement_field.split("/")
    is_square = all(len(rank) == len(ranks) for rank in ranks) and len(ranks) > 3
    return bool(other_fields) or (not is_square and any(map(str.isdecimal, placement_field)))


def _build_completion(
    board: pw.Board, letters: dict[pw.Cell, str], pieces: object = None, peaceable: object = None
) -> pw.Problem:
    if peaceable is None and len({letter.isupper() for letter in letters.values()}) > 1:
        raise pw.BadInput(
            "the FEN has white and black pieces; add peaceable=true for two armies, "
            "or peaceable=false to ignore their colours"
        )
    is_peaceable = peaceable is not None and parse_bool("peaceable", peaceable)
    cells_by_name = defaultdict(list)
    for cell, letter in letters.items():
        colour = ("white " if letter.isupper() else "black ") if is_peaceable else ""
        cells_by_name[colour + FEN_PIECE_NAMES[letter.upper()]].append(cell)
    used_letters = {letter.upper() for letter in letters.values()} or {"Q"}
    piece_types = [
        pw.piece(name, colour=colour)
        for colour in (("white", "black") if is_peaceable else (None,))
        for letter, name in FEN_PIECE_NAMES.items()
        if letter in used_letters
    ]
    if pieces is None:
        if len(used_letters) > 1 and not is_peaceable:
            raise pw.BadInput("the FEN has several piece types; add pieces=K, any or max")
        pieces = "max" if is_peaceable else min(board.shape)
    count_rules, goal = parse_piece_count(pieces, board)
    if goal and is_peaceable:  # a number counts both armies, but the objective is one army's size
        goal = replace(goal, piece="white")
    rules = [
        pw.NoAttack(between_colours=is_peaceable),
        *([pw.EqualArmies()] if is_peaceable else []),
        *count_rules,
    ]
    for name, cells in cells_by_name.items():
        rules.append(pw.Given(cells, name if len(piece_types) > 1 else None))
    return pw.Problem(board, piece_types, rules, goal, "fen")


def write_fen(problem: pw.Problem, solutions: Iterable[pw.Solution]) -> Iterator[str]:
    """Yield one FEN line per solution. Raise BadInput for tiles or a board that is no rectangle."""
    board, letters = problem.board, get_fen_letters(problem)
    if (
        len(board.shape) > 2
        or board.outline != "box"
        or any(piece.shapes for piece in problem.pieces)
    ):
        raise pw.BadInput(
            "the format fen needs a two-dimensional box and pieces of one cell; try pairs"
        )
    # Without the other fields, a single rank such as `4` would be read as a list of columns.
    suffix = " w - - 0 1\n" if board.rows == 1 and board.columns else "\n"
    for solution in solutions:
        ranks, next_columns = [""] * board.rows, [0] * board.rows
        for placement in solution:
            row, column = placement.cell
            ranks[row] += f"{column - next_columns[row] or ''}{letters[placement.piece]}"
            next_columns[row] = column + 1
        padded_ranks = (
            f"{rank}{board.columns - next_column or ''}"
            for rank, next_column in zip(ranks, next_columns, strict=True)
        )
        yield ("/".join(padded_ranks) if board.columns else "") + suffix
