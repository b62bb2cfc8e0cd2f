"""Problems, their rules and their solutions. The three types refer to each other."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property, total_ordering
from typing import Any

from placewise.errors import BadInput, TooLarge
from placewise.geometry.board import Board
from placewise.geometry.cell import Cell, Cells, Placement
from placewise.geometry.pieces import Piece
from placewise.geometry.text import format_board
from placewise.model.constraint import Limit
from placewise.model.model import Constraint, Model, Picks
from placewise.model.presolve import Encoding, presolve
from placewise.problem.choices import Choices
from placewise.problem.encoding import encode_rules, get_choices
from placewise.problem.goal import Goal
from placewise.problem.placement_check import check_placements
from placewise.problem.violation import Violation
from placewise.util.cancellation import Tick, never_cancel
from placewise.util.text import format_count, pluralize
from placewise.util.validation import make_unknown_name_error

MAX_REPR_PLACEMENTS = 50


class Rule(ABC):
    """A condition on solutions, stated twice so that each statement can test the other.

    `violations` and `encode` should share no code. A subclass must be hashable and picklable, as a
    frozen dataclass is.
    """

    @abstractmethod
    def violations(self, solution: Solution) -> Iterable[Violation]:
        """Yield each way in which `solution` breaks the rule, from geometry alone."""

    @abstractmethod
    def encode(self, choices: Choices) -> Iterable[Constraint]:
        """Yield constraints over the variables of `choices` that are equivalent to the rule."""

    def bind(self, problem: Problem) -> Rule:
        """Return the rule with its arguments resolved against `problem`, or raise BadInput.

        The problem's constructor calls it, when `problem.rules` are not yet bound.
        """
        return self

    def decompose(self, problem: Problem) -> Iterable[Rule]:
        """Return smaller rules whose conjunction is this rule, for a finer unsatisfiable core."""
        return [self]

    def describe(self, problem: Problem) -> str:
        """Return what the rule requires. The default is the first line of the class's docstring."""
        return (type(self).__doc__ or type(self).__name__).strip().partition("\n")[0]

    def get_piece_count(self, piece: str | None = None) -> int | None:
        """Return the number of pieces named `piece`, or of all pieces, if this rule fixes it."""
        return None

    def is_cacheable(self) -> bool:
        """Return whether the encoding may be shared by problems with the same board and pieces."""
        return bool(vars(type(self)).get("_cacheable"))  # a subclass may encode differently


@dataclass(frozen=True)
class OnePerCell(Rule):
    """Every piece is whole and on the board, and no two share a cell. Every problem implies it."""

    _cacheable = True

    def violations(self, solution: Solution) -> list[Violation]:
        problem, cell_count = solution.problem, len(solution.placement_by_cell)
        return check_placements(problem.board, problem.pieces, solution.placements, cell_count)

    def encode(self, choices: Choices) -> Iterator[Limit]:
        if not choices.has_one_variable_per_cell:
            for cell in choices.board.cells:
                yield Limit(choices.on([cell]), 0, 1, f"cell {choices.board.name(cell)}", "cells")


class _EncodingCache:
    choices: Choices | None = None
    encoding: Encoding | None = None
    model: Model | None = None
    size_error: str | None = None


@dataclass(frozen=True, init=False)
class Problem:
    """A puzzle instance. It is immutable and picklable, and cheap to create at any size.

    Args:
        board: The grid.
        pieces: One piece type or several, with different names.
        rules: The conditions that a solution satisfies.
        goal: An objective. With one, only optimal solutions count.
        name: The puzzle's name, by which the configuration selects a backend.
        objective_lower_bound: Excludes solutions with a lower objective value in the model. The
            solver sets it, through `with_objective_bound`.

    Raises:
        BadInput: A piece, a rule or the goal does not fit the board or the pieces.
    """

    board: Board
    pieces: tuple[Piece, ...]
    rules: tuple[Rule, ...]
    goal: Goal | None
    name: str
    objective_lower_bound: int | None

    def __init__(
        self,
        board: Board,
        pieces: Piece | Iterable[Piece],
        rules: Iterable[Rule] = (),
        goal: Goal | None = None,
        name: str = "custom",
        objective_lower_bound: int | None = None,
    ) -> None:
        pieces = (pieces,) if isinstance(pieces, Piece) else pieces
        pieces = tuple(piece.adapt_to(board) for piece in pieces)
        attributes = vars(self)  # the class is frozen
        attributes.update(board=board, pieces=pieces, goal=goal, name=name)
        attributes.update(objective_lower_bound=objective_lower_bound if goal else None)
        self._validate_pieces()
        attributes.update(rules=tuple(rules))
        attributes.update(rules=tuple([rule.bind(self) for rule in self.rules]))
        if goal:
            self.select_piece_names(goal.piece)
            board.parse_cells(cell for cell, _ in goal.weights or ())

    def _validate_pieces(self) -> None:
        if not self.pieces:
            raise BadInput("pieces is empty: a problem needs at least one piece type")
        if len(self.pieces_by_name) < len(self.pieces):
            names = [piece.name for piece in self.pieces]
            raise BadInput(f"two piece types have the same name: {max(names, key=names.count)!r}")

    def __str__(self) -> str:
        """Return a title such as "8 bishops on 8x8"."""
        if self.goal:
            name, *other_names = self.select_piece_names(self.goal.piece)
            subject = self.goal.describe((self.goal.piece or "piece") if other_names else name)
        elif len(self.pieces) == 2 and self.pieces[1].attackable:  # with blockers
            subject = " and ".join(self._format_total(name, name) for name in self.pieces_by_name)
        else:
            subject = self._format_total(self.pieces[0].name if len(self.pieces) == 1 else "piece")
        return f"{subject} on {self.board}"

    def _format_total(self, noun: str, piece: str | None = None) -> str:
        totals = (rule.get_piece_count(piece) for rule in self.rules)
        total = next((total for total in totals if total is not None), None)
        return pluralize(noun) if total is None else format_count(total, noun)

    def _repr_svg_(self) -> str | None:
        return _render_for_notebook(self)

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def pieces_by_name(self) -> dict[str, Piece]:
        """Each piece type, by its name."""
        return {piece.name: piece for piece in self.pieces}

    def select_piece_names(self, selector: str | None) -> set[str]:
        """Return the names of the pieces that match `selector`. Raise BadInput if none does."""
        if names := {piece.name for piece in self.pieces if piece.matches_selector(selector)}:
            return names
        raise make_unknown_name_error("piece", selector, self.pieces_by_name)

    def with_rules(self, *rules: Rule) -> Problem:
        """Return this problem with `rules` added."""
        return self._derive(rules=self.rules + rules)

    def with_objective_bound(self, bound: int | None) -> Problem:
        """Return this problem with `bound` as its `objective_lower_bound`."""
        if bound == self.objective_lower_bound:
            return self
        problem = self._derive(objective_lower_bound=bound)
        problem._cache.encoding = self._cache.encoding
        return problem

    def with_model(self, relaxation: Model) -> Problem:
        """Return a copy whose `model` is `relaxation`, for a backend that supports only that."""
        problem = self._derive()
        problem._cache.model = relaxation
        return problem

    def _derive(self, **changes: Any) -> Problem:
        problem = replace(self, **changes)
        problem._cache.choices = self.choices  # the table is costly on a large board
        return problem

    def violations(self, solution: Solution) -> Iterator[Violation]:
        """Yield each violation of a rule, from geometry alone. Optimality is not checked."""
        if placement_violations := OnePerCell().violations(solution):
            yield from placement_violations  # the other rules assume valid placements
            return
        for rule in self.rules:
            yield from rule.violations(solution)

    @cached_property
    def _cache(self) -> _EncodingCache:
        return _EncodingCache()

    @cached_property
    def choices(self) -> Choices:
        """The model's variables."""
        shared_choices = self._cache.choices
        return get_choices(self.board, self.pieces) if shared_choices is None else shared_choices

    @property
    def model(self) -> Model:
        """The presolved model, built on first use. Raises TooLarge past the size limits."""
        return self.build_model(never_cancel)

    def build_model(self, tick: Tick) -> Model:
        """Return `model`, and call `tick` while building it."""
        cache = self._cache
        if cache.model is None:
            encoding, choices = self.encode(tick), self.choices
            weights = self.goal.encode(choices) if self.goal else None
            cache.model = presolve(len(choices), encoding, weights, self.objective_lower_bound)
        return cache.model

    def encode(self, tick: Tick = never_cancel) -> Encoding:
        """Return the constraints of every rule, before presolve. Raise TooLarge past the limits."""
        if self._cache.size_error:  # otherwise each candidate backend would encode it again
            raise TooLarge(self._cache.size_error)
        try:
            rules = (*self.rules, OnePerCell())
            encoding = self._cache.encoding or encode_rules(rules, self.choices, tick)
        except TooLarge as error:
            self._cache.size_error = str(error)
            raise
        if encoding.definitions:  # `choices` does not cache the rules that define variables
            self._cache.encoding = encoding
        return encoding


@total_ordering
class Solution:
    """Placements on a problem's board, compared and hashed by value and iterated in order.

    Args:
        problem: The problem that it belongs to.
        true_variables: The variables that are true. To give cells, use `Solution.of`.
    """

    __slots__ = ("_placement_by_cell", "_placements", "_true_variables", "problem")

    def __init__(self, problem: Problem, true_variables: Picks | None) -> None:
        # Placements are built on demand, so that enumerating millions of solutions stays cheap.
        self.problem = problem
        self._true_variables = true_variables

    @classmethod
    def of(cls, problem: Problem, pieces: Iterable[Placement | Cell]) -> Solution:
        """Create a candidate solution, valid or not. A cell in `pieces` gets the first type."""
        default_name, solution = problem.pieces[0].name, cls(problem, None)
        placements = (
            Placement(tuple(sorted(item.cells)), item.piece)
            if isinstance(item, Placement)
            else Placement((tuple(item),), default_name)
            for item in pieces
        )
        solution._placements = tuple(sorted(placements))
        return solution

    @property
    def true_variables(self) -> Picks:
        """The variable of each placement."""
        if self._true_variables is None:
            variables = self.problem.choices.variable_by_placement
            self._true_variables = [variables[placement] for placement in self._placements]
        return self._true_variables

    @property
    def placements(self) -> tuple[Placement, ...]:
        """The placements, in row-major order."""
        if not hasattr(self, "_placements"):
            self._placements = self.problem.choices.placements(sorted(self.true_variables))
        return self._placements

    @property
    def cells(self) -> Cells:
        """The occupied cells, in the order of the placements."""
        return tuple([cell for placement in self.placements for cell in placement.cells])

    @property
    def placement_by_cell(self) -> dict[Cell, Placement]:
        """The placement on each occupied cell."""
        if not hasattr(self, "_placement_by_cell"):
            self._placement_by_cell = {
                cell: placement for placement in self.placements for cell in placement.cells
            }
        return self._placement_by_cell

    @property
    def goal_value(self) -> int:
        """The value of the problem's goal, computed without the model; 0 without a goal."""
        goal = self.problem.goal
        return goal.evaluate(self.filter_placements(goal.piece)) if goal else 0

    def filter_placements(self, selector: str | None) -> Sequence[Placement]:
        """Return the placements of the pieces with the name, kind or colour `selector`; or all."""
        if selector is None:
            return self.placements
        names = self.problem.select_piece_names(selector)
        return [placement for placement in self.placements if placement.piece in names]

    def to_json(self) -> dict[str, Any]:
        """Return the fields of the solution in `--json` output."""
        return {"pieces": [placement.to_json() for placement in self.placements]}

    def format(self, marked: Collection[Cell] = ()) -> str:
        """Return the board as text, with the `marked` cells in brackets."""
        return format_board(self.problem.board, self.problem.pieces, self.placements, marked)

    def __iter__(self) -> Iterator[Placement]:
        return iter(self.placements)

    def __len__(self) -> int:
        return len(self.placements if self._true_variables is None else self._true_variables)

    def __bool__(self) -> bool:
        return True  # a solution without pieces is still a solution

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Solution) and self.placements == other.placements

    def __lt__(self, other: Solution) -> bool:
        return self.placements < other.placements

    def __hash__(self) -> int:
        return hash(self.placements)

    def __repr__(self) -> str:
        board, placements = self.problem.board, self.placements[:MAX_REPR_PLACEMENTS]
        names = " ".join("+".join(map(board.name, placement.cells)) for placement in placements)
        return f"<Solution {names or 'with no pieces'}{' ...' * (len(self) > len(placements))}>"

    def __str__(self) -> str:
        return self.format()

    def _repr_svg_(self) -> str | None:
        return _render_for_notebook(self)


def _render_for_notebook(subject: Solution | Problem) -> str | None:
    """Return SVG, or None for a board too large to draw, for which a notebook shows the repr."""
    from placewise.picture import svg  # the one import that goes up the layers

    try:
        return svg(subject)
    except TooLarge:
        return None
