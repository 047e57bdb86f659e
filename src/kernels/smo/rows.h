/* The SMO kernels that work in double precision on the data as given, or on one value a row. Like
 * the others, they give the same bits on every instruction set. */
#ifndef SX_KERNELS_SMO_ROWS_H
#define SX_KERNELS_SMO_ROWS_H

#include "kernels/smo/kernels.h"

/* The gradient's extremes. The largest violating pair is top - bottom. */
typedef struct {
    double top;    /* over the rows whose beta can rise */
    double bottom; /* over those whose beta can fall */
    size_t free;   /* rows that can do both */
} sx_survey;

typedef struct {
    /* These take x - centre, without the scale. */
    void (*norms)(const sx_space *space, const uint32_t *rows, size_t count, double *squares);
    void (*subtract_scores)(const sx_space *space, const uint32_t *rows, size_t count,
                            const double *weights, double *values);
    void (*add_rows)(const sx_space *space, const uint32_t *rows, size_t count,
                     const double *factors, double *sums);

    /* values = 2^(factor * values) */
    void (*powers)(double *values, size_t count, double factor);

    sx_survey (*survey)(const double *beta, const double *gradient, const double *high, double C,
                        size_t count);
} sx_row_kernels;

SX_KERNEL_FAMILY(sx_row_kernels, sx_smo_rows)

#endif
