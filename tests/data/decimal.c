/* The shortcut for decimals against the C library. */
#include "data/decimal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/random.h"
#include "support/support.h"

TestSuite(decimal, .timeout = 120);

enum { TEXT = 80, TRIES = 40000 };

/* False if the shortcut declined. */
static bool agrees(const char text[TEXT]) {
    char *expected_end = NULL;
    double value = 0, expected = strtod(text, &expected_end);
    const char *end = sx_quick_decimal(text, '.', &value);
    if (end && (end != expected_end || value != expected || (value == 0 && signbit(value))))
        cr_assert_fail("%s read as %.17g", text, value);
    return end != NULL;
}

Test(decimal, takes_nearly_all_that_programs_write_and_rounds_as_strtod) {
    static const char *const formats[] = {"%.17g", "%.18e", "%.16g", "%.6f", "%.0f", "%.3E"};
    sx_random random = sx_random_start(1, SX_STREAM_FEATURES);
    size_t taken = 0;
    for (size_t i = 0; i < TRIES; i++) {
        char text[TEXT] = {0};
        double value = (sx_random_unit(&random) - 0.5) * pow(10, sx_random_below(&random, 9));
        snprintf(text, TEXT, formats[i % SX_COUNT(formats)], value);
        taken += agrees(text);
    }
    cr_assert_gt(taken, TRIES * 0.98);
}

Test(decimal, rounds_right_or_declines_halfway_between_two_doubles) {
    sx_random random = sx_random_start(2, SX_STREAM_FEATURES);
    size_t taken = 0;
    for (size_t i = 0; i < TRIES; i++) {
        char text[TEXT] = {0};
        double low = ldexp(1 + sx_random_unit(&random), (int)sx_random_below(&random, 90) - 30);
        long double halfway = ((long double)low + nextafter(low, INFINITY)) / 2;
        snprintf(text, TEXT, "%.*Le", 16 + (int)(i % 3), halfway);
        taken += agrees(text);
    }
    cr_assert(taken > TRIES / 4 && taken < TRIES);
}

Test(decimal, reads_no_more_and_no_less_than_strtod_from_any_characters) {
    static const char alphabet[] = "00123456789999..--+eE,/:\xb0";
    sx_random random = sx_random_start(3, SX_STREAM_FEATURES);
    size_t taken = 0;
    for (size_t i = 0; i < TRIES; i++) {
        char text[TEXT] = {0};
        for (size_t j = sx_random_below(&random, 24); j-- > 0;)
            text[j] = alphabet[sx_random_below(&random, i % 2 ? 15 : sizeof alphabet - 1)];
        taken += agrees(text);
    }
    cr_assert_gt(taken, TRIES / 4);
}
