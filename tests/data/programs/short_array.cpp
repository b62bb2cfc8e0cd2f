// Bug: used_rising holds the 19 diagonals of n = 10. The next one overflows into used_falling.
// The arrays share one block, so the overflow is the same with every compiler.
#include <cstdio>

int n, total, column[32];
bool block[128], *used_column = block, *used_rising = block + 32, *used_falling = used_rising + 19;

void place_queen(int row) {
    if (row == n) {
        for (int r = 0; r < n; r++) printf("%d ", column[r]);
        printf("\n");
        total++;
        return;
    }
    for (int c = 0; c < n; c++) {
        if (used_column[c] || used_rising[row + c] || used_falling[row - c + n - 1]) continue;
        column[row] = c;
        used_column[c] = used_rising[row + c] = used_falling[row - c + n - 1] = true;
        place_queen(row + 1);
        used_column[c] = used_rising[row + c] = used_falling[row - c + n - 1] = false;
    }
}

int main() {
    if (scanf("%d", &n) == 1) place_queen(0);
    printf("%d\n", total);
}
