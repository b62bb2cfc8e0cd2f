"""Diagnoses the likely bug behind a finding. A diagnosis is `Finding.pattern`, or ""."""

from collections import Counter
from collections.abc import Sequence, Set
from contextlib import suppress
from heapq import nsmallest
from math import gcd

from placewise import Cell, Incomplete, NoAttack, PerColumn, PerRegion, PerRow, Problem, Solution
from placewise.formats import get_piece_symbols
from placewise_judge.parsing.matches import Placements
from placewise_judge.reference import ReferenceSolver

_SAMPLE_SIZE = 200
_MAX_SOLUTIONS_FOR_CLASSES = 20_000
"""Above this many solutions, symmetry classes are not computed for a diagnosis alone."""
_ATTACK_RULES = (NoAttack, PerRow, PerColumn, PerRegion)
_DIAGONAL, _ANTIDIAGONAL = (1, 1), (1, -1)
_SUBJECT_BY_DIRECTIONS: dict[frozenset[Cell], str] = {
    frozenset([_DIAGONAL]): "a \\ diagonal: that direction seems",
    frozenset([_ANTIDIAGONAL]): "a / diagonal: that direction seems",
    frozenset([_DIAGONAL, _ANTIDIAGONAL]): "a diagonal: diagonals seem",
    frozenset([(1, 0)]): "a column: columns seem",
    frozenset([(0, 1)]): "a row: rows seem",
}


def diagnose_invalid(problem: Problem, invalid: Sequence[Placements]) -> str:
    """Detect an aliased working array, or a direction of attack that is never checked."""
    if not any(invalid):
        return "every board is empty: they seem to be kept without a copy, and then undone"
    offsets = set()
    for placements in invalid[:: max(1, len(invalid) // _SAMPLE_SIZE)]:
        for violation in problem.violations(Solution.of(problem, placements)):
            if len(violation.cells) != 2 or len(violation.cells[0]) != 2:
                return ""
            (first_row, first_column), (second_row, second_column) = sorted(violation.cells)
            offsets.add((second_row - first_row, second_column - first_column))
    if len(invalid) > 1 and len(set(invalid)) == 1:
        return "every board is the same: they seem to be kept without a copy"
    if (0, 0) in offsets or not _has_plain_attacks(problem, invalid[0]):
        return ""
    directions = frozenset(tuple(step // gcd(*offset) for step in offset) for offset in offsets)
    if len(directions) > 1 and min(offsets)[0] > 1:
        return "no attack is between neighbouring rows: only the row before seems to be checked"
    if directions in _SUBJECT_BY_DIRECTIONS:
        return f"every attack is along {_SUBJECT_BY_DIRECTIONS[directions]} never to be checked"
    return ""


def _has_plain_attacks(problem: Problem, placements: Placements) -> bool:
    """Return whether the offset between two violating cells is the direction of an attack."""
    board, solution = problem.board, Solution.of(problem, placements)
    if board.outline != "box" or board.is_twisted or any(piece.blocks for piece in problem.pieces):
        return False
    other_rules = (rule for rule in problem.rules if not isinstance(rule, _ATTACK_RULES))
    return not any(any(rule.violations(solution)) for rule in other_rules)


def describe_notation(problem: Problem) -> str:
    """Return a suffix for the message about unparsed output, if fewer formats than usual apply."""
    suffix = ""
    if problem.board.outline != "box":
        suffix += f"; on {problem.board}, write pairs, squares, or a picture without padding cells"
    if len(problem.pieces) > 1 and any(piece.blocks for piece in problem.pieces):
        symbols = get_piece_symbols(problem.pieces).items()
        suffix += f"; write {', '.join(f'{symbol} for {name}' for name, symbol in symbols)}"
    return suffix


def diagnose_duplicates(printed: Sequence[Placements]) -> str:
    """Detect that every solution is repeated equally often."""
    counts = set(Counter(printed).values())
    if len(counts) == 1 and 1 not in counts:
        return f"every board comes {min(counts):,} times"
    return ""


def diagnose_missing(reference: ReferenceSolver, printed: Set[Placements]) -> str:
    """Detect an early exit, symmetry reduction, or a cell that is never tried."""
    expected = reference.enumerate_solutions()
    if not (missing := expected - printed):
        return ""
    if len(printed) == 1:
        return "it stops after the first solution"
    if len(expected) <= _MAX_SOLUTIONS_FOR_CLASSES:
        class_count = len(reference.enumerate_classes())
        if len(printed) == class_count == len(set(map(reference.get_canonical_form, printed))):
            return "it gives only one board of each symmetry class, as for --expect distinct"
    untried_placements = set(min(missing)).intersection(*missing).difference(*printed)
    if untried_placements and len(missing) > 1:
        square = reference.problem.board.name(min(untried_placements).cell)
        return f"the missing boards are just those with a piece on {square}: it is never tried"
    if printed == set(nsmallest(len(printed), expected)):
        return f"it stops after the first {len(printed):,} solutions"
    return ""


def diagnose_total(reference: ReferenceSolver, total: int) -> str:
    """Detect a simple relation between the wrong `total` and the solution count."""
    expected = reference.count_solutions()
    may_be_class_count = 1 < total < expected <= _MAX_SOLUTIONS_FOR_CLASSES
    with suppress(Incomplete):
        if may_be_class_count and total == reference.count_classes():
            return "that is the number of symmetry classes"
    if expected <= 1:
        return ""
    if total == 1:
        return "it stops after the first solution"
    if total == 2 * expected:
        return "that is twice the total"
    return "that is half the total" if 2 * total == expected else ""
