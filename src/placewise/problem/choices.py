"""The model's variables: one for each way to place one piece."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from itertools import product

from placewise.geometry.board import Board, translate_cell
from placewise.geometry.cell import Cell, Placement
from placewise.geometry.pieces import Piece
from placewise.model.constraint import Limit
from placewise.model.linear import Linear
from placewise.model.model import Constraint
from placewise.problem.definitions import DefinitionTable
from placewise.util import size_limits
from placewise.util.cancellation import Tick, never_cancel

MAX_TABULATED_AREA = 10_000
"""On a larger plain board, a solution's placements are computed without the table."""


class Choices:
    """The placement of each variable, in row-major order. The table is built on first use.

    `choices[variable]` is a `Placement`, and iteration yields them in the order of the variables.

    Attributes:
        board: The problem's board.
        pieces: The problem's piece types.
        has_one_variable_per_cell: Whether variable i is the one piece type on `board.cells[i]`.
        encoding_cache: The constraints of each cacheable rule.
    """

    __slots__ = ("__dict__", "_definition_table")

    def __init__(self, board: Board, pieces: tuple[Piece, ...]) -> None:
        self.board, self.pieces = board, pieces
        self.has_one_variable_per_cell = len(pieces) == 1 and not pieces[0].shapes
        self.encoding_cache: dict[Hashable, list[Constraint]] = {}
        self._definition_table: DefinitionTable | None = None
        self._table: tuple[Placement, ...] | None = None

    def __len__(self) -> int:
        return self.board.area if self.has_one_variable_per_cell else len(self.table)

    def __iter__(self) -> Iterator[Placement]:
        return iter(self.table)

    def __getitem__(self, variable: int) -> Placement:
        return self.table[variable]

    def on(self, cells: Iterable[Cell], piece: str | None = None) -> list[int]:
        """Return the sorted variables that cover any of `cells`, for the pieces that `of` takes."""
        if self.has_one_variable_per_cell:
            by_cell = self._variable_by_cell
            variables = sorted({by_cell[cell] for cell in cells if cell in by_cell})
        else:
            covering = self._variables_by_cell
            variables = sorted({variable for cell in cells for variable in covering.get(cell, ())})
        return variables if piece is None else self._filter_by_piece(variables, piece)

    def of(self, piece: str | None = None) -> list[int]:
        """Return the variables of the pieces with the name, kind or colour `piece`; or all."""
        return self._filter_by_piece(range(len(self.table)), piece)

    def define(self, constraint: Limit | Linear) -> int:
        """Return a new variable that is true exactly when `constraint` holds.

        Later constraints and definitions of the same `Rule.encode` may use it as a literal.
        """
        return self.definition_table.define(constraint)

    def define_any(self, literals: Iterable[int], label: str = "") -> int:
        """Return a new variable that is true exactly when at least one of `literals` is."""
        distinct = list(dict.fromkeys(literals))
        return self.define(Limit(distinct, 1, len(distinct), label))

    def define_all(self, literals: Iterable[int], label: str = "") -> int:
        """Return a new variable that is true exactly when each of `literals` is."""
        distinct = list(dict.fromkeys(literals))
        return self.define(Limit(distinct, len(distinct), len(distinct), label))

    @property
    def definition_table(self) -> DefinitionTable:
        """The variables that `define` has made. Each encoding of a problem has its own."""
        if self._definition_table is None:
            self._definition_table = DefinitionTable(len(self), never_cancel)
        return self._definition_table

    def with_definition_table(self, definition_table: DefinitionTable) -> Choices:
        """Return a view that shares these variables and caches, but defines in its own table."""
        view = object.__new__(Choices)
        view.__dict__, view._definition_table = self.__dict__, definition_table
        return view

    def placements(self, variables: Iterable[int]) -> tuple[Placement, ...]:
        """Return the placement of each of `variables`."""
        board = self.board
        if self.has_one_variable_per_cell and board.area > MAX_TABULATED_AREA and board.is_plain:
            name, width = self.pieces[0].name, board.columns
            return tuple([Placement((divmod(int(index), width),), name) for index in variables])
        return tuple(map(self.table.__getitem__, variables))

    @cached_property
    def table(self) -> tuple[Placement, ...]:
        """The placement of each variable."""
        return self.build_table(never_cancel)

    @cached_property
    def variable_by_placement(self) -> dict[Placement, int]:
        """The inverse of `table`."""
        return {placement: variable for variable, placement in enumerate(self.table)}

    def build_table(self, tick: Tick) -> tuple[Placement, ...]:
        """Return `table`, and call `tick` while building it. Raise TooLarge past the maximum."""
        if self._table is None and self.has_one_variable_per_cell:
            name = self.pieces[0].name
            self._table = tuple([Placement((cell,), name) for cell in self.board.cells])
        elif self._table is None:
            orientation_count = sum(len(piece.shapes) or 1 for piece in self.pieces)
            size_limits.MAX_VARIABLES.check(self.board.area * orientation_count)
            placements: dict[Placement, None] = {}  # unlike a set, it keeps runs for the sort
            for piece in self.pieces:
                for placement in self._generate_placements(piece):
                    tick()
                    placements[placement] = None
            self._table = tuple(sorted(placements))
        return self._table

    def _generate_placements(self, piece: Piece) -> Iterator[Placement]:
        board, open_cells = self.board, set(self.board.cells)
        if not piece.shapes:
            yield from (Placement((cell,), piece.name) for cell in board.cells)
        for shape in piece.shapes:
            origins: Iterable[Cell] = board.cells
            if board.is_twisted:  # either part of a tile across the twist may be the mirrored one
                shifts = {column for _, column in shape}
                columns = {column - shift for column in range(board.columns) for shift in shifts}
                origins = product(range(board.rows), columns)
            for origin in origins:
                cells = {translate_cell(board, origin, offset) for offset in shape}
                if len(cells) == len(shape) and cells <= open_cells:
                    yield Placement(tuple(sorted(cells)), piece.name)

    def _filter_by_piece(self, variables: Iterable[int], selector: str | None) -> list[int]:
        names = {piece.name for piece in self.pieces if piece.matches_selector(selector)}
        return [variable for variable in variables if self.table[variable].piece in names]

    @cached_property
    def _variable_by_cell(self) -> dict[Cell, int]:
        return {cell: variable for variable, cell in enumerate(self.board.cells)}

    @cached_property
    def _variables_by_cell(self) -> dict[Cell, list[int]]:
        variables = defaultdict(list)
        for variable, placement in enumerate(self.table):
            for cell in placement.cells:
                variables[cell].append(variable)
        return dict(variables)
