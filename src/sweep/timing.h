/* Taking one sample of how long something takes. It knows nothing of what it times. */
#ifndef SX_SWEEP_TIMING_H
#define SX_SWEEP_TIMING_H

#include "base/error.h"

typedef struct {
    /* Does the work once. One that keeps its own time sets `*seconds`, which starts as NaN. */
    sx_status (*run)(void *work, double *seconds, sx_error *error);
    /* Untimed, between two runs: lets go of the last result. May be NULL. */
    void (*reset)(void *work);
    /* Untimed: does like work once, briefly, on input that is new each time. May be NULL. */
    void (*distract)(void *work);
    void *work;
} sx_timed;

typedef struct {
    double wall_s; /* the runs' lower quartile, to the nanosecond and never 0 */
    double cpu_s;  /* their mean, for all threads of this process */
} sx_timing;

/* A long run is its own sample. A short one is a warm-up, and the runs after it are timed singly
 * until `effort` seconds have passed: at least one, or three of the shorter ones, and the shortest
 * with distractions between. An error ends it.
 *
 * An effort too small to pay for those distractions is a hurry. Fewer runs are then repeated, and
 * the shortest not at all: one distraction has warmed the code, and the input is new to the CPU. */
sx_status sx_take_sample(const sx_timed *timed, double effort, sx_timing *sample, sx_error *error);

/* Seconds without the digits that no clock gives. */
double sx_to_nanosecond(double seconds);

#endif
