"""Prints the correct total, but no solutions."""

from search import solve_queens

print(sum(1 for _ in solve_queens(int(input()))))
