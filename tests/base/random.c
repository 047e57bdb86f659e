#include "base/random.h"

#include "support/support.h"

TestSuite(random, .timeout = 60);

/* Random123's published answer for a zero counter and key. */
Test(random, is_philox) {
    sx_random random = sx_random_start(0, SX_STREAM_FEATURES);
    const uint32_t known[] = {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8};
    for (size_t i = 0; i < SX_COUNT(known); i++)
        cr_assert_eq(sx_random_next(&random), known[i]);
}

/* Plain scaling would give multiples of three half the time. */
Test(random, below_is_unbiased_for_a_large_bound) {
    sx_random random = sx_random_start(1, SX_STREAM_SOLVER);
    int multiples = 0;
    for (int i = 0; i < 9000; i++)
        multiples += sx_random_below(&random, 3U << 30) % 3 == 0;
    cr_assert(multiples > 2800 && multiples < 3200, "%d", multiples);
}

Test(random, every_permutation_is_as_likely) {
    sx_random random = sx_random_start(2, SX_STREAM_ORDER);
    int counts[3][3] = {{0}};
    for (int i = 0; i < 6000; i++) {
        uint32_t items[3];
        sx_random_permutation(&random, items, 3);
        counts[items[0]][items[1]]++;
    }
    for (int first = 0; first < 3; first++)
        for (int second = 0; second < 3; second++)
            cr_assert_float_eq(counts[first][second], first == second ? 0 : 1000, 120);
}
