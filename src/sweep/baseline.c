#include "sweep/baseline.h"

#include <math.h>

/* Bins of 0.5%, from 0.1 microseconds to 3 ms. */
enum { BINS = 2048 };
static const double shortest_s = 1e-7, bin_width = 0.005;

/* Not the least, which a moment of higher clock would set for the whole sweep. */
static const double quantile = 0.05;

typedef struct sx_probe_histogram {
    struct sx_probe_histogram *next;
    int threads;
    size_t count, bins[BINS];
    double quantile_s;
} histogram;

static histogram *find(const sx_baseline *baseline, int threads) {
    histogram *found = baseline->first;
    while (found && found->threads != threads)
        found = found->next;
    return found;
}

void sx_baseline_add(sx_baseline *baseline, const sx_timing *sample, sx_arena *arena) {
    histogram *probes = find(baseline, sample->threads);
    if (!probes) {
        probes = SX_ZEROS(arena, histogram, 1);
        if (!probes)
            return;
        probes->threads = sample->threads;
        probes->next = baseline->first;
        baseline->first = probes;
    }
    probes->bins[(size_t)fmin(fmax(log(sample->probe_s / shortest_s) / bin_width, 0), BINS - 1)]++;
    size_t bin = 0, rank = (size_t)(quantile * (double)probes->count++);
    for (size_t seen = probes->bins[0]; seen <= rank;)
        seen += probes->bins[++bin];
    probes->quantile_s = shortest_s * exp(((double)bin + 0.5) * bin_width);
}

double sx_baseline_probe_s(const sx_baseline *baseline, int threads) {
    const histogram *probes = find(baseline, threads);
    return probes ? probes->quantile_s : 0;
}

double sx_disturbance(const sx_baseline *baseline, const sx_timing *sample) {
    double excess = sample->probe_s / sx_baseline_probe_s(baseline, sample->threads) - 1;
    return fmax(sample->lost / SX_MOST_LOST, excess / (SX_PROBE_TOLERANCE - 1));
}
