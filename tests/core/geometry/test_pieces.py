"""Pieces and tiles."""

import pytest

import placewise as pw


@pytest.mark.parametrize("flips", [True, False])
def test_planar_tile_has_orientations_in_every_plane_of_six_dimensions(flips):
    assert len(pw.tile("F", ".##/##./.#.", flips=flips, dimensions=6).shapes) == 8 * 15
