/* Polling for a team: the calling thread asks the job, and every member learns the answer. */
#ifndef SX_SOLVERS_PERCEPTRON_WATCH_H
#define SX_SOLVERS_PERCEPTRON_WATCH_H

#include <math.h>
#include <stdatomic.h>

#include "solvers/solver.h"

typedef struct {
    sx_job *job;
    _Atomic sx_status status;
    /* The calling thread's, since it last polled; a cache line apart */
    _Alignas(64) size_t products;
} sx_watch;

/* What a turn of waiting counts as. */
enum { SX_WAIT_PRODUCTS = 1 << 12 };

static inline sx_status sx_watch_status(const sx_watch *watch) {
    return atomic_load_explicit(&watch->status, memory_order_relaxed);
}

static inline void sx_watch_fail(sx_watch *watch, sx_status status) {
    if (status != SX_OK)
        atomic_store(&watch->status, status);
}

/* A member reports the products it has just computed, and learns whether to go on. */
static inline bool sx_watch_allows(sx_watch *watch, int rank, size_t products) {
    if (rank == 0 && (watch->products += products) > (size_t)1 << 20) {
        watch->products = 0;
        sx_watch_fail(watch, sx_job_poll(watch->job, NAN));
    }
    return sx_watch_status(watch) == SX_OK;
}

#endif
