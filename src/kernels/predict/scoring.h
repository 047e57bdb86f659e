/* Decision values of many rows. Lanes are rows, so every instruction set gives the same bits. */
#ifndef SX_KERNELS_PREDICT_SCORING_H
#define SX_KERNELS_PREDICT_SCORING_H

#include "kernels/isa.h"
#include "kernels/row_set.h"

/* The most rows of a call to a kernel model's kernels: whole panels on every instruction set. */
enum { SX_SCORING_ROWS = 64 };

/* A sum of coefficient * K(vector, row). */
typedef struct {
    const double *vectors; /* count * dims */
    const double *coefficients;
    size_t count, dims;
    int degree; /* 0 for the RBF kernel */
    double gamma, coef0;
} sx_expansion;

typedef struct {
    size_t panel; /* rows that take as long as one */
    /* sx_score of each row. */
    void (*linear)(const double *weights, double bias, const double *rows, size_t count,
                   size_t dims, double *scores);
    /* For `count` rows from `first` on. `panels` and `sums` have room for whole panels of them. */
    void (*expand)(const sx_expansion *expansion, sx_row_set rows, size_t first, size_t count,
                   double *panels, double *sums);
    /* The same for an RBF expansion whose own last vectors, from `first` on, are the rows. Also
     * gives each earlier vector, in `reflected`, the sum of the rows' terms for it. */
    void (*expand_both_ways)(const sx_expansion *expansion, size_t first, double *panels,
                             double *sums, double *reflected);
} sx_scoring_kernels;

SX_KERNEL_FAMILY(sx_scoring_kernels, sx_scoring)

#endif
