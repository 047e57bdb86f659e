#include "analysis/where.h"

#include "support/made_up_sweeps.h"
#include "support/support.h"

TestSuite(where, .timeout = 60);

/* The number of rows that are kept, or the message. */
static const char *outcome(sx_rows rows, const char *condition) {
    sx_results results = {rows, &(sx_results_file){.path = "", .rows = rows}, .file_count = 1};
    sx_error error;
    sx_status status = sx_results_where(&results, &condition, 1, &error);
    sx_arena_free(&results.arena);
    return status == SX_OK ? text_of("kept %zu.", results.rows.count)
                           : text_of("%s", error.message);
}

Test(where, conditions_choose_rows) {
    sx_rows all = made_up_rows(
        "a, b", "rows = 1k..100k x10\ndims = 4, 16\nseparation = 1, 2, 4\nC = 1, 2\n", NULL);
    const char *const cases[][2] = {{"rows=10k", "kept 24."},
                                    {"Rows >= 10000.0", "kept 48."},
                                    {"separation!=1,2", "kept 24."},
                                    {"algorithm=SMO", "kept 36."},
                                    {"C=2", "kept 54."},
                                    {"fit_s>0.01", "kept 12."},
                                    {"machine=a, b", "kept 72."},
                                    {"status=limit,converged", "kept 72."},
                                    {"dims", "as in dims=2"},
                                    {"dims=3", "dims is 4, 16"},
                                    {"C=3", "C is 1, 2"},
                                    {"fit_s<x", "one number"},
                                    {"test_accuracy<90", "write 0.9 or 90%"}};
    for (size_t i = 0; i < SX_COUNT(cases); i++)
        assert_contains(outcome(all, cases[i][0]), cases[i][1]);
}

Test(where, none_is_a_value_where_its_setting_applies) {
    sx_rows all = made_up_rows("m",
                               "algorithm = pla, smo\nclass_weight = none, balanced\nsustain = "
                               "none, 1\ncopies = none, all\n",
                               NULL);
    const char *const cases[][2] = {{"class_weight=balanced", "kept 8."},
                                    {"class_weight=none", "kept 8."},
                                    {"class_weight!=none", "kept 8."},
                                    {"sustain=1", "kept 6."},
                                    {"copies=none", "kept 6."}};
    for (size_t i = 0; i < SX_COUNT(cases); i++)
        cr_expect_str_eq(outcome(all, cases[i][0]), cases[i][1], "%s", cases[i][0]);
}

static void time_pla_exactly(sx_row *row) {
    if (sx_row_is(row, SX_SETTING_ALGORITHM, "pla"))
        row->fit_s = 2.7541e-6;
}

Test(where, a_measure_equals_what_a_table_shows) {
    sx_rows all = made_up_rows("m", "dims = 40\n", time_pla_exactly);
    cr_assert_str_eq(outcome(all, "fit_s=2.75 us"), "kept 1.");
    cr_assert_str_eq(outcome(all, "fit_s=2.7541e-6"), "kept 1.");
    assert_contains(outcome(all, "fit_s=2.76 us"), "no row meets it");
}
