"""The puzzle generator and the `generate` command."""

import json
from itertools import islice
from pathlib import Path
from time import monotonic

import pytest

import placewise as pw
from placewise_generate import generate, puzzles
from placewise_generate.difficulty import DIFFICULTIES, InferenceEngine
from placewise_generate.grid import RegionGrid
from placewise_generate.verification import VerificationError
from support.region_labels import get_labels, has_connected_regions

FAST_BACKENDS = ["frontier", "cp-sat"]
TEXTBOOK_BACKENDS = ["scan", "backtrack"]


def iter_symmetric_partitions(labels):
    """Yield the eight rotations and reflections of a grid, each as a set of unlabelled regions."""
    last = max(labels)[0]
    for _ in range(4):
        labels = {(column, last - row): label for (row, column), label in labels.items()}
        transposed = {(column, row): label for (row, column), label in labels.items()}
        for image in (labels, transposed):
            yield frozenset(
                frozenset(cell for cell in image if image[cell] == label)
                for label in labels.values()
            )


def find_two_solutions(problem):
    return list(pw.solutions(problem, limit=2, backend="python-constraint"))


def generate_with_verifier(enumerate_solutions, **settings):
    """Generate a grid that is verified by backtrack and by a fake backend."""

    class FakeBackend(pw.Backend):
        name = "fake"

        def solutions(self, search):
            return enumerate_solutions(search)

    class Plugin:
        @pw.hookimpl
        def placewise_backends(self):
            return [FakeBackend]

    registry = pw.Registry({"fake": Plugin()})
    return generate("regions", 6, backends=["backtrack", "fake"], registry=registry, **settings)


@pytest.mark.parametrize(
    ("size", "stars", "puzzle_count"), [(4, 1, 5), (7, 1, 10), (9, 1, 10), (9, 2, 3)]
)
def test_region_grids_are_connected_and_unique_by_third_backend(size, stars, puzzle_count):
    generated = puzzles("regions", size, stars=stars, seed=size, backends=FAST_BACKENDS)
    for puzzle in islice(generated, puzzle_count):
        labels = get_labels(puzzle.problem)
        assert (len(labels), len(set(labels.values()))) == (size * size, size)
        assert has_connected_regions(labels)
        assert find_two_solutions(puzzle.problem) == [puzzle.solution]
        assert len(puzzle.solution) == size * stars
        assert sorted(puzzle.proved_by) == ["cp-sat", "frontier"]


@pytest.mark.parametrize(("size", "puzzle_count"), [(4, 1), (7, 3), (8, 3)])
def test_given_queens_are_minimal(size, puzzle_count):
    for puzzle in islice(puzzles("queens", size, backends=TEXTBOOK_BACKENDS), puzzle_count):
        (given,) = (rule.cells for rule in puzzle.problem.rules if isinstance(rule, pw.Given))
        assert find_two_solutions(puzzle.problem) == [puzzle.solution]
        for cell in given:
            relaxed = pw.puzzle("queens", size, given=set(given) - {cell})
            assert len(find_two_solutions(relaxed)) == 2


def test_puzzle_depends_on_seed_but_not_on_backends():
    problem = generate("regions", 7, seed=3, backends=FAST_BACKENDS).problem
    assert problem == generate("regions", 7, seed=3, backends=TEXTBOOK_BACKENDS).problem
    for other_seed in (4, -3):
        assert problem != generate("regions", 7, seed=other_seed, backends=FAST_BACKENDS).problem


def test_puzzles_are_distinct_up_to_symmetry():
    seen = set()
    for puzzle in islice(puzzles("regions", 4, backends=TEXTBOOK_BACKENDS), 80):
        partitions = set(iter_symmetric_partitions(get_labels(puzzle.problem)))
        assert seen.isdisjoint(partitions)
        seen |= partitions


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_difficulty_is_lowest_inference_level_that_solves(difficulty):
    puzzle = generate("regions", 9, stars=2, difficulty=difficulty, backends=FAST_BACKENDS)
    solver = RegionGrid.from_problem(puzzle.problem).create_solver()
    engine = InferenceEngine(solver, tick=lambda: None)
    solution, is_solved = solver.geometry.to_mask(puzzle.solution.cells), []
    for max_level in range(3):
        *_, (_, (placed, free)) = engine.iter_deductions(solver.root, max_level)
        assert placed & solution == placed
        assert (placed | free) & solution == solution
        is_solved.append(placed == solution)
    assert puzzle.difficulty == difficulty == DIFFICULTIES[[*is_solved, True].index(True)]


def test_disagreeing_backend_fails_verification():
    with pytest.raises(VerificationError, match="fake finds none"):
        generate_with_verifier(lambda search: ())


def test_time_limit_during_verification_is_incomplete():
    remaining_seconds = []

    def exceed_time_limit(search):
        remaining_seconds.append(search.deadline - monotonic())
        raise pw.TimeLimitExceeded

    with pytest.raises(pw.Incomplete, match="time limit"):
        generate_with_verifier(exceed_time_limit, time_limit=100)
    assert 0 < remaining_seconds[0] < 100


@pytest.mark.parametrize(
    "arguments",
    ["regions 8", "regions 9 stars=2", "queens 8", "regions 6 -f puzzlink", "regions 6 -f toml"],
)
def test_output_is_read_back_as_unique(run_cli, arguments):
    result = run_cli(f"generate {arguments} --seed 1 --backend frontier,backtrack")
    assert result.status == 0
    assert "unique by" in result.stderr
    path = Path("new.toml" if "=" in result.stdout else "new.txt")
    path.write_text(result.stdout)
    assert run_cli("unique", path).status == 0


def test_json_has_puzzle_and_solution(run_cli):
    records = run_cli("generate regions 6 --seed 2 --count 2 --json").json_lines
    assert len(records) == 2
    for record in records:
        (solution,) = find_two_solutions(pw.parse(record["text"]))
        assert json.loads(json.dumps(solution.to_json())) == record["solution"]
        assert len(set(record["proved_by"])) == 2


def test_output_directory_gets_one_file_per_puzzle_and_none_is_overwritten(run_cli):
    run_cli("generate regions 8 --seed 1 --count 2 --output .")
    contents = {path: path.read_text() for path in Path().iterdir()}
    run_cli("generate regions 8 stars=2 --seed 1 --output .")
    assert len(contents) == 2 == len(list(Path().iterdir())) - 1
    assert contents == {path: path.read_text() for path in contents}


def test_one_sheet_has_all_puzzles(run_cli):
    assert run_cli("generate regions 5 --seed 1 --count 3 --output sheet.html").status == 0
    page = Path("sheet.html").read_text()
    assert (page.count("</html>"), page.count("<svg")) == (1, 6)


@pytest.mark.parametrize(
    ("arguments", "expected_status", "expected_message"),
    [
        ("regions 3", 2, "at least 4"),
        ("regions 7 stars=2", 2, "at least 8"),
        ("regions 9 stars=0", 2, "at least 1"),
        ("regions 9 star=2", 2, "did you mean 'stars'"),
        ("regions 6x8", 2, "square"),
        ("regions 400", 2, "exceeds the maximum"),
        ("queens 8 stars=2", 2, "for regions"),
        ("region 8", 2, "did you mean 'regions'"),
        ("regions 6 --difficulty meduim", 2, "did you mean 'medium'"),
        ("regions 6 --backend backtrack,backtrack", 2, "two different backends"),
        ("regions 16 stars=3 --time-limit 0.05", 3, "time limit"),
        ("queens 4 --difficulty expert", 3, "no new expert puzzle"),
    ],
)
def test_failure_is_reported(run_cli, arguments, expected_status, expected_message):
    result = run_cli(f"generate {arguments} --seed 1")
    assert (result.status, result.stdout) == (expected_status, "")
    assert expected_message in result.stderr


def test_puzzles_before_exhaustion_are_written(run_cli):
    result = run_cli("generate queens 4 --count 2 --json")
    assert (result.status, len(result.json_lines)) == (3, 1)
