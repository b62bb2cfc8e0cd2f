import ast
from pathlib import Path

import pytest

import placewise as pw
from placewise.testing.cases import RawConstraint, make_row_problem
from placewise_textbook import permutation
from support.oeis import A000170, A319284

ORDERED_BACKENDS = ["scan", "backtrack", "branch-and-bound"]
LEAST_COST = "branch-and-bound:order=least-cost"


@pytest.mark.parametrize("backend", ORDERED_BACKENDS)
def test_solutions_are_in_lexicographic_order(backend):
    solutions = list(pw.solutions(pw.puzzle("queens", 8), backend=backend))
    assert [column + 1 for _, column in solutions[0].cells] == [1, 5, 8, 6, 3, 7, 2, 4]
    assert solutions == sorted(solutions)


@pytest.mark.parametrize("backend", [*ORDERED_BACKENDS, "permutation", LEAST_COST])
@pytest.mark.parametrize("size", A319284)
def test_node_counts_match_oeis(backend, size):
    result = pw.Solver(backend).count(pw.puzzle("queens", size))
    assert result.answer == A000170[size]
    assert result.stats["nodes_by_depth"] == A319284[size]
    assert result.stats["nodes"] == sum(A319284[size])


def count_comparisons(columns):
    """Return the number of pairwise comparisons below the 8-queens node with these `columns`."""
    total, next_row = 0, len(columns)
    for candidate in range(8 if next_row < 8 else 0):
        attacks = [
            abs(candidate - column) in (0, next_row - row) for row, column in enumerate(columns)
        ]
        if any(attacks):
            total += attacks.index(True) + 1
        else:
            total += len(attacks) + count_comparisons([*columns, candidate])
    return total


def test_conflict_test_counts_of_eight_queens():
    def count_tests(backend):
        return pw.Solver(backend).count(pw.puzzle("queens", 8)).stats["tests"]

    internal_node_counts = A319284[8][:-1]
    assert count_tests("backtrack") == 8 * sum(internal_node_counts)
    assert count_tests("permutation") == sum(
        (8 - depth) * node_count for depth, node_count in enumerate(internal_node_counts)
    )
    assert count_tests("scan") == count_comparisons([])


def test_queue_beyond_memory_mb_stops_the_search(run_cli):
    status, stdout, stderr = run_cli("count queens 12 --backend branch-and-bound:memory_mb=1")
    assert (status, stdout) == (3, "")
    assert "exceeds memory_mb=1;" in stderr
    assert "least-cost" in stderr


def test_least_cost_order_finds_a_solution_with_a_small_queue():
    assert pw.solve(pw.puzzle("queens", 12), backend=f"{LEAST_COST}:memory_mb=1")


@pytest.mark.parametrize(("make_goal", "select_best"), [(pw.most, max), (pw.fewest, min)])
def test_objective_bound_prunes_the_tree(make_goal, select_best):
    weights = {(0, column): 2 + column * 7 % 5 for column in range(24)}
    triples = [tuple(range(start, start + 3)) for start in range(0, 24, 3)]
    rules = [RawConstraint(triple, 1, 1) for triple in triples]
    expected = sum(select_best(weights[0, column] for column in triple) for triple in triples)

    result = pw.Solver(LEAST_COST).optimum(make_row_problem(24, rules, make_goal(weights=weights)))

    assert result.answer == expected
    assert result.stats["nodes"] < 100  # of 9,841


@pytest.mark.parametrize("backend", ["scan", "backtrack"])
def test_depth_may_exceed_the_recursion_limit(backend):
    assert len(pw.solve(make_row_problem(1500), backend=backend)) == 1500


def test_permutation_module_imports_only_the_public_api_and_the_checker():
    statements = ast.parse(Path(permutation.__file__).read_text("utf-8")).body
    modules = {node.module for node in statements if isinstance(node, ast.ImportFrom)}
    expected = {"placewise.events", "placewise_textbook.extension_checker"}
    assert {name for name in modules if name.startswith("placewise")} == expected
