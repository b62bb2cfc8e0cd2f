/* The classic bitmask n-queens counter with mirror symmetry. Its time for 16 queens is 1 Y. */
#include <stdio.h>
#include <stdlib.h>

static unsigned all_columns;

static unsigned long long count_completions(
    unsigned columns, unsigned left_diagonals, unsigned right_diagonals
) {
    if (columns == all_columns) return 1;
    unsigned long long total = 0;
    unsigned candidates = all_columns & ~(columns | left_diagonals | right_diagonals);
    for (; candidates; candidates &= candidates - 1) {
        unsigned bit = candidates & -candidates;
        total += count_completions(
            columns | bit, (left_diagonals | bit) << 1, (right_diagonals | bit) >> 1
        );
    }
    return total;
}

int main(int argc, char **argv) {
    int n = argc > 1 ? atoi(argv[1]) : 16;
    unsigned long long total = 0;
    all_columns = (1u << n) - 1;
    for (int column = 0; column < (n + 1) / 2; column++) {
        unsigned bit = 1u << column;
        total += count_completions(bit, bit << 1, bit >> 1) * (2 * column + 1 == n ? 1 : 2);
    }
    printf("%llu\n", total);
}
