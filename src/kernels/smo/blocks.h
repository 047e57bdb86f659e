/* Blocks of the kernel matrix: packing rows, their products, and the kernel's last step. */
#ifndef SX_KERNELS_SMO_BLOCKS_H
#define SX_KERNELS_SMO_BLOCKS_H

#include <string.h>

#include "base/arena.h"
#include "kernels/smo/tile.h"

SX_INLINE real feature(const sx_space *space, const double *row, size_t k) {
    return (real)((row[k] - space->centre[k]) * space->scale);
}

/* Features k to k + LANES - 1. */
SX_INLINE vr features(const sx_space *space, const double *row, size_t k) {
    size_t upper = k + LANES - VD_LANES;
    return vr_from_doubles((vd_load(row + k) - vd_load(space->centre + k)) * space->scale,
                           (vd_load(row + upper) - vd_load(space->centre + upper)) * space->scale);
}

static void gather(const sx_space *shared, const uint32_t *rows, size_t count, size_t padded,
                   void *tile) {
    const sx_space space = *shared;
    real *to = tile;
    for (size_t i = 0; i < count; i++, to += space.dims) {
        const double *row = space.x + rows[i] * space.dims;
        size_t k = 0;
        for (; k + LANES <= space.dims; k += LANES)
            vr_store(to + k, features(&space, row, k));
        for (; k < space.dims; k++)
            to[k] = feature(&space, row, k);
    }
    memset(to, 0, (padded - count) * space.dims * sizeof(real));
}

/* One vector of a panel's rows. A lane without a row takes the centre, which gives zeros. */
SX_INLINE void pack_lanes(const sx_space *space, const double *const from[LANES], real *to) {
    size_t k = 0;
    for (; k + LANES <= space->dims; k += LANES) {
        vr square[LANES];
        SX_UNROLL
        for (size_t lane = 0; lane < LANES; lane++)
            square[lane] = features(space, from[lane], k);
        vr_transpose(square);
        SX_UNROLL
        for (size_t i = 0; i < LANES; i++)
            vr_store(to + (k + i) * TILE_COLUMNS, square[i]);
    }
    for (; k < space->dims; k++)
        for (size_t lane = 0; lane < LANES; lane++)
            to[k * TILE_COLUMNS + lane] = feature(space, from[lane], k);
}

static void pack(const sx_space *shared, const uint32_t *rows, size_t count, void *panels) {
    const sx_space space = *shared;
    for (size_t i = 0; i < sx_round_up(count, PANEL); i += LANES) {
        const double *from[LANES];
        for (size_t lane = 0; lane < LANES; lane++)
            from[lane] = i + lane < count ? space.x + rows[i + lane] * space.dims : space.centre;
        size_t within = i % TILE_COLUMNS;
        pack_lanes(&space, from, (real *)panels + (i - within) * space.dims + within);
    }
}

static void convert(const double *values, size_t count, void *reals) {
    real *to = reals;
    for (size_t i = 0; i < count; i++)
        to[i] = (real)values[i];
    memset(to + count, 0, (sx_round_up(count, PANEL) - count) * sizeof(real));
}

SX_INLINE void multiply(tile_mode mode, const real *tile, const real *panels, size_t dims,
                        sx_block out) {
    for (size_t j = 0; j < sx_round_up(out.columns, GROUP); j += TILE_COLUMNS)
        for (size_t i = 0; i < out.rows; i += SX_SMO_TILE) {
            tile_operands in = {tile + i * dims, panels + j * dims, dims, 1, TILE_COLUMNS, dims};
            multiply_tile(mode, in, row_of(out, i) + j, out.stride);
        }
}

static void products(const void *tile, const void *panels, size_t dims, sx_block out) {
    multiply(TILE_PRODUCT, tile, panels, dims, out);
}

static void distances(const void *tile, const void *panels, size_t dims, sx_block out) {
    multiply(TILE_DISTANCE, tile, panels, dims, out);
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
        vr lanes[GROUP_VECTORS] = {{0}}, values[GROUP_VECTORS];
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
