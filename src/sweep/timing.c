#include "sweep/timing.h"

#include <math.h>

#include "base/clock.h"
#include "results/statistics.h"

enum { SEVERAL = 3, MOST_RUNS = 255 };

/* Below this, cold caches and fresh pages show: a virtual machine can take 0.1 s to find 100 MB. */
static const double warm_up_below_s = 0.25;
/* Below this, one time slice lost to another process shows. */
static const double several_below_s = 0.025;
/* Below this, a CPU learns a repeated run's branches, until it has been distracted for a while. */
static const double learnt_below_s = 1e-3, distraction_s = 6e-4;

double sx_to_nanosecond(double seconds) {
    return fmax(round(seconds * 1e9), 1) / 1e9;
}

/* The CPU clock costs a system call, so it is read outside the wall clock. */
static sx_status time_run(const sx_timed *timed, sx_timing *run, sx_error *error) {
    double own_s = NAN;
    double cpu_start = sx_cpu_now(), start = sx_now();
    SX_TRY(timed->run(timed->work, &own_s, error));
    double wall_s = sx_now() - start;
    *run = (sx_timing){isnan(own_s) ? wall_s : own_s, sx_cpu_now() - cpu_start};
    return SX_OK;
}

static void distract_for(const sx_timed *timed, double seconds) {
    double until = sx_now() + seconds;
    do
        timed->distract(timed->work);
    while (sx_now() < until);
}

/* How many runs must follow a first one of this length. */
static size_t least_runs(const sx_timed *timed, double effort, double seconds) {
    bool hurried = effort < SEVERAL * distraction_s;
    if (!hurried)
        return seconds < several_below_s ? SEVERAL : seconds < warm_up_below_s ? 1 : 0;
    if (seconds < learnt_below_s)
        return timed->distract ? 0 : SEVERAL;
    return seconds < several_below_s ? 1 : 0;
}

/* Interruptions only ever add time, so the lower quartile is far steadier than the median. */
static sx_status time_after_warm_up(const sx_timed *timed, double effort, sx_timing *sample,
                                    sx_error *error) {
    double wall_s[MOST_RUNS], cpu_s = 0, until = sx_now() + effort;
    double fastest_s = sample->wall_s; /* a cold start makes a run look longer than it is */
    size_t count = 0;
    do {
        if (timed->reset)
            timed->reset(timed->work);
        if (timed->distract && fastest_s < learnt_below_s)
            distract_for(timed, distraction_s);
        sx_timing run;
        SX_TRY(time_run(timed, &run, error));
        wall_s[count++] = run.wall_s;
        cpu_s += run.cpu_s;
        fastest_s = fmin(fastest_s, run.wall_s);
    } while (count < least_runs(timed, effort, fastest_s) ||
             (count < MOST_RUNS && sx_now() < until));
    sx_sort(wall_s, count);
    *sample = (sx_timing){wall_s[(count - 1) / 4], cpu_s / (double)count};
    return SX_OK;
}

sx_status sx_take_sample(const sx_timed *timed, double effort, sx_timing *sample, sx_error *error) {
    if (timed->distract)
        timed->distract(timed->work);
    SX_TRY(time_run(timed, sample, error));
    if (least_runs(timed, effort, sample->wall_s) > 0)
        SX_TRY(time_after_warm_up(timed, effort, sample, error));
    sample->wall_s = sx_to_nanosecond(sample->wall_s);
    return SX_OK;
}
