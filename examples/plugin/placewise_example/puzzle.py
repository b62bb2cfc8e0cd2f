from collections.abc import Iterator
from dataclasses import dataclass

import placewise as pw
from placewise.sizes import box


@dataclass(frozen=True)
class OffTheDiagonal(pw.Rule):
    """No piece is on the diagonal."""

    def violations(self, solution: pw.Solution) -> Iterator[pw.Violation]:
        for cell in solution.cells:
            if cell[-2] == cell[-1]:
                cell_name = solution.problem.board.name(cell)
                yield pw.Violation(f"{cell_name} is on the diagonal", (cell,), lasting=True)

    def encode(self, choices: pw.Choices) -> Iterator[pw.Limit]:
        diagonal = choices.on((row, row) for row in range(choices.board.rows))
        yield pw.Limit(diagonal, 0, 0, "the diagonal")


def build_derangements(size: pw.Shape) -> pw.Problem:
    rules = [pw.NoAttack(), pw.PerRow(1), OffTheDiagonal()]
    return pw.Problem(pw.Board(box(size)), pw.piece("rook"), rules, name="derangements")
