"""Bug: appends the working matrix without copying it, so backtracking erases each solution."""


def solve(n):
    board, solutions = [[0] * n for _ in range(n)], []

    def place_queen(row):
        if row == n:
            solutions.append(board)
            return
        for column in range(n):
            earlier_rows = ((row - index, board[index].index(1)) for index in range(row))
            if all(abs(other - column) not in (0, distance) for distance, other in earlier_rows):
                board[row][column] = 1
                place_queen(row + 1)
                board[row][column] = 0

    place_queen(0)
    return solutions
