"""The benchmark problems as direct models for other libraries. Each time includes modelling."""

from itertools import combinations, product
from operator import add, sub

import constraint
import miniexact
from king_peers import iter_blocks
from ortools.sat.python import cp_model

import placewise as pw

MINIEXACT_SATISFIABLE = 10


def count_exact_covers(primary_items, secondary_items, options, extracts_solutions=False):
    solver = miniexact.miniexacts_x()
    item_ids = {item: solver.primary(str(item)) for item in primary_items}
    item_ids |= {item: solver.secondary(str(item)) for item in secondary_items}
    for option in options:
        solver.add([item_ids[item] for item in option])
    solution_count = 0
    while solver.solve() == MINIEXACT_SATISFIABLE:
        solution_count += 1
        if extracts_solutions:
            solver.selected_options()
    return solution_count


def count_queens_miniexact(size, extracts_solutions=False, is_torus=False):
    modulus = size if is_torus else 4 * size
    options = [
        (f"r{row}", f"c{column}", f"a{(row + column) % modulus}", f"b{(row - column) % modulus}")
        for row, column in product(range(size), repeat=2)
    ]
    # Knuth's organ-pipe order: the central rows and columns first.
    indices = sorted(range(size), key=lambda index: abs(2 * index - size + 1))
    lines = dict.fromkeys(f"{prefix}{index}" for index in indices for prefix in "rc")
    diagonals = dict.fromkeys(item for option in options for item in option[2:])
    if is_torus:
        return count_exact_covers(lines | diagonals, (), options, extracts_solutions)
    return count_exact_covers(lines, diagonals, options, extracts_solutions)


def count_pentominoes_miniexact(size):
    problem = pw.puzzle("pentominoes", size)
    options = [(placement.piece, *placement.cells) for placement in problem.choices]
    return count_exact_covers([*problem.pieces_by_name, *problem.board.cells], (), options)


def count_queens_python_constraint(size):
    problem = constraint.Problem()
    problem.addVariables(range(size), range(size))
    for rows in combinations(range(size), 2):

        def is_safe(first, second, row_distance=rows[1] - rows[0]):
            return first != second and abs(first - second) != row_distance

        problem.addConstraint(is_safe, rows)
    return sum(1 for _ in problem.getSolutionIter())


class SolutionCounter(cp_model.CpSolverSolutionCallback):
    def __init__(self, solution_limit):
        super().__init__()
        self.solution_count, self.solution_limit = 0, solution_limit

    def on_solution_callback(self):
        self.solution_count += 1
        if self.solution_count == self.solution_limit:
            self.stop_search()


def count_cpsat_solutions(model, solution_limit=None, **parameters):
    """Return the number of solutions, up to `solution_limit`, or None on a timeout."""
    solver, counter = cp_model.CpSolver(), SolutionCounter(solution_limit)
    for name, value in {"enumerate_all_solutions": True, "num_workers": 1, **parameters}.items():
        setattr(solver.parameters, name, value)
    is_exhausted = solver.solve(model, counter) in (cp_model.OPTIMAL, cp_model.INFEASIBLE)
    is_complete = is_exhausted or counter.solution_count == solution_limit
    return counter.solution_count if is_complete else None


def create_model(cells):
    """Return a CP-SAT model, and its Boolean variable for each of `cells`."""
    model = cp_model.CpModel()
    return model, {cell: model.new_bool_var("") for cell in cells}


def group_variables(variables, *key_functions):
    """For each `get_key(row, column)` in turn, yield the variables that share a key."""
    for get_key in key_functions:
        groups = {}
        for cell, variable in variables.items():
            groups.setdefault(get_key(*cell), []).append(variable)
        yield from groups.values()


def get_row(row, column):
    return row


def get_column(row, column):
    return column


def count_queens_cpsat(size, blocked_cells=(), solution_limit=None):
    cells = product(range(size), repeat=2)
    model, queens = create_model(cell for cell in cells if cell not in blocked_cells)
    for line in group_variables(queens, get_row, get_column):
        model.add_exactly_one(line)
    for diagonal in group_variables(queens, add, sub):
        model.add_at_most_one(diagonal)
    if solution_limit:
        return count_cpsat_solutions(model, solution_limit, max_time_in_seconds=5)
    return count_cpsat_solutions(
        model, search_branching=cp_model.FIXED_SEARCH, linearization_level=0
    )


def count_star_battle_cpsat(grid, star_count):
    """Return the number of solutions, up to 2. In `grid`, @ and # are cells in no region."""
    cells = product(range(len(grid)), range(len(grid[0])))
    model, stars = create_model(cell for cell in cells if grid[cell[0]][cell[1]] not in "@#")
    for group in group_variables(stars, get_row, get_column, lambda row, column: grid[row][column]):
        model.add(cp_model.LinearExpr.sum(group) == star_count)
    for block in iter_blocks(len(grid), len(grid[0])):
        model.add_at_most_one(stars[cell] for cell in block if cell in stars)
    return count_cpsat_solutions(model, 2)


def count_akari_cpsat(grid):
    """Return the number of solutions, up to 2. In `grid`, - is an open cell and a digit a clue."""
    cells = list(product(range(len(grid)), range(len(grid[0]))))
    model, bulbs = create_model((row, column) for row, column in cells if grid[row][column] == "-")
    # The cells of a segment between two walls share one list of variables.
    row_segments, column_segments = {}, {}
    for (row, column), bulb in bulbs.items():
        row_segments[row, column] = row_segments.get((row, column - 1), [])
        column_segments[row, column] = column_segments.get((row - 1, column), [])
        row_segments[row, column].append(bulb)
        column_segments[row, column].append(bulb)
    segments = (*row_segments.values(), *column_segments.values())
    for segment in {id(segment): segment for segment in segments}.values():
        model.add_at_most_one(segment)
    for row, column in cells:
        if (row, column) in bulbs:
            model.add_bool_or(row_segments[row, column] + column_segments[row, column])
        elif (clue := grid[row][column]).isdigit():
            neighbours = [
                (row - 1, column),
                (row + 1, column),
                (row, column - 1),
                (row, column + 1),
            ]
            model.add(sum(bulbs[cell] for cell in neighbours if cell in bulbs) == int(clue))
    return count_cpsat_solutions(model, 2)
