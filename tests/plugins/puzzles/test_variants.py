"""The variant parameters give published values, and have their documented meanings."""

import shlex
from itertools import permutations
from math import sumprod

import pytest

import placewise as pw
from placewise.cli import ProblemArguments
from placewise.crosscheck.geometry_backend import GeometryBackend
from support.puzzle_files import export_problem

EXAMPLES = [
    ("count rooks 4 shape=hexagon pieces=2n-1 --distinct", 5),
    ("count rooks 5 shape=triangle pieces=any", 84),
    ("count queens 8 wrap=mobius pieces=4", 3328),
    ("count queens 8 pieces=n+1 blockers=1", 128),
    ("optimum queens 5 attacks=3 blocking=true pieces=max", 10),
    ("count queens 6 pieces=any maximal=true", 348),
    ("count domination 4 piece=wazir pieces=any minimal=true", 306),
    ("count domination 4 piece=wazir pieces=any connected=true", 5617),
    ("optimum queens 8 maximal=true pieces=min", 5),
    ("count costas 7", 200),
]
SMALL_INSTANCES = [
    "rooks 3 shape=hexagon pieces=2n-1",
    "rooks 4 shape=triangle pieces=any",
    "queens 4 wrap=mobius pieces=2",
    "queens 3x5 pieces=4 blockers=1",
    "queens 3 attacks=3 blocking=true pieces=max",
    "queens 4 pieces=any maximal=true",
    "domination 3 piece=wazir pieces=any minimal=true",
    "domination 3 piece=wazir pieces=any connected=true",
    "queens 4 maximal=true pieces=min",
    "costas 4",
]
COMBINATIONS = [
    "kings 4 wrap=klein pieces=2",
    "rooks 2 shape=hexagon blockers=1 pieces=any maximal=true",
    "rooks 3 wrap=mobius attacks=1..2 blocking=true connected=true pieces=any",
    "chess 2x3 army=rook:n-1,king:1 blockers=1 maximal=true",
    "domination 3 shape=triangle piece=wazir minimal=true connected=true pieces=any",
    "domination 2x3 piece=rook blockers=1 minimal=true attacks=..1 pieces=any",
    "peaceable 2x4 piece=rook maximal=true connected=true pieces=any",
    "no-three-in-line 2 shape=hexagon maximal=true pieces=min",
    "costas 2 shape=hexagon pieces=2n-1",
    "points 3 forbid=xx,x./.x copies=turns,scalings weights=row-column sum=-1..1 maximal=true",
    "dominoes 2 shape=hexagon pieces=any connected=true maximal=true",
    "pentominoes 2x3 wrap=cylinder pieces=any maximal=true given=a1",
]


def load_problem(arguments):
    return ProblemArguments(shlex.split(arguments)).load_single().problem


@pytest.mark.parametrize(("command", "expected"), EXAMPLES)
def test_example_gives_published_value(run_cli, command, expected):
    assert run_cli(f"{command} --backend bitset").stdout == f"{expected}\n"


@pytest.mark.parametrize("arguments", SMALL_INSTANCES)
def test_four_backends_agree_with_geometric_check(arguments):
    report = pw.check(load_problem(arguments), "bitset,backtrack,cp-sat,sat")

    assert report.agreed
    assert len(report.finished_results) == 4
    assert report.finished_results[0].solutions > 0


@pytest.mark.parametrize("arguments", COMBINATIONS)
def test_combined_variants_match_brute_force(arguments):
    problem = load_problem(arguments)

    expected = set(pw.solutions(problem, backend=GeometryBackend()))

    assert expected
    assert set(pw.solutions(problem, backend="backtrack")) == expected


@pytest.mark.parametrize("arguments", SMALL_INSTANCES + COMBINATIONS)
def test_variant_round_trips_through_toml(arguments):
    problem = load_problem(arguments)

    assert pw.parse(export_problem("toml", problem)) == problem


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("rooks 1x3 pieces=2 blockers=1", 1),
        ("rooks 1x3 pieces=max blockers=1", 1),  # the goal does not count the blocker
        ("rooks 1x3 pieces=1 blockers=1 given=a1", 2),  # a1 holds the rook
        ("rooks 1x3 pieces=any blockers=1 maximal=true", 5),  # no blocker is added
        ("rooks 3 blockers=n-3", 6),
        ("rooks 1x3 pieces=3 attacks=2", 1),
        ("rooks 1x3 pieces=3 attacks=2 blocking=true", 0),
        ("rooks 1x3 pieces=3 attacks=1..2 blocking=true", 1),
        ("rooks 1x3 pieces=any attacks=..1", 7),
        ("rooks 1x3 pieces=any attacks=1..", 5),
        ("rooks 3 attacks=0", 6),
        ("rooks 1x3 pieces=any maximal=true blocked=b1", 2),
        ("rooks 2x3 pieces=columns-rows", 6),
        ("rooks 2 holes=a1 pieces=cells-1", 1),
        ("rooks 3 blocked=row=column", 2),  # derangements
        ("rooks 3 holes=column>row", 1),
        ("rooks 3 given=row+column==n-1", 1),
        ("chess 3 army=king:min(n,2),rook:n-2", 4),
        ("kings 2 dimensions=n+1 pieces=1", 8),
        ("domination 1x3 piece=king blockers=1 pieces=any minimal=true", 5),
        ("peaceable 1x2 piece=wazir pieces=any maximal=true", 0),  # the empty board is not maximal
        ("peaceable 1x5 piece=wazir pieces=2 connected=true", 2),
        ("points 1x3 forbid=xx pieces=any", 5),
        ("points 1x3 forbid=xx copies=scalings pieces=any", 4),
        ("points 2 forbid=xx pieces=any", 9),
        ("points 2 forbid=xx copies=turns pieces=any", 7),
        ("points 2 forbid=xx copies=tilts pieces=any", 5),
        ("points 2 forbid=xx,x/x pieces=any", 7),
        ("dominoes 1x4 pieces=any maximal=true", 2),
        ("pentominoes 1x10 pieces=any maximal=true", 6),  # the I is used at most once
        ("pentominoes 1x10 pieces=any maximal=true repeat=true", 5),
    ],
)
def test_parameter_semantics(run_cli, arguments, expected):
    assert run_cli(f"count {arguments} --backend backtrack").stdout == f"{expected}\n"


def test_weighted_sum_matches_permutations(run_cli):
    sums = [sumprod(range(4), columns) for columns in permutations(range(4))]
    command = "rooks 4 weights=row*column --backend backtrack"

    assert int(run_cli(f"count {command} sum=2n+1").stdout) == sums.count(9)
    assert int(run_cli(f"count {command} sum=..9").stdout) == sum(total <= 9 for total in sums)
    assert int(run_cli(f"optimum {command} sum=max").stdout) == max(sums)
    assert int(run_cli(f"optimum {command} sum=min").stdout) == min(sums)


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ("queens 5 pieces=n/2", "got 'n/2': 5/2 is not an integer"),
        ("queens 5 pieces=n-6", "pieces=n-6 must be at least 0, got -1"),
        ("queens 5 pieces=most", "a formula in n, any, max or min"),
        ("queens 5 blockers=k", "blockers must be an integer or a formula in n, got 'k'"),
        ("queens 5 attacks=..", "attacks must be an integer"),
        ("queens 5 holes=rwo>1", "holes: unknown name 'rwo'"),
        ("queens 5 minimal=true", "unknown queens parameter 'minimal'"),
        ("queens 5 shape=hexgon", "did you mean 'hexagon'"),
        ("queens 4x5 shape=hexagon", "takes one number"),
        ("queens 4 shape=triangle dimensions=3", "has two dimensions"),
        ("queens 4 shape=triangle wrap=torus", "no edges to join"),
        ("pentominoes 4 shape=hexagon", "unknown pentominoes parameter 'shape'"),
        ("domination 4 independent=true attacks=1", "cannot be combined with independent=true"),
        ("dominoes 4 maximal=true", "add pieces=any"),
        ("chess 4 army=king:1,rook:1 blockers=1 connected=true", "a mixed army="),
        ("points 4 copies=turns", "needs forbid="),
        ("points 4 forbid=xx copies=turn", "did you mean 'turns'"),
        ("points 4 forbid=xo", "has 'o'"),
        ("points 4 forbid=xx,", "covers no cell"),
        ("points 4 weights=row", "weights= and sum= need each other"),
        ("points 4 weights=row sum=max", "add pieces=any"),
    ],
)
def test_invalid_parameters_are_reported(run_cli, arguments, expected_message):
    status, _, stderr = run_cli(f"count {arguments}")

    assert status == 2
    assert expected_message in stderr
