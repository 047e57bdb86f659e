/* Taking one sample of how long something takes. It knows nothing of what it times. */
#ifndef SX_SWEEP_TIMING_H
#define SX_SWEEP_TIMING_H

#include "base/error.h"
#include "sweep/probe.h"

typedef struct {
    /* Does the work once. One that keeps its own time sets `*seconds`, which starts as NaN. */
    sx_status (*run)(void *work, double *seconds, sx_error *error);
    /* Untimed, between two runs: lets go of the last result. May be NULL. */
    void (*reset)(void *work);
    /* Untimed: does like work once, briefly, on input that is new each time. May be NULL. */
    void (*run_other_input)(void *work);
    void *work;

    /* The rest may be left zero. */
    const sx_context *context; /* of the work's team */
    const int *threads;        /* in that team, as far as is known; read before each run */
    /* Amends the evidence of the last run, for work that ran in another process. */
    void (*amend)(void *work, sx_evidence *evidence);
    double probe_limit_s; /* the slowest probe of an undisturbed run, if that is known yet */
    bool sustained;       /* no warm-up and no pause, and the mean of all runs is the sample */
} sx_timed;

/* Times are to the nanosecond, and never 0. All zeros is no sample. */
typedef struct {
    double all_s; /* the median of the runs, with none set aside and none taken again */

    /* Of the least disturbed runs, which are chosen by their evidence and never by their times: */
    double wall_s;      /* their median */
    double corrected_s; /* the same without the CPU time that they lost */
    double cpu_s;       /* their mean, for all threads of this process */
    double probe_s;     /* the median of their evidence */
    double barrier_s;   /* the same; 0 for one thread */
    double lost;        /* the share of their time that they lost */

    int threads; /* that were probed */
    int runs, runs_kept;
} sx_timing;

/* The most that an undisturbed run may lose of its time, and that its probe may take over the usual
 * one of a quiet core. A busy SMT sibling slows the probe by a fifth or more. */
#define SX_MOST_LOST 0.02
#define SX_PROBE_TOLERANCE 1.12

/* A long run is its own sample. A short one is a warm-up, and the runs after it are timed singly
 * until `effort` seconds have passed: at least one, or three of the shortest, with other input
 * between. If all of them were disturbed, a few more follow. An error ends it.
 *
 * An effort too small to pay for that other input asks for short sampling. Fewer runs are then
 * repeated, and the shortest not at all: one run on other input has warmed the code, and the
 * real input is new to the CPU. */
sx_status sx_take_sample(const sx_timed *timed, double effort, sx_timing *sample, sx_error *error);

/* Seconds without the digits that no clock gives. */
double sx_to_nanosecond(double seconds);

#endif
