"""Checks that each rule's `violations` and `encode` accept the same assignments."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from random import Random

import placewise as pw
from placewise.problem.encoding import encode_rules
from placewise.problem.problem import OnePerCell
from placewise.testing.bitmask_model import BitmaskModel, to_mask, to_variables
from placewise.testing.global_checker import check_global_constraint
from placewise.testing.reference_solver import Assignment, compute_objective
from placewise.testing.violation import ContractViolation
from placewise.util.cancellation import never_cancel

MAX_EXHAUSTIVE_VARIABLES = 8
RANDOM_CHAIN_COUNT = 6
MAX_GLOBAL_CONSTRAINT_SOLUTIONS = 50


def check_encoding(problem: pw.Problem, solutions: Sequence[Assignment]) -> None:
    """Raise ContractViolation if the rules of `problem` and its model differ on an assignment.

    It tries `solutions`, which the model must allow, and random assignments, mostly near them.
    With at most MAX_EXHAUSTIVE_VARIABLES variables, it tries every assignment. It also checks each
    rule's `decompose`, and the clauses of each global constraint.
    """
    model = BitmaskModel.from_model(problem.model)
    checkers = [_RuleChecker(problem, rule) for rule in problem.rules]
    for chain in _generate_chains(problem, solutions):
        lasting_checkers: set[_RuleChecker] = set()
        for assignment in chain:
            candidate, true_mask = pw.Solution(problem, assignment), to_mask(assignment)
            # The rules assume that no two pieces share a cell.
            if not (violations := OnePerCell().violations(candidate)):
                _check_objective(problem, assignment)
                for checker in checkers:
                    violations += checker.check_candidate(candidate, true_mask, lasting_checkers)
            violated = model.find_violated(true_mask)
            name = type(violated.rule).__name__ if violated and violated.rule else "the problem"
            _check_agreement(name, next(iter(violations), None), violated, assignment)
    for solution in solutions:
        if violation := next(problem.violations(pw.Solution(problem, solution)), None):
            message = f"the model allows an assignment where {violation.message}"
            raise ContractViolation(message, solution)
    for constraint in problem.model.global_constraints:
        masks = map(to_mask, solutions[:: len(solutions) // MAX_GLOBAL_CONSTRAINT_SOLUTIONS + 1])
        check_global_constraint(constraint, map(to_variables, map(model.extend_mask, masks)))


class _RuleChecker:
    """Compares the `violations` of `rule` with its encoding and with that of its decomposition."""

    def __init__(self, problem: pw.Problem, rule: pw.Rule) -> None:
        self.rule, self.name = rule, type(rule).__name__
        self.encodings = {self.name: _compile_rules(problem, [rule])}
        if (parts := list(rule.decompose(problem))) != [rule]:
            bound_parts = replace(problem, rules=tuple(parts)).rules
            self.encodings[f"{self.name}.decompose"] = _compile_rules(problem, bound_parts)

    def check_candidate(
        self, candidate: pw.Solution, true_mask: int, lasting_checkers: set[_RuleChecker]
    ) -> list[pw.Violation]:
        """Return the violations. `lasting_checkers` had a lasting one earlier in the chain."""
        violations, assignment = list(self.rule.violations(candidate)), candidate.true_variables
        for name, encoding in self.encodings.items():
            violated = encoding.find_violated(true_mask)
            _check_agreement(name, next(iter(violations), None), violated, assignment)
        if self in lasting_checkers and not violations:
            message = f"{self.name} reports a lasting violation that more pieces remove"
            raise ContractViolation(message, assignment)
        if any(violation.lasting for violation in violations):
            lasting_checkers.add(self)
        return violations


def _compile_rules(problem: pw.Problem, rules: Iterable[pw.Rule]) -> BitmaskModel:
    return BitmaskModel(*encode_rules(rules, problem.choices, never_cancel))


def _check_objective(problem: pw.Problem, assignment: Assignment) -> None:
    actual = problem.model.compute_objective(assignment)
    if actual != (expected := compute_objective(problem, assignment)):
        message = f"the model's objective value is {actual}, but the goal's is {expected}"
        raise ContractViolation(message, assignment)


def _check_agreement(
    name: str, violation: pw.Violation | None, violated: pw.Constraint | None, assignment: pw.Picks
) -> None:
    if violation and not violated:
        message = f"the encoding of {name} allows an assignment where {violation.message}"
        raise ContractViolation(message, assignment)
    if violated and not violation:
        message = f"{name} accepts an assignment that the constraint {violated.label!r} forbids"
        raise ContractViolation(message, assignment)


def _generate_chains(
    problem: pw.Problem, solutions: Sequence[Assignment]
) -> Iterator[list[Assignment]]:
    """Yield lists of assignments that each add one true variable to the previous one.

    Most of the random chains build up a solution and then go beyond it.
    """
    variables, rng = range(len(problem.choices)), Random(0)
    if len(variables) <= MAX_EXHAUSTIVE_VARIABLES:
        for size in range(len(variables) + 1):
            yield from ([assignment] for assignment in combinations(variables, size))
    for index in range(RANDOM_CHAIN_COUNT):
        target = list(rng.choice(solutions)) if solutions and index % 3 else []
        rng.shuffle(target)
        prefix = target[index % 2 :]  # every second chain omits one piece of the solution
        order = _remove_overlaps(problem, prefix + rng.sample(variables, len(variables)))
        max_size = min(len(order), len(target) + 2 if target else 12)
        yield [tuple(sorted(order[:size])) for size in range(max_size + 1)]


def _remove_overlaps(problem: pw.Problem, variables: list[int]) -> list[int]:
    disjoint_variables, covered_cells = [], set[pw.Cell]()
    for variable in variables:
        if covered_cells.isdisjoint(cells := problem.choices[variable].cells):
            disjoint_variables.append(variable)
            covered_cells.update(cells)
    return disjoint_variables
