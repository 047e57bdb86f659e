/* The conditions under which a cell was timed, added up over its samples. */
#ifndef SX_SWEEP_RUN_CONDITIONS_H
#define SX_SWEEP_RUN_CONDITIONS_H

#include "base/arena.h"
#include "machine/conditions.h"
#include "results/row.h"
#include "sweep/baseline.h"

/* Follows the machine during a sweep. */
typedef struct {
    int cpu;
    sx_conditions before, after; /* the latest span that is long enough to judge */
} sx_monitor;

void sx_monitor_start(sx_monitor *monitor, int cpu);

/* Cheap enough to call after every sample. */
void sx_monitor_update(sx_monitor *monitor);

/* All zeros is no sample yet. */
typedef struct {
    sx_conditions growth; /* of each counter; of the power states seen, the worst */
    double probe_s;       /* the sum of the samples' */
    int samples, threads;
    bool narrow_blas, model_varies, cut_short, failed_later;
} sx_run_conditions;

void sx_run_conditions_add(sx_run_conditions *seen, const sx_monitor *monitor,
                           const sx_timing *sample);

/* Sets the row's `power`, `governor`, `slowdown` and `warnings`, with text that lies in `seen` or
 * in `arena`. A row that continues an `earlier` one keeps the worse of then and now. */
void sx_run_conditions_describe(const sx_run_conditions *seen, const sx_row *earlier,
                                const sx_baseline *baseline, sx_row *row, sx_arena *arena);

#endif
