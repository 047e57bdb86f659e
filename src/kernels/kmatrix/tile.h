/* The register tile under every dense matrix product. */
#ifndef SX_KERNELS_KMATRIX_TILE_H
#define SX_KERNELS_KMATRIX_TILE_H

#include "kernels/kmatrix/real.h"

/* The tile's sums fill three quarters of the registers. A panel has at least 128 bytes. */
enum {
    TILE_VECTORS = SX_REGISTERS / 8,
    TILE_COLUMNS = TILE_VECTORS * LANES,
    PANEL = TILE_COLUMNS * SX_REAL_BYTES > 128 ? TILE_COLUMNS : 128 / SX_REAL_BYTES,
    PANEL_VECTORS = PANEL / LANES
};

_Static_assert(SX_WIDEST_PANEL % PANEL == 0, "the widest panel must hold whole panels");

typedef enum { TILE_PRODUCT, TILE_DISTANCE, TILE_ADD, TILE_SUBTRACT } tile_mode;

/* Row r at depth k is a[r * a_row + k * a_step]; the columns at depth k start at b[k * b_step]. */
typedef struct {
    const real *a, *b;
    size_t a_row, a_step, b_step, depth;
    size_t rows; /* a constant, at most SX_TILE_ROWS */
} tile_operands;

/* Integer sums have their own type, since a compiler that casts them in the loop keeps two copies.
 */
#if SX_INT16
typedef vi tile_sum;
#else
typedef vr tile_sum;
#endif

SX_INLINE tile_sum tile_term(tile_mode mode, vr a, vr b, tile_sum sum) {
    if (SX_INT16)
        return (tile_sum)vi_dot16((vi)sum, (vs)a, (vs)b);
    if (mode == TILE_DISTANCE)
        return (tile_sum)vr_fma(-(a - b), a - b, (vr)sum);
    return (tile_sum)vr_fma(mode == TILE_SUBTRACT ? -a : a, b, (vr)sum);
}

#define EACH_SUM(rows, r, v) \
    SX_EACH(r, rows)         \
        SX_EACH(v, TILE_VECTORS)

SX_INLINE void add_terms(tile_mode mode, tile_operands in, size_t first, size_t end,
                         tile_sum sums[SX_TILE_ROWS][TILE_VECTORS]) {
    in.a += first * in.a_step;
    in.b += first * in.b_step;
#pragma GCC unroll 2
    for (size_t k = first; k < end; k++) {
        EACH_SUM(in.rows, r, v) {
            sums[r][v] =
                tile_term(mode, vr_set(in.a[r * in.a_row]), vr_load(in.b + v * LANES), sums[r][v]);
        }
        in.a += in.a_step;
        in.b += in.b_step;
    }
}

/* Sets its rows by TILE_COLUMNS of `out`, or adds to or subtracts from them. */
SX_INLINE void multiply_tile(tile_mode mode, tile_operands in, real *out, size_t stride) {
    tile_sum sums[SX_TILE_ROWS][TILE_VECTORS];
    EACH_SUM(in.rows, r, v)
        sums[r][v] =
            (tile_sum)(mode >= TILE_ADD ? vr_load(out + r * stride + v * LANES) : vr_set(0));
    /* Outside the loop, the first integer products need no addition. */
    add_terms(mode, in, 0, SX_INT16, sums);
    add_terms(mode, in, SX_INT16, in.depth, sums);
    EACH_SUM(in.rows, r, v)
        vr_store(out + r * stride + v * LANES,
                 SX_INT16 ? (vr)vf_from_ints((vi)sums[r][v]) : (vr)sums[r][v]);
}

#endif
