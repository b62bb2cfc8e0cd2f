// Prompts, prints each row's column from 1, and ends with a total.
#include <cstdio>
#include <cstdlib>

int n, column[32], total;

void place_queen(int row) {
    if (row > n) {
        printf("Solution %d:", ++total);
        for (int r = 1; r <= n; r++) printf("%3d", column[r]);
        printf("\n");
        return;
    }
    for (column[row] = 1; column[row] <= n; column[row]++) {
        int r = 1;
        while (r < row && column[r] != column[row] && abs(column[r] - column[row]) != row - r) r++;
        if (r == row) place_queen(row + 1);
    }
}

int main() {
    printf("How many queens (1-20)? ");
    if (scanf("%d", &n) != 1) return 1;
    place_queen(1);
    printf("%d queens have %d solutions.\n", n, total);
}
