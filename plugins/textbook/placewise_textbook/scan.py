"""Backtracking as it is first taught: compare the new piece with each piece on the board."""

from collections.abc import Iterator

import placewise as pw
from placewise.events import Traceable
from placewise_textbook.search_tree import PartialAssignment, search_depth_first


class Scan(Traceable):
    """Depth-first search; tests each candidate against every piece placed so far."""

    name = "scan"
    constraint_types = pw.ALL_CONSTRAINT_TYPES

    def solutions(self, search: pw.Search) -> Iterator[pw.Picks]:
        return search_depth_first(ScanAssignment(search.model), search)


class ScanAssignment(PartialAssignment):
    """Stores only the true literals. One conflict test compares two pieces."""

    def __init__(self, model: pw.Model) -> None:
        super().__init__(model)
        self.true_literals: set[int] = set()
        self.pieces: list[int] = []  # the true literals that occur in a constraint

    def can_assign(self, literal: int) -> bool:
        slack = {index: self.constraints[index].hi for index in self.constraints_of[literal]}
        if not slack:
            return True
        if 0 in slack.values():
            return False
        for piece in self.pieces:
            self.test_count += 1
            for index in self.constraints_of[piece]:
                if index in slack:  # on queens: the two share a row, a column or a diagonal
                    slack[index] -= 1
                    if not slack[index]:
                        return False
        return True

    def count_true_literals(self, index: int) -> int:
        return len(self.true_literals.intersection(self.constraints[index].literals))

    def is_unassigned(self, literal: int) -> bool:
        return literal not in self.true_literals and ~literal not in self.true_literals

    def assign(self, literal: int) -> None:
        self.trail.append(literal)
        self.true_literals.add(literal)
        if self.constraints_of[literal]:
            self.pieces.append(literal)

    def undo(self) -> None:
        literal = self.trail.pop()
        self.true_literals.remove(literal)
        if self.constraints_of[literal]:
            self.pieces.pop()
