"""CSPLib's parameter files for blocked queens."""

import re

import placewise as pw
from support.puzzle_files import (
    BLOCKED_QUEENS,
    load_dataset,
)


def test_published_files_give_their_blocked_squares(shared_data):
    solvable = load_dataset(shared_data, "blocked-queens/solvable")
    for name, is_solvable in solvable.items():
        path = shared_data / "blocked-queens" / name
        problem = pw.puzzle(path)
        pairs = re.findall(r"\[(\d+),(\d+)\]", path.read_text())
        assert problem.board.rows == int(name.split(".")[1])
        cells = tuple((int(row) - 1, int(column) - 1) for row, column in pairs)
        assert pw.Blocked(cells) in problem.rules
        if name in list(solvable)[2:4]:
            assert (pw.solve(problem, backend="cp-sat") is not None) == is_solvable


def test_coordinates_are_one_based():
    for text in (BLOCKED_QUEENS, "letting blocked be {(1,2), (4,4)} letting n be 4"):
        (solution,) = pw.solutions(pw.parse(text))
        assert solution.cells == ((0, 2), (1, 0), (2, 3), (3, 1))
