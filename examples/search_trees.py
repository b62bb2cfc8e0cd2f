"""How much of the search space each textbook algorithm visits, beside n^n and n!."""

from math import factorial

import placewise as pw

BACKENDS = ("scan", "backtrack", "permutation")
HEADERS = ("n", "n^n", "n!", "nodes", *(f"{name} tests" for name in BACKENDS), "solutions")


def print_row(row):
    print(*(f"{cell:>{max(len(header), 10)}}" for cell, header in zip(row, HEADERS, strict=True)))


print_row(HEADERS)
for n in range(4, 10):
    results = [pw.Solver(name).count(pw.puzzle("queens", n)) for name in BACKENDS]
    test_counts = [result.stats["tests"] for result in results]
    print_row((n, n**n, factorial(n), results[0].stats["nodes"], *test_counts, results[0].answer))
