"""The cache of valid placements never hides a violation."""

import placewise as pw


def get_messages(problem, *placements):
    return [
        violation.message for violation in pw.verify(problem, pw.Solution.of(problem, placements))
    ]


def test_cached_placements_can_still_overlap():
    problem = pw.Problem(pw.Board((1, 3)), pw.tile("domino", "##"))
    left, right = problem.choices
    assert get_messages(problem, left) == get_messages(problem, right) == []
    assert get_messages(problem, left, right) == ["two pieces share b1"]
    assert get_messages(problem, left, left) == ["two pieces share a1", "two pieces share b1"]


def test_cache_is_not_shared_between_boards_or_pieces():
    board, domino = pw.Board((1, 3)), pw.tile("tile", "##")
    left = pw.Placement(((0, 0), (0, 1)), "tile")
    assert get_messages(pw.Problem(board, domino), left) == []
    with_hole = pw.Problem(pw.Board((1, 3), holes="a1"), domino)
    with_tromino = pw.Problem(board, pw.tile("tile", "###"))
    for _ in range(2):
        assert get_messages(with_hole, left) == ["no piece can stand on a1"]
        assert get_messages(with_tromino, left) == ["a1 b1 is not the shape of tile"]
