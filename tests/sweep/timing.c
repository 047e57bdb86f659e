#include "sweep/timing.h"

#include <string.h>

#include "support/support.h"

/* Work that tells its own times from a list, and logs the calls made of it. */
typedef struct {
    const double *seconds; /* a negative one fails; the last before a 0 repeats */
    char log[1024];
} script;

/* Runs on other input in a row are logged as one. */
static void log_call(script *work, char call) {
    size_t length = strlen(work->log);
    if (call != 'd' || length == 0 || work->log[length - 1] != 'd')
        work->log[length] = call;
}

static sx_status play(void *work, double *seconds, sx_error *error) {
    script *self = work;
    log_call(self, 'R');
    *seconds = self->seconds[0];
    self->seconds += self->seconds[1] != 0;
    if (*seconds < 0)
        return SX_FAIL(error, SX_ERR_TIMEOUT, "too slow");
    return SX_OK;
}

static void reset(void *work) {
    log_call(work, '-');
}

static void run_other_input(void *work) {
    log_call(work, 'd');
}

/* The real probes would make these tests depend on the machine's load. */
static void stay_undisturbed(void *work, sx_evidence *evidence) {
    (void)work;
    *evidence = (sx_evidence){.probe_s = 1e-6, .span_s = 1};
}

static sx_status sample_of(script *work, double effort, sx_timing *sample) {
    sx_timed timed = {play, reset, run_other_input, work, .amend = stay_undisturbed};
    return sx_take_sample(&timed, effort, sample, NULL);
}

static void assert_sample(const double *seconds, const char *calls, double expected) {
    script work = {.seconds = seconds};
    sx_timing sample;
    cr_assert_eq(sample_of(&work, 0, &sample), SX_OK);
    cr_assert_str_eq(work.log, calls);
    cr_assert_eq(sample.wall_s, expected, "%g", sample.wall_s);
}

Test(timing, a_long_run_is_its_own_sample) {
    assert_sample((double[]){0.5, 0}, "dR", 0.5);
}

Test(timing, short_sampling_spares_the_warm_up_of_all_but_the_shorter_runs) {
    const double seconds[] = {0.1, 0.03, 0};
    assert_sample(seconds, "dR", 0.1);
    sx_timing sample;
    cr_assert_eq(sample_of(&(script){.seconds = seconds}, 2e-3, &sample), SX_OK);
    cr_assert_eq(sample.wall_s, 0.03);
}

Test(timing, a_short_run_is_a_warm_up) {
    assert_sample((double[]){0.009, 0.005, 0}, "dR-R", 0.005);
}

Test(timing, very_short_runs_have_other_input_between) {
    script work = {.seconds = (double[]){9e-4, 8e-4, 3e-6, 0}};
    sx_timing sample;
    cr_assert_eq(sample_of(&work, 2e-3, &sample), SX_OK);
    assert_contains(work.log, "dR-dR-dR-dR");
    cr_assert_eq(sample.wall_s, 3e-6);
}

Test(timing, in_short_sampling_a_very_short_run_is_timed_once_and_never_repeated) {
    assert_sample((double[]){2e-6, 1e-6, 0}, "dR", 2e-6);
}

Test(timing, a_cold_start_does_not_hide_that_runs_are_very_short) {
    script work = {.seconds = (double[]){0.1, 1e-6, 0}};
    cr_assert_eq(sample_of(&work, 2e-3, &(sx_timing){0}), SX_OK);
    assert_contains(work.log, "dR-R-dR-dR");
}

/* After the warm-up, 255 runs take from 256 ms down to 2 ms. */
Test(timing, effort_buys_more_runs_up_to_a_limit_and_the_sample_is_their_median) {
    double seconds[300] = {0.2};
    for (int run = 1; run <= 255; run++)
        seconds[run] = (257 - run) / 1e3;
    script work = {.seconds = seconds};
    sx_timing sample;
    cr_assert_eq(sample_of(&work, 1e6, &sample), SX_OK);
    cr_assert_eq(strlen(work.log), 2 + 2 * 255);
    cr_assert_eq(sample.all_s, 0.129);
}

Test(timing, an_error_ends_the_sample) {
    script work = {.seconds = (double[]){1e-6, 1e-6, -1, 1e-6, 0}};
    sx_timing sample;
    cr_assert_eq(sample_of(&work, 1e6, &sample), SX_ERR_TIMEOUT);
    cr_assert_str_eq(work.log, "dR-dR-dR");
}

Test(timing, times_are_whole_nanoseconds_and_never_zero) {
    cr_assert_eq(sx_to_nanosecond(1.23456789012e-3), 0.001234568);
    cr_assert_eq(sx_to_nanosecond(0), 1e-9);
}

/* The work overrules the real probes: its odd runs lose half their time, and are the faster. */
static void lose_every_other_run(void *work, sx_evidence *evidence) {
    size_t run = strlen(((script *)work)->log);
    *evidence = (sx_evidence){.probe_s = 1e-6, .span_s = 1, .lost_s = run % 2 ? 0.5 : 0};
}

Test(timing, runs_are_set_aside_by_their_evidence_and_not_by_their_time) {
    double seconds[300] = {0};
    for (int run = 1; run <= 256; run++)
        seconds[run - 1] = run % 2 ? 0.002 : 0.003;
    script work = {.seconds = seconds};
    sx_timing sample;
    sx_timed timed = {.run = play, .work = &work, .amend = lose_every_other_run};
    cr_assert_eq(sx_take_sample(&timed, 1e6, &sample, NULL), SX_OK);
    cr_assert(sample.wall_s == 0.003 && sample.lost == 0);
    cr_assert(sample.runs == 255 && sample.runs_kept == 128);
}

static void lose_half(void *work, sx_evidence *evidence) {
    (void)work;
    *evidence = (sx_evidence){.probe_s = 1e-6, .span_s = 0.4, .lost_s = 0.2};
}

Test(timing, a_run_that_only_a_rival_made_long_is_still_a_warm_up) {
    script work = {.seconds = (double[]){0.4, 0}};
    sx_timing sample;
    sx_timed timed = {.run = play, .work = &work, .amend = lose_half};
    cr_assert_eq(sx_take_sample(&timed, 2e-3, &sample, NULL), SX_OK);
    cr_assert_geq(strlen(work.log), 3, "a warm-up, a run and a second try");
    cr_assert(sample.all_s == 0.4 && sample.corrected_s == 0.2);
}
