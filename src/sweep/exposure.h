/* The conditions under which a cell was timed, added up over its samples. */
#ifndef SX_SWEEP_EXPOSURE_H
#define SX_SWEEP_EXPOSURE_H

#include "base/arena.h"
#include "machine/conditions.h"
#include "results/row.h"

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
    sx_conditions growth; /* of each counter; of the power states met, the worst */
    double calibration_s;
    int samples;
    bool narrow_blas, model_varies, cut_short;
    const sx_row *earlier; /* of a resumed cell, whose row keeps the worse of then and now */
} sx_exposure;

/* The last two are those of an sx_task_report. */
void sx_exposure_add(sx_exposure *exposure, const sx_monitor *monitor, double calibration_s,
                     double queued);

/* Sets the row's `power`, `governor`, `slowdown` and `warnings`, with text that lies in the
 * exposure or in `arena`. */
void sx_exposure_describe(const sx_exposure *exposure, double best_calibration_s, sx_row *row,
                          sx_arena *arena);

#endif
