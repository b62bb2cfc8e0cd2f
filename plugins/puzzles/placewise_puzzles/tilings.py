"""Tilings and packings by dominoes and by pentominoes."""

import placewise as pw
from placewise.util import parse_bool
from placewise_puzzles.builder import ProblemBuilder
from placewise_puzzles.parameters import ATTACK_KEYS, COUNT_HELP, omit_parameters

PENTOMINOES = {
    "F": ".##/##./.#.",
    "I": "#####",
    "L": "####/#...",
    "N": "###./..##",
    "P": "###/##.",
    "T": "###/.#./.#.",
    "U": "#.#/###",
    "V": "#../#../###",
    "W": "#../##./.##",
    "X": ".#./###/.#.",
    "Y": "####/.#..",
    "Z": "##./.#./.##",
}


def build_dominoes(size: pw.Shape, pieces: object = None, **common: object) -> pw.Problem:
    """Return the exact cover of the board by dominoes, or with `pieces` a packing."""
    return _create_builder(size, {"domino": "##"}, pieces, common).build("dominoes")


def build_pentominoes(
    size: pw.Shape, repeat: object = False, pieces: object = None, **common: object
) -> pw.Problem:
    """Like `build_dominoes`. Without `repeat`, each pentomino is used (at most) once."""
    builder = _create_builder(size, PENTOMINOES, pieces, common)
    totals = [
        pw.Total(1, piece=name) if pieces is None else pw.Total(at_most=1, piece=name)
        for name in PENTOMINOES
    ]
    return builder.build("pentominoes", *([] if parse_bool("repeat", repeat) else totals))


def _create_builder(
    size: pw.Shape, pictures: dict[str, str], pieces: object, common: dict[str, object]
) -> ProblemBuilder:
    builder = ProblemBuilder(size, common)
    for name, picture in pictures.items():
        builder.pieces.append(pw.tile(name, picture, dimensions=len(builder.board.shape)))
    if pieces is not None:
        builder.add_piece_count(pieces)
    elif parse_bool("maximal", common.get("maximal", False)):
        raise pw.BadInput("every tiling is maximal; for packings, add pieces=any, min or a number")
    else:
        builder.rules.append(pw.ExactCover())
    return builder


_PARAMETERS = {
    "pieces": f"the tile count of a packing, which may leave gaps: {COUNT_HELP}",
    **omit_parameters(*ATTACK_KEYS),
}
PUZZLES = [
    pw.Puzzle("dominoes", "tilings by dominoes", build_dominoes, _PARAMETERS),
    pw.Puzzle(
        "pentominoes",
        "tilings by the twelve pentominoes, once each",
        build_pentominoes,
        {"repeat": "true: any number of each"}
        | {key: text for key, text in _PARAMETERS.items() if key != "shape"},  # they are of squares
    ),
]
