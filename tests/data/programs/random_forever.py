"""Bug: shuffles until no queens attack, so it never ends if there is no solution."""

import random

random.seed(1)
n = int(input())
solution = list(range(n))
while any(len({solution[row] + slope * row for row in range(n)}) < n for slope in (1, -1)):
    random.shuffle(solution)
print(solution)
