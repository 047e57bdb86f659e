/* Decision values of many rows. Lanes are rows, so every instruction set gives the same bits. */
#ifndef SX_KERNELS_PREDICT_SCORING_H
#define SX_KERNELS_PREDICT_SCORING_H

#include <stddef.h>

#include "kernels/isa.h"

/* The rows of one call are packed in whole panels, and no instruction set's panel is wider. */
enum { SX_SCORING_PANEL = 64 };

/* A sum of coefficient * K(vector, row). */
typedef struct {
    const double *vectors; /* count * dims */
    const double *coefficients;
    size_t count, dims;
    int degree; /* 0 for the RBF kernel */
    double gamma, coef0;
} sx_expansion;

typedef struct {
    /* sx_score of each row. */
    void (*linear)(const double *weights, double bias, const double *rows, size_t count,
                   size_t dims, double *scores);
    /* `panels` and `sums` have room for `count` rows rounded up to SX_SCORING_PANEL. */
    void (*expand)(const sx_expansion *expansion, const double *rows, size_t count, double *panels,
                   double *sums);
} sx_scoring_kernels;

SX_KERNEL_FAMILY(sx_scoring_kernels, sx_scoring)

#endif
