"""Domination: pieces that occupy or attack every cell."""

import placewise as pw
from placewise.util import parse_bool
from placewise_puzzles.builder import ProblemBuilder
from placewise_puzzles.parameters import COUNT_HELP, PARAMETERS, PIECE_HELP


def build_domination(
    size: pw.Shape,
    piece: object = "queen",
    independent: object = False,
    total: object = False,
    minimal: object = False,
    pieces: object = "min",
    **common: object,
) -> pw.Problem:
    """Return the problem for the parameters that `PUZZLE` describes."""
    if (is_independent := parse_bool("independent", independent)) and "attacks" in common:
        raise pw.BadInput("attacks= cannot be combined with independent=true, which is attacks=0")
    builder, dominate = ProblemBuilder(size, common), pw.Dominate(parse_bool("total", total))
    builder.add_piece(piece)
    builder.rules.append(dominate)
    builder.add_piece_count(pieces)
    if parse_bool("minimal", minimal):
        builder.rules += [pw.Minimal((dominate,), name) for name in builder.list_selectors()]
    return builder.build("domination", *builder.create_attack_rules(is_independent))


PUZZLE = pw.Puzzle(
    "domination",
    "the fewest pieces that occupy or attack every cell",
    build_domination,
    {
        "piece": f"{PIECE_HELP} (default: queen)",
        "independent": "true: no two may attack each other",
        "total": "true: occupied cells must be attacked too",
        "minimal": "true: no piece can be removed without leaving a cell undominated",
        "pieces": f"the piece count: {COUNT_HELP} (default: min)",
        **PARAMETERS,
    },
)
