#include <string.h>

#include "support/made_up_rows.h"

TestSuite(cli_summary, .timeout = 120);

static sx_row *scored(const char *settings, double seconds, double accuracy) {
    sx_row *row = made_up_row(text_of("algorithm=smo folds=2 %s", settings), seconds);
    row->test_accuracy = accuracy;
    row->test_rows = 10000;
    return row;
}

static const char *summary(const char *arguments) {
    command_result result = run("bench summary %s", arguments);
    cr_assert_eq(result.status, 0, "%s", result.err);
    return squeezed(result.out);
}

static void write_folds(void) {
    results_file("a.csv", ROWS(scored("C=1 fold=1", 1, 0.7), scored("C=1 fold=2", 3, 0.8),
                               scored("C=10 fold=1", 4, 0.8), scored("C=10 fold=2", 4, 0.9),
                               scored("C=100 fold=1", 9, 1.0),
                               unfinished_row("algorithm=smo folds=2 C=100 fold=2", SX_ROW_TIMEOUT,
                                              "over 60 s")));
}

Test(cli_summary, folds_become_a_mean_and_standard_error) {
    write_folds();
    const char *text = summary("a.csv --out means.csv");
    assert_contains(text, "1 2.00 s +-50% 87.5% 75.0% +-5.0 12 ");
    assert_contains(text, "100 >34.5 s 87.5% 100.0% 12 1 timeout");
    assert_contains(text, "1 timeout: over 60 s");
    const char *table = file_text(scratch_path("means.csv"));
    assert_contains(table, ",cells,converged,limit,timeout,skipped,failed,");
    assert_contains(table, ",fit_s_mean,fit_s_se,");
    assert_contains(table, ",2,2,0,0,0,0,320,0,10000,0,,,,,2,1,");
}

Test(cli_summary, best_knows_the_direction_and_passes_over_incomplete_folds) {
    write_folds();
    assert_contains(summary("a.csv --best test_accuracy"),
                    "Best test_accuracy: C = 10, with 85.0%");
    assert_contains(summary("a.csv --best test-accuracy"), "1 incomplete left out");
    assert_contains(summary("a.csv --best fit_s"),
                    "No clear best fit_s: C = 1, with 2.00 s +-50%, is within noise of C = 10");
    assert_contains(summary("a.csv --brief"), "Best test_accuracy: C = 10,");
}

Test(cli_summary, each_data_set_has_its_own_winner) {
    results_file("a.csv",
                 ROWS(scored("dims=2 C=1 fold=1", 1, 0.7), scored("dims=2 C=2 fold=1", 1, 0.6),
                      scored("dims=9 C=1 fold=1", 1, 0.8), scored("dims=9 C=2 fold=1", 1, 0.9)));
    const char *text = summary("a.csv --best test_accuracy");
    assert_contains(text, "at dims = 2: C = 1, with 70.0%");
    assert_contains(text, "at dims = 9: C = 2, with 90.0%");
}

Test(cli_summary, data_sets_are_not_rivals) {
    results_file("a.csv", ROWS(scored("dims=2 fold=1", 1, 0.5), scored("dims=9 fold=1", 1, 0.9)));
    assert_contains(summary("a.csv --best test_accuracy"), "No best test_accuracy: only the data");
}

Test(cli_summary, a_column_that_cannot_win_is_refused) {
    write_folds();
    const char *const cases[][2] = {
        {"--best accuracy", "did you mean"},      {"--best C", "one of fit_s"},
        {"--best epochs", "empty in every row"},  {"--across seed", "not averaged over"},
        {"--across gamma", "empty in every row"}, {"--show cpu", "not measured"},
        {"--out a.csv --force", "a.csv"}};
    for (size_t i = 0; i < SX_COUNT(cases); i++) {
        command_result result = run("bench summary a.csv %s", cases[i][0]);
        cr_assert(result.status == 2 && !*result.out, "%s", cases[i][0]);
        assert_contains(result.err, cases[i][1]);
    }
}

Test(cli_summary, machines_are_never_pooled_even_under_one_name) {
    sx_row *namesake = made_up_row("seed=3", 9);
    namesake->cpu = "another";
    results_file("a.csv", ROWS(made_up_row("seed=1", 1),
                               on_machine(made_up_row("seed=2", 5), "server"), namesake));
    const char *text = summary("a.csv");
    assert_contains(text, " 1.00 s 87.5%");
    assert_contains(text, " 5.00 s 87.5%");
    assert_contains(text, " 9.00 s 87.5%");
}

Test(cli_summary, a_second_run_adds_samples_and_does_not_shrink_the_error) {
    write_folds();
    const char *text = summary("a.csv a.csv");
    assert_contains(text, "75.0% +-5.0");
    assert_contains(text, "(6 rows) added their samples");
}

Test(cli_summary, cells_that_rounding_made_alike_are_not_averaged) {
    const char *path = results_file("a.csv", ROWS(made_up_row("algorithm=smo C=0.001", 1),
                                                  made_up_row("algorithm=smo C=0.002", 1)));
    scratch_file("b.csv",
                 replaced(replaced(file_text(path), ",0.001,", ",0.00,"), ",0.002,", ",0.00,"));
    command_result result = run("bench summary b.csv");
    cr_assert_eq(result.status, 2);
    assert_contains(result.err, "rounded or removed");
}

static size_t count_lines_within_80(const char *text) {
    size_t lines = 0;
    for (; *text; lines++, text += strcspn(text, "\n") + 1)
        cr_assert_leq(strcspn(text, "\n"), 80, "%.200s", text);
    return lines;
}

Test(cli_summary, a_big_sweep_fits_the_screen) {
    enum { COUNT = 2 * 20 * 3 * 3 * 2 };
    const sx_row *rows[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        size_t size = i / 18 % 20 + 1;
        bool pocket = i >= COUNT / 2;
        rows[i] = made_up_row(
            text_of("algorithm=%s rows=%zu separation=%zu.0123456789 rate=%zu seed=%zu",
                    pocket ? "pocket" : "pla", 100 * size, i / 6 % 3, i / 2 % 3 + 1, i % 2),
            (double)size * (pocket ? 2 : 1) * (i % 2 ? 1.25 : 0.8) / 1000);
    }
    results_file("a.csv", (sx_rows){rows, COUNT});
    const char *brief = run("bench summary a.csv --brief").out;
    cr_assert_leq(count_lines_within_80(brief), 40);
    assert_contains(squeezed(brief), "rows 2000 20.0 ms 75.0% 40.0 ms 75.0%");
    cr_assert_geq(count_lines_within_80(run("bench summary a.csv").out), COUNT / 2);
}

Test(cli_summary, the_brief_spends_no_line_on_what_was_skipped) {
    const sx_row *rows[100];
    for (size_t i = 0; i < SX_COUNT(rows); i++) {
        const char *settings = text_of("threads=%zu", i + 1);
        rows[i] = i < 2 ? made_up_row(settings, 1) : unfinished_row(settings, SX_ROW_SKIPPED, NULL);
    }
    results_file("a.csv", (sx_rows){rows, SX_COUNT(rows)});
    assert_contains(summary("a.csv --brief"), " 2 1.00 s 87.5% 75.0% 12 100 cells on");
}

Test(cli_summary, a_terminal_obeys_no_name) {
    sx_row *row = on_machine(made_up_row("", 1), "\033[2Jx");
    row->experiment = row->warnings = "\033]0;title\007";
    results_file("a.csv", ROWS(row));
    cr_assert_null(strpbrk(summary("a.csv"), "\033\007"));
}

Test(cli_summary, two_versions_of_a_data_file_get_a_line_each) {
    scratch_file("d.csv", "x,y\n1,a\n2,a\n5,b\n6,b\n");
    const char *sweep = "bench sweep --data d.csv --algorithm pla --test-fraction 0 --repeats 1";
    cr_assert_eq(run("%s --out a.csv && echo 3,b >> d.csv && %s --out b.csv", sweep, sweep).status,
                 0);
    const char *text = summary("a.csv b.csv");
    assert_contains(text, "d.csv (version 1) ");
    assert_contains(text, "d.csv (version 2) ");
}

Test(cli_summary, weighted_classes_are_judged_by_balanced_accuracy) {
    sx_row *rows[] = {scored("fold=1", 1, 0.9), scored("fold=1 class_weight=balanced", 1, 0.8)};
    for (size_t i = 0; i < SX_COUNT(rows); i++) {
        rows[i]->test_balanced_accuracy = i ? 0.79 : 0.6;
        rows[i]->test_auc = 0.8766;
        rows[i]->classes = 26;
        rows[i]->nonzeros = 32;
    }
    results_file("a.csv", ROWS(rows[0], rows[1]));
    const char *text = summary("a.csv --brief");
    assert_contains(text, "; 26 classes, 5% non-zero)");
    assert_contains(text, "test balanced updates none 1.00 s 87.5% 90.0% 60.0% 12");
    assert_contains(text, "Best test_balanced_accuracy: class_weight = balanced, with 79.0%");
    assert_contains(summary("a.csv --show test_auc"), "AUC none 0.877");
}

Test(cli_summary, the_brief_keeps_kernels_apart) {
    const sx_row *rows[90];
    for (size_t i = 0; i < SX_COUNT(rows); i++) {
        const char *const families[] = {"pla", "smo", "smo kernel=rbf"};
        rows[i] = made_up_row(text_of("rows=%zu algorithm=%s", 100 + i / 3, families[i % 3]),
                              (double)(1 + i % 3));
    }
    results_file("a.csv", (sx_rows){rows, SX_COUNT(rows)});
    assert_contains(summary("a.csv --brief"),
                    "pla test smo linear test smo rbf test 100 1.00 s 75.0% 2.00 s 75.0% 3.00 s");
}

Test(cli_summary, nearly_all_is_not_shown_as_all) {
    results_file("a.csv", ROWS(scored("C=1 fold=1", 1, 0.9996), scored("C=2 fold=1", 1, 1)));
    const char *text = summary("a.csv --show test_accuracy");
    assert_contains(text, " 1 99.96% 2 100.0% ");
}

Test(cli_summary, wide_characters_keep_their_columns_in_line) {
    results_file("a.csv", ROWS(scored("data=日本.csv", 1, 1), scored("data=abcd.csv C=2", 1, 1)));
    const char *text = run("bench summary a.csv --show fit_s").out;
    assert_contains(text, "  日本.csv  1.00 s\n  abcd.csv  1.00 s\n");
    assert_contains(text, "  data        time\n");
}
