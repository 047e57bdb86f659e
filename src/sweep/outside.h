/* Other people's solvers as backends. docs/outside-solvers.md gives the protocol. */
#ifndef SX_SWEEP_OUTSIDE_H
#define SX_SWEEP_OUTSIDE_H

#include "data/problem.h"
#include "settings/plan.h"

/* The solvers that are running. They stay, frozen, from one fit to the next, because starting one
 * can take seconds. All zeros is an empty pool. */
typedef struct {
    struct sx_peer *peers;
    size_t count, capacity;
} sx_outside_pool;

typedef struct {
    sx_model *model;    /* the caller frees it */
    sx_outcome outcome; /* as the solver tells it; threads_used is what it was allowed */
    double fit_seconds;
    double predict_seconds; /* NaN if it did not time the test rows */
    double lost_seconds;    /* of the exchange, in which other work kept it off its CPUs */
} sx_outside_answer;

/* One fit. The solver runs on the calling thread's CPUs. SX_ERR_UNSUPPORTED if it is not installed
 * or declines the cell, SX_ERR_TIMEOUT past the context's limit, SX_ERR_SYSTEM if it fails. */
sx_status sx_outside_fit(sx_outside_pool *pool, const sx_outside_solver *solver,
                         const sx_cell *cell, const sx_problem *problem, const sx_context *context,
                         sx_outside_answer *answer, sx_error *error);

void sx_outside_pool_free(sx_outside_pool *pool);

#endif
