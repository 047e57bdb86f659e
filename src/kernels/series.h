/* The arithmetic of kmatrix/series/series.h, in double precision. Lanes are points, and every
 * instruction set gives the same bits. */
#ifndef SX_KERNELS_SERIES_H
#define SX_KERNELS_SERIES_H

#include "kernels/isa.h"
#include "kernels/row_set.h"

enum {
    SX_SERIES_GROUP = 32,         /* points that are worked on together */
    SX_SERIES_HIGHEST_ORDER = 128 /* beyond it, powers and factorials leave a double's range */
};

/* A point's table holds all its features but the last, and then the last one's powers from 0 to the
 * order. Monomials come in runs: a stem times each of some neighbouring entries of the table. A
 * stem is the latest one of the degree below (1 at first) times an entry. */
typedef struct {
    uint32_t degree, entry; /* of the stem */
    uint32_t first, count;  /* the entries that it multiplies */
} sx_series_run;

/* The monomials up to a degree of `order`, in (x - centre) * stretch. */
typedef struct {
    const double *centre;
    double stretch;
    size_t dims, order;
    const sx_series_run *runs;
    size_t run_count;
} sx_series_basis;

/* Doubles of 64-byte aligned scratch: a group's table and stems. */
static inline size_t sx_series_scratch(const sx_series_basis *basis) {
    return (basis->dims + 2 * basis->order + 1) * SX_SERIES_GROUP;
}

/* A point a has the weight exp(-|a|^2 / 2). Its tail is at least the length of all its terms beyond
 * the order, and at most 1. */
typedef struct {
    /* The tails of a group of points, from their squared lengths. */
    void (*tails)(const double *squares, size_t order, double *tails);
    /* Adds coefficient * weight * monomial to each monomial's moment, for the points from `first`
     * to before `last`. Returns the sum of |coefficient| * tail. */
    double (*add)(const sx_series_basis *basis, sx_row_set points, const double *coefficients,
                  size_t first, size_t last, double *scratch, double *moments);
    /* Gives each such point's sum of moment * weight * monomial, and its tail, from index 0 on. The
     * tail is NaN if the point's length is not finite. */
    void (*evaluate)(const sx_series_basis *basis, sx_row_set points, const double *moments,
                     size_t first, size_t last, double *scratch, double *sums, double *tails);
} sx_series_kernels;

SX_KERNEL_FAMILY(sx_series_kernels, sx_series)

#endif
