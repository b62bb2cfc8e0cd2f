"""Backends for linear and global constraints, defined variables and assumptions; most are wrong."""

from dataclasses import replace

import placewise as pw
from placewise.testing.reference_solver import enumerate_model


class SolvesAlteredModel(pw.Backend):
    """Declares every constraint type, and solves the result of `alter_model` by brute force."""

    constraint_types = pw.ALL_CONSTRAINT_TYPES

    def alter_model(self, model):
        return model

    def solutions(self, search):
        return enumerate_or_decline(self.alter_model(search.model))


def enumerate_or_decline(model):
    if (solutions := enumerate_model(model)) is None:
        raise pw.Declined("the model is too large")
    return solutions


class IgnoresLinearConstraints(SolvesAlteredModel):
    name = "ignores-linear"

    def alter_model(self, model):
        return replace(model, linear_constraints=())


class RoundsCoefficients(SolvesAlteredModel):
    name = "float-coefficients"

    def alter_model(self, model):
        rounded = (
            linear._replace(coefficients=[int(float(value)) for value in linear.coefficients])
            for linear in model.linear_constraints
        )
        return replace(model, linear_constraints=tuple(rounded))


class DefinesInOneDirection(SolvesAlteredModel):
    """A defined variable implies its condition, but it may be false although that holds."""

    name = "one-way-definitions"

    def solutions(self, search):
        model = search.model
        conditions = [
            pw.Linear([~variable, *literals], [threshold, *coefficients], threshold, 2**60)
            for variable, literals, coefficients, threshold, *_ in model.definitions
        ]
        linear_constraints = (*model.linear_constraints, *conditions)
        relaxed = replace(model, size=model.variable_count, linear_constraints=linear_constraints)
        solutions = enumerate_or_decline(replace(relaxed, definitions=()))
        return {tuple(item for item in solution if item < model.size) for solution in solutions}


class YieldsDefinedVariables(SolvesAlteredModel):
    name = "yields-defined"

    def alter_model(self, model):
        return model.flattened

    def assess(self, search, task):
        if search.problem.goal:
            raise pw.Declined("it has no objective")
        return pw.Offer()


class IgnoresGlobalConstraints(SolvesAlteredModel):
    name = "ignores-global"

    def alter_model(self, model):
        return replace(model, global_constraints=())


class KnowsOnlyConnectivity(SolvesAlteredModel):
    name = "only-connectivity"

    def alter_model(self, model):
        return model.relax({pw.Limit, pw.Linear, pw.Definition, pw.Connectivity})


class CountsRelaxation(SolvesAlteredModel):
    """It enumerates correctly, but its `count` reads only `limits`."""

    name = "counts-relaxation"

    def count(self, search):
        return len(enumerate_or_decline(search.model.relax({pw.Limit})))


class ListSolver(pw.IncrementalSolver):
    """A correct incremental solver, which filters a list of all solutions."""

    def __init__(self, model):
        self.model, self.constraints, self.selector_count = model, [], 0
        self.solutions = enumerate_or_decline(model)

    def create_selector(self):
        self.selector_count += 1
        return self.model.variable_count + self.selector_count - 1

    def add_constraint(self, constraint, selector=None):
        self.constraints.append((constraint, selector))

    def solve(self, assumptions=()):
        self.assumptions = list(assumptions)
        literals = [item for item in assumptions if item < self.model.variable_count]
        active = [item for item, selector in self.constraints if selector in (None, *assumptions)]
        active += [pw.Limit([literal], 1, 1) for literal in literals]
        for solution in self.solutions:
            assignment = self.model.extend_assignment(solution)
            if all(constraint.holds(assignment) for constraint in active):
                return solution
        return None

    def get_core(self):
        return self.assumptions


class KeepsAssumptions(ListSolver):
    def solve(self, assumptions=()):
        return super().solve([*getattr(self, "assumptions", ()), *assumptions])


class IgnoresSelectors(ListSolver):
    def add_constraint(self, constraint, selector=None):
        super().add_constraint(constraint)


class TruncatesCore(ListSolver):
    def get_core(self):
        return self.assumptions[:1]


class IncrementalBackend(SolvesAlteredModel):
    name = "incremental"

    def __init__(self, solver_type):
        self.solver_type = solver_type

    def create_incremental_solver(self, search, model):
        return self.solver_type(model)


WRONG_EXTENDED_BACKENDS = [
    IgnoresLinearConstraints,
    RoundsCoefficients,
    DefinesInOneDirection,
    YieldsDefinedVariables,
    IgnoresGlobalConstraints,
    KnowsOnlyConnectivity,
    CountsRelaxation,
]
"""Those that declare a constraint type that they mishandle."""
