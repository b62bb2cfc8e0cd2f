"""The rules of a puzzle in words, for a print sheet."""

from collections.abc import Iterator
from typing import cast

import placewise as pw
from placewise.formats import BoardAnnotations
from placewise.picture import get_piece_style
from placewise.util import format_count

_KING_MOVES = pw.piece("king").leaps
_TWIST_TEXTS = {
    "mobius": "the left edge is joined to the right edge upside down",
    "klein": "the left edge is joined to the right edge upside down, and the top to the bottom",
}


def format_instructions(problem: pw.Problem) -> str:
    """Return one sentence that states the task, the board, the pieces and each rule once."""
    twist_text = _TWIST_TEXTS.get(problem.board.wrap, "")
    texts = [f"Place {problem}", twist_text, *_describe_pieces(problem), *_describe_rules(problem)]
    # `Maximal` and `Minimal` restate the rules that they refer to.
    restated = {clause for text in texts for clause in text.split("; ")[:-1]}
    return "; ".join(text for text in dict.fromkeys(texts) if text and text not in restated) + "."


def _describe_pieces(problem: pw.Problem) -> Iterator[str]:
    yield from (get_piece_style(piece.kind).moves_text for piece in problem.pieces)
    if names := [piece.name for piece in problem.pieces if piece.blocks]:
        subject = "piece" if len(names) == len(problem.pieces) else " or ".join(names)
        yield f"a line of attack ends at the first {subject} on it"


def _describe_rules(problem: pw.Problem) -> Iterator[str]:
    annotations, style = BoardAnnotations(problem), get_piece_style(problem.pieces[0].name)
    clue_rules = set(annotations.clue_rules.values())
    for rule in problem.rules:
        match rule:
            case pw.Total(piece=None, exactly=int()) if not problem.goal:
                pass  # the first clause states it
            case pw.Given() if len(annotations.given_pieces) == len(annotations.givens):
                pass  # the picture shows them all
            case pw.Among() if rule in clue_rules:
                yield "a number on a wall counts the pieces beside it"
            case pw.NoAttack(piece=None) if all(map(_is_uncoloured_king, problem.pieces)):
                yield "no two touch, not even at a corner"
            case pw.NoAttack(piece=None) if style.no_attack_text:
                yield style.no_attack_text
            case pw.Dominate(total=False) if style.dominate_text:
                yield style.dominate_text
            case pw.PerRow() | pw.PerColumn() | pw.PerRegion() if rule.exactly is not None:
                amount = format_count(rule.exactly, rule.piece) if rule.piece else rule.exactly
                yield f"{amount} in each {type(rule).__name__.removeprefix('Per').lower()}"
            case pw.WeightedSum() if rule.weights != annotations.weights:
                weights = cast(tuple[tuple[pw.Cell, int], ...], rule.weights)
                items = ", ".join(
                    f"{problem.board.name(cell)}={weight}" for cell, weight in weights
                )
                yield f"{rule.describe(problem)}, with the weights {items}"
            case pw.Attacks() | pw.Irredundant() | pw.PerLine():
                yield rule.describe(problem)  # its parts repeat it for each cell or line
            case _:
                yield from (part.describe(problem) for part in rule.decompose(problem))


def _is_uncoloured_king(piece: pw.Piece) -> bool:
    """Return whether `piece` moves like a king, whatever its name, and belongs to no army."""
    has_king_moves = piece.leaps == _KING_MOVES and not (piece.rides or piece.hops)
    return has_king_moves and piece.colour is None and not piece.attackable
