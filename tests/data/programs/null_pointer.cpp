// Bug: dereferences a null pointer if there is no solution.
#include <cstdio>
#include <cstdlib>

int n, column[32];

int *place_queen(int row) {
    if (row == n) return column;
    for (column[row] = 0; column[row] < n; column[row]++) {
        int r = 0;
        while (r < row && column[r] != column[row] && abs(column[r] - column[row]) != row - r) r++;
        if (r == row && place_queen(row + 1)) return column;
    }
    return nullptr;
}

int main() {
    if (scanf("%d", &n) != 1) return 1;
    volatile int *solution = place_queen(0);
    for (int r = 0; r < n; r++) printf("(%d, %d) ", r, solution[r]);
}
