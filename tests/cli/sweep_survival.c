/* Sweeps that are killed, interrupted, or cannot write. */
#include <signal.h>
#include <unistd.h>

#include "base/random.h"
#include "cli/sweeping.h"

TestSuite(sweep_survival, .timeout = 120);

#define CELLS "--rows 60 --seed 1,2"
/* Minutes of work: sure to be still running when a test gets round to disturbing it. */
#define ENDLESS CELLS " --repeats 3000"

/* Whether any process but the shell that looks is running in this test's folder. */
static bool anything_left_running(void) {
    return *run("for process in /proc/[0-9]*; do\n"
                "    [ $process != /proc/$$ ] && [ $process/cwd -ef . ] && echo $process\n"
                "done")
                .out;
}

/* Starts a sweep, and goes on with `then`, in which $! is its pid, once it has saved a sample. */
static command_result once_saved(int status, const char *arguments, const char *then) {
    return run_to(
        status,
        text_of("saved() { grep -s ',converged,\\|,limit,' a.csv; }\n"
                "before=$(saved)\n"
                "bench sweep %s --out a.csv --resume &\n"
                "while kill -0 $! && [ \"$(saved)\" = \"$before\" ]; do sleep 0.005; done\n%s",
                arguments, then));
}

static void assert_nothing_lost(sx_rows before, sx_rows after) {
    for (size_t i = 0; i < before.count; i++) {
        sx_samples then = before.at[i]->fit_samples_s,
                   now = same_cell(after, before.at[i])->fit_samples_s;
        cr_assert_geq(now.count, then.count);
        cr_assert_arr_eq(now.values, then.values, then.count * sizeof *then.values);
    }
}

static void assert_resumes_to_an_undisturbed_run(void) {
    sx_rows before = rows_in("a.csv");
    size_t repeats = 2;
    for (size_t i = 0; i < before.count; i++)
        repeats = sx_max(repeats, before.at[i]->fit_samples_s.count);
    const char *sweep = text_of("bench sweep " CELLS " --repeats %zu", repeats);
    run_to(0, text_of("%s --out a.csv --resume && %s --out calm.csv", sweep, sweep));
    assert_nothing_lost(before, rows_in("a.csv"));
    assert_same_work(rows_in("calm.csv"), rows_in("a.csv"));
    cr_assert_str_eq(run("echo $(ls -A)").out, "a.csv calm.csv\n");
}

Test(sweep_survival, the_supervisor_is_killed_at_random_moments) {
    sx_random random = sx_random_start(1, SX_STREAM_SCHEDULE);
    sx_rows before = {0};
    for (int i = 0; i < 3; i++) {
        once_saved(128 + SIGKILL, ENDLESS,
                   text_of("sleep 0.0%02u; kill -KILL $!; wait $!", sx_random_below(&random, 50)));
        while (anything_left_running())
            usleep(5000);
        sx_rows now = rows_in("a.csv");
        assert_nothing_lost(before, now);
        before = now;
    }
    assert_resumes_to_an_undisturbed_run();
}

/* The first checkpoint holds one sample, and the next is seconds away. A solver that is called for
 * the second time shows that the first round is over, and then hangs. */
static command_result signal_in_second_round(const char *signal_name, int status) {
    sweep_with_solver("[ours]\nseed = 1..3\n[theirs]\nbackend = mine",
                      "if [ -e called ]; then touch waiting; exec sleep 150; fi; touch called");
    return once_saved(
        status, "a.cfg",
        text_of("while kill -0 $! && [ ! -e waiting ]; do sleep 0.005; done; kill -%s $!; wait $!",
                signal_name));
}

Test(sweep_survival, ctrl_c_keeps_every_finished_sample) {
    assert_contains(signal_in_second_round("INT", 130).err, "--resume");
    cr_assert_not(anything_left_running());
    sx_rows rows = rows_in("a.csv");
    cr_assert_eq(rows.count, 4);
    for (size_t i = 0; i < rows.count; i++)
        cr_assert(sx_row_finished(rows.at[i]));
}

Test(sweep_survival, a_fit_under_way_does_not_outlive_the_supervisor) {
    signal_in_second_round("KILL", 128 + SIGKILL);
    while (anything_left_running())
        usleep(5000);
    cr_assert_geq(rows_in("a.csv").count, 1);
}

Test(sweep_survival, a_second_writer_is_refused) {
    command_result result = once_saved(130, ENDLESS,
                                       "for option in --quiet --force --resume; do\n"
                                       "    bench sweep --out a.csv $option 2>&1; echo $?\n"
                                       "done | grep -c 'still running\\|^2$'\n"
                                       "kill -TERM $!; wait $!");
    cr_assert_str_eq(result.out, "6\n");
    assert_resumes_to_an_undisturbed_run();
}

/* The limit, in blocks of 512 bytes, leaves room for the first checkpoint and not for all rows. */
Test(sweep_survival, a_full_disk_leaves_the_last_checkpoint) {
    command_result result = run_to(1, "ulimit -f 4; bench sweep " CELLS " --repeats 1 --out a.csv");
    assert_contains(result.err, "cannot write");
    assert_contains(result.err, "--resume");
    cr_assert_not(anything_left_running());
    cr_assert_geq(rows_in("a.csv").count, 1);
    assert_resumes_to_an_undisturbed_run();
}

/* A solver sends a signal to the worker that started it, the first `times` that it is called. */
static const sx_row *after_signals(const char *signal_name, int times, int status) {
    sweep_with_solver(
        "repeats = 1\n[theirs]\nbackend = mine\n[ours]\nseed = 1..5",
        text_of("echo >>calls; if [ $(wc -l <calls) -le %d ]; then kill -%s $PPID; exit; fi", times,
                signal_name));
    run_to(status, "ulimit -c 0; bench sweep a.cfg --out a.csv --resume");
    sx_rows rows = rows_in("a.csv");
    cr_assert_eq(rows.count, 6);
    for (size_t i = 1; i < rows.count; i++)
        cr_assert(sx_row_finished(rows.at[i]));
    return rows.at[0];
}

Test(sweep_survival, a_worker_killed_once_costs_nothing) {
    cr_assert_eq(after_signals("KILL", 1, 0)->fit_s, 0.25);
}

Test(sweep_survival, a_cell_that_is_killed_again_is_one_failed_row_until_resumed) {
    const sx_row *row = after_signals("KILL", 2, 1);
    cr_assert_eq(row->status, SX_ROW_FAILED);
    assert_contains(row->note, "killed");
    cr_assert_eq(after_signals("KILL", 2, 0)->fit_s, 0.25);
}

Test(sweep_survival, a_crash_is_one_failed_row) {
    const sx_row *row = after_signals("ABRT", 1, 1);
    cr_assert_eq(row->status, SX_ROW_FAILED);
    assert_contains(row->note, "signal 6");
}

Test(sweep_survival, the_backstop_of_the_time_limit_gives_a_timeout_row) {
    cr_assert_eq(after_signals("ALRM", 1, 0)->status, SX_ROW_TIMEOUT);
}
