/* Scans of SMO's variables, which solvers/svm/smo/dual.h explains. */
#ifndef SX_KERNELS_SMO_SCAN_H
#define SX_KERNELS_SMO_SCAN_H

#include <stddef.h>
#include <stdint.h>

#include "kernels/isa.h"

typedef struct {
    const double *beta, *gradient, *bound;
    size_t count;
} sx_variables;

/* What the KKT conditions ask about. The largest violating pair is top - bottom. */
typedef struct {
    double top;      /* the largest gradient of a row whose beta can rise */
    double bottom;   /* the smallest of one whose beta can fall */
    size_t free;     /* rows that can do both */
    double free_sum; /* of their gradient */
} sx_kkt;

static inline double sx_gap(sx_kkt kkt) {
    return kkt.top - kkt.bottom;
}

/* As LIBSVM: the free rows' mean, or without any, the middle of what the others allow. */
static inline double sx_bias(sx_kkt kkt) {
    return kkt.free ? kkt.free_sum / (double)kkt.free : (kkt.top + kkt.bottom) / 2;
}

/* A row's priority for selection is its group times SX_RANKS, plus its rank in the group. Rank 0 is
 * the best, and three ranks make a factor of two. Violators must either rise or fall. */
enum { SX_FREE, SX_RISING, SX_FALLING, SX_SATISFIED, SX_GROUPS };
enum { SX_RANKS = 64 };

typedef struct {
    double bias, gap;
    uint32_t seed, jitter; /* free rows and violators lose a random number of ranks below this */
} sx_ranking_rule;

typedef struct {
    sx_kkt (*kkt)(sx_variables rows);
    /* How far each row's gradient is from violating this bias; at most 0 if it does. */
    void (*slacks)(sx_variables rows, double bias, double *slacks);
    /* Free rows and violators rank by their violation, the others by nearness to the margin. */
    void (*priorities)(sx_variables rows, sx_ranking_rule rule, uint32_t *priorities);
} sx_scan_kernels;

SX_KERNEL_FAMILY(sx_scan_kernels, sx_smo_scan)

#endif
