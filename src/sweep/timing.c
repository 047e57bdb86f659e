#include "sweep/timing.h"

#include <math.h>

#include "base/clock.h"
#include "results/statistics.h"

enum { SEVERAL = 3, MOST_RETAKES = 2, MOST_RUNS = 255 };

/* Below this, cold caches and fresh pages show: a virtual machine can take 0.1 s to find 100 MB. */
static const double warm_up_below_s = 0.25;
/* Below this, a run costs so little that even short sampling warms it up. */
static const double cheap_below_s = 0.025;
/* Below this, a CPU learns a repeated run's branches, until it has run other input for a while. */
static const double learnt_below_s = 1e-3, other_input_s = 6e-4;

typedef struct {
    double wall_s, cpu_s;
    sx_evidence evidence;
    int threads;
} timed_run;

typedef struct {
    timed_run at[MOST_RUNS + MOST_RETAKES];
    size_t count, planned; /* those past `planned` are retakes */
    double fastest_s; /* the warm-up's included; a cold start or a rival makes a run look longer */
} run_list;

double sx_to_nanosecond(double seconds) {
    return fmax(round(seconds * 1e9), 1) / 1e9;
}

/* The span is longer than the run, and the loss may have fallen outside the run. */
static double corrected_seconds(const timed_run *run) {
    const sx_evidence *seen = &run->evidence;
    return seen->lost_s > 0 ? fmin(run->wall_s, seen->span_s - seen->lost_s) : run->wall_s;
}

/* The CPU clock costs a system call, so it is read outside the wall clock. */
static sx_status time_run(const sx_timed *timed, run_list *runs, sx_error *error) {
    sx_team_probe probe;
    double own_s = NAN;
    sx_probe_begin(&probe, timed->context, timed->threads ? *timed->threads : 1);
    double cpu_start = sx_cpu_now(), start = sx_now();
    sx_status status = timed->run(timed->work, &own_s, error);
    double wall_s = sx_now() - start, cpu_s = sx_cpu_now() - cpu_start;
    timed_run run = {isnan(own_s) ? wall_s : own_s, cpu_s, sx_probe_end(&probe), probe.threads};
    SX_TRY(status);
    if (timed->amend)
        timed->amend(timed->work, &run.evidence);
    runs->at[runs->count++] = run;
    runs->fastest_s = fmin(runs->fastest_s, corrected_seconds(&run));
    return SX_OK;
}

static sx_status time_next_run(const sx_timed *timed, run_list *runs, sx_error *error) {
    if (timed->reset)
        timed->reset(timed->work);
    if (timed->run_other_input && runs->fastest_s < learnt_below_s)
        for (double until = sx_now() + other_input_s; sx_now() < until;)
            timed->run_other_input(timed->work);
    return time_run(timed, runs, error);
}

static bool is_short_sampling(double effort) {
    return effort < SEVERAL * other_input_s;
}

/* How many runs must follow a first one of this length. */
static size_t least_runs(const sx_timed *timed, double effort, double seconds) {
    if (seconds < learnt_below_s)
        return is_short_sampling(effort) && timed->run_other_input ? 0 : SEVERAL;
    return seconds < (is_short_sampling(effort) ? cheap_below_s : warm_up_below_s);
}

static double lost_share(const timed_run *run) {
    return run->evidence.lost_s > 0 ? run->evidence.lost_s / run->evidence.span_s : 0;
}

/* A run counts if it is within both limits. */
typedef struct {
    double lost, probe_s;
} evidence_limits;

/* Those of an undisturbed run, widened as far as it takes for one run to count. */
static evidence_limits limits_for(const run_list *runs, double probe_limit_s) {
    double least_lost = INFINITY, best_probe_s = INFINITY;
    for (size_t i = 0; i < runs->count; i++)
        least_lost = fmin(least_lost, lost_share(&runs->at[i]));
    double lost = fmax(least_lost, SX_MOST_LOST);
    for (size_t i = 0; i < runs->count; i++)
        if (lost_share(&runs->at[i]) <= lost)
            best_probe_s = fmin(best_probe_s, runs->at[i].evidence.probe_s);
    return (evidence_limits){
        lost, best_probe_s <= probe_limit_s ? probe_limit_s : SX_PROBE_TOLERANCE * best_probe_s};
}

static bool are_all_disturbed(const run_list *runs, double probe_limit_s) {
    evidence_limits needed = limits_for(runs, probe_limit_s);
    return needed.lost > SX_MOST_LOST || (probe_limit_s > 0 && needed.probe_s > probe_limit_s);
}

static sx_status time_after_warm_up(const sx_timed *timed, double effort, run_list *runs,
                                    sx_error *error) {
    double until = sx_now() + effort;
    runs->count = 0;
    do
        SX_TRY(time_next_run(timed, runs, error));
    while (runs->count < least_runs(timed, effort, runs->fastest_s) ||
           (runs->count < MOST_RUNS && sx_now() < until));
    runs->planned = runs->count;
    /* Taking a run again at once costs less than another round, with its data and warm-up. */
    size_t retakes = runs->fastest_s < cheap_below_s ? MOST_RETAKES : 1;
    while (!is_short_sampling(effort) && runs->count < runs->planned + retakes &&
           are_all_disturbed(runs, timed->probe_limit_s))
        SX_TRY(time_next_run(timed, runs, error));
    return SX_OK;
}

/* Of two middle values, the lower: interrupts, which leave no evidence, only ever add time. */
static double lower_median(double *seconds, size_t count) {
    sx_sort(seconds, count);
    return sx_to_nanosecond(seconds[(count - 1) / 2]);
}

static double median_of_planned(const run_list *runs) {
    double wall_s[MOST_RUNS];
    for (size_t i = 0; i < runs->planned; i++)
        wall_s[i] = runs->at[i].wall_s;
    sx_sort(wall_s, runs->planned);
    return sx_to_nanosecond(sx_median(wall_s, runs->planned).value);
}

static sx_timing summarise(const run_list *runs, double probe_limit_s) {
    double wall_s[SX_COUNT(runs->at)], corrected_s[SX_COUNT(runs->at)], probe_s[SX_COUNT(runs->at)],
        barrier_s[SX_COUNT(runs->at)];
    evidence_limits limits = limits_for(runs, probe_limit_s);
    sx_timing sample = {.all_s = median_of_planned(runs), .runs = (int)runs->count};
    size_t kept = 0;
    for (const timed_run *run = runs->at; run < runs->at + runs->count; run++) {
        const sx_evidence *seen = &run->evidence;
        if (lost_share(run) > limits.lost || seen->probe_s > limits.probe_s)
            continue;
        wall_s[kept] = run->wall_s;
        corrected_s[kept] = corrected_seconds(run);
        barrier_s[kept] = seen->barrier_s;
        probe_s[kept++] = seen->probe_s;
        sample.cpu_s += run->cpu_s;
        sample.lost = fmax(sample.lost, lost_share(run));
        sample.threads = run->threads;
    }
    sample.wall_s = lower_median(wall_s, kept);
    sample.corrected_s = lower_median(corrected_s, kept);
    sample.probe_s = lower_median(probe_s, kept);
    sample.barrier_s = sample.threads > 1 ? lower_median(barrier_s, kept) : 0;
    sample.cpu_s /= (double)kept;
    sample.runs_kept = (int)kept;
    return sample;
}

static sx_status take_sustained_sample(const sx_timed *timed, double effort, sx_timing *sample,
                                       sx_error *error) {
    sx_tally wall_s = {0}, cpu_s = {0}, probe_s = {0};
    run_list last = {.fastest_s = INFINITY};
    double until = sx_now() + effort;
    do {
        last.count = 0;
        SX_TRY(time_next_run(timed, &last, error));
        sx_tally_add(&wall_s, last.at->wall_s);
        sx_tally_add(&cpu_s, last.at->cpu_s);
        sx_tally_add(&probe_s, last.at->evidence.probe_s);
    } while (sx_now() < until);
    double mean_s = sx_to_nanosecond(wall_s.mean);
    *sample = (sx_timing){mean_s,
                          mean_s,
                          mean_s,
                          cpu_s.mean,
                          sx_to_nanosecond(probe_s.mean),
                          .threads = last.at->threads,
                          .runs = (int)wall_s.count,
                          .runs_kept = (int)wall_s.count};
    return SX_OK;
}

sx_status sx_take_sample(const sx_timed *timed, double effort, sx_timing *sample, sx_error *error) {
    if (timed->sustained)
        return take_sustained_sample(timed, effort, sample, error);
    run_list runs;
    runs.count = 0;
    runs.planned = 1;
    runs.fastest_s = INFINITY;
    if (timed->run_other_input)
        timed->run_other_input(timed->work);
    SX_TRY(time_run(timed, &runs, error));
    if (least_runs(timed, effort, runs.fastest_s) > 0)
        SX_TRY(time_after_warm_up(timed, effort, &runs, error));
    *sample = summarise(&runs, timed->probe_limit_s);
    return SX_OK;
}
