/* Passes in double precision over the kernel matrix's rows, dense or sparse. They take x - centre,
 * without the scale, and give the same bits on every instruction set. */
#ifndef SX_KERNELS_KMATRIX_ROWS_H
#define SX_KERNELS_KMATRIX_ROWS_H

#include "kernels/kmatrix/kernels.h"

typedef struct {
    /* Both write at the places of rows `begin` to `end`. Quantising is for dense rows. */
    void (*square_norms)(const sx_points *points, size_t begin, size_t end, double *squares);
    void (*quantise)(const sx_points *points, size_t begin, size_t end, double factor,
                     int16_t *quantised);
} sx_point_kernels;

SX_KERNEL_FAMILY(sx_point_kernels, sx_kmatrix_rows)

#endif
