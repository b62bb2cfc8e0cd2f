from random import Random

import pytest

import placewise as pw

CONSTRUCT = pw.Solver("construct")


def is_solution(n, true_variables):
    cells = [divmod(variable, n) for variable in true_variables]
    lines = [(row, column, row + column, row - column) for row, column in cells]
    is_on_board = len(cells) == n and all(0 <= row < n for row, _ in cells)
    return is_on_board and all(len(set(parallel)) == n for parallel in zip(*lines, strict=True))


def test_closed_form_solves_every_size_without_model(monkeypatch):
    monkeypatch.setattr(pw.Problem, "build_model", lambda *_: pytest.fail("a model was built"))
    for n in (0, 1, *range(4, 200), 100_002, 100_004, 100_005):
        problem = pw.puzzle("queens", n)
        assert is_solution(n, CONSTRUCT.solve(problem).value().true_variables), n


@pytest.mark.parametrize(("n", "given_count"), [(30, 3), (200, 100), (3000, 1500), (20_000, 4)])
def test_local_search_respects_given_and_blocked_cells(n, given_count):
    rng = Random(n)
    planted = CONSTRUCT.solve(pw.puzzle("queens", n, blocked=[(0, 1)])).value().cells
    planted = [(column, row) for row, column in planted]
    given = rng.sample(planted, given_count)
    blocked = {(rng.randrange(n), rng.randrange(n)) for _ in range(n)} - set(planted)
    solution = CONSTRUCT.solve(pw.puzzle("queens", n, given=given, blocked=blocked)).value()
    assert is_solution(n, solution.true_variables)
    assert set(given) <= set(solution.cells)
    assert blocked.isdisjoint(solution.cells)


def test_seed_determines_solution():
    problem = pw.puzzle("queens", 40, given=[(5, 5)])
    first, repeated, other = (
        pw.solve(problem, backend=f"construct:seed={seed}") for seed in (1, 1, 2)
    )
    assert first == repeated != other


@pytest.mark.parametrize("arguments", ["3", "4 given=a1", "8 given=a1,b2", "8 given=a1 blocked=a1"])
def test_failed_local_search_is_incomplete_and_auto_falls_back(run_cli, arguments):
    result = run_cli(f"solve queens {arguments} --backend construct")
    assert (result.status, result.stdout) == (3, "")
    assert "unknown" in result.stderr
    assert run_cli(f"solve queens {arguments}").status == 1


def test_declines_other_puzzles():
    with pytest.raises(pw.Declined):
        CONSTRUCT.solve(pw.puzzle("queens", 7, wrap="torus"))
