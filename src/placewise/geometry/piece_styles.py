"""How each piece type appears in text, in a terminal, in pictures and on a print sheet."""

from typing import NamedTuple


class PieceStyle(NamedTuple):
    """The display properties of one piece type. An empty field selects the generic behaviour.

    Attributes:
        symbol: The preferred character in plain text, if it is not the initial.
        glyph: The Unicode character of a black or uncoloured piece in a colour terminal.
        white_glyph: The same for a white piece.
        fill: The colour in pictures, if it does not follow the piece's own colour.
        outline_of: The piece type whose outline pictures use, if the problem has no other type.
        no_attack_text: The print sheet's description of `NoAttack`.
        dominate_text: The print sheet's description of `Dominate`.
        moves_text: The print sheet's description of the moves, if they are not widely known.
    """

    symbol: str = ""
    glyph: str = ""
    white_glyph: str = ""
    fill: str = ""
    outline_of: str = ""
    no_attack_text: str = ""
    dominate_text: str = ""
    moves_text: str = ""


_GENERIC_STYLE = PieceStyle()
_PIECE_STYLES = {
    "king": PieceStyle(glyph="♚", white_glyph="♔"),
    "queen": PieceStyle(glyph="♛", white_glyph="♕"),
    "rook": PieceStyle(glyph="♜", white_glyph="♖"),
    "bishop": PieceStyle(glyph="♝", white_glyph="♗"),
    "knight": PieceStyle(symbol="N", glyph="♞", white_glyph="♘"),
    "amazon": PieceStyle(outline_of="queen"),
    "semiqueen": PieceStyle(symbol="Q", outline_of="queen"),
    "nightrider": PieceStyle(symbol="N", outline_of="knight"),
    # P, because the N + k queens problem calls its blockers pawns.
    "blocker": PieceStyle(
        symbol="P",
        glyph="◆",
        white_glyph="◇",
        fill="#b4bcca",
        moves_text="a blocker attacks nothing",
    ),
    "grasshopper": PieceStyle(
        moves_text="a grasshopper attacks the cell just beyond the first piece on each queen line"
    ),
    "star": PieceStyle(symbol="*", glyph="★"),
    "point": PieceStyle(glyph="●"),
    "bulb": PieceStyle(
        symbol="o",
        glyph="●",
        fill="#ffd23f",
        no_attack_text=(
            "a bulb lights its row and column as far as a wall, and lights no other bulb"
        ),
        dominate_text="every cell is lit",
    ),
}


def get_piece_style(piece_type: str) -> PieceStyle:
    """Return the style of `piece_type`, a piece name without a colour, such as "queen"."""
    return _PIECE_STYLES.get(piece_type, _GENERIC_STYLE)
