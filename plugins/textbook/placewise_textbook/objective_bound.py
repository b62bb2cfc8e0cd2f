"""An upper bound on the objective value of every solution that extends a partial assignment."""

from collections import defaultdict

import placewise as pw
from placewise_textbook.search_tree import PartialAssignment


class ObjectiveBound:
    """The objective value so far, plus the maximum gain, minus the minimum cost.

    Gains come from variables of positive weight, and costs from those of negative weight.
    """

    def __init__(self, model: pw.Model) -> None:
        self.model, self.weights = model, model.weights or ()
        # The variables of positive weight, heaviest first, are partitioned by their tightest
        # constraint (None if they have none), which allows only some of them to be true.
        self.variables_by_constraint: dict[int | None, list[int]] = defaultdict(list)
        for variable, weight in sorted(enumerate(self.weights), key=lambda pair: -pair[1]):
            if weight > 0:
                index = min(model.limits_of[variable], key=self._get_true_fraction, default=None)
                self.variables_by_constraint[index].append(variable)

    def evaluate(self, assignment: PartialAssignment) -> int:
        """Return the upper bound for `assignment`, or 0 if the model has no objective."""
        if not self.weights:
            return 0
        objective = self.model.compute_objective(assignment.get_true_variables())
        return objective + self._compute_max_gain(assignment) - self._compute_min_cost(assignment)

    def _get_true_fraction(self, index: int) -> float:
        """Return the largest fraction of the constraint's literals that may be true."""
        constraint = self.model.limits[index]
        return constraint.hi / len(constraint.literals)

    def _compute_max_gain(self, assignment: PartialAssignment) -> int:
        gain = 0
        for index, variables in self.variables_by_constraint.items():
            candidates = [
                variable
                for variable in variables
                if assignment.is_unassigned(variable) and assignment.can_assign(variable)
            ]
            if index is not None:
                slack = assignment.constraints[index].hi - assignment.count_true_literals(index)
                del candidates[slack:]
            gain += self.model.compute_objective(candidates)
        return gain

    def _compute_min_cost(self, assignment: PartialAssignment) -> int:
        """Sum the cheapest ways to meet lower bounds that share no unassigned variable."""
        total_cost, used_variables = 0, set[int]()
        for index in assignment.required_constraints:
            constraint = assignment.constraints[index]
            if (deficit := constraint.lo - assignment.count_true_literals(index)) > 0:
                literals = list(filter(assignment.is_unassigned, constraint.literals))
                variables = list(map(pw.get_variable, literals))
                if used_variables.isdisjoint(variables):
                    used_variables.update(variables)
                    total_cost += sum(sorted(map(self._get_cost, literals))[:deficit])
        return total_cost

    def _get_cost(self, literal: int) -> int:
        return max(-self.weights[literal], 0) if literal >= 0 else 0
