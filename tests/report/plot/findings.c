#include "report/plot/page/findings.h"

#include "support/made_up_sweeps.h"
#include "support/support.h"

TestSuite(plot_findings, .timeout = 60);

/* At 100 rows PLA takes 400 ns, Pocket 1200 and SMO 100; at 10k, 40 us, 120 and 1000. */
#define TWO_SIZES "rows = 100, 10k\ndims = 4\n"

static const char *findings_of(sx_rows rows) {
    sx_study study = sx_study_of(test_arena(), rows, NULL);
    sx_notes findings = sx_findings_of(&study);
    const char *text = "";
    for (size_t i = 0; i < findings.count; i++)
        text = text_of("%s%s\n", text, findings.text[i]);
    return text;
}

Test(plot_findings, one_cell) {
    cr_assert_str_eq(
        findings_of(made_up_rows("m", "algorithm = pla\n", NULL)),
        "PLA fits in 800 ns.\nThe test accuracy is 80% for PLA.\nThe cell converged.\n");
}

Test(plot_findings, algorithms_are_ranked_on_one_backend) {
    const char *text =
        findings_of(made_up_rows("m", TWO_SIZES "backend = reference, simd\n", NULL));
    assert_contains(text, "With simd: PLA is the fastest");
    assert_contains(text, "1 of the 2 data sets");
    assert_contains(text, "SMO takes 2.5× as long and Pocket 3×.");
    assert_contains(text, "90% for SMO, 85% for Pocket and 80% for PLA.");
    assert_contains(
        text, "Compared with reference, by the geometric mean, simd is 10× as fast (6 cells)");
    assert_contains(text, "the same, bit for bit");
}

static void time_out_large_smo(sx_row *row) {
    if (row->fit_s > 500e-6)
        time_out(row);
}

Test(plot_findings, a_time_out_takes_its_data_set_out_of_the_ranking) {
    const char *text = findings_of(made_up_rows("m", TWO_SIZES, time_out_large_smo));
    assert_contains(
        text, "SMO is the fastest on the one data set that all algorithms finished, at 100 ns");
    assert_contains(text, "Of the 6 cells, 5 converged and 1 timed out.");
}

static void unplug_and_spoil(sx_row *row) {
    row->fit_s *= 4;
    row->power = "battery";
    if (sx_row_is(row, SX_SETTING_ALGORITHM, "pla"))
        row->model_hash = "h0000000000000003";
}

Test(plot_findings, a_slower_machine_a_battery_and_other_work_are_all_said) {
    const char *text = findings_of(both(made_up_rows("server", TWO_SIZES, NULL),
                                        made_up_rows("laptop", TWO_SIZES, unplug_and_spoil)));
    assert_contains(
        text, "Compared with server, by the geometric mean, laptop takes 4× as long (6 cells)");
    assert_contains(text, "The models differ in 2 comparisons");
    assert_contains(text, "laptop ran 6 cells on battery");
}
