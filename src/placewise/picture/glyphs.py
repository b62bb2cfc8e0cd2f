"""A stroke font of digits and lower-case letters, so that boards need no installed font.

Each glyph is SVG path data in a box 6 wide and 10 high.
"""

from placewise.picture.figures import Element, fill_path, group_elements

_BOWL = "M.6 6.7a2.4 3.2 0 1 0 4.8 0a2.4 3.2 0 1 0-4.8 0"
_ARCH = "M.8 6C1.2 2.8 5.3 2.6 5.3 5.8V10"
_GLYPH_PATHS = {
    "0": "M3 0C-.5 0-.5 10 3 10S6.5 0 3 0",
    "1": "M1.2 2L3.6 0V10",
    "2": "M.6 2.2C1-.8 5.6-.7 5.4 2.6C5.3 5 2 7 .5 10H5.6",
    "3": "M.7 1.4C2.4-1.1 5.8.1 5.1 2.8Q4.6 4.5 2.6 4.7C6.4 4.7 6.3 10 2.9 10Q1.2 10 .5 8.6",
    "4": "M4.4 10V0L.1 7.2H6",
    "5": "M5.1 0H1.2L.8 4.5C6.6 2 6.8 10 2.8 10Q1.2 10 .6 8.8",
    "6": "M4.8.3C1.6-.8.5 2.5.5 6C.5 11.2 5.6 11 5.6 7C5.6 3.2 1.2 3.2.5 6",
    "7": "M.5 0H5.6L2.2 10",
    "8": "M3 4.6C0 4.2.2 0 3 0S6 4.2 3 4.6C-.5 5-.3 10 3 10S6.5 5 3 4.6",
    "9": "M1.2 9.7C4.4 10.8 5.5 7.5 5.5 4C5.5-1.2.4-1 .4 3C.4 6.8 4.8 6.8 5.5 4",
    " ": "",
    "-": "M1 5.5H5",
    "a": _BOWL + "M5.4 3.5V10",
    "b": _BOWL + "M.6 0V10",
    "c": "M5.1 4.4C3.6 2.6.7 3.5.7 6.7S3.6 10.9 5.1 9.1",
    "d": _BOWL + "M5.4 0V10",
    "e": "M.7 6.6H5.4C5.4 2.5.6 2.4.6 6.7C.6 10 3.6 10.7 5.1 9.2",
    "f": "M5 .2Q2.6-.5 2.6 2.2V10M1 3.7H4.8",
    "g": _BOWL + "M5.4 3.5V10C5.4 13.3 2 13.3 1 12.1",
    "h": _ARCH + "M.8 0V10",
    "i": "M3 3.6V10M3 .6V.8",
    "j": "M3.6 3.6V11Q3.6 13 1.6 12.8M3.6.6V.8",
    "k": "M1 0V10M5 3.6L1 7.4M2.6 6.1L5.4 10",
    "l": "M2.6 0V8.6Q2.6 10 4 10",
    "m": "M0 3.5V10M0 5.6C.4 3 3 2.8 3 5.4V10M3 5.6C3.4 3 6 2.8 6 5.4V10",
    "n": _ARCH + "M.8 3.5V10",
    "o": _BOWL,
    "p": _BOWL + "M.6 3.5V13",
    "q": _BOWL + "M5.4 3.5V13",
    "r": "M1.6 3.5V10M1.6 6.2Q2.2 3.3 5 3.6",
    "s": "M5 4.2C2.4 2.4-.8 5.2 3 6.6S3.6 11.2.8 9.2",
    "t": "M2.5 1.3V8.4Q2.5 10.4 5 9.8M.9 3.7H4.9",
    "u": "M.7 3.5V7.7C.7 10.9 4.8 10.7 5.2 7.5M5.2 3.5V10",
    "v": "M.5 3.5L3 10L5.5 3.5",
    "w": "M0 3.5L1.4 10L3 4.6L4.6 10L6 3.5",
    "x": "M.8 3.5L5.2 10M5.2 3.5L.8 10",
    "y": "M.5 3.5L3 10M5.5 3.5L2.4 11.8Q2 13 .9 12.8",
    "z": "M.9 3.5H5.1L.8 10H5.3",
}
_ADVANCE_WIDTH = 8


def draw_glyphs(value: object, x: float, y: float, height: float, colour: str) -> Element:
    """Return `str(value)` as paths, centred on (x, y). Characters without a glyph are skipped."""
    paths = [_GLYPH_PATHS[character] for character in str(value) if character in _GLYPH_PATHS]
    left = 1 - _ADVANCE_WIDTH * len(paths) / 2
    glyphs = [
        fill_path([path], "none", transform=f"translate({left + _ADVANCE_WIDTH * index:g} -5)")
        for index, path in enumerate(paths)
    ]
    return group_elements(
        glyphs,
        transform=f"translate({x:g} {y:g}) scale({height / 10:g})",
        stroke=colour,
        stroke_width=1.5,
        stroke_linecap="round",
        stroke_linejoin="round",
    )
