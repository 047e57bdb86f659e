/* Running the rounds of a sweep. The supervisor fits nothing: it hands each worker one task at a
 * time, and does its own work while that worker waits, so that it disturbs no sample. */
#ifndef SX_SWEEP_SUPERVISOR_H
#define SX_SWEEP_SUPERVISOR_H

#include <signal.h>

#include "sweep/checkpoint.h"
#include "sweep/state.h"

typedef struct {
    int round, rounds;        /* from 1 */
    size_t cells_done, cells; /* in this round */
    double elapsed_s;
    double remaining_s; /* NaN while it is unknown */
} sx_sweep_progress;

typedef struct {
    const char *program; /* which `program worker` makes a worker */
    sx_resources whole;  /* what the workers divide */
    int jobs;
    const volatile sig_atomic_t *cancel;
    void (*progress)(const sx_sweep_progress *progress); /* a few times a second; may be NULL */
} sx_supervision;

/* Samples the state's cells until none wants more, and writes checkpoints on the way. A cell that
 * fails is a row, not an error. However it ends, no worker is left, and unless writing is what
 * failed, the file holds every sample taken. */
sx_status sx_supervise(const sx_supervision *supervision, sx_sweep_state *state,
                       sx_checkpoint *checkpoint, sx_error *error);

#endif
