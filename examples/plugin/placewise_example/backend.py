from collections.abc import Iterator

import placewise as pw


class TakeOrLeave(pw.Backend):
    """Assigns each variable true and then false, and backtracks at a violated constraint."""

    name = "take-or-leave"

    def solutions(self, search: pw.Search) -> Iterator[pw.Picks]:
        model = search.model
        # Each entry has the true literals, and the constraints that the last one affects.
        stack = [(frozenset[int](), list(model.limits))]
        while stack:
            search.tick()
            assignment, affected = stack.pop()
            if not all(is_satisfiable(constraint, assignment) for constraint in affected):
                continue
            if (variable := len(assignment)) == model.size:
                yield [literal for literal in assignment if literal >= 0]
            else:
                indices = model.limits_of[variable] + model.limits_of[~variable]
                affected = [model.limits[index] for index in indices]
                stack += [(assignment | {literal}, affected) for literal in (~variable, variable)]


def is_satisfiable(constraint: pw.Limit, assignment: frozenset[int]) -> bool:
    min_true_count = len(assignment.intersection(constraint.literals))
    max_true_count = sum(~literal not in assignment for literal in constraint.literals)
    return min_true_count <= constraint.hi and max_true_count >= constraint.lo
