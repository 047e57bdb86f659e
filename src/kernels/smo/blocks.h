/* Blocks of the kernel matrix: products of packed rows, and the kernel's last step. */
#ifndef SX_KERNELS_SMO_BLOCKS_H
#define SX_KERNELS_SMO_BLOCKS_H

#include "base/arena.h"
#include "kernels/smo/packing.h"
#include "kernels/smo/tile.h"

/* Terms are added as reals this many at a time, before they go into a double. */
enum { SHORT_SUM = 4 * SX_SMO_TILE };
enum { KINDS = BYTES ? 2 : 1 }; /* of sums: the terms, and their squares */

/* `height` rows of the left operand from row i on, by the right one's tile of columns from j on. */
SX_INLINE void multiply_at(tile_mode mode, const sx_space *space, sx_operands given, size_t height,
                           size_t i, size_t j, real *out, size_t stride) {
    size_t depth = depth_of(space->dims);
    tile_operands in = {.a = (const real *)given.left + i * depth,
                        .b = (const real *)given.right + j * depth,
                        .a_row = depth,
                        .a_step = 1,
                        .b_step = TILE_COLUMNS,
                        .depth = words_of(space->dims),
                        .rows = height,
                        .unit = mode == TILE_DISTANCE ? (real)space->distance_unit
                                                      : product_unit(space)};
    if (BYTES)
        multiply_byte_tile(in, out, stride);
    else
        multiply_tile(mode, in, out, stride);
}

SX_INLINE void multiply_in(tile_mode mode, size_t height, sx_space space, sx_operands given,
                           sx_block out) {
    for (size_t j = 0; j < sx_round_up(out.columns, GROUP); j += TILE_COLUMNS)
        for (size_t i = 0; i < out.rows; i += height)
            multiply_at(mode, &space, given, height, i, j, row_of(out, i) + j, out.stride);
}

SX_INLINE bool by_distance(const sx_space *space) {
    return PARTS == 1 && space->by_distance;
}

static void multiply(const sx_space *space, sx_operands given, sx_block out) {
    if (by_distance(space))
        multiply_in(TILE_DISTANCE, SX_SMO_TILE, *space, given, out);
    else if (out.rows == 1)
        multiply_in(TILE_PRODUCT, 1, *space, given, out);
    else
        multiply_in(TILE_PRODUCT, SX_SMO_TILE, *space, given, out);
}

/* The kernel's last step on one row of a tile. */
SX_INLINE void last_step(sx_kernel kernel, const sx_space *space, const real *from,
                         vr values[TILE_VECTORS]) {
    vr bases[TILE_VECTORS];
    int degree = space->degree;
    SX_UNROLL
    for (size_t v = 0; v < TILE_VECTORS; v++) {
        vr value = vr_load(from + v * LANES);
        bases[v] = value + (real)space->coef0;
        if (kernel == SX_KERNEL_POLY)
            values[v] = degree & 1 ? bases[v] : vr_set(1);
        else if (BYTES)
            values[v] = vr_fma(value, vr_set((real)-M_LN2), vr_exp2(value) - 1);
        else
            values[v] = vr_exp2(value);
    }
    while (kernel == SX_KERNEL_POLY && (degree >>= 1)) {
        SX_UNROLL
        for (size_t v = 0; v < TILE_VECTORS; v++) {
            bases[v] *= bases[v];
            if (degree & 1)
                values[v] *= bases[v];
        }
    }
}

/* Each column has a lane, which takes the rows in order. */
SX_INLINE void add_tile(sx_kernel kernel, const sx_space *space, const real *tile, size_t stride,
                        const real *weights, vr lanes[KINDS * TILE_VECTORS]) {
    SX_UNROLL
    for (size_t r = 0; r < SX_SMO_TILE; r++) {
        vr values[TILE_VECTORS];
        last_step(kernel, space, tile + r * stride, values);
        SX_UNROLL
        for (size_t v = 0; v < TILE_VECTORS; v++) {
            lanes[v] = vr_fma(values[v], vr_set(weights[r]), lanes[v]);
            if (BYTES) {
                vr term = values[v] * weights[r], *squares = &lanes[(KINDS - 1) * TILE_VECTORS + v];
                *squares = vr_fma(term, term, *squares);
            }
        }
    }
}

SX_INLINE void add_lanes(const vr lanes[TILE_VECTORS], double *sums) {
    real found[TILE_COLUMNS];
    SX_UNROLL
    for (size_t v = 0; v < TILE_VECTORS; v++)
        vr_store(found + v * LANES, lanes[v]);
    SX_UNROLL
    for (size_t k = 0; k < TILE_COLUMNS; k += VD_LANES)
        vd_store(sums + k, vd_load(sums + k) + vd_from_reals(found + k));
}

/* With TILE_ADD the block holds the products already. Otherwise they never leave the registers. */
SX_INLINE void add_sums_of(sx_kernel kernel, tile_mode mode, sx_space space, sx_operands given,
                           sx_block block, const real *weights, double *sums) {
    for (size_t j = 0; j < block.columns; j += TILE_COLUMNS)
        for (size_t first = 0; first < block.rows; first += SHORT_SUM) {
            vr lanes[KINDS * TILE_VECTORS] = {{0}}, tile[SX_SMO_TILE * TILE_VECTORS];
            for (size_t i = first; i < sx_min(first + SHORT_SUM, block.rows); i += SX_SMO_TILE) {
                if (mode == TILE_ADD) {
                    add_tile(kernel, &space, row_of(block, i) + j, block.stride, weights + i,
                             lanes);
                    continue;
                }
                multiply_at(mode, &space, given, SX_SMO_TILE, i, j, (real *)tile, TILE_COLUMNS);
                add_tile(kernel, &space, (real *)tile, TILE_COLUMNS, weights + i, lanes);
            }
            SX_UNROLL
            for (size_t kind = 0; kind < KINDS; kind++)
                add_lanes(lanes + kind * TILE_VECTORS, sums + kind * block.stride + j);
        }
}

static void add_sums(const sx_space *space, sx_operands given, sx_block block, const void *weights,
                     double *sums) {
    bool poly = !BYTES && space->kernel == SX_KERNEL_POLY, filled = PARTS == 1 && block.at;
    if (filled && poly)
        add_sums_of(SX_KERNEL_POLY, TILE_ADD, *space, given, block, weights, sums);
    else if (filled)
        add_sums_of(SX_KERNEL_RBF, TILE_ADD, *space, given, block, weights, sums);
    else if (poly)
        add_sums_of(SX_KERNEL_POLY, TILE_PRODUCT, *space, given, block, weights, sums);
    else if (by_distance(space))
        add_sums_of(SX_KERNEL_RBF, TILE_DISTANCE, *space, given, block, weights, sums);
    else
        add_sums_of(SX_KERNEL_RBF, TILE_PRODUCT, *space, given, block, weights, sums);
}

SX_INLINE void finish_as(sx_kernel kernel, sx_space space, sx_block block,
                         const double *row_weights, const real *weights) {
    for (size_t i = 0; i < block.rows; i++) {
        real *row = row_of(block, i), weight = (real)row_weights[i];
        for (size_t j = 0; j < sx_round_up(block.columns, GROUP); j += TILE_COLUMNS) {
            vr values[TILE_VECTORS];
            last_step(kernel, &space, row + j, values);
            SX_UNROLL
            for (size_t v = 0; v < TILE_VECTORS; v++)
                vr_store(row + j + v * LANES,
                         values[v] * (vr_load(weights + j + v * LANES) * weight));
        }
    }
}

static void finish(const sx_space *space, sx_block block, const double *row_weights,
                   const void *weights) {
    if (space->kernel == SX_KERNEL_RBF)
        finish_as(SX_KERNEL_RBF, *space, block, row_weights, weights);
    else if (space->kernel == SX_KERNEL_POLY)
        finish_as(SX_KERNEL_POLY, *space, block, row_weights, weights);
}

static void mirror(sx_block matrix, size_t first_row, size_t begin, size_t end) {
    for (size_t i = sx_max(begin, first_row); i < sx_round_up(matrix.rows, GROUP); i += LANES)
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

static void add_rows(sx_block block, const uint32_t *rows, const double *factors, size_t count,
                     double *sums) {
    enum { AT_ONCE = 8, VECTORS = 16 / VD_LANES };
    for (size_t first = 0; first < count; first += AT_ONCE)
        for (size_t j = 0; j < block.columns; j += VECTORS * VD_LANES) {
            vd lanes[VECTORS];
            SX_UNROLL
            for (size_t v = 0; v < VECTORS; v++)
                lanes[v] = vd_load(sums + j + v * VD_LANES);
            for (size_t i = first; i < sx_min(first + AT_ONCE, count); i++) {
                const real *values = row_of(block, rows[i]) + j;
                SX_UNROLL
                for (size_t v = 0; v < VECTORS; v++)
                    lanes[v] =
                        vd_fma(vd_from_reals(values + v * VD_LANES), vd_set(factors[i]), lanes[v]);
            }
            SX_UNROLL
            for (size_t v = 0; v < VECTORS; v++)
                vd_store(sums + j + v * VD_LANES, lanes[v]);
        }
}

#endif
