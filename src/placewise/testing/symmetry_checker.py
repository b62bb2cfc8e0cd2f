"""Checks a problem's symmetry groups against independent isometries, and orbits by brute force."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import permutations, product
from typing import Any

import placewise as pw
from placewise.problem.symmetry import Permutation, compute_symmetry_group, is_lex_leader
from placewise.testing.expected_answers import get_expected_answers
from placewise.testing.isometries import CellMap, generate_cell_maps
from placewise.testing.reference_solver import Assignment
from placewise.testing.violation import ContractViolation


def count_orbits(solutions: Iterable[Assignment], group: Sequence[Permutation]) -> int:
    """Return the number of orbits of `solutions` under `group`, by graph search."""
    unvisited, orbit_count = set(solutions), 0
    while unvisited:
        orbit_count += 1
        pending = [unvisited.pop()]
        while pending and unvisited:
            solution = pending.pop()
            images = {_permute(permutation, solution) for permutation in group} & unvisited
            unvisited -= images
            pending += images
    return orbit_count


def check_symmetries(problem: pw.Problem, solutions: Sequence[Assignment]) -> None:
    """Raise ContractViolation if a symmetry group of `problem`, or its class count, is wrong.

    `solutions` is the result of `enumerate_solutions(problem)`.
    """
    answers = get_expected_answers(problem, tuple(solutions))
    objectives, optimal_solutions = answers.objectives, answers.optimal_solutions
    for symmetry in answers.symmetry_options:
        group = compute_symmetry_group(problem, symmetry)
        subject = f"the group of order {len(group)} for symmetry={list(symmetry)}"
        allowed, required = _find_group_bounds(problem, symmetry)
        if not allowed.issuperset(group):
            raise ContractViolation(f"{subject} has an element that is no isometry of the board")
        if not required.issubset(group):
            raise ContractViolation(f"{subject} lacks an isometry that preserves every rule")
        for solution, permutation in product(solutions[:: len(solutions) // 20 + 1], group):
            if objectives.get(_permute(permutation, solution)) != objectives[solution]:
                message = f"{subject} changes a solution's validity or objective value"
                raise ContractViolation(message, solution)
        actual = sum(is_lex_leader(solution, group) for solution in optimal_solutions)
        if actual != (expected := count_orbits(optimal_solutions, group)):
            raise ContractViolation(f"{subject} gives {actual} classes, expected {expected}")
        if solutions and (actual := answers.burnside_counts[0][symmetry]) != expected:
            message = f"the class count for symmetry={list(symmetry)} is {actual}"
            raise ContractViolation(f"{message}, expected {expected}")


def _permute(permutation: Permutation, solution: Assignment) -> Assignment:
    return tuple(sorted([permutation[variable] for variable in solution]))


def _find_group_bounds(
    problem: pw.Problem, symmetry: tuple[str, ...]
) -> tuple[set[Permutation], set[Permutation]]:
    """Return the permutations that the group may have, and those that it must have."""
    variable_by_placement, allowed, required = problem.choices.variable_by_placement, set(), set()
    for cell_map in generate_cell_maps(problem.board, "shifts" in symmetry):
        for names in _generate_piece_renamings(problem, "colours" in symmetry):
            images = [
                pw.Placement(tuple(sorted(cell_map[cell] for cell in cells)), names[piece])
                for cells, piece in problem.choices
            ]
            if all(image in variable_by_placement for image in images):
                permutation = tuple(variable_by_placement[image] for image in images)
                allowed.add(permutation)
                is_recoloured = any(old != new for old, new in names.items())
                if not is_recoloured and _preserves_problem(problem, cell_map):
                    required.add(permutation)
    return allowed, required


def _generate_piece_renamings(problem: pw.Problem, swaps_colours: bool) -> Iterator[dict[str, str]]:
    colours = sorted({piece.colour for piece in problem.pieces if piece.colour})
    for order in permutations(colours) if swaps_colours else [tuple(colours)]:
        swap = dict(zip(colours, order, strict=True))
        yield {
            piece.name: f"{swap[piece.colour]} {piece.kind}" if piece.colour else piece.name
            for piece in problem.pieces
        }


def _preserves_problem(problem: pw.Problem, cell_map: CellMap) -> bool:
    """Return whether `cell_map` preserves the board, each rule and the goal. False if unsure."""
    board = problem.board

    def preserves_cell_sets(cell_sets: Iterable[Iterable[pw.Cell]]) -> bool:
        sets = [frozenset(cells) for cells in cell_sets]
        return {frozenset(map(cell_map.__getitem__, cells)) for cells in sets} == set(sets)

    def get_lines(axis: int) -> list[list[pw.Cell]]:
        indices = range(board.shape[axis])
        return [[cell for cell in cell_map if cell[axis] == index] for index in indices]

    def preserves_weights(pairs: Any) -> bool:
        weights = dict(pairs)
        return all(weights.get(cell_map[cell]) == weight for cell, weight in weights.items())

    def preserves_moves(moves: str | None = None) -> bool:
        named = [pw.piece(moves, len(board.shape)).adapt_to(board)] if moves else []
        return keeps_joined_axes and all(map(_is_isotropic, named or problem.pieces))

    def preserves_rule(rule: pw.Rule) -> bool:
        match rule:
            case pw.NoAttack() | pw.Dominate() | pw.Attacks() | pw.Irredundant():
                return preserves_moves()
            case pw.Connected() | pw.PerLine():
                return preserves_moves(rule.moves)
            case pw.DistinctDifferences():
                return keeps_joined_axes
            case pw.ForbiddenPattern():
                return keeps_joined_axes and (rule.turns or rule.tilts)
            case pw.PerRow() | pw.PerColumn():
                return preserves_cell_sets(get_lines(rule.axis))
            case pw.PerRegion():
                return preserves_cell_sets(rule.cells_by_region.values())
            case pw.Among() | pw.Given() | pw.Blocked():
                return preserves_cell_sets([board.parse_cells(rule.cells)])
            case pw.WeightedSum():
                return preserves_weights(rule.weights)
            case pw.Maximal() | pw.Minimal():
                return all(map(preserves_rule, rule.bound_rules))
        return isinstance(rule, pw.Total | pw.ExactCover | pw.EqualArmies | pw.NoThreeInLine)

    # The transpose of a square cylinder is a candidate, although it changes which edges are joined.
    keeps_joined_axes = board.wrap != "cylinder" or preserves_cell_sets(get_lines(-1))
    return (
        preserves_cell_sets([board.holes])
        and preserves_cell_sets([board.walls])
        and preserves_weights((problem.goal and problem.goal.weights) or ())
        and all(map(preserves_rule, problem.rules))
    )


@lru_cache(maxsize=256)
def _is_isotropic(piece: pw.Piece) -> bool:
    """Return whether every rotation and reflection of the grid preserves the piece's moves."""

    def list_images(step: pw.Cell) -> list[pw.Cell]:
        if piece.tiling == "hexagonal":
            return [(step[1], step[1] - step[0]), step[::-1]]
        return [(-step[0], *step[1:]), *permutations(step)]

    step_sets = piece.leaps, piece.rides, piece.hops
    return all(steps.issuperset(list_images(step)) for steps in step_sets for step in steps)
