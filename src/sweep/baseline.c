#include "sweep/baseline.h"

#include <math.h>

#include "results/drift.h"

/* Bins of 0.5%, from 10 ns to 0.3 ms. */
enum { BINS = 2048 };
static const double shortest_s = 1e-8, bin_width = 0.005;

/* A quiet probe is not the least, which a moment of higher clock would set for the whole sweep. */
static const double quiet_quantile = 0.05;

typedef struct {
    size_t count, bins[BINS];
    double quantile_s;
} histogram;

typedef struct sx_team_baseline {
    struct sx_team_baseline *next;
    int threads;
    histogram probes, barriers;
} team_baseline;

static team_baseline *find(const sx_baseline *baseline, int threads) {
    team_baseline *found = baseline->first;
    while (found && found->threads != threads)
        found = found->next;
    return found;
}

static size_t bin_of(double seconds) {
    return (size_t)fmin(fmax(log(seconds / shortest_s) / bin_width, 0), BINS - 1);
}

/* `rank` counts from 0, and must be below the count. */
static double time_at(const histogram *times, double rank) {
    size_t bin = 0;
    for (size_t seen = times->bins[0]; seen <= (size_t)rank;)
        seen += times->bins[++bin];
    return shortest_s * exp(((double)bin + 0.5) * bin_width);
}

static void count(histogram *times, double seconds, double quantile) {
    times->bins[bin_of(seconds)]++;
    times->quantile_s = time_at(times, quantile * (double)times->count++);
}

void sx_baseline_add(sx_baseline *baseline, const sx_timing *sample, sx_arena *arena) {
    team_baseline *team = find(baseline, sample->threads);
    if (!team) {
        team = SX_ZEROS(arena, team_baseline, 1);
        if (!team)
            return;
        team->threads = sample->threads;
        team->next = baseline->first;
        baseline->first = team;
    }
    count(&team->probes, sample->probe_s, quiet_quantile);
    if (sample->barrier_s > 0)
        count(&team->barriers, sample->barrier_s, 0.5);
}

double sx_baseline_probe_s(const sx_baseline *baseline, int threads) {
    const team_baseline *team = find(baseline, threads);
    return team ? team->probes.quantile_s : 0;
}

double sx_baseline_clock_range(const sx_baseline *baseline) {
    const team_baseline *most = baseline->first;
    for (const team_baseline *team = most; team; team = team->next)
        most = team->probes.count > most->probes.count ? team : most;
    if (!most)
        return 0;
    const histogram *probes = &most->probes;
    size_t undisturbed = 0, last = bin_of(SX_PROBE_TOLERANCE * probes->quantile_s);
    for (size_t bin = 0; bin <= last; bin++)
        undisturbed += probes->bins[bin];
    return time_at(probes, (1 - quiet_quantile) * (double)undisturbed) / probes->quantile_s - 1;
}

/* Lost time is taken off a disturbed sample, which leaves only the cost of cooled caches. So beyond
 * the tolerance it weighs far less than a slow probe, for which nothing corrects. */
static double lost_time_excess(double lost) {
    const double like_probe_tolerance = 0.3;
    return fmin(lost / SX_MOST_LOST, 1 + (lost - SX_MOST_LOST) / like_probe_tolerance);
}

/* No placement of the cores is the right one, so the odd ones are those unlike the commonest. */
static double barrier_excess(const histogram *barriers, double barrier_s) {
    return barrier_s > 0 ? fabs(log(barrier_s / barriers->quantile_s)) / log(SX_BARRIER_TOLERANCE)
                         : 0;
}

double sx_disturbance(const sx_baseline *baseline, const sx_timing *sample) {
    const team_baseline *team = find(baseline, sample->threads);
    double probe_excess =
        (sample->probe_s / team->probes.quantile_s - 1) / (SX_PROBE_TOLERANCE - 1);
    return fmax(fmax(lost_time_excess(sample->lost), probe_excess),
                barrier_excess(&team->barriers, sample->barrier_s));
}
