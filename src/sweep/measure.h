/* One sample of a cell's fit time, in each of the ways that a cell can run. */
#ifndef SX_SWEEP_MEASURE_H
#define SX_SWEEP_MEASURE_H

#include "sweep/outside.h"
#include "sweep/timing.h"

typedef struct {
    const sx_cell *cell;
    const sx_problem *problem;
    const sx_context *context;
    double effort; /* as sx_take_sample's */

    /* Set by the functions below, and zero before. */
    sx_timing sample;
    sx_model *model; /* of the last fit; the caller frees it, also on failure */
    sx_outcome outcome;
    double predict_s; /* an outside solver's own, or NaN */
} sx_measurement;

sx_status sx_measure_fit(sx_measurement *measurement, sx_error *error);

/* As many one-thread fits at once, each on its own core and its own copy of the training rows. The
 * sample is the time per fit delivered: one over the fits a second of all cores together. */
sx_status sx_measure_copies(sx_measurement *measurement, int copies, sx_error *error);

sx_status sx_measure_outside(sx_measurement *measurement, sx_outside_pool *pool,
                             const sx_outside_solver *solver, sx_error *error);

#endif
