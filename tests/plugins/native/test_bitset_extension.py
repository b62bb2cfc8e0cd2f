"""The `bitset` backend on linear, defined and global constraints, against brute force."""

import pickle
from collections import Counter
from dataclasses import dataclass
from itertools import combinations, compress, product
from random import Random

import pytest

import placewise as pw
from placewise.testing.cases import make_row_problem
from placewise_native.bitset import Bitset
from placewise_native.bitset.extension import tables
from placewise_native.bitset.hierarchical_split import HierarchicalSplit
from placewise_native.bitset.symmetry_breaking import compute_group
from support.queens import count_by_unit


class EvenParity(pw.GlobalConstraint):
    """A constraint that only Python can test."""

    def is_satisfied(self, true_variables):
        values = [
            (pw.get_variable(item) in true_variables) == (item >= 0) for item in self.literals
        ]
        return sum(values) % 2 == 0

    def canonicalize(self, images):
        return EvenParity, tuple(sorted(images[literal] for literal in self.literals))


class LazyConnectivity(pw.Connectivity):
    """A subclass, which the kernel must not take for `Connectivity`. It also needs a vertex."""

    def is_satisfied(self, true_variables):
        return bool(self._select_vertices(true_variables)) and super().is_satisfied(true_variables)

    def explain(self, true_variables):
        is_empty = not self._select_vertices(true_variables)
        return self.literals if is_empty else super().explain(true_variables)

    def canonicalize(self, images):
        return LazyConnectivity, super().canonicalize(images)


class EncodedRule(pw.Rule):
    """The tests compare with the model, so these rules have no geometric check."""

    def violations(self, solution):
        return iter(())


@dataclass(frozen=True)
class RandomConstraints(EncodedRule):
    """Constraints of every type on `variables`, in order. The `seed` fixes their structure."""

    seed: int
    variables: tuple[int, ...]

    def encode(self, choices):
        rng, variables = Random(self.seed), list(self.variables)

        def draw_literals(length=None):
            scope = rng.sample(variables, length or rng.choice([1, 2, 3, 3, 4, 6]))
            negation_rate = rng.choice([0, 0.4, 1])
            return [~item if rng.random() < negation_rate else item for item in scope]

        def draw_linear():
            literals, maximum = draw_literals(), rng.choice([1, 1, 3, 10**15])
            coefficients = [rng.randint(1, maximum) for _ in literals]
            total = sum(coefficients)
            lo, hi = rng.randint(0, total // 2), rng.randint(total // 2, total)
            bounds = rng.choice([(1, total), (lo, total), (0, hi), (lo, hi)])
            return pw.Linear(literals, coefficients, *bounds)

        for _ in range(rng.randrange(7)):
            variables.append(choices.define(draw_linear()))
        for _ in range(rng.randint(1, 3)):
            yield draw_linear()
        if rng.random() < 0.4:
            pairs = [draw_literals(2) for _ in range(rng.randint(2, 9))]
            yield pw.Limit([*map(choices.define_all, pairs)], 0, 1)
        if rng.random() < 0.3:
            disjunctions = [choices.define_any(rng.sample(self.variables, 2)) for _ in range(2)]
            yield pw.Limit([choices.define_any(disjunctions), *draw_literals(1)], 1, 2)
        for constraint_type in rng.choices([pw.Connectivity, LazyConnectivity], k=rng.randrange(3)):
            pairs = combinations(range(len(literals := draw_literals())), 2)
            yield constraint_type(literals, [pair for pair in pairs if rng.random() < 0.5])
        if rng.random() < 0.2:
            yield EvenParity(draw_literals())


def list_by_brute_force(problem, variables):
    model = problem.model
    subsets = (compress(variables, values) for values in product([0, 1], repeat=len(variables)))
    return sorted(subset for subset in map(sorted, subsets) if model.find_violated(subset) is None)


def assert_matches_brute_force(problem, variables):
    """Check every task on `problem`, in which only `variables` can be true. Return its count."""
    expected, backend = list_by_brute_force(problem, variables), Bitset()
    if problem.goal:
        values = [*map(problem.model.compute_objective, expected)]
        assert backend.optimum(pw.Search(problem)) == max(values, default=None)
        bound = max(values, default=0) - 1
        expected = [*compress(expected, (value >= bound for value in values))]
        problem = problem.with_objective_bound(bound)
    search = pw.Search(problem)
    assert sorted(map(sorted, backend.solutions(search))) == expected
    assert backend.count(search) == len(expected)
    assert backend.by_pieces(search) == Counter(map(len, expected))
    assert backend.find(search) in (expected or [None])
    assert sorted(map(sorted, backend.sample(search, len(expected) + 1, 0))) == expected
    split = HierarchicalSplit(problem, 1)
    assert sum(counts := count_by_unit(split)) == len(expected)
    assert count_by_unit(split.twin()) == counts
    return len(expected)


def draw_goal(rng, cells):
    weights = {cell: rng.randint(-3, 4) for cell in cells}
    return rng.choice([None, None, pw.most(), pw.fewest(), pw.most(weights=weights)])


@pytest.mark.parametrize("size", [8, 70, 530])
def test_random_models_match_brute_force(search_phase, size):
    rng, counts = Random(size), []
    for seed in range(size, size + 2500 // (size + 60)):
        cells = [(0, column) for column in range(size)]
        active = rng.sample(cells, 8)
        rules = [pw.Among(cells=rng.sample(active, 4), at_least=seed % 2, at_most=1 + seed % 4)]
        if size > len(active):
            rules.append(pw.Among(cells=sorted({*cells} - {*active}), exactly=0))
        variables = tuple(column for _, column in active)
        rules.append(RandomConstraints(seed, variables))
        problem = make_row_problem(size, rules, draw_goal(rng, active))
        counts.append(assert_matches_brute_force(problem, variables))

    assert sum(count > 0 for count in counts) > len(counts) / 3


def test_symmetric_models_match_brute_force(search_phase):
    rotations = [tuple(range(9))]
    for _ in range(3):
        rotations.append(tuple(3 * (item % 3) + 2 - item // 3 for item in rotations[-1]))
    problems = [
        pw.Problem(
            pw.Board(3),
            pw.Piece("token"),
            [RandomConstraints(seed, variables) for variables in rotations]
            + [pw.Symmetric("half-turn")] * (seed % 5 == 0),
            [None, pw.most(), pw.fewest()][seed % 3],
        )
        for seed in range(15)
    ]

    assert all(len(compute_group(pw.Search(problem))) >= 4 for problem in problems)
    assert sum(assert_matches_brute_force(problem, range(9)) > 0 for problem in problems) > 5


@dataclass(frozen=True)
class ConnectedRow(EncodedRule):
    constraint_type: type

    def encode(self, choices):
        vertices = range(len(choices))
        yield self.constraint_type(vertices, [(vertex - 1, vertex) for vertex in vertices[1:]])


def test_connectivity_is_propagated_across_words():
    problem = make_row_problem(150, [ConnectedRow(pw.Connectivity)])
    split = pickle.loads(pickle.dumps(HierarchicalSplit(problem, 1)))

    expected = {0: 1} | {length: 151 - length for length in range(1, 151)}
    assert Bitset().by_pieces(pw.Search(problem)) == expected
    assert sum(count_by_unit(split)) == sum(count_by_unit(split.twin())) == 1 + 150 * 151 // 2


@pytest.mark.parametrize(("size", "max_cut_words"), [(30, tables.MAX_CUT_WORDS), (12, 0)])
def test_cuts_prune_search_and_may_be_dropped(monkeypatch, size, max_cut_words):
    monkeypatch.setattr(tables, "MAX_CUT_WORDS", max_cut_words)
    problem = make_row_problem(size, [ConnectedRow(LazyConnectivity)])

    assert pw.count(problem, backend="bitset") == size * (size + 1) // 2


@pytest.mark.parametrize(
    "board",
    [pw.Board(4), pw.Board((3, 5)), pw.Board(4, "torus"), pw.Board((3, 4), walls=[(1, 1)])],
    ids=str,
)
def test_capacity_bounds_keep_every_solution(board):
    counts = []
    for piece_count, blocker_count in product(range(2, 6), [1, 2]):
        problem = pw.Problem(
            board,
            [pw.piece("rook"), pw.piece("blocker")],
            [
                pw.NoAttack(),
                pw.Total(at_least=piece_count, piece="rook"),
                pw.Total(at_least=piece_count % 2, at_most=blocker_count, piece="blocker"),
            ],
        )
        counts.append(pw.count(problem, backend="bitset"))
        assert counts[-1] == pw.count(problem, backend="frontier")

    assert len(set(counts)) > 4


def make_problem(size, piece, *rules):
    return pw.Problem(pw.Board(size), pw.piece(piece), rules)


def count_with_nodes(problem):
    search = pw.Search(problem)
    return Bitset().count(search), search.statistics.counters["nodes"]


@pytest.mark.parametrize(("size", "blocker_count", "expected"), [(9, 1, 396), (8, 3, 8)])
def test_queens_with_blockers_have_small_tree(size, blocker_count, expected):
    totals = pw.Total(size + blocker_count, piece="queen"), pw.Total(blocker_count, piece="blocker")
    pieces = pw.piece("queen"), pw.piece("blocker")

    count, node_count = count_with_nodes(
        pw.Problem(pw.Board(size), pieces, [pw.NoAttack(), *totals])
    )

    assert count == expected  # A103330, A129553
    assert node_count < 40_000


def test_weighted_sum_has_small_tree():
    weights = {(row, column): (row * 7 + column**2) % 20 for row, column in pw.Board(8).cells}
    problem = make_problem(8, "king", pw.NoAttack(), pw.WeightedSum(at_least=220, weights=weights))

    count, node_count = count_with_nodes(problem)

    assert count == pw.count(problem, backend="frontier") > 0
    assert node_count < 100_000


@pytest.mark.parametrize(
    ("size", "piece", "rules", "expected"),
    [
        (9, "rook", [pw.NoAttack(), pw.Total(9), pw.DistinctDifferences()], 760),  # A008404
        (5, "wazir", [pw.Dominate(), pw.Minimal()], 6958),  # A290382
        (4, "wazir", [pw.Dominate(), pw.Connected()], 5617),  # A287690
    ],
)
def test_variants_match_published_counts(size, piece, rules, expected):
    assert pw.count(make_problem(size, piece, *rules), backend="bitset") == expected
