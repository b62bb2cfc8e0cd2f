"""Sets of points: with no three in line, Costas arrays, and with only the shared parameters."""

import placewise as pw
from placewise_puzzles.builder import ProblemBuilder
from placewise_puzzles.parameters import ATTACK_KEYS, COUNT_HELP, omit_parameters


def build_no_three_in_line(size: pw.Shape, pieces: object = None, **common: object) -> pw.Problem:
    """Return the problem of points with no three on a line, by default 2n of them."""
    builder = _create_builder(size, common, pw.NoThreeInLine())
    builder.add_piece_count(2 * builder.board.side if pieces is None else pieces)
    return builder.build("no-three-in-line")


def build_costas(size: pw.Shape, pieces: object = None, **common: object) -> pw.Problem:
    """Return the problem of points on distinct rook lines, with distinct differences."""
    rules = pw.PerLine(at_most=1, moves="rook"), pw.DistinctDifferences()
    builder = _create_builder(size, common, *rules)
    builder.add_piece_count(builder.board.side if pieces is None else pieces)
    return builder.build("costas")


def build_points(size: pw.Shape, pieces: object = "max", **common: object) -> pw.Problem:
    """Return the problem of points with no rule but those of `common`, such as `forbid`."""
    builder = _create_builder(size, common)
    builder.add_piece_count(pieces)
    return builder.build("points")


def _create_builder(size: pw.Shape, common: dict[str, object], *rules: pw.Rule) -> ProblemBuilder:
    builder = ProblemBuilder(size, common)
    builder.pieces.append(pw.Piece("point"))
    builder.rules += rules
    return builder


def _describe_parameters(default_count: str, *omitted_keys: str) -> dict[str, str]:
    count_help = f"the piece count: {COUNT_HELP} (default: {default_count})"
    return {"pieces": count_help} | omit_parameters(*ATTACK_KEYS, *omitted_keys)


PUZZLES = [
    pw.Puzzle(
        "no-three-in-line",
        "points, no three on a line of any slope",
        build_no_three_in_line,
        _describe_parameters("2n", "wrap"),
    ),
    pw.Puzzle(
        "costas",
        "Costas arrays: one point a row and column, and no two pairs with the same offset",
        build_costas,
        _describe_parameters("n"),
    ),
    pw.Puzzle(
        "points",
        "the most points that avoid the patterns of forbid=",
        build_points,
        _describe_parameters("max"),
    ),
]
