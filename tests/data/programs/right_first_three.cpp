// Prints the first three solutions and then the total.
#include <cstdio>

int n, total, column[32];
bool taken[32], rising[64], falling[64];

void place(int row) {
    if (row == n) {
        if (++total > 3) return;
        for (int r = 0; r < n; r++) printf("%d ", column[r] + 1);
        printf("\n");
        return;
    }
    for (int c = 0; c < n; c++) {
        if (taken[c] || rising[row + c] || falling[row - c + n - 1]) continue;
        column[row] = c;
        taken[c] = rising[row + c] = falling[row - c + n - 1] = true;
        place(row + 1);
        taken[c] = rising[row + c] = falling[row - c + n - 1] = false;
    }
}

int main() {
    if (scanf("%d", &n) == 1) place(0);
    printf("%d\n", total);
}
