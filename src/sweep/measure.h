/* One sample of a cell's fit time, in each of the ways that a cell can run. */
#ifndef SX_SWEEP_MEASURE_H
#define SX_SWEEP_MEASURE_H

#include "sweep/outside.h"
#include "sweep/timing.h"

/* How to take one sample. All but `seconds` are zero where they are not known yet. */
typedef struct {
    double seconds;       /* sx_take_sample's `effort` */
    double probe_limit_s; /* as in sx_timed */
    bool sustained;       /* the same */
    int threads;          /* that the cell's earlier fits ran on */
} sx_effort;

typedef struct {
    const sx_cell *cell;
    const sx_problem *problem;
    const sx_context *context;
    sx_effort effort;
    bool has_numa_nodes; /* more than one, so that it matters where the rows lie */

    /* Set by the functions below, and zero before. */
    sx_timing sample;
    sx_model *model; /* of the last fit; the caller frees it, also on failure */
    sx_outcome outcome;
    sx_timing prediction; /* an outside solver's own */
} sx_measurement;

sx_status sx_measure_fit(sx_measurement *measurement, sx_error *error);

/* As many one-thread fits at once, each on its own core and its own copy of the training rows. The
 * sample is the time per fit delivered: one over the fits a second of all cores together. */
sx_status sx_measure_copies(sx_measurement *measurement, int copies, sx_error *error);

sx_status sx_measure_outside(sx_measurement *measurement, sx_outside_pool *pool,
                             const sx_outside_solver *solver, sx_error *error);

#endif
