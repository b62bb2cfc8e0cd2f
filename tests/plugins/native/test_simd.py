"""The `simd` backend, against published counts and other backends."""

import pickle
from random import Random

import pytest

import placewise as pw
from placewise_native.queens_instance import QueensInstance
from placewise_native.simd.split import SimdSplit
from support.oeis import A000170
from support.queens import INSTRUCTION_SETS, count_by_unit, run_with_instruction_set

COUNT_AND_LIST_SCRIPT = """
import json, placewise as pw
from placewise_native.vector_ops import INSTRUCTION_SET
counts = [pw.count(pw.puzzle("queens", n), backend="simd") for n in range(14)]
solutions = pw.solutions(pw.puzzle("queens", 10, blocked="a1,c5"), backend="simd")
print(json.dumps([INSTRUCTION_SET, counts, [solution.true_variables for solution in solutions]]))
"""


def test_counts_match_a000170():
    assert [pw.count(pw.puzzle("queens", n), backend="simd") for n in range(17)] == A000170[:17]


@pytest.mark.parametrize("instruction_set", INSTRUCTION_SETS)
def test_results_do_not_depend_on_instruction_set(instruction_set):
    actual = run_with_instruction_set(instruction_set, COUNT_AND_LIST_SCRIPT)

    problem = pw.puzzle("queens", 10, blocked="a1,c5")
    expected = [solution.true_variables for solution in pw.solutions(problem, backend="simd")]
    assert actual == [instruction_set, A000170[:14], expected]
    assert len(expected) == pw.count(problem, backend="permutation")


@pytest.mark.parametrize("n", [17, 25, 31, 32])
def test_large_completion_problems_match_cp_sat(n):
    given = Random(n).sample(pw.solve(pw.puzzle("queens", n), backend="cp-sat").cells, n - 13)
    problem = pw.puzzle("queens", n, given=given)

    solutions = sorted(pw.solutions(problem, backend="simd"))

    assert solutions == sorted(pw.solutions(problem, backend="cp-sat"))
    assert pw.count(problem, backend="simd") == len(solutions) > 0


def test_enumeration_with_32_open_rows_matches_cp_sat():
    cells = [(row, column) for row in range(32) for column in range(32)]
    solution = set(pw.solve(pw.puzzle("queens", 32), backend="cp-sat").cells)
    problem = pw.puzzle("queens", 32, blocked=set(Random(1).sample(cells, 860)) - solution)

    solutions = sorted(pw.solutions(problem, backend="simd"))

    assert solutions == sorted(pw.solutions(problem, backend="cp-sat")) != []


def test_solution_order_does_not_depend_on_jobs():
    problem = pw.puzzle("queens", 15, blocked="a1")
    assert len(SimdSplit(QueensInstance.from_problem(problem), allow_symmetry=False)) > 1

    def hash_solutions(jobs):
        solutions = pw.solutions(problem, 400_000, backend="simd", jobs=jobs)
        return hash(tuple(hash(tuple(solution.true_variables)) for solution in solutions))

    assert hash_solutions(jobs=1) == hash_solutions(jobs=3)


@pytest.mark.parametrize("allow_symmetry", [True, False])
def test_units_of_unpickled_split_sum_to_count(allow_symmetry):
    split = SimdSplit(QueensInstance.from_problem(pw.puzzle("queens", 16)), allow_symmetry)

    unpickled = pickle.loads(pickle.dumps(split))

    assert len(unpickled) == len(split) > 1
    assert sum(count_by_unit(unpickled)) == A000170[16]


def test_queens_is_recognised_by_structure_and_other_rules_are_declined():
    problem = pw.Problem(pw.Board(8), pw.piece("rook+bishop"), [pw.PerRow(1), pw.NoAttack()])

    assert pw.count(problem, backend="simd") == 92
    with pytest.raises(pw.Declined, match="Among"):
        pw.count(problem.with_rules(pw.Among(1, cells="a1,b1")), backend="simd")
