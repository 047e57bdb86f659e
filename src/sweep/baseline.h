/* How long the probes take on cores that nothing disturbs, as learnt during one sweep. Each size of
 * team has its own figure, because a CPU's clock falls as more of its cores work. */
#ifndef SX_SWEEP_BASELINE_H
#define SX_SWEEP_BASELINE_H

#include "base/arena.h"
#include "sweep/timing.h"

/* All zeros knows of no sample. */
typedef struct {
    struct sx_team_baseline *first;
} sx_baseline;

/* Sets `arena->failed` without memory. */
void sx_baseline_add(sx_baseline *baseline, const sx_timing *sample, sx_arena *arena);

/* A low quantile of the probes seen on teams of this size; 0 if there were none. */
double sx_baseline_probe_s(const sx_baseline *baseline, int threads);

/* How far apart the faster and the slower of the undisturbed probes lie, as a share, on the size of
 * team that has most of them. Only the CPU's clock moves those. */
double sx_baseline_clock_range(const sx_baseline *baseline);

/* The largest of a sample's lost time and its probes' excesses, each over what is allowed: a sample
 * is undisturbed up to 1. The sample must have been added, and the answer may change as others are.
 */
double sx_disturbance(const sx_baseline *baseline, const sx_timing *sample);

#endif
