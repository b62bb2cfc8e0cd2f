"""A user-defined rule. `check` compares its geometric check with its encoding."""

from itertools import product

import placewise as pw


class Sociable(pw.Rule):
    """Each piece has one or two others within two king's moves, and one on a1 needs one on b3."""

    def violations(self, solution):
        name = solution.problem.board.name
        for row, column in solution.cells:
            distances = [max(abs(row - y), abs(column - x)) for y, x in solution.cells]
            if (count := distances.count(1) + distances.count(2)) not in (1, 2):
                yield pw.Violation(f"{name((row, column))} has {count} neighbours")
        names = set(map(name, solution.cells))
        if "a1" in names and "b3" not in names:
            yield pw.Violation("a1 is occupied, but b3 is not")

    def encode(self, choices):
        board = choices.board
        steps = [step for step in product(range(-2, 3), repeat=2) if any(step)]
        for variable, placement in enumerate(choices):
            row, column = placement.cell
            neighbours = choices.on((row + down, column + right) for down, right in steps)
            label = f"the neighbours of {board.name(placement.cell)}"
            yield from pw.only_if(variable, pw.Limit(neighbours, 1, 2, label))
        for variable in choices.on(board.parse_cells("a1")):
            yield pw.implies(variable, choices.on(board.parse_cells("b3")), "a1 needs b3")


problem = pw.puzzle("queens", 6, pieces=4).with_rules(Sociable())
report = pw.check(problem, "backtrack,cp-sat")
for result in report.results:
    print(result.backend, result.solutions)
print(report.verdict)
