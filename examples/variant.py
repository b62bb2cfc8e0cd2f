"""A variant in five lines: on a torus, an empress (rook and knight) in each row, none attacked."""

import placewise as pw


def build_empresses(n):
    rules = [pw.PerRow(1), pw.NoAttack()]
    return pw.Problem(pw.Board(n, wrap="torus"), pw.piece("rook+knight"), rules)


print([pw.count(build_empresses(n)) for n in range(1, 9)])
print(pw.check(build_empresses(6), "backtrack,cp-sat").verdict)
