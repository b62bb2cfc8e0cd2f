"""Independence problems: chess pieces, no two of which attack each other."""

import re
from functools import partial

import placewise as pw
from placewise.loading import parse_number
from placewise.util import parse_key_values
from placewise_puzzles.builder import ProblemBuilder
from placewise_puzzles.parameters import COUNT_HELP, PARAMETERS, PIECE_HELP

PIECE_NAMES = ("queen", "rook", "bishop", "king", "knight", "amazon", "semiqueen", "nightrider")
"""The pieces that have a puzzle named after them."""


def build_chess(
    size: pw.Shape,
    piece: object = None,
    army: object = None,
    pieces: object = None,
    name: str = "chess",
    **common: object,
) -> pw.Problem:
    """Return the problem for `pieces` copies of `piece`, or else for a mixed `army`."""
    builder = ProblemBuilder(size, common)
    if (piece is None) == (army is None):
        raise pw.BadInput("chess needs either piece=, such as piece=camel, or army=king:2,queen:1")
    if army is None:
        builder.add_piece(piece)
        builder.add_piece_count(builder.board.side if pieces is None else pieces)
    elif pieces is not None:
        raise pw.BadInput(f"pieces={pieces} cannot be combined with army=, which sets the counts")
    else:
        for moves, count in _parse_army(army).items():
            piece_name = builder.add_piece(moves).name
            total = parse_number(piece_name, count, builder.board)
            builder.rules.append(pw.Total(total, piece=piece_name))
    builder.rules[:0] = builder.create_attack_rules(is_independent=True)
    return builder.build(name)


def _parse_army(army: object) -> dict[str, str]:
    """Return the unparsed count for each piece of `army`, a dict or "king:2,queen:1"."""
    if isinstance(army, dict):
        return army
    texts = re.split(r",(?![^()]*\))", str(army))  # not at the comma of a count such as min(n,3)
    entries = [text.strip().lower().rpartition(":") for text in texts]
    if not all(moves for moves, _, _ in entries):
        raise pw.BadInput(f"army must list PIECE:COUNT, such as king:2,queen:1, got {army!r}")
    return parse_key_values([f"{moves}={count}" for moves, _, count in entries])


_PARAMETERS = {"pieces": f"the piece count: {COUNT_HELP} (default: n, the side)", **PARAMETERS}
PUZZLES = [
    *(
        pw.Puzzle(
            f"{name}s",
            f"{name}s, no two attacking",
            partial(build_chess, piece=name, name=f"{name}s"),
            _PARAMETERS,
        )
        for name in PIECE_NAMES
    ),
    pw.Puzzle(
        "chess",
        "any piece or a mixed army, no two attacking",
        build_chess,
        {
            "piece": PIECE_HELP,
            "army": "several pieces with their counts, such as king:2,queen:1,knight:n-1",
            **_PARAMETERS,
        },
    ),
]
