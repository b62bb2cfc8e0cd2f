"""A plugin with one backend and one puzzle."""

import placewise as pw
from placewise_example.backend import TakeOrLeave
from placewise_example.puzzle import build_derangements


@pw.hookimpl
def placewise_backends() -> list[type[pw.Backend]]:
    return [TakeOrLeave]


@pw.hookimpl
def placewise_puzzles() -> list[pw.Puzzle]:
    return [pw.Puzzle("derangements", "rooks, none on the diagonal", build_derangements)]
