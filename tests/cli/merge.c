#include <unistd.h>

#include "support/made_up_rows.h"

TestSuite(cli_merge, .timeout = 120);

Test(cli_merge, shards_give_the_whole_and_a_copy_counts_once) {
    sx_row *one = made_up_row("seed=1", 1), *two = made_up_row("seed=2", 2);
    sx_row *elsewhere = made_up_row("seed=1", 3);
    elsewhere->experiment = "=another";
    results_file("0.csv", ROWS(one, two));
    results_file("1.csv", (sx_rows){0});
    results_file("2.csv", ROWS(two, elsewhere));
    cr_assert_eq(run("bench merge 0.csv 1.csv 2.csv --out all.csv").status, 0);
    cr_assert_str_eq(file_text(scratch_path("all.csv")),
                     file_text(results_file("whole.csv", ROWS(one, two, elsewhere))));
}

Test(cli_merge, rows_come_out_in_the_order_of_a_sweep) {
    const char *const cells[] = {
        "rows=20 threads=2",     "rows=20 threads=10", "rows=20 threads=all",
        "rows=20 algorithm=smo", "rows=100",           "rows=100 algorithm=smo"};
    const sx_row *r[SX_COUNT(cells)];
    for (size_t i = 0; i < SX_COUNT(cells); i++)
        r[i] = made_up_row(cells[i], 1);
    results_file("0.csv", ROWS(r[2], r[5]));
    results_file("1.csv", ROWS(r[1], r[4]));
    results_file("2.csv", ROWS(r[0], r[3]));
    cr_assert_str_eq(run("bench merge 0.csv 1.csv 2.csv --out -").out,
                     file_text(results_file("whole.csv", (sx_rows){r, SX_COUNT(r)})));
}

Test(cli_merge, two_results_for_one_cell_are_refused) {
    results_file("a.csv", ROWS(made_up_row("", 1)));
    results_file("again.csv", ROWS(made_up_row("", 2)));
    results_file("server.csv", ROWS(on_machine(made_up_row("", 1), "server")));
    command_result result = run("bench merge a.csv again.csv --out all.csv");
    cr_assert_eq(result.status, 2);
    assert_contains(result.err, "in a.csv and in again.csv, with different fit_s");
    assert_contains(run("bench merge a.csv server.csv --out all.csv").err, "different cpu");
    cr_assert_neq(access(scratch_path("all.csv"), F_OK), 0);
}

Test(cli_merge, added_columns_are_not_dropped_in_silence) {
    command_result result = run("bench merge '%s' --out all.csv",
                                source_path("tests/fixtures/results/pandas-de-rounded.csv"));
    cr_assert_eq(result.status, 0);
    assert_contains(result.err, "such as remark, are not copied");
}

Test(cli_merge, nothing_is_replaced_unasked_and_no_input_ever) {
    results_file("a.csv", ROWS(made_up_row("", 1)));
    const char *old = scratch_file("old.csv", "keep");
    cr_assert_eq(run("bench merge a.csv --out old.csv").status, 2);
    cr_assert_str_eq(file_text(old), "keep");
    cr_assert_eq(run("bench merge a.csv --out ./a.csv --force").status, 2);
    cr_assert_eq(run("bench merge a.csv").status, 2);
    cr_assert_eq(run("bench merge a.csv --out old.csv --force").status, 0);
    cr_assert_eq(rows_of(old).count, 1);
}
