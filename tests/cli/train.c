#include <string.h>

#include "support/training.h"

/* Classes that part at height 170, by a gap from 160 to 180. */
static void write_table(void) {
    scratch_file("t.csv", "height,size\n150,small\n160,small\n175,\n180,tall\n190,tall\n155,\n");
}

TestSuite(cli_train, .timeout = 120, .init = write_table);

static void expect_refusal(const char *options, int status, const char *message) {
    command_result result = run("bench train %s", options);
    cr_expect_eq(result.status, status, "%s gave %d", options, result.status);
    assert_contains(result.err, message);
}

Test(cli_train, the_summary_says_what_was_read_and_found) {
    command_result result = run("bench train t.csv --C 100");
    cr_assert_eq(result.status, 0, "%s", result.err);
    cr_expect_str_empty(result.err);
    const char *const parts[] = {"6 rows: 4 to train on",
                                 "2 rows without a label",
                                 "1 feature, scaled to 0..1",
                                 "column 2 (size): positive tall (2 rows), negative small (2 rows)",
                                 "2 support vectors: rows 2, 4",
                                 "100.00% (4 of 4)",
                                 "always answering small gets 50.00%",
                                 "tall where 0.1 * height - 17 > 0"};
    for (size_t i = 0; i < SX_COUNT(parts); i++)
        assert_contains(result.out, parts[i]);
}

Test(cli_train, the_confusion_matrix_is_of_the_test_rows) {
    scratch_file("u.csv", "height,size\n200,tall\n100,tall\n101,tall\n102,small\n103,small\n"
                          "104,small\n");
    assert_contains(run("bench train t.csv --C 100 --test u.csv | tr -s ' '").out,
                    "(test rows)\n 1 2 really tall\n 0 3 really small\n");
}

Test(cli_train, a_boundary_far_from_the_origin_keeps_its_digits) {
    scratch_file("far.csv", "t,y\n1700000001,0\n1700000003,1\n");
    assert_contains(run("bench train far.csv --C 100").out, "1 * t - 1700000002 > 0");
}

Test(cli_train, json_agrees_with_a_sweeps_row) {
    train_json("t.csv --algorithm pocket");
    cr_expect_str_eq(trained_text("label"), "size");
    cr_expect_str_eq(trained_text("positive"), "tall");
    cr_expect_gt(trained_number("fit_s"), 0);
    const char *rows = run("bench sweep --data t.csv --algorithm pocket --test-fraction 0 "
                           "--repeats 1 --quiet --out r.csv && cat r.csv")
                           .out;
    assert_contains(rows, trained_text("cell"));
    assert_contains(rows, trained_text("data_hash"));
    const char *model_hash = trained_text("model_hash");
    assert_contains(rows, model_hash);
    train_json("- --algorithm pocket < t.csv");
    cr_expect_str_eq(trained_text("model_hash"), model_hash);
}

Test(cli_train, a_trace_counts_rows_as_the_file_does) {
    scratch_file("p.csv", "x,y\n5,\n1,1\n-1,0\n");
    assert_contains(
        run("bench train p.csv --algorithm pla --order cyclic --scale none --trace | tr -s ' '")
            .out,
        "update row mistakes b w1\n 1 2 1 1 1\n 2 3 0 0 2\n\n");
    assert_contains(run("bench train p.csv --algorithm smo-simplified --scale none --trace "
                        "| tr -s ' '")
                        .out,
                    " step i j alpha_i alpha_j b1 b2 b\n 1 2 3 0.5 0.5 0 0 0\n\n");
    train_json("p.csv --trace");
    cr_expect_str_eq(trained_text("backend"), "reference");
}

Test(cli_train, standard_output_carries_one_thing) {
    command_result result = run("bench train t.csv --C 100 --predictions -");
    cr_expect_str_eq(result.out, "tall\nsmall\n");
    assert_contains(result.err, "Accuracy");
    expect_refusal("t.csv --predictions - --json", 2, "only one of");
}

Test(cli_train, no_file_is_replaced_unasked) {
    const char *kept = scratch_file("kept", "mine");
    expect_refusal("t.csv --model kept", 2, "--force");
    expect_refusal("t.csv --model new --predictions kept", 2, "--force");
    expect_refusal("t.csv --predictions ./t.csv --force", 2, "also an input");
    expect_refusal("t.csv --test kept --model kept --force", 2, "also an input");
    expect_refusal("t.csv --model new --predictions ./new --force", 2, "two outputs");
    expect_refusal("t.csv --model kept/new", 1, "cannot write");
    expect_refusal("t.csv --predictions /dev/full", 1, "cannot write");
    cr_expect_str_eq(file_text(kept), "mine");
    cr_expect_str_eq(run("ls | grep -e new -e partial").out, "");
    cr_expect_eq(run("bench train t.csv --C 100 --predictions kept --force").status, 0);
    cr_expect_str_eq(file_text(kept), "tall\nsmall\n");
}

Test(cli_train, files_read_beside_the_data_are_inputs_too) {
    cr_assert_eq(run("mkdir d; : > d/0_a.png; : > images-idx3-ubyte; : > labels-idx1-ubyte").status,
                 0);
    expect_refusal("d --plot d/0_a.png --force", 2, "also an input");
    expect_refusal("images-idx3-ubyte --model labels-idx1-ubyte --force", 2, "also an input");
}

#define ENDLESS "gaussian --algorithm pla --max-epochs none --model m"

Test(cli_train, a_fit_that_is_stopped_writes_nothing) {
    command_result result = run("bench train " ENDLESS " --time-limit 0.02 --json");
    cr_expect_eq(result.status, 1);
    assert_contains(result.out, "\"timeout\"");
    /* The first line of the trace shows that the fit has begun. */
    result = run("mkfifo lines; bench train " ENDLESS " --trace > lines & "
                 "{ read -r _; kill -INT $!; cat > /dev/null; } < lines; wait $!");
    cr_expect_eq(result.status, 130);
    assert_contains(result.err, "interrupted");
    cr_expect_neq(run("ls m*").status, 0);
}

Test(cli_train, names_cannot_drive_a_terminal) {
    scratch_file("odd.csv", "\"\033[2Jx\",y\n0,\"a\033]0;\"\n1,b\xFF\n");
    const char *out = run("bench train odd.csv").out;
    assert_contains(out, "[2Jx");
    cr_expect(!strchr(out, '\033') && !strchr(out, '\xFF'));
    train_json("odd.csv");
    cr_expect_str_eq(trained_text("positive"), "b\xEF\xBF\xBD");
}

Test(cli_train, settings_that_cannot_work_are_named) {
    expect_refusal("t.csv --C 1,10", 2, "4 training rows cannot make 5 folds");
    expect_refusal("t.csv --tolerance 0.1,0.01", 2, "only a sweep takes lists");
    expect_refusal("t.csv --backend mine", 2, "simd, blas or reference");
    expect_refusal("t.csv --gamma 2", 0, "gamma has no effect");
    expect_refusal("t.csv --plot p.gif", 2, "svg");
    expect_refusal("t.csv --threads 60000", 2, "--threads 60000: ");
    expect_refusal("", 2, "name the data");
}

Test(cli_train, plot_draws_a_file) {
    cr_assert_eq(run("bench train gaussian --algorithm pocket --plot p.svg").status, 0);
    assert_contains(file_text(scratch_path("p.svg")), "</svg>");
}

Test(cli_train, many_classes_get_a_matrix_or_their_commonest_mistakes) {
    scratch_file("three.csv", "x,y\n0,low\n2,mid\n4,top\n");
    scratch_file("new.csv", "x,y\n0,low\n2,low\n2,mid\n0,top\n");
    const char *out = run("bench train three.csv --C 100 --test new.csv | tr -s ' '").out;
    assert_contains(out, "3 binary fits, of each pair of classes");
    assert_contains(out, " 50.00% (1 of 2) low\n 100.00% (1 of 1) mid\n 0.00% (0 of 1) top\n");
    assert_contains(out, " a b c\n 1 1 0 a = low\n 0 1 0 b = mid\n 1 0 0 c = top\n");
    train_json("three.csv --C 100 --test new.csv");
    cr_expect(trained_number("classes") == 3 && trained_number("test_confusion.2.0") == 1);
    cr_expect_eq(trained_number("test_balanced_accuracy"), 0.5);
    cr_expect_str_eq(trained_text("fits.2.negative"), "mid");
    expect_refusal("three.csv --trace", 2, "--positive");

    out = run("seq 30 | sed 's/.*/&,k&/;p;p' > wide.csv; printf '7,k9\\n9,k9\\n' > one.csv\n"
              "bench train wide.csv --header no --scale none --C 100 --test one.csv")
              .out;
    assert_contains(out, "(1 of 2)  k9: taken for k7 (1)");
}

Test(cli_train, a_rare_class_puts_balanced_accuracy_first) {
    cr_assert_eq(run("(seq 40 | sed 's/$/,no/'; echo 38.5,yes; echo 39.5,yes) > rare.csv").status,
                 0);
    const char *out = run("bench train rare.csv").out;
    assert_contains(out, "Balanced   training  50.00%");
    assert_contains(out, "--class-weight balanced");
    cr_expect_lt(strstr(out, "Balanced"), strstr(out, "Accuracy"));
    cr_expect_null(strstr(run("bench train t.csv").out, "Balanced"));

    train_json("rare.csv --class-weight balanced");
    cr_expect_eq(trained_number("train_confusion.true_positive"), 2);
    const char *hash = trained_text("model_hash");
    train_json("rare.csv --class-weight 'YES:10.5 no:0.525'");
    cr_expect_str_eq(trained_text("model_hash"), hash);
    expect_refusal("rare.csv --class-weight maybe:2", 2, "the classes are no, yes");
    train_json("rare.csv --class-weight balanced --C 1,10 --folds 2");
    cr_expect_str_eq(trained_text("cross_validation.measure"), "balanced_accuracy");
}

/* Only the middle gamma can part the rings: one is nearly linear, and one knows only its own rows.
 */
Test(cli_train, lists_are_cross_validated_and_the_winner_is_fitted_to_all_rows) {
    const char *data = "circles --rows 200 --separation 4 --kernel rbf";
    train_json("%s --C 1,0.001 --gamma 1e6,1e-9,0.5", data);
    cr_expect(trained_number("C") == 1 && trained_number("gamma") == 0.5);
    cr_expect(trained_number("cross_validation.folds") == 5 && trained_number("train_rows") == 200);
    cr_expect_gt(trained_number("cross_validation.score"), 0.9);
    cr_expect_lt(trained_number("cross_validation.grid.0.score"), 0.6, "held-out rows leaked");
    const char *hash = trained_text("model_hash");
    train_json("%s --C 1 --gamma 0.5", data);
    cr_expect_str_eq(trained_text("model_hash"), hash);

    const char *out = run("bench train %s --C 1,0.001 --gamma 1e6,1e-9,0.5 --folds 3", data).out;
    assert_contains(out, "3-fold cross-validation, the best of 6");
    assert_contains(out, "C = 1 is on the edge of the grid: a larger value");
    cr_expect_null(strstr(out, "gamma = 0.5 is on the edge"));
    assert_contains(run("bench train gaussian --algorithm pla --folds 4").out, "in 4-fold");
}

/* The first release wrote the row, with the default gamma of its day. */
Test(cli_train, an_old_row_replays_with_its_own_gamma) {
    const char *fixtures = source_path("tests/fixtures/models");
    command_result replayed =
        run("cp '%s/table.csv' . && bench sweep --sweep '%s/rbf-row.csv' --out - | tail -n 1",
            fixtures, fixtures);
    assert_contains(replayed.out, ",-3.6278");
    train_json("table.csv --positive cat --missing drop --kernel rbf");
    cr_expect_gt(trained_number("objective"), -3.1, "the default is still auto");
}
