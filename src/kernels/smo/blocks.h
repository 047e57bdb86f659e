/* Blocks of the kernel matrix: products of packed rows, and the kernel's last step. */
#ifndef SX_KERNELS_SMO_BLOCKS_H
#define SX_KERNELS_SMO_BLOCKS_H

#include "base/arena.h"
#include "kernels/smo/packing.h"
#include "kernels/smo/tile.h"

SX_INLINE void multiply(tile_mode mode, const sx_space *space, const real *tile, const real *panels,
                        sx_block out) {
    size_t depth = depth_of(space);
    tile_operands in = {NULL, NULL, depth, 1, TILE_COLUMNS, depth, product_unit(space)};
    for (size_t j = 0; j < sx_round_up(out.columns, GROUP); j += TILE_COLUMNS)
        for (size_t i = 0; i < out.rows; i += SX_SMO_TILE) {
            in.a = tile + i * depth;
            in.b = panels + j * depth;
            multiply_tile(mode, in, row_of(out, i) + j, out.stride);
        }
}

static void products(const sx_space *space, const void *tile, const void *panels, sx_block out) {
    multiply(TILE_PRODUCT, space, tile, panels, out);
}

static void distances(const sx_space *space, const void *tile, const void *panels, sx_block out) {
    multiply(TILE_DISTANCE, space, tile, panels, out);
}

/* The kernel's last step on one group. */
SX_INLINE void last_step(sx_kernel kernel, real coef0, int degree, const real *from,
                         vr values[GROUP_VECTORS]) {
    vr bases[GROUP_VECTORS];
    SX_UNROLL
    for (size_t v = 0; v < GROUP_VECTORS; v++) {
        vr value = vr_load(from + v * LANES);
        bases[v] = value + coef0;
        if (kernel == SX_KERNEL_POLY)
            values[v] = degree & 1 ? bases[v] : vr_set(1);
        else
            values[v] = kernel == SX_KERNEL_RBF ? vr_exp2(value) : value;
    }
    while (kernel == SX_KERNEL_POLY && (degree >>= 1)) {
        SX_UNROLL
        for (size_t v = 0; v < GROUP_VECTORS; v++) {
            bases[v] *= bases[v];
            if (degree & 1)
                values[v] *= bases[v];
        }
    }
}

SX_INLINE void add_sums_of(sx_kernel kernel, const sx_space *space, sx_block block,
                           const real *weights, double *sums) {
    real coef0 = (real)space->coef0;
    for (size_t i = 0; i < block.rows; i++) {
        vr lanes[GROUP_VECTORS], values[GROUP_VECTORS];
        group_clear(lanes);
        for (size_t j = 0; j < block.columns; j += GROUP) {
            last_step(kernel, coef0, space->degree, row_of(block, i) + j, values);
            SX_UNROLL
            for (size_t v = 0; v < GROUP_VECTORS; v++)
                lanes[v] = vr_fma(values[v], vr_load(weights + j + v * LANES), lanes[v]);
        }
        sums[i] += (double)group_sum(lanes);
    }
}

static void add_sums(const sx_space *space, sx_block block, const void *weights, double *sums) {
    if (space->kernel == SX_KERNEL_RBF)
        add_sums_of(SX_KERNEL_RBF, space, block, weights, sums);
    else
        add_sums_of(SX_KERNEL_POLY, space, block, weights, sums);
}

SX_INLINE void finish_as(sx_kernel kernel, const sx_space *space, sx_block block,
                         const double *row_weights, const real *weights) {
    real coef0 = (real)space->coef0;
    for (size_t i = 0; i < block.rows; i++) {
        real *row = row_of(block, i), weight = (real)row_weights[i];
        for (size_t j = 0; j < block.columns; j += GROUP) {
            vr values[GROUP_VECTORS];
            last_step(kernel, coef0, space->degree, row + j, values);
            SX_UNROLL
            for (size_t v = 0; v < GROUP_VECTORS; v++)
                vr_store(row + j + v * LANES,
                         values[v] * (vr_load(weights + j + v * LANES) * weight));
        }
    }
}

static void finish(const sx_space *space, sx_block block, const double *row_weights,
                   const void *weights) {
    if (space->kernel == SX_KERNEL_RBF)
        finish_as(SX_KERNEL_RBF, space, block, row_weights, weights);
    else if (space->kernel == SX_KERNEL_POLY)
        finish_as(SX_KERNEL_POLY, space, block, row_weights, weights);
}

static void mirror(sx_block matrix, size_t begin, size_t end) {
    for (size_t i = begin; i < sx_round_up(matrix.rows, GROUP); i += LANES)
        for (size_t j = begin; j < sx_min(end, i); j += LANES) {
            vr square[LANES];
            SX_UNROLL
            for (size_t r = 0; r < LANES; r++)
                square[r] = vr_load(row_of(matrix, i + r) + j);
            vr_transpose(square);
            SX_UNROLL
            for (size_t r = 0; r < LANES; r++)
                vr_store(row_of(matrix, j + r) + i, square[r]);
        }
}

static void add_row(sx_block block, size_t row, double factor, double *sums) {
    const real *values = row_of(block, row);
    size_t j = 0;
    for (; j + VD_LANES <= block.columns; j += VD_LANES)
        vd_store(sums + j, vd_load(sums + j) + vd_from_reals(values + j) * factor);
    for (; j < block.columns; j++)
        sums[j] += (double)values[j] * factor;
}

#endif
