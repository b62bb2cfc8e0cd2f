"""Recognises Forsyth-Edwards Notation (FEN) of any size, and assigns its piece letters."""

import re
from itertools import chain
from string import ascii_uppercase

from placewise.geometry.pieces import Piece, piece
from placewise.geometry.text import get_piece_symbols
from placewise.problem.problem import Problem
from placewise.rules import PerRegion
from placewise.rules.region_grid import KING_MOVES

FEN_PIECE_NAMES = {"K": "king", "Q": "queen", "R": "rook", "B": "bishop", "N": "knight"}

_RESERVED_LETTERS = {*FEN_PIECE_NAMES, "P"}
_CJK_CODE_POINTS = range(0x4E00, 0xA000)
_FEN = re.compile(r"(?P<ranks>[\w*]++(?:/[\w*]++)*+)(?P<fields>[ \t]++[wb](?:[ \t].*+)?)?")


def is_fen(text: str) -> bool:
    """Whether `text` is ranks joined by slashes, then any FEN or EPD fields.

    A single rank needs all five further fields of FEN.
    """
    match = _FEN.fullmatch(text.strip())
    return bool(match and ("/" in match["ranks"] or len((match["fields"] or "").split()) == 5))


def get_fen_letters(problem: Problem) -> dict[str, str]:
    """Return a different letter for each piece name: its display symbol, where FEN allows that.

    K, Q, R, B, N and P stand only for the chess pieces, and lower case for black.
    """
    letters: dict[str, str] = {}
    for name, symbol in get_piece_symbols(problem.pieces).items():
        piece_type = problem.pieces_by_name[name]
        others = chain(symbol, piece_type.kind.upper(), ascii_uppercase, map(chr, _CJK_CODE_POINTS))
        candidates = chain(
            _get_chess_letter(piece_type, problem),
            (letter for letter in others if letter.upper() not in _RESERVED_LETTERS),
        )
        letters[name] = next(
            letter
            for letter in (
                map(str.lower, candidates) if piece_type.colour == "black" else candidates
            )
            if (letter.isalpha() or letter == "*") and letter not in letters.values()
        )
    return letters


def _get_chess_letter(piece_type: Piece, problem: Problem) -> str:
    """Return the letter of the chess piece that `piece_type` is; empty for a fairy piece."""
    if piece_type.kind in ("pawn", "blocker"):
        return "P"
    if piece_type.kind in ("bulb", "star"):  # they only share their moves with a rook and a king
        return ""
    if piece_type.hops:
        return ""
    # In a region grid, queens have a king's moves, and separate rules cover rows and columns.
    has_regions = any(isinstance(rule, PerRegion) for rule in problem.rules)
    if has_regions and piece_type.kind == "queen" and piece_type.leaps == KING_MOVES:
        return "Q"
    for letter, name in FEN_PIECE_NAMES.items():
        chess_piece = piece(name)
        if (piece_type.leaps, piece_type.rides) == (chess_piece.leaps, chess_piece.rides):
            return letter
    return ""
