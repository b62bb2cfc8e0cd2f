// Bug: an off-by-one error also tries column n.
#include <cstdio>

int n, total, column[32];
bool used_column[32], used_rising[64], block[64], *used_falling = block + 1;

void place_queen(int row) {
    if (row == n) {
        for (int r = 0; r < n; r++) printf("%d ", column[r]);
        printf("\n");
        total++;
        return;
    }
    for (int c = 0; c <= n; c++) {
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
