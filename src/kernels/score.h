/* The score that defines PLA, Pocket and every linear prediction. */
#ifndef SX_KERNELS_SCORE_H
#define SX_KERNELS_SCORE_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

/* From 0, the products in index order, unfused, and the bias last. */
static inline double sx_score(const double *weights, double bias, const double *row, size_t dims) {
    double sum = 0;
    for (size_t j = 0; j < dims; j++)
        sum += weights[j] * row[j];
    return sum + bias;
}

static inline bool sx_all_finite(const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return false;
    return true;
}

#endif
