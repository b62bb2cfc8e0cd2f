"""The features of a problem that renderers show besides its pieces, derived from its rules."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import cast

from placewise.formats.colours import PALETTE, Colour, get_palette_colour
from placewise.geometry.board import translate_cell
from placewise.geometry.cell import Cell, Placement
from placewise.geometry.topology import mirror_step
from placewise.problem.goal import CellWeights
from placewise.problem.problem import Problem, Solution
from placewise.rules import Among, Blocked, Given, PerRegion, WeightedSum


class BoardAnnotations:
    """The regions, clues, givens, blocked cells and colours of `problem`.

    Attributes:
        region_by_cell: The name of the region of each cell that has one.
        givens: The `Given` rule of each given cell.
        blocked: The cells of the `Blocked` rules.
        has_tiles: Whether any piece type is a tile.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem, self.board, rules = problem, problem.board, problem.rules
        self.region_by_cell = {
            cell: name
            for rule in rules
            if isinstance(rule, PerRegion)
            for name, cells in rule.cells_by_region.items()
            for cell in cells
        }
        self.givens = {
            cell: rule for rule in rules if isinstance(rule, Given) for cell in rule.cells
        }
        self.blocked = {cell for rule in rules if isinstance(rule, Blocked) for cell in rule.cells}
        self.has_tiles = any(piece.shapes for piece in problem.pieces)

    def get_background_colour(self, cell: Cell) -> str:
        """Return the colour of `cell`. A board without regions, tiles or clues is chequered."""
        if cell not in self.board:
            return Colour.WALL if cell in self.board.walls else Colour.BACKGROUND
        if cell in self.region_by_cell:
            return self._region_colours[self.region_by_cell[cell]]
        if self.region_by_cell or self.has_tiles or self.clues:
            return Colour.PLAIN_CELL
        if self.board.outline != "box":  # three hexagons meet at a vertex
            return (Colour.LIGHT_CELL, Colour.MEDIUM_CELL, Colour.DARK_CELL)[sum(cell) % 3]
        is_dark = (sum(cell) + self.board.rows) % 2  # a1 is dark
        return Colour.DARK_CELL if is_dark else Colour.LIGHT_CELL

    def is_tile(self, placement: Placement) -> bool:
        """Return whether `placement` is drawn as a coloured area, not as a piece symbol."""
        piece = self.problem.pieces_by_name.get(placement.piece)
        return bool(piece and piece.shapes) or len(placement.cells) > 1

    def get_tile_colour(self, placement: Placement) -> str:
        """Return the colour of the tile's type or, if there is only one type, its orientation."""
        names = [piece.name for piece in self.problem.pieces]
        if len(names) > 1 and placement.piece in names:
            return get_palette_colour(names.index(placement.piece))
        cells = set(placement.cells)
        orientations = list(enumerate(sorted(self.problem.pieces[0].shapes)))
        if self.board.is_twisted:  # across the twist, the part with the anchor may be mirrored
            orientations += [
                (index, tuple(map(mirror_step, shape))) for index, shape in orientations
            ]
        for index, offsets in orientations:
            for anchor in self.filter_in_bounds(cells):
                if {translate_cell(self.board, anchor, offset) for offset in offsets} == cells:
                    return get_palette_colour(index)
        return Colour.DARK_CELL

    def filter_in_bounds(self, cells: Iterable[Cell]) -> list[Cell]:
        """Return the `cells` that can be drawn. An invalid solution may have pieces anywhere."""
        return [cell for cell in cells if self.board.is_in_bounds(cell)]

    @cached_property
    def axis_labels(self) -> tuple[list[str], list[str]]:
        """The row and column labels: ranks and files if cells have chess names, else indices."""
        board, rows, columns = self.board, range(self.board.rows), range(self.board.columns)
        if board.name((0,) * len(board.shape))[0].isalpha():
            ranks = [board.name((row, 0))[1:] for row in rows]
            return ranks, [board.name((0, column))[0] for column in columns]
        return list(map(str, rows)), list(map(str, columns))

    @cached_property
    def column_label_by_cell(self) -> dict[Cell, str]:
        """On a flat board, the label of each column, by the cell just beyond its lower end."""
        last_rows = {column: row for row, column in self.board.topology.iter_cells()}
        return {(row + 1, column): self.axis_labels[1][column] for column, row in last_rows.items()}

    @cached_property
    def given_pieces(self) -> Solution:
        """The unsolved puzzle: the givens that select exactly one piece type, other than a tile."""
        placements = []
        for cell, rule in self.givens.items():
            pieces = [piece for piece in self.problem.pieces if piece.matches_selector(rule.piece)]
            if len(pieces) == 1 and not pieces[0].shapes:
                placements.append(Placement((cell,), pieces[0].name))
        return Solution.of(self.problem, placements)

    @cached_property
    def weights(self) -> CellWeights:
        """The weights to draw: those of the goal, or else those of the first `WeightedSum`."""
        if (goal := self.problem.goal) and goal.weights:
            return goal.weights
        tables = (rule.weights for rule in self.problem.rules if isinstance(rule, WeightedSum))
        return cast(CellWeights, next(tables, ()))

    @cached_property
    def clues(self) -> dict[Cell, int]:
        """The number on each wall that has one: the exact piece count of its neighbours."""
        return {wall: rule.exactly or 0 for wall, rule in self.clue_rules.items()}

    @cached_property
    def clue_rules(self) -> dict[Cell, Among]:
        """The rule behind each of `clues`. Walls with the same neighbours take rules in order."""
        walls_by_neighbours = defaultdict[frozenset[Cell], list[Cell]](list)
        for wall in sorted(self.board.walls):
            neighbours = filter(self.board.__contains__, self._get_neighbours(wall))
            walls_by_neighbours[frozenset(neighbours)].append(wall)
        rules_by_cells = defaultdict[frozenset[Cell], list[Among]](list)
        for rule in self.problem.rules:
            if isinstance(rule, Among) and rule.exactly is not None:
                rules_by_cells[frozenset(self.board.parse_cells(rule.cells))].append(rule)
        clue_rules: dict[Cell, Among] = {}
        for cells, rules in rules_by_cells.items():
            walls = walls_by_neighbours[cells]
            if len(walls) > len(rules):
                # Geometry cannot decide which walls are numbered: prefer those that a label names.
                label_words = {word for rule in rules for word in rule.label.split()}
                walls.sort(key=lambda wall: self.board.name(wall) not in label_words)
            clue_rules.update(zip(walls, rules, strict=False))
        return clue_rules

    @cached_property
    def _region_colours(self) -> dict[str, str]:
        """The palette's colours in order, skipping any that an adjacent region has."""
        adjacent_regions = defaultdict[str, set[str | None]](set)
        for cell, region in self.region_by_cell.items():
            neighbours = self._get_neighbours(cell)
            adjacent_regions[region].update(map(self.region_by_cell.get, neighbours))
        colours: dict[str, str] = {}
        for index, region in enumerate(adjacent_regions):
            used = {colours.get(other) for other in adjacent_regions[region] if other}
            candidates = PALETTE[index % len(PALETTE) :] + PALETTE
            unused = (colour for colour in candidates if colour not in used)
            colours[region] = next(unused, candidates[0])
        return colours

    def _get_neighbours(self, cell: Cell) -> list[Cell]:
        """Return the cells that share an edge with `cell`, including those off the board."""
        if self.board.outline != "box":
            return [
                translate_cell(self.board, cell, step) for step in self.board.topology.edge_steps
            ]
        origin = (0,) * len(cell)
        return [
            translate_cell(self.board, cell, (*origin[:axis], sign, *origin[axis + 1 :]))
            for axis in range(len(cell))
            for sign in (-1, 1)
        ]
