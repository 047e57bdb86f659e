#include <math.h>
#include <string.h>

#include "results/replay.h"
#include "support/made_up_rows.h"

TestSuite(results_read, .timeout = 120);

static const char *fixture(const char *name) {
    return source_path(text_of("tests/fixtures/results/%s", name));
}

Test(results_read, format_1_still_opens) {
    sx_rows rows = rows_of(fixture("format-1.csv"));
    cr_assert_eq(rows.count, 6);
    const sx_row *row = rows.at[2];
    cr_assert_str_eq(row->settings[SX_SETTING_ALGORITHM], "smo");
    cr_assert_str_eq(row->settings[SX_SETTING_MEANS], "(-1,0)/(0,1)");
    cr_assert_str_eq(row->settings[SX_SETTING_C], "0.6");
    cr_assert_null(row->settings[SX_SETTING_RATE]);
    cr_assert_eq(row->status, SX_ROW_CONVERGED);
    cr_assert_eq(row->fit_samples_s.count, 9);
    cr_assert_eq(row->train_rows, 320);
    cr_assert(isnan(row->epochs));
}

/* The fixture as these programs saved it again. */
Test(results_read, what_pandas_r_and_spreadsheets_save_gives_the_same_rows) {
    const char *const names[] = {"pandas.csv", "pandas-de-rounded.csv", "r.csv", "gnumeric.csv"};
    const sx_column kept[] = {SX_COLUMN(cell),       SX_COLUMN(status),    SX_COLUMN(fit_s),
                              SX_COLUMN(fit_lo_s),   SX_COLUMN(data_hash), SX_COLUMN(model_hash),
                              SX_COLUMN(note),       SX_COLUMN(updates),   SX_COLUMN(machine),
                              SX_COLUMN(experiment), SX_COLUMN(power)};
    sx_rows clean = rows_of(fixture("format-1.csv"));
    for (size_t n = 0; n < SX_COUNT(names); n++) {
        sx_rows rows = rows_of(fixture(names[n]));
        cr_assert_eq(rows.count, clean.count);
        for (size_t i = 0; i < rows.count; i++) {
            for (size_t c = 0; c < SX_COUNT(kept); c++)
                cr_assert(sx_rows_agree(rows.at[i], clean.at[i], kept[c]), "%s: %s", names[n],
                          kept[c].name);
            for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++)
                cr_assert(sx_rows_agree(rows.at[i], clean.at[i], sx_setting_column(id)) ||
                              id == SX_SETTING_SEPARATION || id == SX_SETTING_TOLERANCE,
                          "%s: %s", names[n], sx_settings[id].name);
            cr_assert_float_eq(rows.at[i]->test_accuracy, clean.at[i]->test_accuracy, 0.0051);
        }
    }
}

#define HEADER "format,cell,algorithm,status,fit_s"

static const char *refusal(const char *text) {
    return refusal_of(scratch_file("r.csv", text));
}

Test(results_read, titles_case_flags_and_repeated_headers_are_taken_in_stride) {
    sx_rows rows = rows_of(
        scratch_file("r.csv", "\xEF\xBB\xBFMy laptop, Tuesday\r\n\r\n"
                              "Format;CELL;Algorithm;Status;Fit_s;Extra Step;test_accuracy;rows\r\n"
                              "1,0;h1;Pocket;LIMIT;1,5E-03;TRUE;87,5%;1E+05\r\n;;;;;;;\r\n"
                              "Format;CELL;Algorithm;Status;Fit_s;Extra Step;test_accuracy;rows\r\n"
                              "1;h2;pocket;limit;0,25;False;87,5 %;400,0\r\n"));
    cr_assert_eq(rows.count, 2);
    cr_assert(rows.at[0]->fit_s == 0.0015 && rows.at[0]->test_accuracy == 0.875);
    cr_assert_eq(rows.at[1]->test_accuracy, 0.875);
    cr_assert_str_eq(rows.at[0]->settings[SX_SETTING_ALGORITHM], "pocket");
    cr_assert_str_eq(rows.at[0]->settings[SX_SETTING_EXTRA_STEP], "yes");
    cr_assert_str_eq(rows.at[1]->settings[SX_SETTING_EXTRA_STEP], "no");
    cr_assert_str_eq(rows.at[0]->settings[SX_SETTING_ROWS], "100000");
    cr_assert_str_eq(rows.at[1]->settings[SX_SETTING_ROWS], "400");
}

Test(results_read, empty_conditions_may_be_left_off_a_whole_line) {
    const char *text = HEADER ",slowdown,warnings\n1,h1,pla,limit,1,1.25";
    cr_assert_eq(rows_of(scratch_file("r.csv", text_of("%s\n", text))).at[0]->slowdown, 1.25);
    assert_contains(refusal(text), "cut short");
    assert_contains(refusal(HEADER ",warnings\n1,h1,pla,limit\n"), "cut short");
}

Test(results_read, a_header_alone_is_an_empty_shard) {
    cr_assert_eq(rows_of(results_file("r.csv", (sx_rows){0})).count, 0);
}

Test(results_read, a_newer_format_is_named_whatever_else_changed) {
    assert_contains(refusal("format,machine,cpu,seconds\n2,a,b,1\n"), "in format 2");
    assert_contains(refusal(HEADER "\n1,h1,pla,limit,1\n2,h2,new,novel,x\n"), "newer Separatrix");
}

Test(results_read, damage_is_named_with_its_place) {
    const char *const cases[][2] = {
        {"", "not a results file"},
        {"\xFF\xFEx", "Save it as CSV"},
        {"x1,x2,label\n1,2,1\n", "not a results file"},
        {"format,cell,algorithm,status\n1,h1,pla,limit\n", "no column fit_s"},
        {HEADER ",fit_s\n", "columns 5 and 6 are both named fit_s"},
        {HEADER "\n1,h1,pla,limit,1\n1,h2,pla", "line 3: 3 fields where the header has 5"},
        {HEADER "\n1,h1,pla,limit,2-Jan\n", "line 2, column 5 (fit_s): \"2-Jan\" is not a number"},
        {HEADER "\n1,h1,pla,limit,inf\n", "is not a number"},
        {HEADER "\n1,h1,pla,limit,0.00\n", "rounded to nothing"},
        {HEADER "\n1,h1,pla,limit,\n", "fit_s is empty"},
        {HEADER "\n1,h1,pla,done,1\n", "column 4 (status)"},
        {HEADER "\n1,,pla,limit,1\n", "cell is empty"},
        {HEADER "\n,h1,pla,limit,1\n", "format must be 1"},
        {HEADER ",rows\n1,h1,pla,limit,0.5,\"10,000\"\n", "thousands separator"},
        {HEADER ",rows\n1,h1,pla,limit,0.5,many\n", "column 6 (rows)"},
        {HEADER ",fit_samples_s\n1,h1,pla,limit,1,1 -2\n", "not a list of times"}};
    for (size_t i = 0; i < SX_COUNT(cases); i++)
        assert_contains(refusal(cases[i][0]), cases[i][1]);
}

/* Large enough for several threads, with line ends in quotes wherever the file may be cut. */
Test(results_read, a_large_file_reads_the_same_however_it_is_cut) {
    enum { COUNT = 4000 };
    const char *const notes[] = {"plain", text_of("a%0900db", 0)};
    for (size_t n = 0; n < SX_COUNT(notes); n++) {
        sx_row *rows = SX_NEW(test_arena(), sx_row, COUNT), *pattern = made_up_row("", 1);
        const sx_row **at = SX_NEW(test_arena(), const sx_row *, COUNT);
        pattern->note = n ? replaced(notes[n], "0", "\n") : notes[n];
        for (size_t i = 0; i < COUNT; i++) {
            rows[i] = *pattern;
            rows[i].updates = (double)i;
            at[i] = &rows[i];
        }
        sx_rows read = rows_of(results_file("r.csv", (sx_rows){at, COUNT - n}));
        cr_assert_eq(read.count, COUNT - n);
        for (size_t i = 0; i < read.count; i++)
            cr_assert(read.at[i]->updates == (double)i && !strcmp(read.at[i]->note, pattern->note));
    }
}

static sx_status replay(const char *path, const char *const *options, size_t *count,
                        sx_error *error) {
    sx_plan *plan = NULL;
    sx_status status = sx_results_replay(path, options, &plan, error);
    *count = status == SX_OK ? sx_plan_count(plan) : 0;
    sx_plan_free(plan);
    return status;
}

Test(results_read, a_replay_gives_each_cell_once_and_refuses_rounded_settings) {
    const char *settings = "algorithm=smo kernel=rbf gamma=0.59171598";
    const char *path = results_file("r.csv", ROWS(made_up_row(settings, 1), made_up_row("", 1),
                                                  on_machine(made_up_row(settings, 2), "server")));
    const char *options[SX_SETTING_COUNT] = {[SX_SETTING_THREADS] = "1"};
    sx_error error;
    size_t count;
    assert_ok(replay(path, options, &count, &error));
    cr_assert_eq(count, 2);
    path = scratch_file("rounded.csv", replaced(file_text(path), "0.59171598", "0.59"));
    cr_assert_eq(replay(path, options, &count, &error), SX_ERR_INPUT);
    assert_contains(error.message, "edited or rounded");
}

/* So a cell's id does not change within format 1. */
Test(results_read, the_fixture_replays_also_when_saved_again) {
    sx_error error;
    size_t count;
    const char *options[SX_SETTING_COUNT] = {0};
    assert_ok(replay(fixture("format-1.csv"), options, &count, &error));
    assert_ok(replay(fixture("pandas.csv"), options, &count, &error));
    assert_ok(replay(fixture("r.csv"), options, &count, &error));
    assert_ok(replay(fixture("gnumeric.csv"), options, &count, &error));
    cr_assert_eq(count, 6);
}

Test(results_read, a_sweep_file_is_not_taken_for_results) {
    cr_assert(sx_is_results_file(fixture("format-1.csv")));
    cr_assert(sx_is_results_file(fixture("gnumeric.csv")));
    cr_assert_not(sx_is_results_file(
        scratch_file("a.cfg", "# each cell, algorithm and fit_s\n; cell, algorithm, fit_s\n"
                              "algorithm = pla ; cell, fit_s\n")));
    cr_assert(sx_is_results_file(scratch_file("upper.csv", "FORMAT,CELL,ALGORITHM,FIT_S\n")));
    cr_assert_not(sx_is_results_file(scratch_path("absent.csv")));
}
