"""The derived queries, through the command line and the Python API."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

import placewise as pw

REGION_GRID = "AAAABBBB\nAAAABBBB\nCCCCDDDD\nCCCCDDDD\nEEEEFFFF\nEEEEFFFF\nGGGGHHHH\nGGGGHHHH"


CLASS_COUNTS = [
    ("queens 8 --distinct", 12),
    ("semiqueens 5 --distinct", 9),
    ("peaceable 4 --distinct", 18),
    ("peaceable 4 --symmetry colours", 10),
    ("queens 7 wrap=torus --symmetry shifts", 1),
    ("queens 8 given=a8 --distinct", 2),
    ("queens 6 given=b6 --distinct", 1),
    ("dominoes 4 --distinct", 9),
]


@pytest.mark.parametrize(
    ("backend", "arguments", "class_count"),
    [
        *((backend, *case) for backend in ("cp-sat", "bitset") for case in CLASS_COUNTS),
        ("bitset", "pentominoes 3x20 --distinct", 2),  # too slow on cp-sat
    ],
)
def test_count_and_enumeration_give_the_same_classes(run_cli, backend, arguments, class_count):
    assert run_cli(f"count {arguments} -b {backend}").stdout == f"{class_count}\n"
    assert run_cli(f"solve {arguments} -b {backend} -f jsonl").stdout.count("\n") == class_count


def test_pentomino_rectangle_class_count():
    assert pw.count(pw.puzzle("pentominoes", "6x10"), distinct=True) == 2339


@pytest.mark.parametrize("backend", ["backtrack", "simd", "colour-split"])
def test_general_and_specialised_backends_count_classes(backend):
    assert pw.count(pw.puzzle("queens", 9), distinct=True, backend=backend) == 46


def test_symmetry_group_order():
    def get_order(problem):
        return len(pw.compute_symmetry_group(problem))

    assert get_order(pw.puzzle("kings", 5, pieces="max")) == 8
    assert get_order(pw.puzzle("queens", "4x6")) == 4
    assert get_order(pw.puzzle("queens", 5, holes="a1")) == 2
    assert get_order(pw.puzzle("queens", 5, walls="b1")) == 1
    assert get_order(pw.puzzle("rooks", 3, dimensions=3)) == 48
    assert get_order(pw.parse("AABB\nAABB\nCCDD\nCCDD")) == 8  # labels do not count
    assert get_order(pw.Problem(pw.Board(5), pw.piece("queen"), [pw.PerRow(1), pw.NoAttack()])) == 8
    assert (
        get_order(pw.Problem(pw.Board(3), pw.piece("king"), [], pw.most(weights={(0, 1): 2}))) == 2
    )


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ("count queens 5 --symmetry shifts", "torus"),
        ("count queens 5 --symmetry colours", "two colours"),
        ("count peaceable 3 --symmetry colors", "did you mean 'colours'"),
        ("optimum queens 5", "no goal"),
        ("solve queens 5 --sample 2 --all", "cannot go with"),
    ],
)
def test_inapplicable_query_is_bad_input(run_cli, arguments, expected_message):
    status, stdout, stderr = run_cli(arguments)
    assert (status, stdout) == (2, "")
    assert expected_message in stderr


def test_count_by_pieces(run_cli):
    assert run_cli("count queens 3 --by-pieces").stdout == "0 1\n1 9\n2 8\n"
    assert run_cli("count queens 1..2 --by-pieces").stdout == "1 0 1\n1 1 1\n2 0 1\n2 1 4\n"
    (answer,) = run_cli("count queens 4 --by-pieces --json").json_lines
    assert (answer["count"], answer["by_pieces"]) == (87, [1, 16, 44, 24, 2])
    problem = pw.puzzle("queens", 3, pieces="any")
    for backend in ("backtrack", "cp-sat", "frontier"):
        assert pw.count_by_pieces(problem, distinct=True, backend=backend) == [1, 3, 1]


def test_optimum(run_cli):
    assert run_cli("optimum peaceable 1..4").stdout == "1 0\n2 0\n3 1\n4 2\n"
    assert run_cli("optimum domination 3 piece=knight blocked=b2") == (1, "", "no solution\n")


def test_stopped_optimum_reports_best_value_and_bound(run_cli, monkeypatch):
    class StoppedBackend(pw.Backend):
        name = "stopped"

        def optimum(self, search):
            search.statistics.best_objective, search.statistics.objective_upper_bound = -9, -6
            raise pw.TimeLimitExceeded

    monkeypatch.setitem(pw.get_default_registry().backends, "stopped", StoppedBackend)

    result = run_cli("optimum domination 14 -b stopped --json")

    (fields,) = result.json_lines
    assert (result.status, fields["optimum"], fields["complete"]) == (3, None, False)
    assert (fields["best"], fields["bound"]) == (9, 6)


def test_cp_sat_records_best_value_and_bound():
    result = pw.Solver("cp-sat").optimum(pw.puzzle("domination", 6))
    assert result.answer == result.best == 3  # A075458
    assert 0 <= result.bound <= 3


def test_solver_chooses_among_candidate_backends():
    backends = pw.get_default_registry().backends
    solver = pw.Solver([backends["permutation"](), backends["scan"]()])
    result = solver.count(pw.puzzle("kings", 3, pieces=2))  # permutation declines it
    assert (result.answer, result.backend) == (16, "scan")
    with pytest.raises(pw.BadInput, match=r"backend must be a name or Backend instances, got \[\]"):
        pw.Solver([]).count(pw.puzzle("queens", 4))


def test_weighted_cells():
    weights = {(0, 0): 5, (1, 1): 6, (2, 1): 2, (0, 2): -1}
    problem = pw.Problem(pw.Board(3), pw.piece("queen"), [pw.NoAttack()], pw.most(weights=weights))
    assert pw.optimum(problem) == 7
    assert [solution.cells for solution in pw.solutions(problem)] == [((0, 0), (2, 1))]


def test_unique(run_cli):
    assert run_cli("unique queens 3")[:2] == (1, "none\n")
    assert run_cli("unique queens 4 given=b4")[:2] == (0, "unique\n")
    status, stdout, _ = run_cli("unique queens 5 given=a5")
    assert status == 1
    assert stdout.startswith("several\ntwo of them differ on c4 d4 ")
    assert "a5" not in stdout
    assert pw.unique(pw.puzzle("rooks", 30)).verdict == "several"  # so it stops at the second


def test_unique_reports_assumed_star_count_and_alternative(run_cli):
    Path("grid.txt").write_text(REGION_GRID.replace("AAAABBBB\nAAAAB", "AAABBBBB\nAAAAB"))
    assert pw.count(pw.puzzle("grid.txt", stars=2)) == 1
    stdout = run_cli("unique grid.txt").stdout
    assert stdout.startswith("several (assuming stars=1)")
    assert stdout.endswith("with stars=2 it is unique\n")
    assert run_cli("unique grid.txt stars=2").stdout == "unique\n"


def test_invalid_file_does_not_stop_other_files(run_cli):
    Path("a.txt").write_text("AABB\nAABB\nCCDD\nCCDD")
    Path("b.txt").write_text("AABB\nAAB\nCCDD\nCCDD")
    status, stdout, stderr = run_cli("count a.txt b.txt absent.txt a.txt")
    assert (status, stdout) == (2, "a.txt 2\na.txt 2\n")
    assert [line.split()[1].strip(",:") for line in stderr.splitlines()] == ["b.txt", "absent.txt"]


def test_why_names_conflicting_givens(run_cli):
    status, stdout, _ = run_cli("solve queens 8 given=a1,c2,h8 blocked=b5 --why")
    assert status == 1
    assert set(stdout.splitlines()[1:]) == {
        "- no piece attacks another",
        "- given a1",
        "- given h8",
    }
    assert pw.why(pw.puzzle("queens", 4)) is None


@pytest.mark.parametrize(
    "create_problem",
    [
        lambda: pw.parse("ABCC\nCCCC\nCCDD\nCCDD"),
        lambda: pw.puzzle("queens", 6, given="a6", blocked="c3,d1"),
        lambda: pw.puzzle("dominoes", 4, holes="a1,d4"),
    ],
)
def test_why_is_minimal(create_problem):
    problem = create_problem()
    rules = pw.why(problem)
    assert pw.solve(replace(problem, rules=rules)) is None
    for omitted in rules:
        assert pw.solve(replace(problem, rules=[rule for rule in rules if rule is not omitted]))


def test_sample_is_uniform_and_seeded():
    problem = pw.puzzle("queens", 5)
    frequencies = Counter(pw.sample(problem, 1, seed, backend="scan")[0] for seed in range(300))
    assert len(frequencies) == 10
    assert (
        sum((frequency - 30) ** 2 / 30 for frequency in frequencies.values()) < 27.9
    )  # chi-square, p = 0.001
    assert pw.sample(problem, 3, 7) == pw.sample(problem, 3, 7)
    assert len(set(pw.sample(problem, 99))) == 10


@pytest.mark.parametrize("backend", ["backtrack", "simd"])
def test_batches_contain_every_solution(backend):
    problem = pw.puzzle("queens", 8)
    rows = [row for batch in pw.batches(problem, backend=backend) for row in batch.tolist()]
    assert sorted(pw.Solution(problem, row) for row in rows) == sorted(pw.solutions(problem))


def test_interrupted_range_keeps_finished_terms(run_cli, monkeypatch):
    def count_until_six(self, problem, *_):
        if problem.board.rows == 6:
            assert Path("b.partial.txt").read_text() == "4 4\n5 5\n"
            raise KeyboardInterrupt
        return pw.Result(problem.board.rows, complete=True)

    Path("b.txt").write_text("a much longer file from an earlier run\n")
    monkeypatch.setattr(pw.Solver, "count", count_until_six)
    assert run_cli("count queens 4..9 -o b.txt").status == 130
    assert Path("b.partial.txt").read_text() == "4 4\n5 5\n"
    assert Path("b.txt").read_text() == "a much longer file from an earlier run\n"
