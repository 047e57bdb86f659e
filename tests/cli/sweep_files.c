/* Sweeps whose data files change under them, and results files of release 0.1.0. */
#include <string.h>

#include "cli/sweeping.h"
#include "support/made_up_rows.h"

TestSuite(sweep_files, .timeout = 120);

static const char first_table[] = "a,b,y\n1,1,0\n2,1,0\n3,2,0\n6,5,1\n7,7,1\n8,6,1\n";
static const char other_table[] = "a,b,y\n1,1,1\n2,1,1\n3,2,1\n6,5,0\n7,7,0\n8,6,0\n";

#define SWEEP "bench sweep --data t.csv --test-fraction 0 --algorithm pla --out a.csv"

/* The solver replaces the file and kills its worker, so that the second try reads it anew. */
Test(sweep_files, a_replaced_file_is_never_fitted_under_the_old_cell) {
    scratch_file("t.csv", first_table);
    scratch_file("other.csv", other_table);
    sweep_with_solver("data = t.csv\ntest_fraction = 0\nrepeats = 1\nbackend = mine",
                      "if [ -e other.csv ]; then mv other.csv t.csv; kill -KILL $PPID; exit; fi");
    assert_contains(run_to(1, "bench sweep a.cfg --out a.csv").err, "changed");
    sx_rows rows = rows_in("a.csv");
    cr_assert(rows.count == 1 && rows.at[0]->status == SX_ROW_FAILED);
}

Test(sweep_files, a_passing_failure_keeps_the_saved_samples) {
    scratch_file("t.csv", first_table);
    sweep_with_solver("data = t.csv\ntest_fraction = 0\nbackend = mine",
                      "if [ -e rename ]; then rm rename; mv t.csv away.csv; fi");
    run_to(0, "bench sweep a.cfg --out a.csv --repeats 1");
    const char *resume = "bench sweep a.cfg --out a.csv --repeats 3 --resume";
    assert_contains(run_to(1, text_of("touch rename; %s", resume)).err, "which are kept");
    const sx_row *row = rows_in("a.csv").at[0];
    cr_assert(sx_row_finished(row) && row->fit_samples_s.count == 2);

    run_to(0, text_of("mv away.csv t.csv; %s", resume));
    row = rows_in("a.csv").at[0];
    cr_assert_eq(row->fit_samples_s.count, 3);
    cr_assert(!row->warnings || !strstr(row->warnings, "failed"), "%s", row->warnings);
}

Test(sweep_files, resuming_after_an_edit_is_refused_and_changes_nothing) {
    scratch_file("t.csv", first_table);
    run_to(0, SWEEP " --repeats 1");
    const char *before = file_text(scratch_path("a.csv"));
    scratch_file("t.csv", other_table);
    assert_contains(run_to(2, SWEEP " --resume").err, "t.csv has changed");
    assert_contains(run_to(2, SWEEP " --resume --seed 2").err, "t.csv has changed");
    cr_assert_str_eq(file_text(scratch_path("a.csv")), before);
}

Test(sweep_files, resumed_rows_name_a_file_where_it_now_is) {
    scratch_file("t.csv", first_table);
    run_to(0, SWEEP " --repeats 1 && mv t.csv u.csv");
    run_to(0, "bench sweep --data u.csv --test-fraction 0 --algorithm pla --out a.csv --repeats 1 "
              "--seed 1,2 --resume");
    sx_rows rows = rows_in("a.csv");
    cr_assert_eq(rows.count, 2);
    for (size_t i = 0; i < rows.count; i++)
        cr_assert_str_eq(rows.at[i]->settings[SX_SETTING_DATA], "u.csv");
}

/* Release 0.1.0 wrote these two shards, of PLA, Pocket, and linear and RBF SMO on 100 generated
 * rows and on zero-one.csv. */
static sx_rows merge_first_release(void) {
    run_to(0, text_of("cp '%s' . && bench merge '%s'*of2.csv --out old.csv",
                      source_path("tests/fixtures/awkward/zero-one.csv"),
                      source_path("tests/fixtures/results/release-0.1.0-shard")));
    sx_rows rows = rows_in("old.csv");
    cr_assert_eq(rows.count, 8);
    return rows;
}

Test(sweep_files, rows_of_the_first_release_merge_replay_and_pair) {
    sx_rows old = merge_first_release();
    run_to(0, "bench sweep old.csv --repeats 1 --out new.csv");
    sx_rows replayed = rows_in("new.csv");
    for (size_t i = 0; i < old.count; i++) {
        const sx_row *then = old.at[i], *now = same_cell(replayed, then);
        cr_assert_eq(then->fit_samples_s.count, 9);
        cr_assert_str_eq(then->sampling, "unchecked");
        cr_assert_str_eq(now->data_hash, then->data_hash);
        if (sx_row_is(then, SX_SETTING_ALGORITHM, "smo"))
            cr_assert_float_eq(now->objective, then->objective, 1e-2);
        else
            cr_assert_str_eq(now->model_hash, then->model_hash);
    }
    run_to(0, "bench compare old.csv new.csv --out pairs.csv");
    cr_assert_str_eq(run("grep -c ',yes,\\|,tolerance,.*[0-9]' pairs.csv").out, "8\n");
}

Test(sweep_files, a_file_of_the_first_release_resumes_and_keeps_every_row) {
    sx_rows old = merge_first_release();
    run_to(0, "bench sweep --algorithm pla --repeats 1 --out here.csv");
    const sx_row *here = rows_in("here.csv").at[0], *moved[8];
    for (size_t i = 0; i < old.count; i++) {
        sx_row *row = SX_NEW(test_arena(), sx_row, 1);
        *row = *old.at[i];
        row->cpu = here->cpu;
        row->cores = here->cores;
        moved[i] = row;
    }
    results_file("a.csv", (sx_rows){moved, old.count});
    scratch_file("a.cfg", "[generated]\nalgorithm = pla\nrows = 100\nseed = 1, 2\n");
    run_to(0, "bench sweep a.cfg --out a.csv --resume");
    sx_rows rows = rows_in("a.csv");
    cr_assert_eq(rows.count, old.count + 1);
    for (size_t i = 0; i < old.count; i++)
        cr_assert(sx_rows_agree(old.at[i], same_cell(rows, old.at[i]), SX_COLUMN(fit_samples_s)));
}

/* Release 0.1.0 ran PLA on these, with the last column as the label and `index` as a feature. */
static void copy_first_release_columns(void) {
    scratch_file("y.csv", "y,age,smoker\n1,60,1\n1,55,0\n0,20,1\n0,25,0\n1,70,0\n0,30,1\n");
    scratch_file("index.csv", "index,a,label\n1,5,0\n2,9,1\n3,4,0\n4,8,1\n5,3,0\n6,7,1\n");
    scratch_file("plain.csv", "a,b,label\n1,5,0\n2,9,1\n3,4,0\n4,8,1\n5,3,0\n6,7,1\n");
    run_to(0, text_of("cp '%s' old.csv",
                      source_path("tests/fixtures/results/release-0.1.0-columns.csv")));
}

#define COLUMNS_SWEEP "bench sweep --data y.csv,index.csv,plain.csv --algorithm pla --repeats 1"

Test(sweep_files, rows_of_the_first_release_replay_on_the_columns_it_used) {
    copy_first_release_columns();
    run_to(0, "bench sweep old.csv --out new.csv");
    assert_contains(run_to(0, "bench compare old.csv new.csv").out, "mean of 3 cells");
    assert_contains(run_to(0, "bench compare old.csv new.csv").out, "every model is identical");
    run_to(0, "bench plot old.csv --out page");
    cr_assert_str_empty(run("grep -rl 'has changed' page").out);

    run_to(0, COLUMNS_SWEEP " --out today.csv");
    const char *answer = run_to(3, "bench compare old.csv today.csv --fail-slower").out;
    assert_contains(answer, "from one cell");
    assert_contains(answer, "leaves out 2 cells whose data differs");
}

Test(sweep_files, a_row_of_the_first_release_on_other_columns_is_not_done) {
    copy_first_release_columns();
    run_to(0, COLUMNS_SWEEP " --out today.csv");
    sx_rows old = rows_in("old.csv"), today = rows_in("today.csv");
    const sx_row *moved[3];
    for (size_t i = 0; i < SX_COUNT(moved); i++) {
        sx_row *row = SX_NEW(test_arena(), sx_row, 1);
        *row = *old.at[i];
        row->cpu = today.at[0]->cpu;
        row->cores = today.at[0]->cores;
        moved[i] = row;
    }
    results_file("a.csv", (sx_rows){moved, SX_COUNT(moved)});
    for (int round = 0; round < 2; round++) {
        run_to(0, COLUMNS_SWEEP " --out a.csv --resume");
        sx_rows rows = rows_in("a.csv");
        cr_assert_eq(rows.count, 5);
        for (size_t i = 0; i < today.count; i++)
            cr_assert_str_eq(same_cell(rows, today.at[i])->data_hash, today.at[i]->data_hash);
    }
    run_to(0, "bench sweep a.csv --out replayed.csv");
}
