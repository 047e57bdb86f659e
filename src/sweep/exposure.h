/* The conditions under which a cell was timed, added up over its samples. */
#ifndef SX_SWEEP_EXPOSURE_H
#define SX_SWEEP_EXPOSURE_H

#include "machine/conditions.h"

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
} sx_exposure;

void sx_exposure_add(sx_exposure *exposure, const sx_monitor *monitor, double calibration_s);

/* The mean calibration over the best of the sweep. */
double sx_exposure_slowdown(const sx_exposure *exposure, double best_calibration_s);

void sx_exposure_warn(const sx_exposure *exposure, double slowdown, bool narrow_blas,
                      char text[SX_WARNINGS_TEXT]);

#endif
