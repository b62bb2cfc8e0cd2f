"""Words for the pieces that a rule selects."""

from collections.abc import Iterable

from placewise.geometry.pieces import Piece


def name_selection(pieces: Iterable[Piece], selector: str | None) -> str:
    """Return a noun for the `pieces` that match `selector`, such as "queen" or "white piece"."""
    first, *others = (piece for piece in pieces if piece.matches_selector(selector))
    if not others:
        return first.name
    return f"{selector} piece" if selector and selector == first.colour else selector or "piece"
