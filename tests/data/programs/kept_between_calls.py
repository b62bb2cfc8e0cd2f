class Solution:
    solutions = []  # noqa: RUF012 - the bug: every instance shares this list

    def solveNQueens(self, n, columns=()):
        if len(columns) == n:
            rows = ["." * column + "Q" + "." * (n - 1 - column) for column in columns]
            self.solutions.append(rows)
        for column in range(n):
            earlier_rows = enumerate(reversed(columns), 1)
            if all(abs(other - column) not in (0, distance) for distance, other in earlier_rows):
                self.solveNQueens(n, (*columns, column))
        return self.solutions
