/* The kernel functions, on vectors. A new one gets a case in apply_function and in finish;
 * kmatrix/function.c gives its scale and offsets. */
#ifndef SX_KERNELS_KMATRIX_FUNCTION_H
#define SX_KERNELS_KMATRIX_FUNCTION_H

#include "kernels/kmatrix/blocks.h"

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

/* One row of a panel. */
SX_INLINE void kernel_values(sx_kernel kernel, sx_kernel_function function, const real *products,
                             real row_offset, const real *column_offsets,
                             vr values[PANEL_VECTORS]) {
    SX_EACH(v, PANEL_VECTORS)
        values[v] = vr_fma(vr_load(products + v * LANES), vr_set((real)function.product_scale),
                           vr_load(column_offsets + v * LANES) + row_offset);
    apply_function(kernel, function.degree, values);
}

SX_INLINE void finish_as(sx_kernel kernel, sx_kernel_function function, const real *row_offsets,
                         const real *column_offsets, sx_block block, sx_product product) {
    vr values[PANEL_VECTORS];
    for (size_t j = 0; !product.weights && j < block.columns; j += PANEL)
        for (size_t i = 0; i < block.rows; i++) {
            real *at = row_of(block, i) + j;
            kernel_values(kernel, function, at, row_offsets[i], column_offsets + j, values);
            SX_EACH(v, PANEL_VECTORS)
                vr_store(at + v * LANES, values[v]);
        }
    for (size_t j = 0; product.weights && j < block.columns; j += PANEL)
        for (size_t first = 0; first < block.rows; first += SX_SHORT_SUM) {
            vr sums[PANEL_VECTORS] = {{0}};
            for (size_t i = first; i < sx_min(first + SX_SHORT_SUM, block.rows); i++) {
                kernel_values(kernel, function, row_of(block, i) + j, row_offsets[i],
                              column_offsets + j, values);
                SX_EACH(v, PANEL_VECTORS)
                    sums[v] = vr_fma(values[v], vr_set((real)product.weights[i]), sums[v]);
            }
            subtract_panel(sums, block.columns - j, product.values + j);
        }
}

/* Each case has its own copy of the loops. */
static void finish(sx_kernel_function function, sx_operand left, sx_operand right, sx_block block,
                   sx_product product) {
    switch (function.kernel) {
    case SX_KERNEL_LINEAR:
        finish_as(SX_KERNEL_LINEAR, function, left.offsets, right.offsets, block, product);
        break;
    case SX_KERNEL_RBF:
        finish_as(SX_KERNEL_RBF, function, left.offsets, right.offsets, block, product);
        break;
    case SX_KERNEL_POLY:
        finish_as(SX_KERNEL_POLY, function, left.offsets, right.offsets, block, product);
        break;
    }
}

#endif
