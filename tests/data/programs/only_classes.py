"""Omits the rotations and reflections of earlier solutions."""

from search import solve_queens

n, seen = int(input()), set()
for solution in solve_queens(n):
    if solution not in seen:
        print(*solution)
    for _ in range(4):
        solution = tuple(n - 1 - solution.index(row) for row in range(n))
        seen |= {solution, solution[::-1]}
