/* SMO's two-variable steps on a Gram matrix. solvers/svm/smo/dual.h explains the variables. */
#ifndef SX_KERNELS_SMO_PAIRS_H
#define SX_KERNELS_SMO_PAIRS_H

#include "kernels/kmatrix/gram.h"

enum { SX_LARGEST_WORKING_SET = 4096 }; /* a power of two */

typedef struct {
    sx_gram gram;
    double *beta;
    const double *gradient, *bound;
    double bias;   /* need only be near */
    void *scratch; /* 5 of the Gram matrix's rows */
} sx_pair_problem;

typedef struct {
    /* Steps until the largest violating pair is at most `tolerance`, changing `beta` alone. Returns
     * the number of steps, which is at most `limit`. */
    size_t (*steps)(const sx_pair_problem *problem, double tolerance, size_t limit);
} sx_pair_kernels;

SX_KERNEL_FAMILY(sx_pair_kernels, sx_pairs_single)
SX_KERNEL_FAMILY(sx_pair_kernels, sx_pairs_double)

/* Beta lies between 0 and its bound, which has the sign of its class. */
static inline double sx_upper(double bound) {
    return bound > 0 ? bound : 0;
}

static inline double sx_lower(double bound) {
    return bound < 0 ? bound : 0;
}

#endif
