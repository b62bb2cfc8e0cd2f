"""Bug: stops after the first solution."""

from search import solve_queens

for solution in solve_queens(int(input())):
    print(*solution)
    break
