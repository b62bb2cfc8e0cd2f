"""Bug: creates the generator but never iterates over it."""

from search import solve_queens

solve_queens(int(input()))
