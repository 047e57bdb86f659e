/* The formats of `summary` and `compare`. */
#include <jansson.h>
#include <string.h>

#include "support/made_up_rows.h"

TestSuite(cli_tables, .timeout = 120);

static const char awkward[] = "[a]*b|c_d&<i>e</i> $5 #1 100% ~^\\x{y} `z` \"q\" --";

static const char *output_of(const char *arguments) {
    command_result result = run("bench %s", arguments);
    cr_assert_eq(result.status, 0, "%s", result.err);
    return result.out;
}

static void write_results(void) {
    sx_row *capped = made_up_row("rows=200 algorithm=pocket", 0.0186506);
    capped->status = SX_ROW_LIMIT;
    results_file("a.csv", ROWS(made_up_row("rows=100", 2e-6), made_up_row("rows=200", 4e-6),
                               made_up_row("rows=100 algorithm=pocket", 1), capped,
                               made_up_row("rows=100 algorithm=smo", 3),
                               unfinished_row("rows=200 algorithm=smo", SX_ROW_TIMEOUT, NULL)));
    results_file("b.csv", ROWS(on_machine(made_up_row("rows=100", 1e-6), awkward)));
}

Test(cli_tables, a_setting_spreads_across_the_columns) {
    write_results();
    const char *text = squeezed(output_of("summary a.csv --across algorithm --show fit_s"));
    assert_contains(
        text, "rows pla pocket smo 100 2.00 us 1.00 s 3.00 s 200 4.00 us 18.7 ms* >1.00 min*");
    text = squeezed(output_of("summary a.csv --across rows --where algorithm=pla,pocket"));
    assert_contains(text, "rows=100 time rows=100 test rows=200 time rows=200 test pla 2.00 us");
    cr_assert_null(strstr(text, "smo"));
}

Test(cli_tables, a_setting_that_some_columns_lack_joins_the_headings) {
    results_file("a.csv", ROWS(made_up_row("", 1), made_up_row("algorithm=smo", 2),
                               made_up_row("algorithm=smo kernel=rbf", 3)));
    assert_contains(squeezed(output_of("summary a.csv --across algorithm --show fit_s")),
                    " pla smo linear smo rbf 1.00 s 2.00 s 3.00 s ");
}

Test(cli_tables, markdown_keeps_names_as_text) {
    write_results();
    const char *text = output_of("summary a.csv b.csv --across machine --show fit_s --where "
                                 "algorithm=pla --format markdown");
    assert_contains(
        squeezed(text),
        "| rows | laptop | \\[a\\]\\*b\\|c_d\\&\\<i\\>e\\</i\\> \\$5 \\#1 100% \\~^\\\\x{y} "
        "\\`z\\` \"q\" -- | | :-- | --: | --: | | 100 | 2.00 µs | 1.00 µs |");
    assert_contains(text, "\n\n| rows");
    cr_assert_null(strstr(output_of("compare a.csv b.csv --format markdown --details"), "<i>"));
}

Test(cli_tables, latex_keeps_names_as_text_and_sentences_as_comments) {
    write_results();
    output_of(
        "summary a.csv b.csv --across machine --show fit_s --where algorithm=pla --out t.tex");
    const char *text = file_text(scratch_path("t.tex"));
    assert_contains(squeezed(text),
                    "\\begin{tabular}{lrr} \\hline rows & laptop & {[}a]{*}b\\textbar{}c\\_d\\&"
                    "\\textless{}i\\textgreater{}e\\textless{}/i\\textgreater{} \\$5 \\#1 100\\% "
                    "\\textasciitilde{}\\textasciicircum{}\\textbackslash{}x\\{y\\} \\`{}z\\`{} "
                    "\\texttt{\"}q\\texttt{\"} -{}- \\\\ \\hline 100 & 2.00 $\\mu$s");
    cr_assert_str_empty(run("sed '/^\\\\begin/,/^\\\\end/d' t.tex | grep '^[^%%]'").out);
}

static json_t *parsed(const char *text) {
    json_error_t error;
    json_t *value = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    cr_assert_not_null(value, "%s", error.text);
    return value;
}

static json_t *member(json_t *root, const char *list, size_t index, const char *name) {
    return json_object_get(json_array_get(json_object_get(root, list), index), name);
}

Test(cli_tables, json_has_full_precision) {
    write_results();
    json_t *root = parsed(output_of("summary a.csv --best fit_s --format json"));
    cr_assert_eq(json_number_value(member(root, "groups", 3, "fit_s_mean")), 0.0186506);
    cr_assert_eq(json_number_value(member(root, "groups", 3, "rows")), 200);
    cr_assert(json_is_null(member(root, "groups", 5, "fit_s_mean")));
    cr_assert_eq(json_array_size(json_object_get(root, "winners")), 2);
    json_decref(root);
    root = parsed(output_of("compare a.csv b.csv --format json"));
    cr_assert_str_eq(json_string_value(member(root, "comparisons", 0, "other")), awkward);
    cr_assert_str_eq(json_string_value(member(root, "comparisons", 0, "verdict")), "faster");
    cr_assert_eq(json_number_value(member(root, "pairs", 0, "speedup")), 2);
    json_decref(root);
}

Test(cli_tables, the_ending_decides_and_failing_that_the_option) {
    write_results();
    const char *const cases[][3] = {{"--out t.MD", "t.MD", "| :-- |"},
                                    {"--out t.txt", "t.txt", "\n  rows  algorithm"},
                                    {"--out t.json", "t.json", "{\"groups\""},
                                    {"--out t.dat", "t.dat", ",fit_s_mean,"},
                                    {"--out t.csv --format latex", "t.csv", ",fit_s_mean,"},
                                    {"--out t --format latex", "t", "\\begin{tabular}"}};
    for (size_t i = 0; i < SX_COUNT(cases); i++) {
        output_of(text_of("summary a.csv %s", cases[i][0]));
        assert_contains(file_text(scratch_path(cases[i][1])), cases[i][2]);
    }
}

Test(cli_tables, json_has_each_algorithms_worst_cell_against_the_fastest_rival) {
    sx_row *sharp = made_up_row("rows=20 backend=peer", 2);
    sharp->test_accuracy = 0.875;
    results_file("a.csv", ROWS(made_up_row("rows=10", 1), made_up_row("rows=10 backend=blas", 8),
                               made_up_row("rows=20", 1), made_up_row("rows=20 backend=blas", 9),
                               sharp, made_up_row("algorithm=smo kernel=rbf", 1),
                               made_up_row("algorithm=smo kernel=rbf backend=blas", 5)));
    json_t *root = parsed(output_of("compare a.csv --by backend --format json"));
    cr_assert_float_eq(json_number_value(member(root, "algorithms", 0, "speedup")), 4, 1e-12);
    cr_assert_eq(json_number_value(member(root, "algorithms", 0, "worst")), 2);
    cr_assert_str_eq(json_string_value(member(root, "algorithms", 0, "worst_backend")), "peer");
    cr_assert_eq(json_number_value(member(root, "algorithms", 0, "least_accuracy_gain")), -0.125);
    cr_assert_str_eq(json_string_value(member(root, "algorithms", 1, "kernel")), "rbf");
    cr_assert_str_eq(json_string_value(member(root, "pairs", 0, "fastest_rival")), "yes");
    cr_assert(json_is_null(member(root, "pairs", 1, "fastest_rival")));
    json_decref(root);
}

Test(cli_tables, options_take_what_a_table_shows) {
    write_results();
    const char *const cases[][2] = {
        {"'fit_s<3 us'", "1 cell on"},       {"'fit_s=4µs'", "1 cell on"},
        {"'fit_s>20ms'", "2 cells on"},      {"test_accuracy=75%", "5 cells on"},
        {"'train_rows<0.1k'", "3 cells on"}, {"status=Limit", "1 cell on"}};
    for (size_t i = 0; i < SX_COUNT(cases); i++)
        assert_contains(output_of(text_of("summary a.csv --where %s", cases[i][0])), cases[i][1]);
    assert_contains(squeezed(output_of("summary a.csv --show test,Time")), "algorithm test time");
}
