import shlex
from concurrent.futures import Future
from math import prod
from pathlib import Path

import pytest
from hypothesis import given, settings

import placewise as pw
from placewise import rules
from placewise.geometry.board import OUTLINES, WRAP_MODES
from placewise.testing import enumerate_solutions, strategies
from placewise_fuzz import fuzzer, generator
from placewise_fuzz.shrinker import shrink_problem
from placewise_fuzz.worker_pool import WorkerPool
from support.faulty_backends import TooStrictRule
from support.subtle_backends import (
    WRONG_BACKENDS,
    ExitsOnSeveralPieceTypes,
    HangsOnSingleCell,
    IgnoresEmptyConstraints,
)


@pytest.fixture(autouse=True)
def _register_subtle_backends(monkeypatch):
    for backend_type in (*WRONG_BACKENDS, ExitsOnSeveralPieceTypes, HangsOnSingleCell):
        monkeypatch.setitem(pw.get_default_registry().backends, backend_type.name, backend_type)


def count_cells(difference):
    return prod(pw.puzzle(difference["file"]).board.shape)


def test_each_bug_is_found_shrunk_and_replayed(run_cli):
    names = [backend_type.name for backend_type in WRONG_BACKENDS]
    undetected_by_check = {"equal-halves", "samples-with-replacement", "zero-padding"}

    outcome = run_cli(f"fuzz --json --problems 3000 --save failures --backend {','.join(names)}")

    (report,) = outcome.json_lines
    differences = report["differences"]
    assert (outcome.status, report["verdict"]) == (1, "disagree")
    assert sorted(difference["backends"][0] for difference in differences) == sorted(names)
    assert [path.name for path in Path().iterdir()] == ["failures"]
    for difference in differences:
        (name,) = difference["backends"]
        _, command, *arguments = shlex.split(difference["replay"])
        assert count_cells(difference) <= 9 or name == "count-overflow", difference
        assert command == ("fuzz" if name in undetected_by_check else "check")
        if command == "check":  # all backends would be slow
            arguments += ["--backend", f"{name},scan" if name == "count-overflow" else name]
        assert run_cli(command, *arguments).status == 1, difference


def test_failing_solution_is_drawn(run_cli):
    outcome = run_cli("fuzz queens 2 --backend short-diagonals")

    expected = "(list), on 2 queens on 2x2: invalid board: queen on a2 attacks queen on b1"
    assert outcome.status == 1
    assert f"{expected}\nQ .\n. Q" in outcome.stdout


def test_crash_is_a_failure_and_other_backends_continue(run_cli):
    (report,) = run_cli("fuzz --json --backend scan,exits,backtrack --problems 40 -j 1").json_lines

    (difference,) = report["differences"]
    assert (difference["message"], count_cells(difference)) == ("process exited with status 9", 1)
    assert report["answered"]["backtrack"] == report["problems"] == 40


def test_correct_backend_passes_and_configured_backend_is_ignored(run_cli, monkeypatch):
    monkeypatch.setenv("PLACEWISE_BACKEND", IgnoresEmptyConstraints.name)

    outcome = run_cli("fuzz --backend backtrack --problems 30 --time-limit inf")

    assert outcome.status == 0
    assert outcome.stdout.splitlines()[-1] == "agree: no fault in 30 problems"
    assert not list(Path().iterdir())


class RecordingPool(WorkerPool):
    """Records each problem and reports no failure. It starts no process."""

    def __init__(self):
        super().__init__({"unused": pw.Backend()}, jobs=1, time_limit=1)
        self.problems = []

    def submit_problem(self, problem, solutions):
        self.problems.append(problem)
        future = Future()
        future.set_result({"geometry": True, "unused": True})
        return future


def generate_problems(problem_count, seed):
    with RecordingPool() as pool:
        assert not list(fuzzer.run_fuzzer(pool, problem_count, seed, lambda fraction_done: None))
    return pool.problems


def test_problems_are_distinct_across_runs_of_hypothesis(monkeypatch):
    monkeypatch.setattr(generator, "EXAMPLES_PER_RUN", 10)

    problems = generate_problems(45, seed=0)

    assert len(set(problems)) == len(problems) == 45


def test_replayed_run_reaches_and_shrinks_its_problem():
    problems = []
    generator.generate_problems(3, lambda problem: problems.append(problem) or len(problems) < 40)
    largest = max(problems, key=lambda problem: problem.board.area)

    smallest = generator.shrink_generated_problem(3, largest, lambda problem: True)

    assert smallest.board.area == 1 < largest.board.area


def test_report_does_not_depend_on_jobs(run_cli):
    command = "fuzz --json --backend backtrack,drops-empty-solution --problems 25 --jobs"

    assert run_cli(command, "1").json_lines == run_cli(command, "3").json_lines


def test_timeout_is_attributed_to_one_backend(run_cli):
    outcome = run_cli("fuzz queens 1 --json --backend hangs,backtrack --time-limit 2")

    (report,) = outcome.json_lines
    (difference,) = report["differences"]
    assert (difference["backends"], difference["message"]) == (["hangs"], "no answer within 2 s")
    assert report["answered"] == {"hangs": 0, "backtrack": 1, "geometry": 1}


def test_sample_covers_the_whole_vocabulary():
    missing = {
        "rule": {*pw.__all__} & {*rules.__all__} - {"Rule", "Violation"},
        "board": {*OUTLINES, *WRAP_MODES[1:], "holes", "walls", "layers"},
        "piece": {"hops", "shapes", "colour", "blocks", "attackable"},
        "constraint": {item.__name__ for item in pw.ALL_CONSTRAINT_TYPES},
    }
    problems = []

    # A seed's problems depend on the release of Hypothesis, so one sample can lack a rare rule.
    for seed in range(20):
        with RecordingPool() as pool:
            list(fuzzer.run_fuzzer(pool, 200, seed, lambda fraction_done: None))
        problems += pool.problems
        missing = {key: names - set(pool.feature_counts[key]) for key, names in missing.items()}
        if not any(missing.values()):
            break

    assert not any(missing.values()), missing
    assert sum(bool(enumerate_solutions(problem)) for problem in problems) > len(problems) / 2


def test_summary_counts_the_problems_with_each_feature(run_cli):
    command = "fuzz rooks 3 wrap=mobius --backend scan"

    (report,) = run_cli(command, "--json").json_lines

    assert report["coverage"]["board"] == {"mobius": 1}
    assert report["coverage"]["rule"] == {"NoAttack": 1, "Total": 1}
    assert ["board", "mobius", "1"] in map(str.split, run_cli(command).stdout.splitlines())


def test_shrinker_reduces_outlines_nested_rules_and_flags():
    weighted_sum = pw.WeightedSum(at_most=3, weights={"e1": 7, "c3": 2, "a5": 1})
    nested = pw.Maximal([pw.NoAttack(), weighted_sum])
    board = pw.Board.hexagon(3, holes="b4")
    problem = pw.Problem(board, pw.piece("rook", blocks=True), [pw.Total(at_most=4), nested])

    def has_weight_seven(problem):
        return problem.board.area > 0 and ", 7)" in repr(problem.rules)

    smallest = shrink_problem(problem, has_weight_seven)

    expected_rule = pw.WeightedSum(at_most=3, weights={"a1": 7})
    assert smallest == pw.Problem(pw.Board.hexagon(1), pw.piece("rook"), [expected_rule])


def test_seed_determines_the_problems():
    first, repeated, other = (generate_problems(20, seed) for seed in (1, 1, 2))

    assert first == repeated != other


def test_named_backend_that_declines_every_problem_is_incomplete(run_cli):
    outcome = run_cli("fuzz kings 2 --backend permutation,backtrack")

    assert outcome.status == 3
    assert "declined every problem" in outcome.stdout


def test_wrong_model_is_not_attributed_to_a_backend():
    problem = pw.puzzle("kings", 3).with_rules(TooStrictRule())

    with WorkerPool({"subtle": IgnoresEmptyConstraints()}, jobs=1, time_limit=60) as pool:
        (failure,) = fuzzer.replay_problem(pool, problem)

    expected = "TooStrictRule accepts an assignment that the constraint 'the corner' forbids"
    assert (failure.backend, str(failure.violation)) == ("geometry", expected)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("--backend nosuch", "unknown backend 'nosuch'"),
        ("--backend auto", "got 'auto'"),
        ("--time-limit 0", "more than 0 seconds"),
        ("queens 12", "too large for fuzz"),
        ("queens 400", "too large for fuzz"),
    ],
)
def test_bad_input(run_cli, arguments, expected):
    outcome = run_cli(f"fuzz {arguments}")

    assert (outcome.status, outcome.stdout) == (2, "")
    assert expected in outcome.stderr


@settings(max_examples=60)
@given(strategies.problems())
def test_every_generated_problem_round_trips_through_toml(problem):
    parsed = pw.parse("".join(pw.get_default_registry().writers["toml"].write(problem, ())))

    assert list(parsed.choices) == list(problem.choices)
    assert enumerate_solutions(parsed) == enumerate_solutions(problem)
    assert parsed.model.weights == problem.model.weights
