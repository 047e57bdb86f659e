/* A sweep that nothing disturbs. */
#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "cli/sweeping.h"

TestSuite(sweep, .timeout = 120);

static size_t lines_in(const char *text) {
    size_t count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

Test(sweep, writes_one_whole_row_a_cell_and_no_other_file) {
    command_result result = run_to(0, "bench sweep --rows 50 --algorithm pla --repeats 6 "
                                      "--backend reference,simd --machine 'my/lap top'");
    const char *files = run("find . -type f").out;
    cr_assert_eq(lines_in(files), 1);
    const char *name = text_of("%.*s", (int)strlen(files) - 3, files + 2);
    assert_contains(name, "results/sweep-my-lap-top-2");
    assert_contains(result.err, name);
    assert_contains(result.out, "reference");
    cr_assert_null(strchr(result.err, '\r'), "a progress bar is for terminals");

    sx_rows rows = rows_in(name);
    cr_assert_eq(rows.count, 2);
    cr_assert_str_eq(rows.at[0]->model_hash, rows.at[1]->model_hash);
    const sx_row *row = rows.at[1];
    cr_assert(row->train_rows == 40 && row->test_rows == 10 && row->fit_samples_s.count == 6);
    cr_assert(0 < row->fit_lo_s && row->fit_lo_s <= row->fit_s && row->fit_s <= row->fit_hi_s);
    cr_assert(row->cpu_s > 0 && row->predict_s > 0 && row->slowdown >= 1 && row->peak_gflops > 0);
    cr_assert(row->cpu && row->isa_used && row->blas && row->version && row->started);
    cr_assert_str_eq(row->machine, "my/lap top");
    cr_assert_float_eq(row->bayes_accuracy, 0.841345, 1e-6); /* the normal integral up to 1 */
}

/* The counts come from a separate implementation of PLA. */
Test(sweep, fits_a_file_and_says_how_it_was_read) {
    command_result result =
        run_to(0, text_of("bench sweep --data '%s' --algorithm pla --scale none --order cyclic "
                          "--test-fraction 0 --repeats 1 --out - >a.csv",
                          source_path("tests/fixtures/awkward/zero-one.csv")));
    assert_contains(result.err, "positive class '1'");
    const sx_row *row = rows_in("a.csv").at[0];
    cr_assert(row->status == SX_ROW_CONVERGED && row->updates == 13 && row->epochs == 9);
    cr_assert_str_eq(row->settings[SX_SETTING_DIMS], "1");
}

Test(sweep, finds_bundled_sweeps_unless_a_file_has_the_name) {
    assert_contains(run_to(0, "bench --sweep means.cfg --dry-run").out, " textbook ");
    assert_contains(run_to(0, "bench sweep machines --dry-run").out, "copies=all");
    assert_contains(run_to(0, "bench sweep threads.cfg --dry-run").out, "threads=2");
    assert_contains(run_to(2, "bench sweep mean.cfg").err, "means.cfg");
    run_to(2, "bench sweep ./means.cfg");
    cr_assert_str_eq(run("ls").out, "");
    scratch_file("means.cfg", "algorithm = smo\n");
    cr_assert_eq(lines_in(run_to(0, "bench --sweep means.cfg --dry-run").out), 1);
}

Test(sweep, refuses_bad_requests_before_anything_runs) {
    const char *data = "x,label\n1,a\n2,a\n3,a\n4,b\n5,b\n6,b\n";
    scratch_file("data.csv", data);
    scratch_file("one-class.csv", "x,label\n1,a\n2,a\n");
    scratch_file("a.cfg", "rows = 50\n");
    const char *cases[][2] = {
        {"--out data.csv", "--force"},
        {"a.cfg --out a.cfg --force", "also an input"},
        {"--data data.csv --out ./data.csv --force", "also an input"},
        {"--out data.csv --resume", "cannot resume"},
        {"--data one-class.csv", "one class"},
        {"--resume", "needs --out"},
        {"--resume --force --out b.csv", "one of the two"},
        {"--shard 2/2", "I/N"},
        {"--out .", "folder"},
        {"a.cfg --sweep a.cfg", "one file"},
    };
    for (size_t i = 0; i < SX_COUNT(cases); i++)
        assert_contains(run_to(2, text_of("bench sweep %s", cases[i][0])).err, cases[i][1]);
    run_to(2, "bench worker </dev/null");
    cr_assert_str_eq(run("echo *").out, "a.cfg data.csv one-class.csv\n");
    cr_assert_str_eq(file_text(scratch_path("data.csv")), data);
}

Test(sweep, what_cannot_run_here_is_a_row_and_no_failure) {
    scratch_file("a.cfg", "algorithm = pla\nrepeats = 2\n"
                          "[crowded]\nthreads = 60000\n"
                          "[foreign]\nisa = neon, avx2\n"
                          "[huge]\nrows = 2000M\ndims = 1M\n"
                          "[endless]\nseparation = 0\nmax_epochs = none\ntime_limit = 0.02\n");
    command_result result = run_to(0, "bench sweep a.cfg --out a.csv --quiet");
    cr_assert(!*result.out && !*result.err, "%s%s", result.out, result.err);
    sx_rows rows = rows_in("a.csv");
    cr_assert_eq(rows.at[0]->status, SX_ROW_SKIPPED);
    assert_contains(rows.at[0]->note, "60000 CPUs");
    cr_assert(rows.at[1]->status == SX_ROW_SKIPPED || rows.at[2]->status == SX_ROW_SKIPPED);
    cr_assert_eq(rows.at[3]->status, SX_ROW_SKIPPED);
    const sx_row *late = rows.at[4];
    cr_assert(late->status == SX_ROW_TIMEOUT && isnan(late->fit_s) && !late->model_hash &&
              late->data_hash);
}

Test(sweep, a_results_file_replays_with_the_same_work_on_any_number_of_jobs) {
    scratch_file("a.cfg", "rows = 60\nrepeats = 1\n[one]\nseed = 1..3\n[busy]\ncopies = all\n");
    run_to(0, "bench sweep a.cfg --out a.csv && bench --sweep a.csv --out b.csv --jobs 3");
    sx_rows rows = rows_in("a.csv"), again = rows_in("b.csv");
    assert_same_work(rows, again);
    cr_assert_eq(again.at[0]->jobs, 3);
    const sx_row *busy = rows.at[9];
    cr_assert_str_eq(busy->model_hash, rows.at[0]->model_hash);
    cr_assert(busy->threads_used >= 1 && busy->threads_used <= busy->cores);
}

Test(sweep, a_setting_that_was_not_utf8_is_asked_for_again) {
    scratch_file("t.csv", "x,y\n1,a\n2,a\n3,a\n5,t\xE4ll\n6,t\xE4ll\n7,t\xE4ll\n");
    run_to(0, "bench sweep --data t.csv --positive t\xE4ll --repeats 1 --out a.csv");
    assert_contains(run("bench sweep a.csv").err, "positive was not UTF-8");
    run_to(0, "bench sweep a.csv --positive t\xE4ll --out b.csv");
    assert_same_work(rows_in("a.csv"), rows_in("b.csv"));
}

Test(sweep, a_results_file_starts_no_command) {
    sweep_with_solver("backend = mine\nrepeats = 1", "touch ran");
    run_to(0, "bench sweep a.cfg --out a.csv && rm ran && bench sweep a.csv --out b.csv && ! test "
              "-e ran");
    const sx_row *row = rows_in("a.csv").at[0];
    cr_assert(row->fit_s == 0.25 && isnan(row->cpu_s) && isnan(row->predict_s) &&
              row->test_accuracy > 0.7);
    cr_assert(isnan(row->updates) && isnan(row->memory_bytes));
    cr_assert_eq(rows_in("b.csv").at[0]->status, SX_ROW_SKIPPED);
}

Test(sweep, resuming_adds_what_is_short_and_keeps_the_rest) {
    const char *sweep = "bench sweep --algorithm pla --rows 50 --out a.csv --resume";
    run_to(0, text_of("%s --seed 1,2 --repeats 1 --machine mine", sweep));
    sx_rows before = rows_in("a.csv");
    assert_contains(run_to(0, text_of("%s --seed 2,3 --repeats 2", sweep)).err,
                    "1 row of other cells");
    sx_rows after = rows_in("a.csv");
    cr_assert_eq(after.count, 3);
    const sx_row *longer = same_cell(after, before.at[1]);
    cr_assert(longer->fit_samples_s.count == 2 &&
              longer->fit_samples_s.values[0] == before.at[1]->fit_s);
    cr_assert_eq(same_cell(after, before.at[0])->fit_s, before.at[0]->fit_s);
    cr_assert_str_eq(after.at[1]->machine, "mine");

    const char *text = file_text(scratch_path("a.csv"));
    run_to(0, text_of("%s --seed 2,3 --repeats 2", sweep));
    cr_assert_str_eq(file_text(scratch_path("a.csv")), text);

    assert_contains(run_to(2, text_of("%s --jobs 2", sweep)).err, "jobs '1'");
    const char *unlike[] = {longer->version, longer->cpu};
    for (size_t i = 0; i < SX_COUNT(unlike); i++) {
        const char *at = strstr(text, unlike[i]);
        scratch_file("a.csv", text_of("%.*sother %s", (int)(at - text), text, at));
        assert_contains(run_to(2, sweep).err, text_of("'other %s'", unlike[i]));
    }
}

Test(sweep, closed_standard_descriptors_leave_the_results_whole) {
    run_to(0, "bench sweep --rows 50 --repeats 1 --out a.csv <&- >&- 2>&-");
    cr_assert_eq(rows_in("a.csv").count, 3);
    cr_assert_eq(lines_in(file_text(scratch_path("a.csv"))), 4);
}

Test(sweep, a_sustained_load_lasts_its_time_and_keeps_the_later_half) {
    double start = sx_now();
    run_to(0, "bench sweep --algorithm pla --rows 50 --copies all --sustain 0.3 --out a.csv");
    cr_assert_geq(sx_now() - start, 0.3);
    const sx_row *row = rows_in("a.csv").at[0];
    cr_assert_str_eq(row->sampling, "sustained");
    cr_assert(row->fit_s == row->fit_all_s && row->disturbed == 0);
}

/* The dense form of the first cell would take 800 GB, and the kernel matrix of the second 16 TB. */
Test(sweep, memory_is_forecast_from_the_storage_and_the_cache) {
    scratch_file("a.cfg", "repeats = 1\ncopies = all\nrows = 100k\ntest_fraction = 0\n"
                          "[sparse]\nalgorithm = pla\nmax_epochs = 1\n"
                          "data = sparse\ndims = 1M\ndensity = 0.000002\n"
                          "[cached]\nalgorithm = smo\nkernel = rbf\nrows = 2M\ncache = 1e9\n");
    run_to(0, "bench sweep a.cfg --out a.csv");
    sx_rows rows = rows_in("a.csv");
    cr_assert(sx_row_finished(rows.at[0]), "%s", rows.at[0]->note);
    cr_assert_eq(rows.at[1]->status, SX_ROW_SKIPPED);
    assert_contains(rows.at[1]->note, "a smaller cache");
}

#ifndef __SANITIZE_ADDRESS__ /* whose shadow memory needs the whole address space */
Test(sweep, threads_used_is_the_team_that_memory_allowed) {
    run_to(0, "ulimit -v 450000; bench sweep --algorithm pocket,smo --kernel rbf --rows 10k "
              "--dims 16 --max-epochs 1 --repeats 1 --out a.csv");
    sx_rows rows = rows_in("a.csv");
    for (size_t i = 0; i < rows.count; i++)
        cr_assert(sx_row_finished(rows.at[i]) && rows.at[i]->threads_used == 1);
}
#endif
