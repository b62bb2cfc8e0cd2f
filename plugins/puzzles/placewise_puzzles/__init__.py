"""The built-in puzzle families."""

import placewise as pw


@pw.hookimpl
def placewise_puzzles() -> list[pw.Puzzle]:
    from placewise_puzzles import chess, domination, peaceable, points, tilings

    return [
        *chess.PUZZLES,
        domination.PUZZLE,
        peaceable.PUZZLE,
        *points.PUZZLES,
        *tilings.PUZZLES,
    ]
