/* The kernel functions, on vectors. A new one gets a case in apply_function and in finish;
 * kmatrix/function.c gives its unit and offsets. */
#ifndef SX_KERNELS_KMATRIX_FUNCTION_H
#define SX_KERNELS_KMATRIX_FUNCTION_H

#include "kernels/kmatrix/tile.h"

SX_INLINE void raise_to(int degree, vr values[PANEL_VECTORS]) {
    vr squares[PANEL_VECTORS];
    SX_EACH(v, PANEL_VECTORS) {
        squares[v] = values[v];
        values[v] = degree & 1 ? values[v] : vr_set(1);
    }
    while (degree >>= 1) {
        SX_EACH(v, PANEL_VECTORS) {
            squares[v] *= squares[v];
            if (degree & 1)
                values[v] *= squares[v];
        }
    }
}

SX_INLINE void apply_function(sx_kernel kernel, int degree, vr values[PANEL_VECTORS]) {
    switch (kernel) {
    case SX_KERNEL_LINEAR:
        break;
    case SX_KERNEL_RBF:
        SX_EACH(v, PANEL_VECTORS)
            values[v] = vr_exp2(vr_max(values[v], vr_set(REAL_FLOOR)));
        break;
    case SX_KERNEL_POLY:
        raise_to(degree, values);
        break;
    }
}

SX_INLINE void finish_as(sx_kernel kernel, sx_kernel_function function, const real *row_offsets,
                         const real *column_offsets, sx_block block) {
    vr unit = vr_set((real)function.unit);
    for (size_t j = 0; j < block.columns; j += PANEL)
        for (size_t i = 0; i < block.rows; i++) {
            real *at = row_of(block, i) + j;
            vr values[PANEL_VECTORS];
            SX_EACH(v, PANEL_VECTORS)
                values[v] = vr_fma(vr_load(at + v * LANES), unit,
                                   vr_load(column_offsets + j + v * LANES) + row_offsets[i]);
            apply_function(kernel, function.degree, values);
            SX_EACH(v, PANEL_VECTORS)
                vr_store(at + v * LANES, values[v]);
        }
}

/* Each case has its own copy of the loop. */
static void finish(sx_kernel_function function, sx_operand left, sx_operand right, sx_block block) {
    switch (function.kernel) {
    case SX_KERNEL_LINEAR:
        finish_as(SX_KERNEL_LINEAR, function, left.offsets, right.offsets, block);
        break;
    case SX_KERNEL_RBF:
        finish_as(SX_KERNEL_RBF, function, left.offsets, right.offsets, block);
        break;
    case SX_KERNEL_POLY:
        finish_as(SX_KERNEL_POLY, function, left.offsets, right.offsets, block);
        break;
    }
}

#endif
