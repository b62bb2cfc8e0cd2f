"""Rules that bound the number of pieces: in total, by row, column or region, or on any cells."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import ClassVar, Self, cast

from placewise.errors import BadInput
from placewise.geometry.cell import Cell, Cells, Placement, Squares
from placewise.model.constraint import Limit
from placewise.problem.choices import Choices
from placewise.problem.problem import Problem, Rule, Solution
from placewise.problem.violation import Violation
from placewise.util.text import format_count, pluralize
from placewise.util.validation import parse_int


@dataclass(frozen=True)
class CardinalityRule(Rule):
    """Bounds the number of pieces in a scope. A tile counts in each scope that it overlaps.

    Attributes:
        exactly: The required number. Give either this, or one or both of the two bounds.
        at_least: The minimum number.
        at_most: The maximum number.
        piece: Count only the pieces with this name, kind or colour. None counts all.
    """

    exactly: int | None = None
    _: KW_ONLY
    at_least: int | None = None
    at_most: int | None = None
    piece: str | None = None

    def bind(self, problem: Problem) -> Self:
        problem.select_piece_names(self.piece)
        for name in ("exactly", "at_least", "at_most"):
            if (value := getattr(self, name)) is not None and parse_int(name, value) != value:
                raise BadInput(f"{name} must be an integer, got {value!r}")
        if (self.exactly is None) == (self.at_least is None and self.at_most is None):
            raise BadInput(
                f"{type(self).__name__} needs either exactly, or at_least or at_most; got "
                f"exactly={self.exactly}, at_least={self.at_least}, at_most={self.at_most}"
            )
        return self

    def _check_count(self, scope: str, placements: Sequence[Placement]) -> Iterator[Violation]:
        minimum, maximum = self.at_least, self.at_most
        if self.exactly is not None:
            minimum = maximum = self.exactly
        if is_excess := maximum is not None and len(placements) > maximum:
            bound = f"at most {maximum}"
        elif minimum is not None and len(placements) < minimum:
            bound = f"at least {minimum}"
        else:
            return
        actual = format_count(len(placements), self.piece or "piece")
        message = f"{scope} holds {actual} but needs {maximum if minimum == maximum else bound}"
        cells = tuple(cell for placement in placements for cell in placement.cells)
        yield Violation(message, cells, lasting=is_excess)

    def _describe_bounds(self, scope: str, problem: Problem) -> str:
        noun = self.piece or (problem.pieces[0].name if len(problem.pieces) == 1 else "piece")
        bounds = {"exactly": self.exactly, "at least": self.at_least, "at most": self.at_most}
        phrases = (
            f"{relation} {format_count(bound, noun)}"
            for relation, bound in bounds.items()
            if bound is not None
        )
        return f"{scope} holds {' and '.join(phrases)}"

    def _restrict_to_cells(self, label: str, cells: Squares) -> Among:
        bounds = {"at_least": self.at_least, "at_most": self.at_most}
        return Among(self.exactly, **bounds, piece=self.piece, cells=cells, label=label)

    def _make_constraint(self, label: str, variables: list[int], group: Hashable = None) -> Limit:
        if self.exactly is not None:
            return Limit(variables, self.exactly, self.exactly, label, group)
        maximum = len(variables) if self.at_most is None else self.at_most
        return Limit(variables, self.at_least or 0, maximum, label, group)


class Total(CardinalityRule):
    """Bounds the number of pieces on the whole board.

    Give `exactly`, or one or both of `at_least` and `at_most`. With `piece`, only the pieces of
    that name, kind or colour are counted.
    """

    def describe(self, problem: Problem) -> str:
        return self._describe_bounds("the board", problem)

    def get_piece_count(self, piece: str | None = None) -> int | None:
        return self.exactly if self.piece == piece else None

    def violations(self, solution: Solution) -> Iterator[Violation]:
        for violation in self._check_count("the board", solution.filter_placements(self.piece)):
            yield violation._replace(cells=())

    def encode(self, choices: Choices) -> Iterator[Limit]:
        label = f"the number of {pluralize(self.piece or 'piece')}"
        yield self._make_constraint(label, choices.of(self.piece))


class _PerLine(CardinalityRule):
    axis: ClassVar[int]
    line_name: ClassVar[str]

    def decompose(self, problem: Problem) -> Iterator[Rule]:
        for index in range(problem.board.shape[self.axis]):
            cells = tuple(cell for cell in problem.board.cells if cell[self.axis] == index)
            yield self._restrict_to_cells(f"{self.line_name} {index + 1}", cells)

    def violations(self, solution: Solution) -> Iterator[Violation]:
        by_line = defaultdict(list)
        for placement in solution.filter_placements(self.piece):
            for index in {cell[self.axis] for cell in placement.cells}:
                by_line[index].append(placement)
        for index in range(solution.problem.board.shape[self.axis]):
            yield from self._check_count(f"{self.line_name} {index + 1}", by_line.get(index, ()))

    def encode(self, choices: Choices) -> Iterator[Limit]:
        lines: list[list[Cell]] = [[] for _ in range(choices.board.shape[self.axis])]
        for cell in choices.board.cells:
            lines[cell[self.axis]].append(cell)
        for index, cells in enumerate(lines):
            variables = choices.on(cells, self.piece)
            yield self._make_constraint(f"{self.line_name} {index + 1}", variables, self.line_name)


class PerRow(_PerLine):
    """Bounds the number of pieces in each row.

    `exactly`, `at_least`, `at_most` and `piece` are as for `Total`.
    """

    _cacheable = True
    axis = -2
    line_name = "row"


class PerColumn(_PerLine):
    """Bounds the number of pieces in each column.

    `exactly`, `at_least`, `at_most` and `piece` are as for `Total`.
    """

    _cacheable = True
    axis = -1
    line_name = "column"


@dataclass(frozen=True)
class PerRegion(CardinalityRule):
    """Bounds the number of pieces in each region.

    `regions` maps each region's name to its squares. `exactly`, `at_least`, `at_most` and `piece`
    are as for `Total`.
    """

    _: KW_ONLY
    regions: Mapping[str, Squares] | tuple[tuple[str, Cells], ...]

    @property
    def cells_by_region(self) -> dict[str, Cells]:
        """The cells of each region, by name. The rule must come from `Problem.rules`."""
        assert isinstance(self.regions, tuple), "the rule is not bound to a problem"
        return dict(self.regions)

    def bind(self, problem: Problem) -> Self:
        items = dict(self.regions).items()
        regions = tuple((str(name), problem.board.parse_cells(squares)) for name, squares in items)
        return replace(super().bind(problem), regions=regions)

    def decompose(self, problem: Problem) -> Iterator[Rule]:
        for name, cells in self.cells_by_region.items():
            yield self._restrict_to_cells(f"region {name}", cells)

    def violations(self, solution: Solution) -> Iterator[Violation]:
        selected = solution.filter_placements(self.piece)
        occupied = {cell: placement for placement in selected for cell in placement.cells}
        for name, cells in self.cells_by_region.items():
            placements = sorted({occupied[cell] for cell in cells if cell in occupied})
            yield from self._check_count(f"region {name}", placements)

    def encode(self, choices: Choices) -> Iterator[Limit]:
        for name, cells in self.cells_by_region.items():
            yield self._make_constraint(f"region {name}", choices.on(cells, self.piece), "regions")


@dataclass(frozen=True)
class Among(CardinalityRule):
    """Bounds the number of pieces on a set of cells.

    `cells` are the squares, and `label` names them in messages; the default label lists them.
    `exactly`, `at_least`, `at_most` and `piece` are as for `Total`.
    """

    _: KW_ONLY
    cells: Squares
    label: str = ""

    def bind(self, problem: Problem) -> Self:
        cells = problem.board.parse_cells(self.cells)
        # The default label is part of checkpoint fingerprints.
        label = self.label or f"the group {' '.join(map(problem.board.name, cells))}"
        return replace(super().bind(problem), cells=cells, label=label)

    def describe(self, problem: Problem) -> str:
        return self._describe_bounds(self.label, problem)

    def violations(self, solution: Solution) -> Iterator[Violation]:
        occupied = solution.placement_by_cell
        placements = {occupied[cell] for cell in cast(Cells, self.cells) if cell in occupied}
        names = solution.problem.select_piece_names(self.piece)
        selected = sorted(placement for placement in placements if placement.piece in names)
        yield from self._check_count(self.label, selected)

    def encode(self, choices: Choices) -> Iterator[Limit]:
        yield self._make_constraint(self.label, choices.on(cast(Cells, self.cells), self.piece))
