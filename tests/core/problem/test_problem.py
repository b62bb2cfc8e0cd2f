"""The objective bound and the encoding cache of a problem."""

import pickle
from dataclasses import replace

import placewise as pw


def test_objective_bound_leaves_the_goal_unchanged():
    problem = pw.puzzle("kings", 3, pieces="max")
    bounded = problem.with_objective_bound(4)
    assert bounded.goal == problem.goal
    assert bounded.model.objective_lower_bound == 4
    assert pickle.loads(pickle.dumps(bounded)) == bounded != problem
    assert bounded.with_objective_bound(None) == problem
    assert replace(bounded, goal=None).objective_lower_bound is None


def test_subclass_of_a_cacheable_rule_is_encoded_each_time():
    class VariableRule(pw.NoAttack):
        maximum = 0

        def encode(self, choices):
            return [pw.Limit(choices.of(), 0, self.maximum)]

    for VariableRule.maximum, expected in [(0, 1), (1, 5)]:
        problem = pw.Problem(pw.Board(2), pw.piece("king"), [VariableRule()])
        assert pw.count(problem, backend="scan") == expected


def test_title_counts_pieces_and_blockers():
    assert str(pw.puzzle("queens", 8, pieces=9, blockers=1)) == "9 queens and 1 blocker on 8x8"
