#include "results/write.h"

#include <math.h>
#include <string.h>

#include "results/pack.h"
#include "support/made_up_rows.h"

TestSuite(results_write, .timeout = 120);

/* Something else in every column. */
static sx_row *full_row(void) {
    sx_row *row = made_up_row("algorithm=smo kernel=poly coef0=-1.5 means=(-5,0)/(0,5)", 1.0 / 3);
    for (size_t i = 0; i < sx_column_count(); i++) {
        sx_column column = sx_column_at(i);
        if (column.type == SX_COLUMN_TEXT)
            *sx_text_slot(row, column) = text_of("\"%s\", caf\xC3\xA9;\nmore", column.name);
        else if (sx_column_holds_number(column) && isnan(sx_held_number(row, column)))
            *sx_number_slot(row, column) = (double)i / 7;
    }
    row->status = SX_ROW_LIMIT;
    cr_assert(sx_row_set_times(row, SX_TIME_FIT, row->fit_samples_s));
    return row;
}

static void assert_same_row(const sx_row *a, const sx_row *b) {
    for (size_t i = 0; i < sx_column_count(); i++)
        cr_assert(sx_rows_agree(a, b, sx_column_at(i)), "%s", sx_column_at(i).name);
}

Test(results_write, rows_read_back_exactly_and_write_the_same_bytes_again) {
    sx_rows rows = ROWS(full_row(), unfinished_row("rows=1M", SX_ROW_TIMEOUT, "over 60 s"));
    const char *path = results_file("a.csv", rows);
    sx_rows read = rows_of(path);
    cr_assert_eq(read.count, 2);
    assert_same_row(read.at[0], rows.at[0]);
    assert_same_row(read.at[1], rows.at[1]);
    cr_assert_str_eq(file_text(results_file("b.csv", read)), file_text(path));
}

Test(results_write, no_text_becomes_a_formula_and_all_reads_back) {
    const char *const cases[][2] = {
        {"=1+1", ",'=1+1,"},     {"+SUM(A1)", ",'+SUM(A1),"}, {"-2+3", ",'-2+3,"},
        {"@cmd", ",'@cmd,"},     {" =1", ",' =1,"},           {"'=1", ",''=1,"},
        {"a;=1", ",\"a;'=1\","}, {"a\n=1", ",\"a\n'=1\","},   {"=A(1,2)", ",\"'=A(1,2)\","},
        {"-1", ",-1,"},          {"'quoted'", ",'quoted',"},  {"a=b", ",a=b,"},
        {"NA", ",NA,"}};
    for (size_t i = 0; i < SX_COUNT(cases); i++) {
        sx_row *row = made_up_row("", 1);
        row->experiment = row->machine = cases[i][0];
        const char *path = results_file("a.csv", ROWS(row));
        assert_contains(file_text(path), text_of("\n1%s", cases[i][1]));
        cr_assert_str_eq(rows_of(path).at[0]->machine, cases[i][0]);
    }
}

Test(results_write, a_label_is_guarded_too) {
    sx_row *row = made_up_row("data=a.csv positive==1+1 negative=-1", 1);
    const char *path = results_file("a.csv", ROWS(row));
    assert_contains(file_text(path), ",'=1+1,-1,");
    cr_assert_str_eq(rows_of(path).at[0]->settings[SX_SETTING_POSITIVE], "=1+1");
}

Test(results_write, bytes_that_are_not_utf8_are_replaced) {
    sx_row *row = on_machine(made_up_row("", 1), "caf\xE9");
    assert_contains(file_text(results_file("a.csv", ROWS(row))), ",caf\xEF\xBF\xBD,");
    json_t *object = sx_row_json(row);
    cr_assert_str_eq(json_string_value(json_object_get(object, "machine")), "caf\xEF\xBF\xBD");
    json_decref(object);
}

Test(results_write, json_has_every_column_with_its_type) {
    json_t *object = sx_row_json(made_up_row("algorithm=smo C=0.6 data=a.csv positive=1", 0.25));
    cr_assert_eq(json_object_size(object), sx_column_count());
    cr_assert_eq(json_real_value(json_object_get(object, "C")), 0.6);
    cr_assert_eq(json_integer_value(json_object_get(object, "updates")), 12);
    cr_assert_eq(json_real_value(json_object_get(object, "fit_s")), 0.25);
    cr_assert_eq(json_array_size(json_object_get(object, "fit_samples_s")), 9);
    cr_assert_str_eq(json_string_value(json_object_get(object, "positive")), "1");
    cr_assert_str_eq(json_string_value(json_object_get(object, "threads")), "auto");
    cr_assert_str_eq(json_string_value(json_object_get(object, "status")), "converged");
    cr_assert(json_is_null(json_object_get(object, "epochs")));
    json_decref(object);
}

Test(results_write, a_packed_row_unpacks_whole_but_for_its_samples) {
    sx_row *row = full_row();
    row->fit_samples_s = (sx_samples){0};
    size_t size = sx_row_pack(row, NULL, 0);
    char *bytes = SX_NEW(test_arena(), char, size);
    cr_assert_eq(sx_row_pack(row, bytes, size), size);
    sx_row copy = sx_row_empty();
    sx_row_unpack(&copy, bytes);
    assert_same_row(&copy, row);
}

Test(results_write, the_manual_lists_the_columns_as_the_program_has_them) {
    const char *table = "";
    for (size_t i = 0; i < sx_column_count(); i++) {
        sx_column column = sx_column_at(i);
        if (column.type != SX_COLUMN_SETTING)
            table = text_of("%s| `%s` | %s | %s |\n", table, column.name,
                            sx_column_type_name(column.type), column.meaning);
    }
    const char *page = file_text(source_path("docs/results.md"));
    cr_assert_not_null(strstr(page, text_of("|---|\n%s\n", table)), "the table should be\n%s",
                       table);
}
