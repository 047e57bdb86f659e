/* How long a sweep has still to run. Each update takes constant time. */
#ifndef SX_SWEEP_FORECAST_H
#define SX_SWEEP_FORECAST_H

#include <stddef.h>

/* Cells come in random order, so those seen so far stand for those that are not. */
typedef struct {
    size_t seen, unseen;
    double whole_s; /* what the seen cells were expected to take in all, when each was first seen */
    double ahead_s; /* what they are expected to take from now on */
} sx_forecast;

/* A cell's task took `task_s`, and its later ones should take `ahead_s` together. `*expected_s` is
 * the caller's to keep for that cell, starting as NaN. */
void sx_forecast_update(sx_forecast *forecast, double task_s, double ahead_s, double *expected_s);

/* For one worker; NaN until a few cells have been seen. */
double sx_forecast_seconds(const sx_forecast *forecast);

#endif
