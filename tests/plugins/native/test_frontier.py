import time
from collections import Counter
from math import comb, factorial

import pytest

import placewise as pw
from placewise_native.frontier import Frontier

FRONTIER = pw.Solver("frontier")


@pytest.mark.parametrize(
    ("name", "size", "parameters", "expected"),
    [
        ("kings", 16, {"pieces": "max"}, 254977173389319),  # A018807
        ("kings", 8, {"pieces": "any"}, 1355115601),  # A063443
        ("bishops", 8, {}, 22522960),  # A002465
        ("bishops", 24, {"pieces": "max"}, 2**24),
        ("rooks", 40, {}, factorial(40)),
        ("dominoes", 12, {}, 53060477521960000),  # A004003
        ("dominoes", 8, {"holes": "a1,h8"}, 0),
        ("queens", 8, {}, 92),
        ("kings", 40, {"pieces": 2}, 39 * 38 * (40**2 + 3 * 40 - 2) // 2),  # A061995
    ],
)
def test_known_counts(name, size, parameters, expected):
    assert FRONTIER.count(pw.puzzle(name, size, **parameters)).value() == expected


@pytest.mark.parametrize("size", [(2, 400), (400, 2)])
def test_variable_order_follows_long_side(size):
    previous_count, tiling_count = 1, 1
    for _ in range(399):
        previous_count, tiling_count = tiling_count, previous_count + tiling_count
    result = FRONTIER.count(pw.puzzle("dominoes", size))
    assert result.value() == tiling_count
    assert result.stats["width"] < 8


def test_count_by_pieces_of_rooks():
    counts = FRONTIER.count_by_pieces(pw.puzzle("rooks", 25, pieces="any")).value()
    assert counts == [comb(25, k) ** 2 * factorial(k) for k in range(26)]


SMALL_PROBLEMS = [
    pw.puzzle("rooks", 5, pieces="any", blocked="a1,c3,c4"),
    pw.puzzle("rooks", 6, blocked="b2,f1", given="d4"),
    pw.puzzle("rooks", "5x6", pieces=3),
    pw.puzzle("bishops", 6, pieces="max"),
    pw.puzzle("bishops", 5, pieces=4, holes="c3"),
    pw.puzzle("kings", 5, pieces=4, wrap="torus"),
    pw.puzzle("kings", 5, pieces="any", symmetric="half-turn"),
    pw.puzzle("knights", "3x5", pieces="any", wrap="cylinder"),
    pw.puzzle("domination", 5, piece="king"),
    pw.puzzle("peaceable", 3),
    pw.Problem(
        pw.Board(5),
        pw.piece("rook"),
        [pw.NoAttack(), pw.Total(at_most=4)],
        pw.most(weights={cell: 1 + cell[0] % 2 + (cell[1] == 3) for cell in pw.Board(5).cells}),
    ),
]


@pytest.mark.parametrize("problem", SMALL_PROBLEMS, ids=str)
def test_oversized_sample_has_each_solution_once(problem):
    """Unranking is then a bijection, so uniform ranks give uniform solutions."""
    expected = sorted(pw.solutions(problem, backend="backtrack"))
    assert sorted(FRONTIER.sample(problem, len(expected) + 5)) == expected
    assert FRONTIER.count(problem).value() == len(expected) > 0
    assert FRONTIER.solve(problem).value() in expected


def test_first_sampled_solution_is_uniform():
    problem = pw.puzzle("dominoes", "2x4")
    frequencies = Counter(next(FRONTIER.sample(problem, 1, seed)) for seed in range(1000))
    assert len(frequencies) == 5
    assert (
        sum((frequency - 200) ** 2 / 200 for frequency in frequencies.values()) < 18.5
    )  # chi-squared, p = 0.001


def test_samples_from_too_many_solutions_to_enumerate():
    problem = pw.puzzle("bishops", 14)
    solutions = list(FRONTIER.sample(problem, 20, seed=1))
    assert len(set(solutions)) == 20
    assert not any(pw.verify(problem, solution) for solution in solutions)
    assert solutions == list(FRONTIER.sample(problem, 20, seed=1))
    assert solutions != list(FRONTIER.sample(problem, 20, seed=2))


def test_optimum_and_count_share_one_forward_pass():
    problem = pw.puzzle("kings", 8, pieces="max")
    count_result, optimum_result = (
        pw.Solver("frontier").count(problem),
        pw.Solver("frontier").optimum(problem),
    )
    assert (count_result.value(), optimum_result.value()) == (281571, 16)
    assert count_result.stats["nodes"] == optimum_result.stats["nodes"]


def test_declines_by_estimated_width():
    with pytest.raises(pw.Declined, match="too wide: about"):
        FRONTIER.count(pw.puzzle("queens", 30))


def test_declines_when_states_exceed_memory():
    with pytest.raises(pw.Declined, match=r"more than [\d,]+ states .* exceed memory_mb=1"):
        pw.count(pw.puzzle("knights", 10, pieces="any"), backend="frontier:memory_mb=1")


def test_stopped_forward_pass_is_not_cached():
    problem, backend = pw.puzzle("kings", 8, pieces="max"), Frontier()
    search = pw.Search(problem)

    def stop_halfway(fraction_done):
        if fraction_done > 0.5:
            search.deadline = time.monotonic()

    search.progress = stop_halfway
    with pytest.raises(pw.Incomplete):
        backend.optimum(search)
    assert pw.count(problem, backend=backend) == 281571


def test_assesses_queens_without_building_model(monkeypatch):
    monkeypatch.setattr(pw.Problem, "build_model", lambda *_: pytest.fail("a model was built"))
    problem = pw.puzzle("queens", 8)
    assert Frontier().assess(pw.Search(problem), pw.Task.COUNT) == pw.Offer()


def test_symmetry_classes_of_strip_need_no_other_backend():
    problem = pw.puzzle("kings", "4x20", pieces="any")
    result = pw.Solver("frontier:memory_mb=1").count(problem, distinct=True)
    assert (
        result.answer == 95_753_459_540
    )  # as `bitset` counts the solutions that a half-turn fixes
    assert "helped_by" not in result.stats


def test_width_is_not_exponential_in_the_defined_variables():
    board, hopper = pw.Board(3, "klein", holes="a1 b2"), pw.piece("hopper:3:3+hopper:1:2")
    problem = pw.Problem(board, hopper, [pw.NoAttack(), pw.Maximal(), pw.Irredundant()])

    assert pw.count(problem, backend="frontier:memory_mb=2") == pw.count(problem, backend="scan")
