// Counts with bit masks, for each size that it reads until a 0.
#include <cstdio>

long count_solutions(int full_mask, int columns, int left, int right) {
    if (columns == full_mask) return 1;
    long total = 0;
    for (int available = full_mask & ~(columns | left | right); available; available &= available - 1) {
        int bit = available & -available;
        total += count_solutions(full_mask, columns | bit, (left | bit) << 1, (right | bit) >> 1);
    }
    return total;
}

int main() {
    for (int n; scanf("%d", &n) == 1 && n;) printf("%ld\n", count_solutions((1 << n) - 1, 0, 0, 0));
}
