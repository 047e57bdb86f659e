#include "results/statistics.h"

#include <math.h>

#include "analysis/pair.h"
#include "base/random.h"
#include "support/made_up_rows.h"

TestSuite(statistics, .timeout = 120);

static double counting[20000];

static sx_estimate median_of_counting(size_t count) {
    for (size_t i = 0; i < count; i++)
        counting[i] = (double)i + 1;
    return sx_median(counting, count);
}

/* The ranks are those of the sign test's tables. */
Test(statistics, the_medians_interval_takes_the_published_ranks) {
    const size_t ranks[][2] = {{6, 1}, {8, 1}, {9, 2}, {11, 2}, {12, 3}, {20, 6}, {100, 40}};
    for (size_t i = 0; i < SX_COUNT(ranks); i++) {
        double count = (double)ranks[i][0], rank = (double)ranks[i][1];
        sx_estimate median = median_of_counting(ranks[i][0]);
        cr_assert_eq(median.value, (count + 1) / 2);
        cr_assert_eq(median.lo, rank, "%g values", count);
        cr_assert_eq(median.hi, count + 1 - rank);
    }
    cr_assert_float_eq(median_of_counting(20000).lo, 10000 - 1.96 * sqrt(20000) / 2, 1);
}

Test(statistics, five_values_have_no_interval_and_none_no_median) {
    cr_assert_eq(median_of_counting(5).value, 3);
    cr_assert(isnan(median_of_counting(5).lo) && isnan(median_of_counting(1).hi));
    cr_assert(isnan(median_of_counting(0).value));
}

Test(statistics, a_tally_gives_mean_and_standard_error_far_from_zero) {
    const double values[] = {2, 4, 4, NAN, 4, 5, 5, 7, 9};
    sx_tally tally = {0};
    cr_assert(isnan(sx_tally_mean(&tally)) && isnan(sx_tally_error(&tally)));
    for (size_t i = 0; i < SX_COUNT(values); i++)
        sx_tally_add(&tally, 1e9 + values[i]);
    cr_assert_float_eq(sx_tally_mean(&tally), 1e9 + 5, 1e-6);
    cr_assert_float_eq(sx_tally_error(&tally), sqrt(32.0 / 7 / 8), 1e-6);
}

static double normal(sx_random *random) {
    return sqrt(-2 * log(1 - sx_random_unit(random))) * cos(2 * M_PI * sx_random_unit(random));
}

/* Times on a shared machine: each wobbles, some are hit by other work, and all of one run's share a
 * small bias that they cannot show. */
typedef struct {
    double wobble, hit_share, bias;
} noise;

static sx_samples draw(sx_random *random, noise level, double seconds, size_t count) {
    double *values = SX_NEW(test_arena(), double, count);
    seconds *= exp(level.bias * normal(random));
    for (size_t i = 0; i < count; i++) {
        bool hit = sx_random_unit(random) < level.hit_share;
        values[i] =
            seconds * exp(level.wobble * normal(random)) * (hit ? 1 + sx_random_unit(random) : 1);
    }
    return (sx_samples){values, count};
}

/* The critical values of U are from the Mann-Whitney tables, two-sided at 5%. The normal
 * approximation may err by one rank on the safe side, as it does for 6 against 9 (10). */
Test(statistics, the_speedups_interval_is_the_rank_tests) {
    const size_t cases[][3] = {{4, 4, 0}, {5, 5, 2}, {9, 9, 17}, {6, 9, 9}, {20, 20, 127}};
    sx_random random = sx_random_start(1, SX_STREAM_SCHEDULE);
    for (size_t c = 0; c < SX_COUNT(cases); c++) {
        sx_samples a = draw(&random, (noise){0.2, 0, 0}, 3, cases[c][0]);
        sx_samples b = draw(&random, (noise){0.2, 0, 0}, 1, cases[c][1]);
        size_t count = a.count * b.count;
        for (size_t i = 0; i < count; i++)
            counting[i] = a.values[i / b.count] / b.values[i % b.count];
        sx_sort(counting, count);
        sx_estimate speedup = sx_speedup(a, b, test_arena());
        cr_assert_float_eq(speedup.lo, counting[cases[c][2]], 1e-12);
        cr_assert_float_eq(speedup.hi, counting[count - 1 - cases[c][2]], 1e-12);
    }
}

enum { TRIALS = 2000 };

Test(statistics, the_interval_holds_the_truth_95_times_in_100_for_any_counts) {
    const size_t counts[][2] = {{1, 2}, {2, 2}, {3, 3}, {1, 9}, {4, 4}, {9, 9}, {70, 9}};
    sx_random random = sx_random_start(2, SX_STREAM_SCHEDULE);
    for (size_t c = 0; c < SX_COUNT(counts); c++) {
        size_t held = 0;
        for (size_t trial = 0; trial < TRIALS; trial++) {
            sx_samples a = draw(&random, (noise){0.1, 0, 0}, 2, counts[c][0]);
            sx_samples b = draw(&random, (noise){0.1, 0, 0}, 1, counts[c][1]);
            sx_estimate speedup = sx_speedup(a, b, test_arena());
            cr_assert(speedup.lo <= speedup.value && speedup.value <= speedup.hi);
            held += speedup.lo <= 2 && 2 <= speedup.hi;
        }
        cr_assert(held >= 0.935 * TRIALS && held <= 0.985 * TRIALS, "%zu against %zu: held %zu",
                  counts[c][0], counts[c][1], held);
    }
}

Test(statistics, one_sample_each_gives_a_ratio_and_no_interval) {
    sx_estimate speedup =
        sx_speedup((sx_samples){(double[]){6}, 1}, (sx_samples){(double[]){2}, 1}, test_arena());
    cr_assert(speedup.value == 3 && isnan(speedup.lo) && isnan(speedup.hi));
}

static double share_called(sx_verdict verdict, noise level, double slowdown) {
    sx_random random = sx_random_start(3, SX_STREAM_SCHEDULE);
    size_t called = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        sx_samples a = draw(&random, level, 1, 9), b = draw(&random, level, slowdown, 9);
        sx_pair pair = {.speedup = sx_speedup(a, b, test_arena())};
        called += sx_verdict_of(pair.speedup, SX_DEFAULT_THRESHOLD) == verdict;
    }
    return (double)called / TRIALS;
}

Test(statistics, noise_is_not_called_a_difference_and_a_slowdown_by_half_is) {
    const noise quiet = {0.015, 0.03, 0.01}, busy = {0.06, 0.1, 0.03}, wild = {0.3, 0.3, 0.05};
    const noise levels[] = {quiet, busy, wild};
    for (size_t i = 0; i < SX_COUNT(levels); i++)
        cr_assert_leq(share_called(SX_FASTER, levels[i], 1) + share_called(SX_SLOWER, levels[i], 1),
                      0.02);
    cr_assert_geq(share_called(SX_SLOWER, quiet, 1.5), 0.98);
    cr_assert_geq(share_called(SX_SLOWER, busy, 1.5), 0.90);
    cr_assert_leq(share_called(SX_UNSURE, quiet, 1), 0.10);
    cr_assert_leq(share_called(SX_SAME, wild, 1.5), 0.001);
}
