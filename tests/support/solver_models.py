"""Seeded extended models for solvers and exports, with coefficients of every magnitude."""

from dataclasses import dataclass
from itertools import combinations
from random import Random

import placewise as pw

MAX_COEFFICIENTS = (1, 1, 4, 40, 10**9, 10**15)


class Parity(pw.GlobalConstraint):
    """An even number of its variables are true. It has the default explanation."""

    def is_satisfied(self, true_variables):
        return sum(variable in true_variables for variable in self.literals) % 2 == 0


def draw_literals(rng, variables):
    selected = rng.sample(variables, rng.randint(0, len(variables)))
    return [variable if rng.random() < 0.7 else ~variable for variable in selected]


def draw_linear(rng, variables, max_coefficient):
    """Each bound is at or beside a reachable sum, where a rounding error would show."""
    literals = draw_literals(rng, variables)
    maximum = min(rng.choice(MAX_COEFFICIENTS), max_coefficient)
    coefficients = [rng.randint(1, maximum) for _ in literals]
    lo, hi = (
        sum(value for value in coefficients if rng.random() < density) + rng.choice([-1, 0, 0, 1])
        for density in (0.25, 0.75)
    )
    bounds = rng.choice([(lo, hi), (lo, sum(coefficients)), (0, hi), (hi, sum(coefficients))])
    return pw.Linear(literals, coefficients, *bounds, "random sum")


def draw_global(rng, variables, global_type):
    if global_type is Parity:
        return Parity(map(pw.get_variable, draw_literals(rng, variables)), "random parity")
    literals = draw_literals(rng, variables)
    edges = [pair for pair in combinations(range(len(literals)), 2) if rng.random() < 0.4]
    return pw.Connectivity(literals, edges, "random graph")


@dataclass(frozen=True)
class RandomRule(pw.Rule):
    """It has no geometric check, so `list_model_solutions` is the reference."""

    seed: int
    global_types: tuple[type, ...]
    max_coefficient: int

    def violations(self, solution):
        return ()

    def encode(self, choices):
        rng, variables = Random(self.seed), list(range(len(choices)))
        for _ in range(rng.randrange(3)):
            yield pw.Limit(rng.sample(variables, min(3, len(variables))), rng.randrange(2), 1)
        for _ in range(rng.randrange(4)):
            variables.append(choices.define(draw_linear(rng, variables, self.max_coefficient)))
        for _ in range(rng.randrange(3)):
            yield draw_linear(rng, variables, self.max_coefficient)
        for global_type in self.global_types:
            if rng.random() < 0.5:
                yield draw_global(rng, variables, global_type)


@dataclass(frozen=True)
class YieldingRule(pw.Rule):
    """Its constraints are `function(choices)`. It has no geometric check."""

    function: object

    def violations(self, solution):
        return ()

    def encode(self, choices):
        return self.function(choices)


def make_random_problem(
    seed, global_types=(pw.Connectivity, Parity), has_goal=False, max_size=8, max_coefficient=10**15
):
    rng = Random(-seed)
    board, goal = pw.Board((1, rng.randint(1, max_size))), None
    if has_goal:
        maximum = rng.choice([1, 9, min(10**9, max_coefficient)])
        goal = pw.most(weights={cell: rng.randint(-maximum, maximum) for cell in board.cells})
    return pw.Problem(
        board, pw.Piece("token"), [RandomRule(seed, tuple(global_types), max_coefficient)], goal
    )


def list_model_solutions(model):
    """Return the sorted solutions by brute force, whatever their objective value."""
    variables = range(model.size)
    subsets = (true for count in range(model.size + 1) for true in combinations(variables, count))
    return sorted(true for true in subsets if model.find_violated(true) is None)
