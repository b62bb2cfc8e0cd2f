"""The action of a board's isometries on the variables."""

from collections.abc import Mapping

from placewise.geometry.cell import Placement
from placewise.geometry.topology import Isometry
from placewise.problem.choices import Choices


def map_variables(
    isometry: Isometry, choices: Choices, piece_names: Mapping[str, str] = {}
) -> list[int | None]:
    """Return the image of each variable, or None where the image is not a placement.

    `piece_names` maps a piece's name to its image's, for a permutation of the colours.
    """
    cell_images = choices.board.topology.map_cells(isometry, choices.board.cells)
    placements = (
        Placement(tuple(sorted(map(cell_images.__getitem__, cells))), piece_names.get(name, name))
        for cells, name in choices
    )
    return list(map(choices.variable_by_placement.get, placements))
