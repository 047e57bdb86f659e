/* How large a series is. Counts are doubles, since a plan asks about absurd ones too. */
#ifndef SX_KMATRIX_SERIES_SIZE_H
#define SX_KMATRIX_SERIES_SIZE_H

#include <stddef.h>

typedef struct {
    double terms, runs;
} sx_series_size;

/* How many monomials have at most this degree: the binomial coefficient. */
static inline double sx_monomials(size_t dims, size_t degree) {
    double count = 1;
    for (size_t k = 1; k <= dims && k <= degree; k++)
        count = count * (double)(dims + degree + 1 - k) / (double)k;
    return count;
}

/* A run's stem lacks the last feature, and is below the order, which is at least 1. */
static inline sx_series_size sx_series_size_of(size_t dims, size_t order) {
    return (sx_series_size){sx_monomials(dims, order), sx_monomials(dims - 1, order - 1)};
}

#endif
