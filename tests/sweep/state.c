#include "sweep/state.h"

#include <math.h>
#include <string.h>

#include "base/random.h"
#include "support/support.h"
#include "sweep/schedule.h"

static sx_error error;
static sx_arena arena;
static sx_plan *plan;
static sx_sweep_state state;
static sx_monitor monitor;

static void start(const char *sweep, sx_shard shard) {
    sx_state_free(&state);
    sx_plan_free(plan);
    assert_ok(sx_plan_read(scratch_file("a.cfg", sweep), NULL, &plan, &error));
    assert_ok(sx_state_start(&state, plan, shard, &error));
}

static void start_one(const char *settings) {
    start(text_of("algorithm = smo\n%s\n", settings), (sx_shard){0, 1});
}

static const double quiet_probe_s = 5e-6;

static sx_timing timing_of(double seconds) {
    return (sx_timing){.all_s = seconds,
                       .wall_s = seconds,
                       .corrected_s = seconds,
                       .cpu_s = seconds,
                       .probe_s = quiet_probe_s,
                       .threads = 1,
                       .runs = 1,
                       .runs_kept = 1};
}

static sx_task_report sample(double seconds) {
    sx_task_report report = {sx_row_empty(), {timing_of(seconds), .task_s = seconds}};
    report.row.status = SX_ROW_CONVERGED;
    report.row.data_hash = "h1";
    report.row.model_hash = "h2";
    report.row.threads_used = 4;
    report.row.test_accuracy = 0.5;
    return report;
}

static sx_task_report ending(sx_row_status status) {
    sx_task_report report = {.row = sx_row_empty()};
    report.row.status = status;
    report.row.note = "why";
    return report;
}

static const sx_row *record(sx_task_report report) {
    sx_rows rows;
    assert_ok(sx_state_record(&state, state.entries, &report, &monitor, &error));
    assert_ok(sx_state_rows(&state, &arena, &rows, &error));
    cr_assert_eq(rows.count, 1);
    return rows.at[0];
}

static int samples_taken(const char *settings, double seconds) {
    start_one(settings);
    int count = 0;
    for (; state.entries->demand.rounds > 0; count++)
        record(sample(seconds));
    return count;
}

Test(sweep_state, repeats_and_budget_end_the_sampling) {
    cr_assert_eq(samples_taken("", 0.1), 9);
    cr_assert_eq(samples_taken("repeats = 4", 0.1), 4);
    cr_assert_eq(samples_taken("", 4), 3);
    cr_assert_eq(samples_taken("", 50), 1);
    cr_assert_eq(samples_taken("budget = none\nrepeats = 5", 50), 5);
    cr_assert_eq(samples_taken("copies = all", 1), 3, "four copies took 4 s for each sample");
}

Test(sweep_state, only_the_first_sample_is_evaluated) {
    start_one("");
    cr_assert_eq(sx_state_task(&state, state.entries, 0).kind, SX_TASK_FIRST_SAMPLE);
    record(sample(0.3));
    cr_assert_eq(sx_state_task(&state, state.entries, 0).kind, SX_TASK_SAMPLE);
    sx_task_report later = sample(0.1);
    later.row.test_accuracy = NAN;
    record(later);
    const sx_row *row = record(sample(0.8));
    cr_assert(row->fit_s == 0.3 && row->cpu_s == 0.4 && row->test_accuracy == 0.5);
    cr_assert_arr_eq(row->fit_samples_s.values, ((double[]){0.3, 0.1, 0.8}), 3 * sizeof(double));
}

static double predict_s_after(double seconds) {
    sx_task_report report = sample(0.1);
    if (!isnan(seconds))
        report.times.prediction = timing_of(seconds);
    return record(report)->predict_s;
}

Test(sweep_state, predictions_are_sampled_each_round_within_the_budget) {
    start_one("budget = 10");
    cr_assert_eq(predict_s_after(8), 8);
    cr_assert_eq(predict_s_after(1), 4.5);
    cr_assert_eq(predict_s_after(0.5), 1);
    cr_assert_eq(sx_state_task(&state, state.entries, 0).kind, SX_TASK_SAMPLE);
    cr_assert_eq(predict_s_after(5), 3);
    cr_assert_eq(sx_state_task(&state, state.entries, 0).kind, SX_TASK_FIT_SAMPLE);
    cr_assert_eq(predict_s_after(NAN), 3);
}

Test(sweep_state, a_lost_time_slice_marks_the_row_until_other_samples_outweigh_it) {
    start_one("");
    sx_task_report held_up = sample(0.083);
    held_up.times.fit.lost = 0.9;
    cr_assert_str_eq(record(held_up)->warnings, "other work competed for the CPUs");
    record(sample(0.0005));
    record(sample(0.0005));
    cr_assert_null(record(sample(0.0005))->warnings);
}

static const sx_row *after_two_models(const char *settings) {
    start_one(settings);
    record(sample(1));
    sx_task_report other = sample(1);
    other.row.model_hash = "h3";
    other.row.test_accuracy = NAN;
    return record(other);
}

Test(sweep_state, another_model_fails_the_cell_unless_its_backend_promises_no_bits) {
    const sx_row *row = after_two_models("");
    cr_assert(row->status == SX_ROW_FAILED && !row->model_hash && isnan(row->fit_s));
    cr_assert(isnan(row->test_accuracy) && state.entries->demand.rounds == 0);
    assert_contains(row->note, "different models");

    row = after_two_models("backend = blas");
    cr_assert(row->status == SX_ROW_CONVERGED && row->fit_samples_s.count == 2);
    assert_contains(row->warnings, "the model differs");
}

Test(sweep_state, a_later_time_out_or_crash_keeps_the_samples) {
    start_one("");
    record(sample(1));
    const sx_row *row = record(ending(SX_ROW_TIMEOUT));
    cr_assert(row->fit_s == 1 && state.entries->demand.rounds == 0);
    assert_contains(row->warnings, "timed out");

    start_one("");
    record(sample(1));
    row = record(ending(SX_ROW_FAILED));
    cr_assert(row->status == SX_ROW_CONVERGED && row->fit_s == 1 && state.late_failures == 1);
    assert_contains(row->warnings, "a later sample failed");
}

Test(sweep_state, one_sample_on_battery_marks_the_row_and_slowdown_is_against_the_best) {
    start_one("");
    strcpy(monitor.after.power, "battery");
    sx_task_report slow = sample(1);
    slow.times.fit.probe_s *= 2;
    cr_assert_eq(record(slow)->slowdown, 1);
    strcpy(monitor.after.power, "ac");
    const sx_row *row = record(sample(1));
    cr_assert_str_eq(row->power, "battery");
    cr_assert_eq(row->slowdown, 1.5);
    assert_contains(row->warnings, "on battery; the CPU ran well below");
}

Test(sweep_state, a_resumed_row_keeps_its_samples_and_warnings) {
    sx_row earlier = sample(1).row;
    const double samples[] = {0.1, 0.2}, predictions[] = {2, 2};
    cr_assert(sx_row_set_samples(&earlier, samples, 2));
    cr_assert(sx_row_set_times(&earlier, SX_TIME_PREDICT, (sx_samples){predictions, 2}));
    earlier.power = "battery";
    earlier.warnings = "on battery; throttled for heat";
    start_one("repeats = 3");
    sx_state_adopt(&state, state.entries, &earlier);
    cr_assert_eq(state.entries->demand.rounds, 1);
    strcpy(monitor.after.power, "ac");
    sx_task_report last = sample(0.3);
    last.times.prediction = timing_of(9);
    const sx_row *row = record(last);
    cr_assert(row->fit_s == 0.2 && row->predict_s == 2 && row->fit_samples_s.count == 3);
    cr_assert_str_eq(row->power, "battery");
    cr_assert_str_eq(row->warnings, earlier.warnings);
    cr_assert_str_eq(row->settings[SX_SETTING_REPEATS], "3");
}

static bool is_retried(sx_row_status status, const char *settings) {
    sx_row earlier = ending(status).row;
    earlier.settings[SX_SETTING_TIME_LIMIT] = "60";
    start_one(settings);
    sx_state_adopt(&state, state.entries, &earlier);
    return state.entries->demand.rounds > 0;
}

Test(sweep_state, resuming_tries_again_what_could_now_end_otherwise) {
    cr_assert(is_retried(SX_ROW_FAILED, "") && is_retried(SX_ROW_SKIPPED, ""));
    cr_assert(is_retried(SX_ROW_TIMEOUT, "time_limit = 61"));
    cr_assert(is_retried(SX_ROW_TIMEOUT, "time_limit = none"));
    cr_assert_not(is_retried(SX_ROW_TIMEOUT, ""));
}

Test(sweep_state, shards_are_even_cover_every_cell_once_and_mix_the_algorithms) {
    int owners[90] = {0};
    for (int shard = 0; shard < 3; shard++) {
        start("separation = 1..30\n", (sx_shard){shard, 3});
        cr_assert_eq(state.count, 30);
        unsigned algorithms = 0;
        for (size_t i = 0; i < state.count; i++) {
            owners[state.entries[i].index]++;
            algorithms |= 1U << state.entries[i].index % 3;
        }
        cr_assert_eq(algorithms, 7);
    }
    for (size_t i = 0; i < SX_COUNT(owners); i++)
        cr_assert_eq(owners[i], 1);
}

Test(sweep_state, a_round_is_shuffled_but_keeps_each_data_set_together) {
    start("seed = 1..20\n", (sx_shard){0, 1});
    state.entries[7].demand.rounds = 0;
    sx_turn first[60], second[60];
    sx_turns round = sx_schedule_round(&state, SX_ROUND_FULL, 1, first);
    sx_schedule_round(&state, SX_ROUND_FULL, 2, second);
    cr_assert_eq(round.end - round.next, 59);
    int data_sets = 1, in_the_same_place = 0;
    for (size_t i = 1; i < 59; i++) {
        data_sets += first[i].entry->data_key != first[i - 1].entry->data_key;
        in_the_same_place += first[i].entry == second[i].entry;
    }
    cr_assert_eq(data_sets, 20);
    cr_assert_lt(in_the_same_place, 10);
}

Test(sweep_state, several_jobs_share_even_a_single_data_set) {
    start_one("C = 1..40");
    sx_turn room[40];
    sx_turns round = sx_schedule_round(&state, SX_ROUND_FULL, 1, room);
    for (const sx_turn *expected = room; expected < room + 40;) {
        sx_turns taken = sx_schedule_take(&round, 4);
        cr_assert(taken.next == expected && taken.end > taken.next && taken.end - taken.next <= 10);
        expected = taken.end;
    }
    cr_assert_eq(sx_schedule_take(&round, 4).end, room + 40);
}

/* Sampling under disturbance */

static sx_task_report disturbed(double seconds, double probe_factor, double lost) {
    sx_task_report report = sample(seconds);
    report.times.fit.probe_s *= probe_factor;
    report.times.fit.lost = lost;
    report.times.fit.corrected_s = seconds * (1 - lost);
    return report;
}

/* Gives the cell these reports in a cycle, for as long as it asks for samples. */
static const sx_row *play(const char *settings, const sx_task_report *reports, size_t count) {
    start_one(settings);
    const sx_row *row = NULL;
    for (size_t i = 0; state.entries->demand.rounds > 0; i++)
        row = record(reports[i % count]);
    return row;
}

Test(sweep_state, disturbed_fits_are_taken_again_and_stay_on_record) {
    const sx_task_report rounds[] = {disturbed(0.02, 1.6, 0), disturbed(0.02, 1, 0.5),
                                     sample(0.01)};
    const char *settings[] = {"", "repeats = 9"};
    for (size_t i = 0; i < SX_COUNT(settings); i++) {
        const sx_row *row = play(settings[i], rounds + 1, 2);
        cr_assert(row->fit_samples_s.count == 9 && row->fit_all_samples_s.count == 18);
        cr_assert(row->fit_s == 0.01 && row->fit_all_s == 0.015 && row->disturbed == 0.5);
        cr_assert_str_eq(row->sampling, "undisturbed");
    }
    const sx_row *row = play("", rounds, 3);
    cr_assert(row->fit_s == 0.01 && row->fit_all_s == 0.02 && row->disturbed == 0.667);
}

Test(sweep_state, a_slow_fit_with_no_evidence_against_it_counts) {
    const sx_row *row = play("repeats = 9", (sx_task_report[]){sample(0.02), sample(0.01)}, 2);
    cr_assert(row->fit_s == 0.02 && row->disturbed == 0 && row->fit_all_samples_s.count == 9);
}

Test(sweep_state, a_team_whose_cores_are_not_where_they_usually_are_is_disturbed) {
    sx_task_report near = sample(0.010), far = sample(0.012);
    near.times.fit.barrier_s = 75e-9;
    far.times.fit.barrier_s = 300e-9;
    const sx_row *row = play("", (sx_task_report[]){far, near, near}, 3);
    cr_assert(row->fit_hi_s < 0.011 && row->barrier_s == 75e-9 && row->disturbed > 0.3);
    row = play("", (sx_task_report[]){near, far, far}, 3);
    cr_assert(row->fit_lo_s > 0.011 && row->barrier_s == 300e-9 && row->disturbed > 0.3);
}

Test(sweep_state, fits_too_long_to_be_undisturbed_are_corrected_for_their_lost_time) {
    const sx_row *row =
        play("", (sx_task_report[]){disturbed(2, 1, 0.5), disturbed(4, 1, 0.75)}, 2);
    cr_assert(row->fit_s == 1 && row->fit_all_s == 3 && row->disturbed == 1);
    cr_assert_str_eq(row->sampling, "corrected");
}

Test(sweep_state, auto_goes_on_until_the_interval_is_precise_or_the_budget_is_spent) {
    const sx_task_report scattered[] = {sample(0.1), sample(0.1), sample(0.09), sample(0.11)};
    cr_assert_eq(play("precision = 20%", scattered, 4)->fit_samples_s.count, 9);
    cr_assert_gt(play("", scattered, 4)->fit_samples_s.count, 9);
    cr_assert_eq(play("budget = 1.95", scattered + 2, 2)->fit_samples_s.count, 20);
}

/* The samples are log-normal about 1 ms. The scatters are such that sampling stops at once, early
 * by luck, and late. */
Test(sweep_state, stopping_early_keeps_the_coverage_of_the_intervals) {
    enum { TRIALS = 200, ROUNDS = 64 };
    sx_random random = sx_random_start(1, SX_STREAM_SCHEDULE);
    const double scatters[] = {0.02, 0.06, 0.15};
    for (size_t s = 0; s < SX_COUNT(scatters); s++) {
        int held = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            sx_task_report rounds[ROUNDS];
            for (int i = 0; i < ROUNDS; i++) {
                double normal = -6;
                for (int term = 0; term < 12; term++)
                    normal += sx_random_below(&random, 1 << 20) / (double)(1 << 20);
                rounds[i] = sample(1e-3 * exp(scatters[s] * normal));
            }
            const sx_row *row = play("", rounds, ROUNDS);
            held += row->fit_lo_s <= 1e-3 && 1e-3 <= row->fit_hi_s;
            sx_arena_free(&arena);
        }
        cr_assert_geq(held, 0.93 * TRIALS, "%d at a scatter of %g", held, scatters[s]);
    }
}

Test(sweep_state, an_interval_allows_for_the_range_of_the_clock) {
    const sx_row *row = play("", (sx_task_report[]){sample(0.01)}, 1);
    cr_assert(row->clock_range == 0 && row->fit_hi_s == 0.0103);
    row =
        play("", (sx_task_report[]){sample(0.01), disturbed(0.01, 1.08, 0), disturbed(1, 2, 0)}, 3);
    cr_assert_float_eq(row->clock_range, 0.08, 0.006);
    cr_assert_float_eq(row->fit_hi_s, 0.0112, 1e-4);
}
