class Solution:
    def solveNQueens(self, n: int) -> List[List[str]]:  # noqa: F821 - LeetCode supplies these
        return [
            ["." * column + "Q" + "." * (n - 1 - column) for column in solution]
            for solution in permutations(range(n))  # noqa: F821
            if len({column + row for row, column in enumerate(solution)}) == n
            and len({column - row for row, column in enumerate(solution)}) == n
        ]
