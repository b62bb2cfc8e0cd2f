"""A problem is a region grid only if its piece attacks as a star does."""

from dataclasses import replace

import pytest

from placewise.formats import make_region_grid, match_region_grid


@pytest.mark.parametrize("changes", [{"attackable": True}, {"hops": {(0, 1)}}])
def test_other_piece_is_not_a_star(changes):
    grid = make_region_grid(2, {"A": [(0, 0), (0, 1)], "B": [(1, 0), (1, 1)]}, 1)

    assert match_region_grid(grid)
    assert not match_region_grid(replace(grid, pieces=replace(grid.pieces[0], **changes)))
