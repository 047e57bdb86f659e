#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/made_up_sweeps.h"

TestSuite(cli_compare, .timeout = 120);

static const char *compare(const char *arguments) {
    command_result result = run("bench compare %s", arguments);
    cr_assert_eq(result.status, 0, "%s", result.err);
    return squeezed(result.out);
}

static sx_row *on_server(const char *settings, double seconds) {
    return on_machine(made_up_row(settings, seconds), "server");
}

Test(cli_compare, the_answer_comes_first_with_the_battery) {
    sx_row *small = made_up_row("rows=100", 1), *large = made_up_row("rows=10000", 16);
    small->power = large->power = "battery";
    results_file("a.csv", ROWS(small, large, made_up_row("algorithm=smo", 1),
                               unfinished_row("rows=1M", SX_ROW_SKIPPED, "too little memory")));
    results_file("b.csv", ROWS(on_server("rows=100", 2), on_server("rows=10000", 2),
                               on_server("rows=1M", 1)));
    const char *text = compare("a.csv b.csv --details --out pairs.csv");
    const char *answer =
        "server is 2.00x faster than laptop (95% interval 1.96x to 2.04x). That is the geometric "
        "mean of 2 cells, with speedups from 0.50x to 8.00x: 1 faster, 1 slower. "
        "WARNING: laptop ran on battery";
    cr_assert_eq(strncmp(text, answer, strlen(answer)), 0, "%s", text);
    assert_contains(text, "Both did the same work: every model is identical, bit for bit.");
    assert_contains(text, "server loses in 1 cell: 2.00x slower at rows = 100.");
    assert_contains(text, "by rows (? is unsure): rows pla 100 0.50x 10000 8.00x");
    assert_contains(text, "cpu: CPU of laptop -> CPU of server");
    assert_contains(text, "This leaves out 2 cells");
    assert_contains(text, "1 missing from server");
    assert_contains(text, "1 skipped on laptop: too little memory");

    const char *pairs = file_text(scratch_path("pairs.csv"));
    assert_contains(pairs, ",base,other,speedup,speedup_lo,speedup_hi,same_work,verdict,");
    assert_contains(pairs, ",laptop,server,0.5,0.49");
    assert_contains(pairs, ",yes,faster,,16,2,");
    assert_contains(compare("b.csv a.csv"), "laptop is 2.00x slower than server (");
}

Test(cli_compare, a_cell_that_a_side_holds_twice_counts_once) {
    sx_row *small = made_up_row("rows=100", 1), *shared = made_up_row("rows=100", 1);
    shared->experiment = "another";
    results_file("a.csv", ROWS(small, made_up_row("rows=10000", 16), small, shared));
    results_file("b.csv", ROWS(on_server("rows=100", 2), on_server("rows=10000", 2)));
    const char *const ways[] = {"a.csv b.csv", "a.csv b.csv --by machine"};
    for (size_t i = 0; i < SX_COUNT(ways); i++)
        assert_contains(compare(ways[i]),
                        "the geometric mean of 2 cells, with speedups from 0.50x to 8.00x");
}

Test(cli_compare, an_ignored_setting_is_named_as_a_difference) {
    results_file("a.csv", ROWS(made_up_row("", 1)));
    results_file("b.csv", ROWS(made_up_row("isa=avx2 threads=1", 1.02)));
    const char *text = compare("a.csv b.csv --details");
    assert_contains(text, "b.csv is about as fast as a.csv: 0.98x (");
    assert_contains(text, "isa: auto -> avx2 threads: auto -> 1");
}

static int verdict_on(sx_rows now, const char *options) {
    results_file("base.csv", ROWS(made_up_row("seed=1", 1), made_up_row("seed=2", 1)));
    results_file("now.csv", now);
    return run("bench compare base.csv now.csv --fail-slower %s", options).status;
}

Test(cli_compare, fail_slower_trips_on_every_kind_of_loss) {
    const sx_row *kept = made_up_row("seed=1", 1.05);
    sx_row *changed = made_up_row("seed=2", 1);
    cr_assert_eq(verdict_on(ROWS(kept, made_up_row("seed=2", 0.5), made_up_row("seed=3", 9)), ""),
                 0);
    cr_assert_eq(verdict_on(ROWS(kept, made_up_row("seed=2", 1.5)), ""), 3);
    cr_assert_eq(verdict_on(ROWS(kept, made_up_row("seed=2", 1.5)), "--threshold 60%"), 0);
    cr_assert_eq(verdict_on(ROWS(kept, changed), "--threshold 0.02"), 3);
    cr_assert_eq(verdict_on(ROWS(kept), ""), 3);
    for (sx_row_status status = SX_ROW_TIMEOUT; status <= SX_ROW_FAILED; status++)
        cr_assert_eq(verdict_on(ROWS(kept, unfinished_row("seed=2", status, NULL)), ""), 3);
    changed->model_hash = "h0";
    cr_assert_eq(verdict_on(ROWS(kept, changed), ""), 3);
    assert_contains(compare("base.csv now.csv"), "NOT the same work");
}

Test(cli_compare, fail_slower_does_not_pass_what_it_could_not_judge) {
    cr_assert_eq(verdict_on(ROWS(made_up_row("rows=10", 1)), ""), 2);
    assert_contains(run("bench compare base.csv now.csv").err, "rows is 400 in one and 10 in");
    sx_row *once = made_up_row("", 1);
    once->fit_samples_s.count = 1;
    results_file("once.csv", ROWS(once));
    command_result result = run("bench compare once.csv once.csv --fail-slower");
    cr_assert_eq(result.status, 2);
    assert_contains(result.err, "no cell could be judged");
}

Test(cli_compare, by_backend_takes_each_cells_fastest_rival) {
    sx_row *sloppy = made_up_row("rows=20 backend=peer", 2);
    sloppy->test_accuracy = 0.76;
    sloppy->predict_s = 6;
    sx_row *ours = made_up_row("rows=20", 1);
    ours->predict_s = 2;
    results_file("a.csv",
                 ROWS(made_up_row("rows=10 backend=reference", 8),
                      made_up_row("rows=20 backend=reference", 50), sloppy,
                      made_up_row("rows=10", 1), ours, made_up_row("algorithm=smo kernel=rbf", 2),
                      unfinished_row("algorithm=smo kernel=rbf backend=peer", SX_ROW_TIMEOUT, NULL),
                      unfinished_row("rows=10 backend=absent", SX_ROW_SKIPPED, "not installed")));
    const char *text = compare("a.csv --by backend --details");
    assert_contains(text, "simd is at least 7.83x faster than the fastest other backend.");
    assert_contains(text, "pla 2 2.00x 4.00x 8.00x -1.00 smo rbf 1 >30.0x >30.0x >30.0x");
    assert_contains(text, "reference pla 2 8.00x 20.0x 50.0x =");
    assert_contains(text, "1 skipped on absent: not installed");
    assert_contains(compare("a.csv --by backend --time predict_s"), "simd measured 3.00x faster");
    assert_contains(compare("a.csv --by backend --base reference"),
                    "peer is 25.0x faster than reference (");
}

Test(cli_compare, by_threads_starts_from_the_first) {
    results_file("a.csv", ROWS(made_up_row("threads=1", 6), made_up_row("threads=2", 3),
                               made_up_row("threads=4", 2), made_up_row("backend=reference", 9),
                               unfinished_row("threads=8", SX_ROW_SKIPPED, NULL),
                               unfinished_row("threads=16", SX_ROW_SKIPPED, NULL)));
    const char *text = compare("a.csv --by threads");
    assert_contains(text, "threads=2 is 2.00x faster than threads=1 (");
    assert_contains(text, "threads=4 is 3.00x faster than threads=1 (");
    assert_contains(text, "in the base and for threads=8, threads=16.");
}

Test(cli_compare, unlike_machines_are_never_mixed) {
    results_file("a.csv", ROWS(made_up_row("seed=1", 8), made_up_row("seed=2", 8)));
    results_file("b.csv", ROWS(made_up_row("seed=1", 4), on_server("seed=2", 1)));
    const char *text = compare("a.csv b.csv --fail-slower");
    assert_contains(text, "laptop) is 2.00x faster");
    assert_contains(text, "server) is 8.00x faster");

    results_file("c.csv", ROWS(made_up_row("backend=blas", 8), on_server("", 1)));
    command_result result = run("bench compare c.csv --by backend");
    cr_assert_eq(result.status, 2);
    assert_contains(result.err, "from one machine");
}

Test(cli_compare, a_file_from_a_spreadsheet_compares_with_its_original) {
    const char *folder = source_path("tests/fixtures/results");
    const char *text =
        compare(text_of("'%s/format-1.csv' '%s/pandas-de-rounded.csv'", folder, folder));
    assert_contains(text, "6 cells, with speedups from 1.00x to 1.00x");
    assert_contains(text, "every model is identical");
}

Test(cli_compare, a_name_is_no_formula_in_the_table_of_pairs) {
    results_file("a.csv", ROWS(made_up_row("", 1)));
    results_file("b.csv", ROWS(on_machine(made_up_row("", 1), "=1+1")));
    command_result result = run("bench compare a.csv b.csv --out -");
    assert_contains(result.out, ",laptop,'=1+1,1,");
    assert_contains(result.err, "=1+1 is about as fast as laptop");
}

Test(cli_compare, bad_usage_says_what_to_do) {
    results_file("a.csv", ROWS(made_up_row("", 1)));
    const char *const cases[][2] = {{"", "two results files"},
                                    {"a.csv --format pdf", "markdown"},
                                    {"a.csv --out t.PDF", "`bench plot` makes figures"},
                                    {"a.csv --where dims=7", "dims is 2"},
                                    {"--by backend", "the results have simd"},
                                    {"--by rows", "different work"},
                                    {"--by bakend", "did you mean backend"},
                                    {"--by vendor_name", "first line lists them"},
                                    {"a.csv --threshold much", "percentage"},
                                    {"a.csv --time updates", "predict_s"},
                                    {"a.csv --base simd", "goes with --by"},
                                    {"absent.csv", "absent.csv"}};
    for (size_t i = 0; i < SX_COUNT(cases); i++) {
        command_result result = run("bench compare a.csv %s", cases[i][0]);
        cr_assert_eq(result.status, 2, "%s", cases[i][0]);
        assert_contains(result.err, cases[i][1]);
    }
}

Test(cli_compare, a_table_saved_another_way_is_the_same_work) {
    scratch_file("unix.csv", "x,y\n1,a\n2,a\n5,b\n6,b\n");
    scratch_file("windows.csv", "x;y\r\n1;a\r\n2;a\r\n5;b\r\n6;b\r\n");
    scratch_file("edited.csv", "x,y\n1,a\n2,a\n4,b\n6,b\n");
    command_result swept =
        run("for name in unix windows edited; do bench sweep --data $name.csv "
            "--algorithm pla --test-fraction 0 --repeats 1 --out $name.out || exit; done");
    cr_assert_eq(swept.status, 0, "%s", swept.err);
    assert_contains(run("bench compare unix.out windows.out").out, "Both did the same work");
    assert_contains(run("bench compare unix.out edited.out").err, "no cell in common");
}

/* Nine samples from half of `seconds` to twice as much. */
static sx_row *noisy(const char *settings, double seconds) {
    sx_row *row = made_up_row(settings, seconds);
    double *samples = SX_NEW(test_arena(), double, 9);
    for (int i = 0; i < 9; i++)
        samples[i] = seconds * exp2((i - 4) / 2.0);
    cr_assert(sx_row_set_samples(row, samples, 9));
    return row;
}

/* Ten cells of a second each, of which the first `unsure` then take about `seconds`. */
static command_result gate_with(size_t unsure, double seconds) {
    const sx_row *before[10], *after[10];
    for (size_t i = 0; i < 10; i++) {
        before[i] = made_up_row(text_of("seed=%zu", i), 1);
        after[i] = i < unsure ? noisy(text_of("seed=%zu", i), seconds) : before[i];
    }
    results_file("a.csv", (sx_rows){before, 10});
    results_file("b.csv", (sx_rows){after, 10});
    return run("bench compare a.csv b.csv --fail-slower");
}

Test(cli_compare, too_many_unsure_cells_are_inconclusive) {
    cr_assert_eq(gate_with(2, 1).status, 0);
    command_result result = gate_with(3, 1);
    cr_assert_eq(result.status, 4);
    cr_assert_eq(strncmp(result.out, "Inconclusive: ", 14), 0, "%s", result.out);
    assert_contains(result.err, "3 of 10 cells unsure");
}

Test(cli_compare, a_doubling_does_not_pass_for_being_unsure) {
    cr_assert_eq(gate_with(10, 2).status, 4);
    command_result result = gate_with(1, 2);
    cr_assert_eq(result.status, 4);
    assert_contains(result.err, "1 of them measured far slower");
}

static sx_row *screened(double seconds, double all_seconds, double disturbed) {
    sx_row *row = made_up_row("", seconds);
    row->sampling = SX_SAMPLING_UNDISTURBED;
    row->disturbed = disturbed;
    cr_assert(sx_row_set_times(row, SX_TIME_FIT_ALL, made_up_row("", all_seconds)->fit_samples_s));
    return row;
}

Test(cli_compare, a_disturbed_run_is_named_and_both_views_are_given) {
    results_file("a.csv", ROWS(screened(1, 1, 0.02)));
    results_file("b.csv", ROWS(screened(1, 1.6, 0.6)));
    const char *text = compare("a.csv b.csv --fail-slower");
    assert_contains(text, "b.csv is about as fast as a.csv");
    assert_contains(text, "WARNING: b.csv was disturbed: 60% of the fits were set aside.");
    assert_contains(text, "what was delivered, b.csv measured 1.60x slower");
    assert_contains(compare("a.csv b.csv --time fit_all_s"), "b.csv is 1.60x slower");
    cr_assert_null(strstr(compare("a.csv a.csv"), "set aside"));
}

Test(cli_compare, a_change_of_method_is_no_change_of_speed) {
    sx_row *released = made_up_row("", 1.6);
    released->sampling = SX_SAMPLING_UNCHECKED;
    results_file("old.csv", ROWS(released));
    results_file("same.csv", ROWS(screened(1, 1.6, 0.2)));
    results_file("faster.csv", ROWS(screened(0.5, 0.8, 0.2)));
    const char *text = compare("old.csv same.csv");
    assert_contains(text, "one cell: 1 unsure");
    assert_contains(text, "sampled by different methods");
    assert_contains(compare("same.csv old.csv"), "one cell: 1 unsure");
    assert_contains(compare("old.csv faster.csv"), "one cell: 1 faster");
}

Test(cli_compare, predictions_get_verdicts_of_their_own) {
    sx_row *before = made_up_row("", 1), *after = made_up_row("", 1);
    cr_assert(sx_row_set_times(before, SX_TIME_PREDICT, made_up_row("", 2)->fit_samples_s));
    cr_assert(sx_row_set_times(after, SX_TIME_PREDICT, made_up_row("", 3)->fit_samples_s));
    results_file("a.csv", ROWS(before));
    results_file("b.csv", ROWS(after));
    compare("a.csv b.csv --fail-slower");
    command_result result = run("bench compare a.csv b.csv --fail-slower --time predict_s");
    cr_assert_eq(result.status, 3);
    assert_contains(result.out, "b.csv is 1.50x slower than a.csv by predict_s");
}

Test(cli_compare, the_gate_holds_one_solver_against_another_in_one_file) {
    results_file("a.csv", ROWS(made_up_row("backend=before", 1), made_up_row("backend=same", 1.01),
                               made_up_row("backend=doubled", 2)));
    const char *gate = "bench compare a.csv --by backend --base before --fail-slower --where";
    cr_assert_eq(run("%s backend!=doubled", gate).status, 0);
    cr_assert_eq(run("%s backend!=same", gate).status, 3);
}

Test(cli_compare, the_default_fits_one_screen) {
    const char *sweep = "rows = 1k..64k x2\ndims = 2, 8, 32\nkernel = linear, rbf\nthreads = 1..6";
    sx_rows rows = made_up_rows("laptop", sweep, NULL);
    results_file("a.csv", rows);
    results_file("b.csv", made_up_rows("server", sweep, NULL));
    cr_assert_leq(atoi(run("bench compare a.csv b.csv | wc -l").out), 24);
    cr_assert_leq(atoi(run("bench compare a.csv --by threads | wc -l").out), 24);
    assert_contains(compare("a.csv --by threads"), "threads=4 threads=1 84 2.00x 2.00x? 2.00x 84");
}

static sx_row *as_backend(const char *name, sx_row *row) {
    const sx_row *named = made_up_row(text_of("backend=%s", name), 1);
    memcpy(row->settings, named->settings, sizeof row->settings);
    row->cell = named->cell;
    return row;
}

Test(cli_compare, the_gate_does_not_pass_a_side_that_disturbs_itself) {
    results_file("a.csv", ROWS(as_backend("before", screened(1, 1, 0)),
                               as_backend("after", screened(1, 2, 0.9))));
    command_result result = run("bench compare a.csv --by backend --base before --fail-slower");
    cr_assert_eq(result.status, 4);
    assert_contains(result.err, "1 slower by fit_all_s");
    assert_contains(squeezed(result.out), "WARNING: the run was disturbed: 45% of the fits");
}

Test(cli_compare, a_cell_that_only_rivals_could_run_is_named_under_the_headline) {
    results_file("a.csv", ROWS(made_up_row("", 1), made_up_row("backend=blas", 2),
                               made_up_row("rows=20 backend=blas", 2),
                               made_up_row("rows=20 backend=reference", 2),
                               unfinished_row("rows=20", SX_ROW_FAILED, "crashed")));
    assert_contains(compare("a.csv --by backend"), "This leaves out 1 cell ");
}

static sx_row *probed(double seconds, double probe_s, double barrier_s) {
    sx_row *row = screened(seconds, seconds, 0);
    row->probe_s = probe_s;
    row->barrier_s = barrier_s;
    return row;
}

static const char *against_quiet(sx_row *row, const char *options) {
    results_file("a.csv", ROWS(probed(1, 2e-6, 1e-7)));
    results_file("b.csv", ROWS(row));
    return compare(text_of("a.csv b.csv %s", options));
}

Test(cli_compare, one_machines_clock_drift_is_allowed_for_and_named) {
    const char *text = against_quiet(probed(1.14, 2.28e-6, 1e-7), "");
    assert_contains(text, "about as fast as a.csv: 1.00x");
    assert_contains(text, "clock ran 12% slower for b.csv. The ratios allow for that; as timed, it "
                          "was 1.14x slower.");
    assert_contains(compare("a.csv b.csv --time fit_all_s"), "b.csv is 1.14x slower");
    assert_contains(against_quiet(probed(1.25 / 1.1, 2e-6 / 1.1, 1e-7), ""), "cell: 1 slower");
    /* A fit that the clock does not move, another machine, and a throttled one. */
    assert_contains(against_quiet(probed(1, 2.29e-6, 1e-7), ""), "cell: 1 unsure");
    assert_contains(against_quiet(on_machine(probed(1.14, 2.28e-6, 1e-7), "server"), ""),
                    "server is 1.14x slower");
    assert_contains(against_quiet(probed(1.5, 3e-6, 1e-7), ""), "b.csv is 1.50x slower");
}

Test(cli_compare, cores_that_moved_apart_give_no_verdict_and_pass_no_gate) {
    assert_contains(against_quiet(probed(2, 2e-6, 4e-7), ""),
                    "moves virtual CPUs, which leaves 1 cell unsure");
    cr_assert_eq(run("bench compare a.csv b.csv --fail-slower").status, 4);
    assert_contains(against_quiet(probed(0.5, 2e-6, 4e-7), ""), "cell: 1 unsure");
}

Test(cli_compare, corrected_and_undisturbed_samples_are_one_method) {
    sx_row *busy = screened(1, 1.6, 0.9);
    busy->sampling = SX_SAMPLING_CORRECTED;
    assert_contains(against_quiet(busy, ""), "cell: 1 the same");
}

/* The text of the first block of a language under "In CI". */
static const char *ci_recipe(const char *language) {
    const char *section = strstr(file_text(source_path("docs/comparing.md")), "\n## In CI\n");
    const char *start = strchr(strstr(section, text_of("```%s\n", language)), '\n');
    return text_of("%.*s", (int)(strstr(start, "```") - start), start);
}

Test(cli_compare, the_recipe_for_ci_pairs_two_builds_and_fails_on_a_broken_one) {
    scratch_file("gate.cfg", text_of("repeats = 1\n%s", ci_recipe("ini")));
    command_result result = run("mkdir -p old/build build && ln -s $(which bench) old/build && "
                                "ln -s $(which bench) build && %s",
                                ci_recipe("sh"));
    assert_contains(squeezed(result.out), "6 unsure (6 timed only once)");
    assert_contains(result.out, "every model is identical");
    result = run("ln -sf /bin/false build/bench && rm gate.csv && %s", ci_recipe("sh"));
    cr_assert_eq(result.status, 3);
    assert_contains(result.err, "6 now missing, failed or timed out");
}

Test(cli_compare, cells_are_listed_by_what_varies_in_their_experiment) {
    sx_row *rows[] = {made_up_row("rows=10", 1), made_up_row("rows=20", 2),
                      made_up_row("dims=3", 3), made_up_row("dims=4", 4)};
    for (size_t i = 0; i < SX_COUNT(rows); i++)
        rows[i]->experiment = i < 2 ? "size" : "width";
    results_file("a.csv", ROWS(rows[0], rows[1], rows[2], rows[3]));
    assert_contains(compare("a.csv a.csv --cells"),
                    "in width (* stopped at a limit): dims base other speedup verdict 3 3.00 s");
}

static sx_rows machine_run(const char *name, double one_core_s, double copies_s) {
    const sx_row **rows = SX_NEW(test_arena(), const sx_row *, 2);
    for (size_t i = 0; i < 2; i++) {
        sx_row *row = made_up_row(i ? "copies=all" : "threads=1", i ? copies_s : one_core_s);
        row->started = "2026-03-01T12:00:00Z";
        row->cores = 4;
        rows[i] = on_machine(row, name);
    }
    return (sx_rows){rows, 2};
}

/* A copy of the program finds its bundled files beside itself. */
Test(cli_compare, one_file_is_held_against_each_reference_that_shares_a_cell) {
    cr_assert_eq(run("mkdir -p share/separatrix/machines && cp $(which bench) .").status, 0);
    results_file("mine.csv", machine_run("mine", 1, 0.25));
    assert_contains(run("./bench compare mine.csv").err, "no reference machine is installed");
    results_file("share/separatrix/machines/a.csv", machine_run("a", 2, 0.125));
    results_file("share/separatrix/machines/other.csv", ROWS(made_up_row("rows=10", 1)));
    assert_contains(squeezed(run("./bench compare mine.csv").out),
                    "The speedup of mine.csv over CPU of a (4 cores, 2026-03-01) is 2.00x on one "
                    "core and 0.50x in fits a second.");
    results_file("share/separatrix/machines/b.csv", machine_run("b", 3, 1));
    results_file("share/separatrix/machines/c.csv", machine_run("c", 4, 2));
    const char *text = squeezed(run("./bench compare mine.csv").out);
    assert_contains(text, "one core fits/s mine.csv CPU of a (4 cores, 2026-03-01) 2.00x 0.50x");
    assert_contains(text, "CPU of c (4 cores, 2026-03-01) 4.00x 8.00x On mine.csv, arithmetic");
}

Test(cli_compare, every_reference_machine_ran_the_cells_of_machines_cfg) {
    command_result result = run("bench --sweep machines.cfg --dry-run");
    const char *listing = run("ls '%s'/*.csv", source_path("results/machines")).out;
    cr_assert_str_not_empty(listing);
    for (const char *end; (end = strchr(listing, '\n')); listing = end + 1) {
        sx_rows rows = rows_of(text_of("%.*s", (int)(end - listing), listing));
        cr_assert_eq(rows.count, atoi(run("bench --sweep machines.cfg --dry-run | wc -l").out));
        for (size_t i = 0; i < rows.count; i++)
            assert_contains(result.out, rows.at[i]->cell);
    }
}
