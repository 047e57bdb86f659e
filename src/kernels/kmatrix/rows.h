/* Passes in double precision over the kernel matrix's rows, dense or sparse. They take x - centre,
 * without the scale, and give the same bits on every instruction set. */
#ifndef SX_KERNELS_KMATRIX_ROWS_H
#define SX_KERNELS_KMATRIX_ROWS_H

#include "kernels/kmatrix/kernels.h"

typedef struct {
    /* These two write at the places of rows `begin` to `end`. Quantising is for dense rows. */
    void (*square_norms)(const sx_points *points, size_t begin, size_t end, double *squares);
    void (*quantise)(const sx_points *points, size_t begin, size_t end, double factor,
                     int16_t *quantised);

    /* values[i] -= weights . rows[i] */
    void (*subtract_scores)(const sx_points *points, const uint32_t *rows, size_t count,
                            const double *weights, double *values);
    /* sums += factors[i] * rows[i] */
    void (*add_rows)(const sx_points *points, const uint32_t *rows, size_t count,
                     const double *factors, double *sums);
} sx_point_kernels;

SX_KERNEL_FAMILY(sx_point_kernels, sx_kmatrix_rows)

#endif
