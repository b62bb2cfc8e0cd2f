"""Correct: prints one solution as a matrix, or reports that there is none."""

from search import solve_queens

n = int(input())
solution = next(solve_queens(n), None)
if solution is None:
    print("Solution does not exist")
else:
    for column in solution:
        print([int(index == column) for index in range(n)])
