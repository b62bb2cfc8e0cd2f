"""The rule that each piece dominates a cell that no other piece does."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from itertools import product
from typing import Self

from placewise.geometry.cell import Cell, Cells
from placewise.model.constraint import Limit
from placewise.model.implication import implies
from placewise.model.linear import Linear
from placewise.problem.choices import Choices
from placewise.problem.problem import Problem, Rule, Solution
from placewise.problem.violation import Violation
from placewise.rules.attack_check import iter_attacked_cells
from placewise.rules.attack_encoder import AttackEncoder, find_blockers
from placewise.rules.descriptions import name_selection

_REQUIREMENT = "dominates a cell that no other does"


@dataclass(frozen=True)
class Irredundant(Rule):
    """Each piece has a private cell: it occupies or attacks the cell, and no other piece does.

    Attributes:
        piece: Only the pieces with this name, kind or colour dominate cells and need a private one.
            None means all.
    """

    _cacheable = True
    piece: str | None = None

    def bind(self, problem: Problem) -> Self:
        problem.select_piece_names(self.piece)
        return self

    def describe(self, problem: Problem) -> str:
        return f"each {name_selection(problem.pieces, self.piece)} {_REQUIREMENT}"

    def decompose(self, problem: Problem) -> Iterator[Rule]:
        return (_IrredundantOnCell(self.piece, cell=cell) for cell in problem.board.cells)

    def violations(self, solution: Solution) -> Iterator[Violation]:
        problem, placements = solution.problem, solution.filter_placements(self.piece)
        attacked = dict(iter_attacked_cells(solution, self.piece))
        dominated = [{*cells, *attacked.get(cells[0], ())} for cells, _ in placements]
        dominator_counts = Counter(
            cell for cells in dominated for cell in cells if cell in problem.board
        )
        # A new piece can shorten a ride or redirect a hop, and so make a cell private.
        has_blockers = any(piece.blocks for piece in problem.pieces)
        is_lasting = not any(
            piece.hops or (piece.rides and has_blockers) for piece in problem.pieces
        )
        for (cells, name), own_cells in zip(placements, dominated, strict=True):
            if self._applies_to(cells) and all(dominator_counts[cell] != 1 for cell in own_cells):
                subject = f"{name} on {problem.board.name(cells[0])}"
                message = f"{subject} is redundant: other pieces dominate each cell that it does"
                yield Violation(message, cells, is_lasting)

    def encode(self, choices: Choices) -> Iterator[Limit]:
        board, encoder = choices.board, AttackEncoder(choices)
        dominators = self._define_dominators(encoder)
        options = defaultdict[int, list[int]](list)
        for cell, literal_by_variable in dominators.items():
            variables = [
                item for item in literal_by_variable if self._applies_to(choices[item].cells)
            ]
            if variables:
                literals = list(literal_by_variable.values())
                label = f"private cell {board.name(cell)}"
                is_private = choices.define(Linear(literals, [1] * len(literals), 0, 1, label))
                for variable in variables:
                    literal = literal_by_variable[variable]
                    is_certain = literal == variable
                    option = is_private if is_certain else encoder.define_all([literal, is_private])
                    options[variable].append(option)
        for variable, literals in sorted(options.items()):
            label = f"a private cell for {board.name(choices[variable].cells[0])}"
            yield implies(variable, literals, label)

    def _define_dominators(self, encoder: AttackEncoder) -> dict[Cell, dict[int, int]]:
        """Return, by cell and by variable, a literal for "the piece is placed and dominates it"."""
        choices, board = encoder.choices, encoder.board
        blockers = {
            piece: find_blockers(board, choices.pieces, piece)
            for piece in choices.pieces
            if piece.has_moves and piece.matches_selector(self.piece)
        }
        for piece in blockers:
            encoder.reserve(piece, blockers[piece])
        dominators = {
            cell: {variable: variable for variable in choices.on([cell], self.piece)}
            for cell in board.cells
        }
        for piece, source in product(blockers, board.cells):
            variable = encoder.get_variable(source, piece)
            for target, routes in encoder.find_routes(piece, source, blockers[piece]).items():
                if (attack := encoder.define_attack([variable], routes)) is not None:
                    dominators[target][variable] = attack
        return dominators

    def _applies_to(self, cells: Cells) -> bool:
        return True


@dataclass(frozen=True)
class _IrredundantOnCell(Irredundant):
    """The part of `Irredundant` about the piece on `cell`."""

    _: KW_ONLY
    cell: Cell

    def describe(self, problem: Problem) -> str:
        noun = name_selection(problem.pieces, self.piece)
        return f"any {noun} on {problem.board.name(self.cell)} {_REQUIREMENT}"

    def decompose(self, problem: Problem) -> Iterator[Rule]:
        yield self

    def _applies_to(self, cells: Cells) -> bool:
        return self.cell in cells
