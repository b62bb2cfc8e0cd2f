"""The outlines of the pieces, as SVG path data in a box of 100 by 100."""

from placewise.formats.colours import Colour, get_palette_colour
from placewise.geometry.piece_styles import get_piece_style
from placewise.geometry.text import get_piece_symbols
from placewise.picture.figures import Element, fill_path, group_elements
from placewise.picture.glyphs import draw_glyphs
from placewise.problem.problem import Problem


def _make_disc(x: float, y: float, radius: float) -> str:
    arc = f"a{radius} {radius} 0 1 1"
    return f"M{x - radius} {y}{arc} {2 * radius} 0{arc} {-2 * radius} 0Z"


_BASE = "M23 88V82q0-5 5-5H72q5 0 5 5V88Z"
_KNIGHT_HEAD = (
    "M30 73C30 61 43 57 47 45C42 49 36 49 32 54C28 59 22 57 19 54C16 51 16 48 18 45L32 25L33 12"
    "L43 20C66 18 77 42 72 73ZM36 31a2.8 2.8 0 1 0 .01 0Z"
)
_GRASSHOPPER = (  # the body with an eye, an antenna, a hind leg and two front legs
    "M12 52C12 42 20 37 28 39C33 40 36 43 37 46C55 47 76 55 92 67C70 72 48 70 35 63"
    "C24 66 12 62 12 52ZM22 45a3.2 3.2 0 1 0 .01 0Z"
    "M22 39C22 27 29 16 41 11L42 13C32 18 25 28 25 39Z"
    "M44 55C48 41 60 27 72 19L76 21L84 81H92V85H81L72 30C69 42 62 53 52 60Z"
    "M31 63L35 64L29 74L30 85H20V82H26L25 73ZM45 66L49 67L46 75L52 82H58V85H50L42 76Z"
)
_OUTLINES = {
    "queen": _BASE
    + "M29 73L14 33L35 53L31 23L45 48L50 19L55 48L69 23L65 53L86 33L71 73Z"
    + "".join(_make_disc(x, y, 5) for x, y in ((13, 30), (30, 20), (50, 16), (70, 20), (87, 30))),
    "king": _BASE + "M47 8h6v7h7v6h-7v9C58 32 59 36 58 41C67 30 85 33 85 46C85 57 74 62 70 73H30"
    "C26 62 15 57 15 46C15 33 33 30 42 41C41 36 42 32 47 30V21h-7v-6h7Z",
    "rook": _BASE + "M31 73L35 42L27 35V16h11v8h6v-8h12v8h6v-8h11V35L65 42L69 73Z",
    "bishop": _BASE
    + "M33 73L39 64C22 53 33 34 50 21L58 28L46 45l5 3L62 32C73 44 74 56 61 64L67 73Z"
    + _make_disc(50, 15, 5.5),
    "knight": _BASE + _KNIGHT_HEAD,
    "pawn": _BASE + "M32 73Q43 62 43 49H35V43H65V49H57Q57 62 68 73Z" + _make_disc(50, 30, 13),
    "blocker": "M50 16Q63 25 78 25C78 54 72 73 50 86C28 73 22 54 22 25Q37 25 50 16Z",
    "grasshopper": _GRASSHOPPER,
    "star": "M50 13L60 39L88 41L66 59L73 86L50 71L27 86L34 59L12 41L40 39Z",
    "bulb": "M40 68C40 58 26 54 26 38a24 24 0 0 1 48 0C74 54 60 58 60 68Z"
    "M40 73H60V81L54 87H46L40 81Z",
    "point": _make_disc(50, 50, 24),
}


class PieceShapes:
    """A distinct drawing for each piece type. A type without an outline is a lettered disc."""

    def __init__(self, problem: Problem) -> None:
        self._pieces, self._symbols = problem.pieces_by_name, get_piece_symbols(problem.pieces)
        self._piece_colours = sorted({piece.colour or "" for piece in problem.pieces})

    def draw_shape(self, name: str, foreground: str) -> Element:
        """Return the piece called `name`, with `foreground` as its edge and, if black, its fill."""
        fill = self._get_fill(name) or foreground
        is_solid = fill == foreground
        edge = {"stroke": foreground, "stroke_width": 2 if is_solid else 3}
        if outline := self._get_outline(name):
            return fill_path([outline], fill, stroke_linejoin="round", **edge)
        label_colour = Colour.BACKGROUND if is_solid else foreground
        label = draw_glyphs(self._get_label(name), 50, 47, 40, label_colour)
        return group_elements([fill_path([_make_disc(50, 50, 35)], fill, **edge), label])

    def _get_outline(self, name: str) -> str | None:
        if name not in self._pieces:
            return None
        piece_type = self._pieces[name].kind
        if all(piece.kind == piece_type for piece in self._pieces.values()):
            piece_type = get_piece_style(piece_type).outline_of or piece_type
        return _OUTLINES.get(piece_type)

    def _get_fill(self, name: str) -> str | None:
        """Return None for a black or uncoloured piece."""
        if fill := get_piece_style(name).fill:
            return fill
        match self._pieces[name].colour if name in self._pieces else None:
            case None | "black":
                return None
            case "white":
                return Colour.BACKGROUND
            case colour:
                return get_palette_colour(self._piece_colours.index(colour))

    def _get_label(self, name: str) -> str:
        """Return the piece's letter, or its number if the stroke font lacks that letter."""
        letter = self._symbols.get(name, "").lower()
        return letter if letter.isascii() else str(list(self._pieces).index(name) + 1)
