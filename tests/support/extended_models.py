"""Seeded problems with every type of constraint, and their solutions by brute force."""

from dataclasses import dataclass
from itertools import combinations, compress, product
from random import Random

import placewise as pw
from placewise.testing.cases import make_row_problem


class OddParity(pw.GlobalConstraint):
    """An odd number of the variables are true. It has no propagator."""

    def is_satisfied(self, true_variables):
        return sum(variable in true_variables for variable in self.literals) % 2 == 1


@dataclass(frozen=True)
class RandomExtension(pw.Rule):
    """Nested definitions, and constraints of each type. The model is its only specification."""

    seed: int
    has_parity: bool = False

    def violations(self, solution):
        if constraint := solution.problem.model.find_violated(solution.true_variables):
            yield pw.Violation(constraint.label)

    def encode(self, choices):
        rng, variables = Random(self.seed), list(range(len(choices)))

        def draw_literals(max_count):
            scope = rng.sample(variables, rng.randint(0, min(max_count, len(variables))))
            return [rng.choice([variable, variable, ~variable]) for variable in scope]

        def draw_linear():
            literals = draw_literals(6)
            coefficients = [rng.choice([1, 1, 1, 2, 5]) for _ in literals]
            total = sum(coefficients)
            lo = rng.choice([0, rng.randint(0, (total + 1) // 2)])
            hi = rng.choice([total, rng.randint(max(lo, total // 2), total)])
            return pw.Linear(literals, coefficients, lo, hi, "sum")

        for _ in range(rng.randrange(3)):
            scope = rng.sample(variables, rng.choice([1, 2, 3, len(variables)]))
            lo = rng.randint(0, len(scope) // 2)
            yield pw.Limit(scope, lo, rng.randint(lo, len(scope) // 2 + lo), "limit")
        for _ in range(rng.randrange(7)):
            variables.append(choices.define(draw_linear()))
        yield from (draw_linear() for _ in range(rng.randrange(5)))
        for _ in range(rng.randrange(3)):
            vertices = draw_literals(9)
            edges = [edge for edge in combinations(range(len(vertices)), 2) if rng.random() < 0.4]
            yield pw.Connectivity(vertices, edges, "graph")
        if self.has_parity:
            yield OddParity(rng.sample(variables, 3), "parity")


def make_extended_problem(seed, has_parity=False, size=7):
    """Return a random problem with `size` variables. One in three has a goal."""
    rng = Random(seed)
    weights = {(0, column): rng.randint(-2, 3) for column in range(size)}
    goal = rng.choice([pw.most(weights=weights), pw.fewest(), None, None, None, None])
    return make_row_problem(size, [RandomExtension(seed, has_parity)], goal)


def list_by_brute_force(problem):
    """Return the sorted solutions of `problem`; the optimal ones if it has a goal."""
    model = problem.model
    subsets = (
        list(compress(range(model.size), values)) for values in product([0, 1], repeat=model.size)
    )
    valid = [subset for subset in subsets if model.find_violated(subset) is None]
    best = max(map(model.compute_objective, valid), default=0)
    optimal = (subset for subset in valid if model.compute_objective(subset) == best)
    return sorted(pw.Solution(problem, subset) for subset in optimal)
