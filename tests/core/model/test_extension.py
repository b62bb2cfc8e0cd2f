"""Linear constraints, defined variables and global constraints, against truth tables."""

import math
from dataclasses import dataclass
from itertools import combinations
from random import Random

import pytest

import placewise as pw
from placewise.model.linear import normalize_linear

SIZE = 5
SEEDS = range(60)


def list_assignments(size):
    return [set(true) for count in range(size + 1) for true in combinations(range(size), count)]


def draw_linear(rng, variable_count):
    """Any literals, even repeated and complementary ones, with coefficients of either sign."""
    literals = [rng.randrange(-variable_count, variable_count) for _ in range(rng.randrange(6))]
    coefficients = [rng.choice([1, 1, 1, 2, 4, 6, -1, -2, 0]) for _ in literals]
    lo = rng.choice([-math.inf, *range(-2, 5)])
    return pw.Linear(literals, coefficients, lo, rng.choice([math.inf, *range(7)]))


class Odd(pw.GlobalConstraint):
    def is_satisfied(self, true_variables):
        values = [
            (pw.get_variable(item) in true_variables) == (item >= 0) for item in self.literals
        ]
        return sum(values) % 2 == 1


@dataclass(frozen=True)
class RandomRule(pw.Rule):
    """Three nested definitions, a linear constraint, and sometimes a global one."""

    seed: int

    def draw(self):
        rng = Random(self.seed)
        defined = [draw_linear(rng, SIZE + index) for index in range(3)]
        return defined, draw_linear(rng, SIZE + 3), rng.sample(range(SIZE + 3), 3)

    def violations(self, solution):
        defined, linear, scope = self.draw()
        true_variables = set(solution.true_variables)
        for variable, constraint in enumerate(defined, SIZE):
            if constraint.holds(true_variables):
                true_variables.add(variable)
        is_even = self.seed % 2 and len(true_variables.intersection(scope)) % 2 == 0
        if is_even or not linear.holds(true_variables):
            yield pw.Violation("violated")

    def encode(self, choices):
        defined, linear, scope = self.draw()
        variables = list(range(SIZE))

        def renumber(constraint):
            literals = [
                variables[item] if item >= 0 else ~variables[~item] for item in constraint.literals
            ]
            return constraint._replace(literals=literals)

        for constraint in defined:
            variables.append(choices.define(renumber(constraint)))
        yield renumber(linear)
        if self.seed % 2:
            yield Odd([variables[index] for index in scope])


def make_problem(*rules, goal=None):
    return pw.Problem(pw.Board((1, SIZE)), pw.Piece("token"), rules, goal)


def list_valid(problem):
    candidates = (pw.Solution(problem, sorted(true)) for true in list_assignments(SIZE))
    return sorted(item for item in candidates if not any(problem.violations(item)))


class LimitsOnly(pw.Backend):
    """A backend as written for 0.1.0, with overrides that see only `limits`."""

    name = "limits-only"

    def solutions(self, search):
        model = search.model
        valid = (
            sorted(true)
            for true in list_assignments(model.size)
            if all(limit.holds(true) for limit in model.limits)
        )
        return list(valid)[: search.solution_limit]

    def count(self, search):
        return len(self.solutions(search))

    def find(self, search):
        return next(iter(self.solutions(search)), None)


class LinearOnly(pw.Backend):
    name = "linear-only"
    constraint_types = frozenset({pw.Limit, pw.Linear})

    def solutions(self, search):
        model = search.model
        constraints = (*model.limits, *model.linear_constraints)
        return [
            sorted(true)
            for true in list_assignments(model.size)
            if all(constraint.holds(true) for constraint in constraints)
        ]


@pytest.mark.parametrize("seed", range(10))
def test_normalization_and_only_if_preserve_the_truth_table(seed):
    rng = Random(seed)
    for _ in range(40):
        original, condition = draw_linear(rng, SIZE), rng.randrange(-SIZE, SIZE)
        normalized, conditional = normalize_linear(original), list(pw.only_if(condition, original))
        assert all(value > 0 for value in getattr(normalized, "coefficients", ()))
        assert len(set(map(pw.get_variable, normalized.literals))) == len(normalized.literals)
        for true in list_assignments(SIZE):
            assert normalized.holds(true) == original.holds(true)
            is_active = (pw.get_variable(condition) in true) == (condition >= 0)
            expected = original.holds(true) or not is_active
            assert all(constraint.holds(true) for constraint in conditional) == expected


def test_flattened_model_has_each_solution_once():
    for seed in SEEDS:
        problem = make_problem(RandomRule(seed))
        flattened = problem.model.flattened
        if flattened.size > 10:
            continue
        valid = [
            pw.Solution(problem, sorted(true & set(range(SIZE))))
            for true in list_assignments(flattened.size)
            if flattened.find_violated(true) is None
        ]
        assert not flattened.definitions
        assert sorted(valid) == list_valid(problem)


@pytest.mark.parametrize("backend", [LimitsOnly(), LinearOnly()], ids=lambda item: item.name)
def test_backend_without_support_is_filtered(backend):
    for seed in SEEDS:
        problem = make_problem(RandomRule(seed))
        expected = list_valid(problem)
        assert sorted(pw.solutions(problem, backend=backend)) == expected
        assert pw.count(problem, backend=backend) == len(expected)
        assert pw.solve(problem, backend=backend) in (expected or [None])
        most = pw.optimum(make_problem(RandomRule(seed), goal=pw.most()), backend=backend)
        assert most == max(map(len, expected), default=None)


def test_filtered_backend_resumes_from_a_checkpoint(tmp_path):
    problem, path = make_problem(RandomRule(1)), tmp_path / "count.sqlite"
    for _ in range(2):
        result = pw.long_count(problem, checkpoint=path, units=4, backend=LimitsOnly())
        assert result.value() == len(list_valid(problem)) > 0
    with pytest.raises(pw.BadInput, match="another problem"):
        pw.long_count(make_problem(RandomRule(3)), checkpoint=path, backend=LimitsOnly())


def test_backend_that_cannot_list_declines_an_unsupported_model():
    class CountOnly(LimitsOnly):
        tasks = frozenset({pw.Task.COUNT})

    with pytest.raises(pw.Declined, match=r"other constraint types than it supports \(Limit\)"):
        pw.count(make_problem(RandomRule(1)), backend=CountOnly())


@pytest.mark.parametrize("seed", range(20))
def test_connectivity_clauses_are_valid_and_violated(seed):
    rng = Random(seed)
    literals = [variable if rng.random() < 0.7 else ~variable for variable in range(6)]
    constraint = pw.Connectivity(literals, rng.sample(list(combinations(range(6), 2)), 6))
    satisfying = [true for true in list_assignments(6) if constraint.is_satisfied(true)]

    def assert_valid(clause):
        assert all(pw.Limit(clause, 1, len(clause)).holds(true) for true in satisfying)

    for true in list_assignments(6):
        if true not in satisfying:
            assert_valid(clause := constraint.explain(true))
            assert pw.Limit(clause, 0, 0).holds(true)
        false = {variable for variable in range(6) if variable not in true and rng.random() < 0.6}
        for clause in constraint.propagate(true, false):
            assert_valid(clause)
            assert sum(item not in false and ~item not in true for item in clause) <= 1


def test_connectivity_of_a_path_allows_its_intervals():
    path = pw.Connectivity(range(4), [(0, 1), (2, 1), (2, 3)])
    assert sum(map(path.is_satisfied, list_assignments(4))) == 1 + 4 + 3 + 2 + 1


@dataclass(frozen=True)
class Yields(pw.Rule):
    function: object

    def violations(self, solution):
        return []

    def encode(self, choices):
        yield self.function(choices)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda _: pw.Linear([0, 1], [1], 0, 1), "one integer coefficient for each of its 2"),
        (lambda _: pw.Linear([0], [0.5], 0, 1), "one integer coefficient"),
        (lambda _: pw.Linear([0, 1], [1, 2], 0.5, 2), "non-integer bounds"),
        (lambda _: pw.Linear([0, 1], [1, 10**19], 0, 2), "coefficients .* exceeds the maximum"),
        (lambda _: pw.Linear([SIZE], [2], 0, 1), "has the literal 5"),
        (lambda _: Odd([SIZE]), "has the literal 5"),
        (lambda choices: choices.define_any([SIZE]), "has the literal 5"),
        (lambda _: [0, 1], "must yield Limit, Linear or GlobalConstraint, got list"),
        (lambda _: pw.Connectivity([0, 1], [(0, 2)]), r"edge \(0, 2\)"),
        (lambda _: pw.Connectivity([0, ~0], []), "names a variable twice"),
    ],
)
def test_invalid_constraint_is_rejected(function, message):
    with pytest.raises(pw.BadInput, match=message):
        make_problem(Yields(function)).build_model(lambda: None)


@pytest.mark.parametrize(
    ("function", "order"),
    [
        (lambda _: pw.Linear(range(5), [1, 2, 3, 2, 1], 3, 4), 2),
        (lambda _: pw.Linear(range(5), [1, 2, 3, 2, 2], 3, 4), 1),
        (lambda _: pw.Connectivity(range(5), [(0, 1), (1, 2), (2, 3), (3, 4)]), 2),
        (lambda _: pw.Connectivity(range(5), [(0, 1), (1, 2), (2, 3)]), 1),
        (lambda _: Odd([0, 1]), 1),
        (lambda _: Odd([2]), 2),
        (lambda c: pw.Limit([c.define_all([0, 1]), c.define_all([3, 4])], 1, 1), 2),
        (lambda c: pw.Limit([c.define_all([0, 1]), c.define_any([3, 4])], 1, 1), 1),
        (lambda c: pw.Limit([c.define_all([index]) for index in (0, 0, 4)], 1, 3), 2),
        (lambda c: pw.Limit([c.define_all([index]) for index in (0, 0, 4)], 3, 3), 2),
        (lambda c: pw.Limit([c.define_all([index]) for index in (0, 0, 4)], 2, 3), 1),
    ],
)
def test_symmetry_group_respects_the_extension(function, order):
    assert len(pw.compute_symmetry_group(make_problem(Yields(function)))) == order
