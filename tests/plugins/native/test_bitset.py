"""The `bitset` backend against plain backtracking, especially where it breaks symmetry."""

import json
import pickle
from collections import Counter
from functools import cache
from math import comb
from random import Random

import pytest

import placewise as pw
from placewise.testing.cases import RawConstraint, make_row_problem
from placewise_native.bitset import Bitset
from placewise_native.bitset.symmetry_breaking import compute_group
from support.queens import count_by_unit


@cache
def list_reference_solutions(problem):
    return sorted(pw.solutions(problem, backend="backtrack"))


def assert_matches_backtracking(problem):
    """Check every task on `problem`, and return its solution count."""
    expected, solver = list_reference_solutions(problem), pw.Solver("bitset", jobs=1)
    assert sorted(solver.solutions(problem)) == expected
    assert solver.count(problem).value() == len(expected)
    assert solver.solve(problem).value() in (expected or [None])
    first_solutions = set(solver.solutions(problem, limit=3))
    assert len(first_solutions) == min(3, len(expected))
    assert first_solutions <= set(expected)
    if not problem.goal:
        counts_by_size = Counter(len(solution.true_variables) for solution in expected)
        assert Bitset().by_pieces(pw.Search(problem)) == counts_by_size
    return len(expected)


def parse_puzzle(arguments):
    name, size, *parameters = arguments.split()
    return pw.puzzle(name, size, **dict(parameter.split("=") for parameter in parameters))


@pytest.mark.parametrize(
    "arguments",
    [
        "queens 1",
        "queens 8",
        "queens 7 wrap=torus",
        "queens 7 given=d4",
        "queens 7 blocked=a1,g7",
        "queens 5 pieces=any",
        "queens 4x6 pieces=max",
        "queens 9 symmetric=half-turn",
        "queens 5 symmetric=quarter-turn",
        "queens 3 dimensions=3 pieces=max",
        "rooks 5",
        "rooks 6 symmetric=diagonal",
        "rooks 4 walls=b2,c3 pieces=max",
        "bishops 5 pieces=max",
        "kings 4 pieces=max",
        "kings 5 pieces=any symmetric=left-right",
        "kings 4 pieces=3 wrap=cylinder",
        "knights 4 pieces=max",
        "amazons 6 pieces=4",
        "semiqueens 6",
        "nightriders 4 pieces=5",
        "chess 4 army=king:1,rook:1,knight:2",
        "domination 5",
        "domination 5 independent=true",
        "domination 4 total=true",
        "domination 4 piece=king",
        "domination 4 piece=knight",
        "domination 3 pieces=any",
        "domination 5 pieces=4 symmetric=half-turn",
        "peaceable 3x4",
        "peaceable 4 pieces=1",
        "peaceable 3 pieces=any",
        "no-three-in-line 5",
        "no-three-in-line 3x4 pieces=max",
        "no-three-in-line 6 symmetric=quarter-turn",
        "dominoes 4x6",
        "dominoes 4 wrap=torus",
        "dominoes 2x2x4",
        "dominoes 6 symmetric=half-turn",
        "pentominoes 3x5 repeat=true",
    ],
)
def test_bundled_puzzles_match_backtracking(search_phase, arguments):
    assert assert_matches_backtracking(parse_puzzle(arguments)) > 0


def make_sparse_problem(rng, size):
    """Return constraints of every class on 11 of `size` variables. The rest are false."""
    active = rng.sample(range(size), 11)
    rules = [RawConstraint(tuple(set(range(size)) - set(active)), 0, 0)]
    for _ in range(rng.randrange(9)):
        scope = rng.sample(active, rng.choice([2, 2, 3, 4, 6, 11]))
        has_negations = rng.random() < 0.3
        literals = [
            ~variable if has_negations and rng.random() < 0.5 else variable for variable in scope
        ]
        lo = rng.randrange(len(scope) // 2 + 1)
        bounds = [(0, 1), (1, 1), (1, size), (1, size), (0, 3), (lo, lo + rng.randrange(3))]
        rules.append(RawConstraint(tuple(literals), *rng.choice(bounds)))
    weights = {(0, column): rng.randint(*rng.choice([(-1, 1), (-3, 4)])) for column in active}
    goals = [None, None, pw.most(), pw.fewest(), pw.most(weights=weights)]
    return make_row_problem(size, rules, rng.choice(goals))


@pytest.mark.parametrize("size", [65, 130, 530])
def test_multiword_bitsets_match_backtracking(search_phase, size):
    rng = Random(size)

    counts = [assert_matches_backtracking(make_sparse_problem(rng, size)) for _ in range(25)]

    assert sum(count > 0 for count in counts) > 10


def make_symmetric_problem(rng):
    """Return random constraints and weights that are invariant under a random symmetry group."""
    n = rng.choice([3, 3, 4])
    rotate, transpose, rotate_twice = (
        lambda row, column: (column, n - 1 - row),
        lambda row, column: (column, row),
        lambda row, column: (n - 1 - row, n - 1 - column),
    )
    generators = rng.choice([[rotate], [transpose], [rotate, transpose], [rotate_twice, transpose]])
    cells = [(row, column) for row in range(n) for column in range(n)]

    def compute_orbit(scope):
        orbit = {frozenset(scope)}
        for _ in range(4):
            orbit |= {
                frozenset(generator(*cell) for cell in image)
                for image in orbit
                for generator in generators
            }
        return sorted(map(sorted, orbit))

    rules = [pw.Total(at_most=rng.choice([2, 3, 4] if n == 4 else [3, 9]))]
    for _ in range(rng.randrange(3)):
        bound = rng.choice([{"at_most": 1}, {"at_least": 1}, {"exactly": 1}, {"at_least": 2}])
        scope = rng.sample(cells, rng.randint(2, 7))
        rules += [pw.Among(cells=image, **bound) for image in compute_orbit(scope)]
    weights = {}
    for cell in cells:
        weights |= dict.fromkeys([image for (image,) in compute_orbit([cell])], rng.randint(-3, 3))
    goal = rng.choice([None, None, pw.most(), pw.fewest(), pw.most(weights=weights)])
    return pw.Problem(pw.Board(n), pw.Piece("token"), rules, goal)


def test_symmetric_models_match_backtracking(search_phase):
    rng = Random(1)
    problems = [make_symmetric_problem(rng) for _ in range(60)]

    assert all(len(compute_group(pw.Search(problem))) > 1 for problem in problems)
    assert sum(assert_matches_backtracking(problem) > 0 for problem in problems) > 30


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("queens 12", 14_200),  # A000170
        ("queens 13 wrap=torus", 4524),  # A051906
        ("amazons 13", 1876),  # A051223
        ("domination 8", 4860),  # A002564
        ("no-three-in-line 8", 380),  # A000755
        ("kings 8 pieces=max", 281_571),  # A018807
        ("pentominoes 4x15", 4 * 368),
    ],
)
def test_counts_match_published_values(arguments, expected):
    assert pw.count(parse_puzzle(arguments), backend="bitset") == expected


def test_free_variables_are_counted_beyond_64_bits():
    problem = make_row_problem(103, [RawConstraint((5, 70, 99), 1, 1)])

    assert pw.count(problem, backend="bitset") == 3 * 2**100
    assert Bitset().by_pieces(pw.Search(problem)) == {k + 1: 3 * comb(100, k) for k in range(101)}


def test_solution_order_and_node_count_do_not_depend_on_jobs():
    sequential, parallel = (pw.Solver("bitset", jobs=jobs) for jobs in (1, 3))
    problem = pw.puzzle("queens", 11)

    assert list(sequential.solutions(problem)) == list(parallel.solutions(problem))
    assert sequential.count(problem).stats == parallel.count(problem).stats


def test_units_of_unpickled_split_sum_to_count():
    split = pickle.loads(pickle.dumps(Bitset().split(pw.Search(pw.puzzle("queens", 16)))))

    assert len(split) > 1
    assert sum(count_by_unit(split)) == 14_772_512


def test_reading_past_solution_limit_yields_each_solution_once():
    solutions = Bitset().solutions(pw.Search(pw.puzzle("queens", 9), solution_limit=2))

    assert sorted(Counter(map(tuple, solutions)).values()) == [1] * 352


def test_solves_model_of_ten_thousand_variables():
    problem = pw.puzzle("queens", 100)

    assert not any(problem.violations(pw.solve(problem, backend="bitset")))


def test_declines_model_whose_tables_exceed_maximum():
    with pytest.raises(pw.Declined, match=r"need \d+ MB, which exceeds the maximum of 256 MB"):
        pw.count(pw.puzzle("dominoes", 130), backend="bitset")


def test_region_grids_match_published_counts(shared_data):
    for level in json.loads((shared_data / "queens-levels.json").read_text()):
        if level["solutions"] < 100_000:
            problem = pw.parse("\n".join(level["rows"]), stars=1)
            assert pw.count(problem, backend="bitset") == level["solutions"], level["id"]


@pytest.mark.parametrize(
    ("file_name", "piece_symbol"), [("star-battle.json", "x"), ("akari.json", "o")]
)
def test_pencil_puzzles_have_only_published_solution(shared_data, file_name, piece_symbol):
    for entry in json.loads((shared_data / file_name).read_text()):
        expected = [
            (row, column)
            for row, line in enumerate(entry["solution"].splitlines()[1:])
            for column, symbol in enumerate(line.split())
            if symbol == piece_symbol
        ]
        solutions = pw.solutions(pw.parse(entry["puzzle"]), limit=2, backend="bitset")
        assert [list(solution.cells) for solution in solutions] == [expected], entry["id"]
