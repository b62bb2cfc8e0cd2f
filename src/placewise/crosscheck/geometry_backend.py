"""A brute-force backend that uses only `Rule.violations`, so that it detects wrong encodings."""

from collections.abc import Generator, Iterator

from placewise.backend import Backend, Offer, Task
from placewise.crosscheck.report import GEOMETRY
from placewise.errors import Declined
from placewise.model.model import ALL_CONSTRAINT_TYPES, Picks
from placewise.problem.problem import Solution
from placewise.search import Search

MAX_VARIABLES = 40
MAX_ASSIGNMENTS = 70_000
"""The number of assignments after which it declines: enough for any rules over 16 variables."""


class GeometryBackend(Backend):
    """Depth-first search over sets of placements, pruned at each lasting violation."""

    name = GEOMETRY
    constraint_types = ALL_CONSTRAINT_TYPES  # it does not read the model

    def assess(self, search: Search, task: Task) -> Offer:
        if (count := len(search.problem.choices)) > MAX_VARIABLES:
            raise Declined(f"{count:,} variables exceed the maximum of {MAX_VARIABLES}")
        return Offer()

    def optimum(self, search: Search) -> int | None:
        return max((value for value, _ in _iter_valid_assignments(search)), default=None)

    def iter_solutions(self, search: Search) -> Generator[Picks]:
        bound = search.problem.objective_lower_bound or 0
        for objective_value, solution in _iter_valid_assignments(search):
            if objective_value >= bound:
                yield solution


def _iter_valid_assignments(search: Search) -> Iterator[tuple[int, Picks]]:
    """Yield the objective value and the true variables of each assignment with no violation."""
    problem, goal = search.problem, search.problem.goal
    stack: list[tuple[int, ...]] = [()]
    for _ in range(MAX_ASSIGNMENTS):
        search.tick()
        true_variables = stack.pop()
        candidate, is_valid = Solution(problem, true_variables), True
        for violation in problem.violations(candidate):
            is_valid = False
            if violation.lasting:
                break
        else:
            unused = range(true_variables[-1] + 1 if true_variables else 0, len(problem.choices))
            stack += [(*true_variables, variable) for variable in reversed(unused)]
        if is_valid:
            yield goal.sign * candidate.goal_value if goal else 0, true_variables
        if not stack:
            return
    raise Declined(f"the search exceeds the maximum of {MAX_ASSIGNMENTS:,} assignments")
