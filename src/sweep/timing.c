#include "sweep/timing.h"

#include <math.h>

#include "base/clock.h"
#include "results/statistics.h"

enum { LEAST_VERY_SHORT_RUNS = 3, MOST_RUNS = 255 };

/* Below this, cold caches and fresh pages show: a virtual machine can take 0.1 s to find 100 MB. */
static const double short_s = 0.25, short_in_a_hurry_s = 0.025;
static const double very_short_s = 1e-3; /* below this, a CPU learns a repeated run's branches */
static const double forgetting_s = 6e-4; /* of distraction, for it to unlearn them */

double sx_to_nanosecond(double seconds) {
    return fmax(round(seconds * 1e9), 1) / 1e9;
}

/* The CPU clock costs a system call, so it is read outside the wall clock. */
static sx_status time_run(const sx_timed *timed, sx_sample *run, sx_error *error) {
    double own_s = NAN;
    double cpu_start = sx_cpu_now(), start = sx_now();
    SX_TRY(timed->run(timed->work, &own_s, error));
    double wall_s = sx_now() - start;
    *run = (sx_sample){isnan(own_s) ? wall_s : own_s, sx_cpu_now() - cpu_start};
    return SX_OK;
}

static void distract_for(const sx_timed *timed, double seconds) {
    double until = sx_now() + seconds;
    do
        timed->distract(timed->work);
    while (sx_now() < until);
}

static sx_status time_short_runs(const sx_timed *timed, double until, sx_sample *sample,
                                 sx_error *error) {
    double wall_s[MOST_RUNS], cpu_s = 0;
    size_t count = 0;
    double fastest_s = sample->wall_s; /* a cold start can make a very short run look longer */
    while (count < (fastest_s < very_short_s ? LEAST_VERY_SHORT_RUNS : 1) ||
           (count < MOST_RUNS && sx_now() < until)) {
        if (timed->reset)
            timed->reset(timed->work);
        if (timed->distract && fastest_s < very_short_s)
            distract_for(timed, forgetting_s);
        sx_sample run;
        SX_TRY(time_run(timed, &run, error));
        wall_s[count++] = run.wall_s;
        cpu_s += run.cpu_s;
        fastest_s = fmin(fastest_s, run.wall_s);
    }
    sx_sort(wall_s, count);
    *sample = (sx_sample){sx_median(wall_s, count).value, cpu_s / (double)count};
    return SX_OK;
}

static bool is_warm_up(const sx_timed *timed, double effort, double seconds) {
    bool hurried = effort < LEAST_VERY_SHORT_RUNS * forgetting_s;
    if (!hurried)
        return seconds < short_s;
    return seconds < short_in_a_hurry_s && !(timed->distract && seconds < very_short_s);
}

sx_status sx_take_sample(const sx_timed *timed, double effort, sx_sample *sample, sx_error *error) {
    if (timed->distract)
        timed->distract(timed->work);
    SX_TRY(time_run(timed, sample, error));
    if (is_warm_up(timed, effort, sample->wall_s))
        SX_TRY(time_short_runs(timed, sx_now() + effort, sample, error));
    sample->wall_s = sx_to_nanosecond(sample->wall_s);
    return SX_OK;
}
