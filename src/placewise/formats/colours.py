"""The colours that the terminal and pictures share."""

from enum import StrEnum


class Colour(StrEnum):
    """Hexadecimal RGB colours, by their role."""

    FOREGROUND = "#1f2430"
    BACKGROUND = "#ffffff"
    MUTED = "#667085"
    ERROR = "#c4122f"
    GIVEN = "#1550b0"
    LIGHT_CELL = "#f3e9d6"
    MEDIUM_CELL = "#e0cfb2"
    DARK_CELL = "#cdb48f"
    PLAIN_CELL = "#fbf8f1"
    WALL = "#2e3440"


PALETTE = (
    # Paul Tol's "light" scheme, which is designed for colour-blind readers.
    *("#77aadd", "#ee8866", "#eedd88", "#ffaabb", "#99ddff", "#44bb99", "#bbcc33", "#dddddd"),
    "#aaaa00",
    # Each of these maximises its distance from the earlier ones, for each type of colour blindness.
    *("#ccffcc", "#bb77aa", "#88cc88", "#7788dd", "#ccaacc", "#669944", "#cc7777"),
)
"""The colours of regions, tiles and armies."""


def get_palette_colour(index: int) -> str:
    """Return the colour at `index`, cycling through the palette."""
    return PALETTE[index % len(PALETTE)]
