"""Bug: searches half the first row and adds reflections, which repeats the middle column."""

from search import solve_queens

n = int(input())
for solution in solve_queens(n):
    if solution[0] <= (n - 1) // 2:
        print(*solution)
        print(*(n - 1 - column for column in solution))
