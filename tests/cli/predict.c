#include <string.h>

#include "support/training.h"

/* The score is height / 10 - 17, whatever the age. */
static void train_model(void) {
    scratch_file("t.csv",
                 "height,age,size\n150,1,small\n160,1,small\n180,1,t\xE4ll\n190,1,T\xE4LL\n");
    cr_assert_eq(run("bench train t.csv --C 100 --model m").status, 0);
}

TestSuite(cli_predict, .timeout = 120, .init = train_model);

Test(cli_predict, labels_keep_their_bytes_and_columns_match_by_name) {
    scratch_file("new.csv", "age;height\r\n200;100\r\n5;171,5\r\n");
    command_result result = run("bench predict m new.csv");
    cr_expect_eq(result.status, 0);
    cr_expect_str_eq(result.out, "small\nt\xE4ll\n");
    cr_expect_str_empty(result.err);
    cr_expect_str_eq(run("echo 171,0 | bench predict m -").out, "t\xE4ll\n");
    cr_expect_str_eq(run("gzip < m | bench predict - new.csv").out, result.out);
}

Test(cli_predict, accuracy_counts_the_rows_with_labels) {
    scratch_file("new.csv", "height,age,size\n100,1,small\n200,1,small\n200,1,\n");
    command_result result = run("bench predict m new.csv");
    cr_expect_str_eq(result.out, "small\nt\xE4ll\nt\xE4ll\n");
    assert_contains(result.err, "accuracy 50.00% (1 of 2 labelled rows)");
}

Test(cli_predict, scores_follow_a_tab_and_rows_never_shift) {
    scratch_file("new.csv", "height,age\n150,1\nNA,1\n200,1\n");
    command_result result = run("bench predict m new.csv");
    cr_expect_eq(result.status, 2);
    cr_expect_str_empty(result.out);
    result = run("bench predict m new.csv --missing drop --scores | "
                 "LC_ALL=C awk -F '\\t' '{ if (NF) printf \"%%s %%.3f\", $1, $2; print \"\" }'");
    cr_expect_str_eq(result.out, "small -2.000\n\nt\xE4ll 3.000\n");

    scratch_file("broken.csv", "x,y\n0,\"a\nb\"\n1,c\n");
    cr_expect_str_eq(
        run("bench train broken.csv --model b > /dev/null && bench predict b broken.csv").out,
        "a b\nc\n");
}

Test(cli_predict, many_rows_all_arrive) {
    command_result result = run("seq 30000 | sed 's/$/,1/' | bench predict m - | uniq -c | "
                                "awk '{ print $1 }' | tr '\\n' ' '");
    cr_expect(!strcmp(result.out, "170 29830 ") || !strcmp(result.out, "169 29831 "), "%s",
              result.out); /* 170 lies on the boundary */
}

Test(cli_predict, a_bad_model_or_output_is_reported) {
    const char *const cases[][2] = {
        {"head -c -9 m > cut; bench predict cut t.csv", "cut is truncated"},
        {"bench predict t.csv m", "t.csv is not a Separatrix model"},
        {"bench predict absent t.csv", "absent"},
        {"bench predict - - < m", "only one of MODEL and DATA"},
    };
    for (size_t i = 0; i < SX_COUNT(cases); i++) {
        command_result result = run("%s", cases[i][0]);
        cr_expect_eq(result.status, 2, "%s", cases[i][0]);
        assert_contains(result.err, cases[i][1]);
    }
    cr_expect_eq(run("bench predict m t.csv > /dev/full").status, 1);
}

/* The file was saved by the first release, and must open for ever. Its two support vectors are at
 * 0 and 1 once scaled, with alphas of 1, so the score is exp(-(x - 1)^2) - exp(-x^2). */
Test(cli_predict, a_version_1_model_still_opens) {
    scratch_file("new.csv", "length\n10\n20\n30\n");
    command_result result = run(
        "bench predict '%s' new.csv --scores | LC_ALL=C awk '{ printf \"%%s %%.6f,\", $1, $2 }'",
        source_path("tests/fixtures/models/two-rows.model"));
    cr_expect_str_eq(result.out, "no -0.632121,yes 0.632121,yes 0.349564,");
}

Test(cli_predict, a_row_of_empty_fields_gets_an_empty_line) {
    scratch_file("new.csv", "height,age\n150,1\n,\n150,1\n,\n,\n");
    cr_expect_str_eq(run("bench predict m new.csv").out, "small\n\nsmall\n");
}

Test(cli_predict, models_of_the_first_release_give_what_it_gave) {
    const char *const cases[][2] = {{"pla", "rows.libsvm"},  {"pocket", "table.csv"},
                                    {"linear", "table.csv"}, {"rbf", "table.csv"},
                                    {"poly", "rows.libsvm"}, {"simplified", "rows.libsvm"}};
    const char *rounded = "LC_ALL=C awk -F '\\t' '{ printf \"%s %.9g,\", $1, $2 }'";
    for (size_t i = 0; i < SX_COUNT(cases); i++) {
        const char *folder = source_path("tests/fixtures/models"), *name = cases[i][0];
        const char *then = run("%s '%s/%s.scores'", rounded, folder, name).out;
        cr_expect_gt(strlen(then), 20);
        cr_expect_str_eq(run("cd '%s' && bench predict %s.model %s --scores | %s", folder, name,
                             cases[i][1], rounded)
                             .out,
                         then);
    }
}

Test(cli_predict, many_classes_have_a_score_for_each_pair) {
    scratch_file("three.csv", "x,y\n0,low\n2,mid\n4,top\n");
    cr_assert_eq(run("bench train three.csv --scale none --C 100 --model three").status, 0);
    cr_expect_str_eq(run("echo 2.5 | bench predict three - --scores | "
                         "LC_ALL=C awk '{ printf \"%%s %%.2f %%.2f %%.2f\", $1, $2, $3, $4 }'")
                         .out,
                     "mid 1.50 0.25 -0.50");
    assert_contains(run("bench predict three three.csv").err, "(3 of 3)");
}

Test(cli_predict, a_model_remembers_that_it_stopped_at_a_limit) {
    cr_assert_eq(run("bench generate --out g.csv && bench train g.csv --kernel rbf --steps pairs "
                     "--max-steps 3 --model short")
                     .status,
                 0);
    assert_contains(run("grep -a '^stop ' short").out, "stop max_steps");
    assert_contains(run("bench predict short g.csv").err, "stopped without converging (max_steps)");
}
