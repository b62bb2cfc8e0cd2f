"""Checks an incremental solver's answers and cores, under random assumptions and constraints."""

from collections.abc import Collection, Sequence
from random import Random

import placewise as pw
from placewise.model.linear import normalize_linear, to_linear
from placewise.testing.bitmask_model import BitmaskModel, compile_constraint, to_mask
from placewise.testing.reference_solver import Assignment
from placewise.testing.violation import ContractViolation

ROUND_COUNT = 4
MAX_LITERALS = 4


def check_incremental_solver(
    solver: pw.IncrementalSolver,
    model: pw.Model,
    solutions: Sequence[Assignment],
    constraint_types: Collection[type],
) -> None:
    """Raise ContractViolation if `solver` is wrong about `model`, which has these `solutions`.

    Each round adds a constraint of `constraint_types`, and solves under new assumptions. The
    constraints are switched by selectors, except that of the third round.
    """
    rng, compiled = Random(model.size + len(solutions)), BitmaskModel((), model.definitions)
    masks = {solution: compiled.extend_mask(to_mask(solution)) for solution in solutions}
    remaining, allowed_by_assumption = set(solutions), dict[int, set[Assignment]]()

    def select_solutions(constraint: pw.Constraint) -> set[Assignment]:
        test = compile_constraint(constraint)
        return {solution for solution in remaining if test.holds(masks[solution])}

    selectors: list[int] = []
    for index in range(ROUND_COUNT):
        constraint = _draw_constraint(model, constraint_types, rng)
        if index == 2:
            solver.add_constraint(constraint)
            remaining = select_solutions(constraint)
        else:
            selector = solver.create_selector()
            if selector < model.variable_count or selector in selectors:
                raise ContractViolation(f"create_selector returned {selector}, which is not new")
            selectors.append(selector)
            solver.add_constraint(constraint, selector)
            allowed_by_assumption[selector] = select_solutions(constraint)
        # The last round assumes nothing, so that any effect of earlier assumptions shows.
        is_last = index == ROUND_COUNT - 1
        literals = [] if is_last else _draw_literals(model, rng)[:2]
        for literal in literals:
            allowed_by_assumption[literal] = select_solutions(pw.Limit([literal], 1, 1))
        assumptions = [] if is_last else selectors[rng.randint(0, index > 0) :] + literals
        allowed = {assumption: allowed_by_assumption[assumption] for assumption in assumptions}
        _check_solve(solver, remaining, allowed, f"call {index + 1} of solve, with {assumptions=},")


def _check_solve(
    solver: pw.IncrementalSolver,
    solutions: set[Assignment],
    allowed_by_assumption: dict[int, set[Assignment]],
    subject: str,
) -> None:
    expected = solutions.intersection(*allowed_by_assumption.values())
    if (answer := solver.solve(list(allowed_by_assumption))) is not None:
        if (solution := tuple(sorted(map(int, answer)))) not in expected:
            raise ContractViolation(f"{subject} gave {list(solution)}, which is no solution")
        return
    if expected:
        raise ContractViolation(f"{subject} missed a solution", min(expected))
    core = list(solver.get_core())
    if not allowed_by_assumption.keys() >= set(core):
        raise ContractViolation(f"{subject} gave the core {core}, which is not a subset")
    if remaining := solutions.intersection(*map(allowed_by_assumption.__getitem__, core)):
        raise ContractViolation(f"{subject} gave the satisfiable core {core}", min(remaining))


def _draw_literals(model: pw.Model, rng: Random) -> list[int]:
    count = min(rng.randint(1, MAX_LITERALS), model.variable_count)
    variables = rng.sample(range(model.variable_count), count)
    return [rng.choice([variable, ~variable]) for variable in variables]


def _draw_constraint(model: pw.Model, types: Collection[type], rng: Random) -> pw.Constraint:
    """Return a constraint in the form that the encoder gives."""
    literals = _draw_literals(model, rng)
    if issubclass(pw.Connectivity, tuple(types)) and rng.random() < 0.25:
        path = [(vertex - 1, vertex) for vertex in range(1, len(literals))]
        return pw.Connectivity(literals, path, "an added path")
    coefficients = [rng.randint(1, 3 if pw.Linear in types else 1) for _ in literals]
    lo, hi = sorted(rng.randint(0, sum(coefficients) + 1) for _ in range(2))
    constraint = normalize_linear(pw.Linear(literals, coefficients, lo, hi, "an added sum"))
    has_defined = any(pw.get_variable(literal) >= model.size for literal in constraint.literals)
    return to_linear(constraint) if has_defined else constraint
