"""Peaceable armies: equally many white and black pieces, with no attack between the colours."""

import placewise as pw
from placewise_puzzles.builder import ProblemBuilder
from placewise_puzzles.parameters import COUNT_HELP, PARAMETERS, PIECE_HELP


def build_peaceable(
    size: pw.Shape, piece: object = "queen", pieces: object = "max", **common: object
) -> pw.Problem:
    """Return the problem for the parameters that `PUZZLE` describes."""
    builder = ProblemBuilder(size, common)
    for colour in ("white", "black"):
        builder.add_piece(piece, colour)
    builder.add_piece_count(pieces, "white")
    builder.rules += [pw.EqualArmies(), pw.NoAttack(between_colours=True)]
    return builder.build("peaceable", *builder.create_attack_rules(is_independent=False))


PUZZLE = pw.Puzzle(
    "peaceable",
    "the largest equal white and black armies that do not attack each other",
    build_peaceable,
    {
        "piece": f"{PIECE_HELP} (default: queen)",
        "pieces": f"the size of each army: {COUNT_HELP} (default: max)",
        **PARAMETERS,
        "connected": "true: each army is connected under its own moves",
    },
)
