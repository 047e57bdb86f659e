#include "analysis/pair.h"

#include <math.h>

#include "support/made_up_rows.h"

TestSuite(pair, .timeout = 120);

static sx_pairing paired(sx_rows base, sx_rows other) {
    return sx_pair_rows(test_arena(), base, other);
}

static sx_pair only_pair(const sx_row *base, const sx_row *other) {
    sx_pairing pairing = paired(ROWS(base), ROWS(other));
    cr_assert_eq(pairing.pair_count, 1);
    return pairing.pairs[0];
}

Test(pair, rows_pair_by_cell_in_any_order) {
    sx_pairing pairing = paired(
        ROWS(made_up_row("rows=10", 4), made_up_row("rows=20", 6), made_up_row("rows=30", 1)),
        ROWS(made_up_row("rows=40", 1), made_up_row("rows=20 repeats=20", 2),
             made_up_row("rows=10", 8)));
    cr_assert(pairing.pair_count == 2 && pairing.left_out_count == 2);
    cr_assert_eq(pairing.pairs[0].speedup.value, 0.5);
    cr_assert_eq(pairing.pairs[1].speedup.value, 3);
    cr_assert(!pairing.left_out[0].other && !pairing.left_out[1].base);
}

Test(pair, a_cell_in_two_experiments_pairs_within_each) {
    sx_row *rows[4];
    for (size_t i = 0; i < 4; i++) {
        rows[i] = made_up_row("", i % 2 ? 1 : 10);
        rows[i]->experiment = i % 2 ? "odd" : "even";
    }
    sx_pairing pairing = paired(ROWS(rows[0], rows[1]), ROWS(rows[3], rows[2]));
    cr_assert_eq(pairing.pair_count, 2);
    cr_assert(pairing.pairs[0].other == rows[2] && pairing.pairs[1].other == rows[3]);
}

Test(pair, a_single_isa_or_thread_count_on_each_side_is_ignored) {
    sx_pairing pairing =
        paired(ROWS(made_up_row("", 1), made_up_row("backend=blas", 2),
                    made_up_row("backend=reference", 3)),
               ROWS(made_up_row("backend=reference", 3), made_up_row("backend=blas threads=1", 4),
                    made_up_row("isa=avx2 threads=1", 4)));
    cr_assert_eq(pairing.ignored, SX_ONLY(ISA) | SX_ONLY(THREADS));
    cr_assert(pairing.pair_count == 3 && pairing.left_out_count == 0);
    for (size_t i = 0; i < 3; i++)
        cr_assert_eq(pairing.pairs[i].speedup.value, 0.25 * (double)(1U << i));
}

Test(pair, several_thread_counts_must_match_unless_threads_do_not_apply) {
    sx_rows simd = ROWS(made_up_row("threads=1", 2), made_up_row("threads=2", 1));
    sx_pairing pairing = paired(ROWS(made_up_row("backend=blas threads=2", 4)), simd);
    cr_assert(pairing.pair_count == 1 && pairing.pairs[0].other == simd.at[1]);
    cr_assert_eq(paired(ROWS(made_up_row("backend=reference", 4)), simd).pair_count, 2);
}

Test(pair, a_file_is_known_by_its_content_wherever_it_lies) {
    sx_row *base = made_up_row("data=a.csv", 2), *other = made_up_row("data=/x/b.csv threads=1", 1);
    cr_assert_eq(only_pair(base, other).speedup.value, 2);
    other->data_hash = "h0";
    cr_assert_eq(paired(ROWS(base), ROWS(other)).pair_count, 0);
}

Test(pair, a_rounded_separation_does_not_part_equal_means) {
    sx_row *rounded = made_up_row("means=(-1,0)/(0,1) threads=1", 1);
    rounded->settings[SX_SETTING_SEPARATION] = "1.4142135623731";
    cr_assert_eq(only_pair(made_up_row("means=(-1,0)/(0,1)", 2), rounded).speedup.value, 2);
    cr_assert_eq(
        paired(ROWS(made_up_row("separation=3", 1)), ROWS(made_up_row("threads=1", 1))).pair_count,
        0);
}

static sx_verdict verdict_at(double lo, double hi) {
    return sx_verdict_of((sx_estimate){sqrt(lo * hi), lo, hi}, 0.1);
}

Test(pair, a_verdict_needs_the_whole_interval) {
    cr_assert_eq(verdict_at(1.11, 5), SX_FASTER);
    cr_assert_eq(verdict_at(1.09, 5), SX_UNSURE);
    cr_assert_eq(verdict_at(0.92, 1.09), SX_SAME);
    cr_assert_eq(verdict_at(0.5, 0.92), SX_UNSURE);
    cr_assert_eq(verdict_at(0.5, 0.9), SX_SLOWER);
    cr_assert_eq(verdict_at(NAN, NAN), SX_UNSURE);
}

Test(pair, a_time_out_gives_a_bound) {
    const sx_row *late = unfinished_row("time_limit=30", SX_ROW_TIMEOUT, NULL);
    sx_pair pair = only_pair(late, made_up_row("", 2));
    cr_assert(pair.bound == SX_AT_LEAST && pair.speedup.value == 15);
    cr_assert(sx_verdict_of(pair.speedup, 0.1) == SX_FASTER && pair.same_work == SX_WORK_UNKNOWN);
    pair = only_pair(made_up_row("", 3), late);
    cr_assert(pair.bound == SX_AT_MOST && sx_verdict_of(pair.speedup, 0.1) == SX_SLOWER);
    pair = only_pair(late, made_up_row("", 50)); /* under a higher limit */
    cr_assert_eq(sx_verdict_of(pair.speedup, 0.1), SX_UNSURE);
    cr_assert_eq(paired(ROWS(late), ROWS(late)).left_out_count, 1);
}

static sx_same_work work_after(const char *base, const char *other, double objective) {
    sx_row *changed = made_up_row(other, 1);
    changed->model_hash = "h0";
    changed->objective = objective;
    return only_pair(made_up_row(base, 1), changed).same_work;
}

Test(pair, same_work_is_bits_where_they_are_promised_and_else_the_objective) {
    cr_assert_eq(only_pair(made_up_row("", 1), made_up_row("backend=blas", 1)).same_work,
                 SX_WORK_SAME);
    cr_assert_eq(work_after("", "backend=blas", NAN), SX_WORK_DIFFERENT);
    cr_assert_eq(work_after("algorithm=smo", "algorithm=smo isa=avx2", -100), SX_WORK_DIFFERENT);
    cr_assert_eq(work_after("algorithm=smo", "algorithm=smo backend=blas", -100.01),
                 SX_WORK_TOLERANCE);
    cr_assert_eq(work_after("algorithm=smo", "algorithm=smo backend=blas", -95), SX_WORK_DIFFERENT);
    sx_row *other_data = made_up_row("", 1);
    other_data->data_hash = "h0";
    cr_assert_eq(only_pair(made_up_row("", 1), other_data).same_work, SX_WORK_DIFFERENT);
}

Test(pair, a_backend_without_steps_pairs_with_each_kind_of_them) {
    sx_rows simd =
        ROWS(made_up_row("algorithm=smo", 1), made_up_row("algorithm=smo steps=pairs", 2));
    cr_assert_eq(paired(ROWS(made_up_row("algorithm=smo backend=reference", 4)), simd).pair_count,
                 2);
}
