/* The register tile under every matrix product. */
#ifndef SX_KERNELS_SMO_TILE_H
#define SX_KERNELS_SMO_TILE_H

#include "kernels/smo/kernels.h"
#include "kernels/smo/real.h"

/* The tile's sums fill three quarters of the registers. */
enum {
    TILE_VECTORS = SX_REGISTERS / 8,
    TILE_COLUMNS = TILE_VECTORS * LANES,
    PANEL = TILE_COLUMNS > (int)GROUP ? TILE_COLUMNS : (int)GROUP
};

_Static_assert(SX_SMO_WIDEST_PANEL % PANEL == 0, "batches of rows must be whole panels");

typedef enum { TILE_PRODUCT, TILE_DISTANCE, TILE_ADD, TILE_SUBTRACT } tile_mode;

/* Row r at depth k is a[r * a_row + k * a_step]; the columns at depth k start at b[k * b_step]. */
typedef struct {
    const real *a, *b;
    size_t a_row, a_step, b_step, depth;
    real unit; /* what 1 is worth in a sum of integers */
} tile_operands;

#if SX_FEATURES_A_REAL == 2
/* Each real's bits are two 16-bit integers, and TILE_PRODUCT is the only mode. */
typedef vi tile_sum;

SX_INLINE tile_sum tile_term(tile_mode mode, vr a, vr b, tile_sum sum) {
    (void)mode;
    return vi_dot16(sum, (vs)a, (vs)b);
}

SX_INLINE vr tile_result(tile_sum sum, real unit) {
    return vf_from_ints(sum) * unit;
}
#else
typedef vr tile_sum;

SX_INLINE tile_sum tile_term(tile_mode mode, vr a, vr b, tile_sum sum) {
    if (mode == TILE_DISTANCE)
        return vr_fma(-(a - b), a - b, sum);
    return vr_fma(mode == TILE_SUBTRACT ? -a : a, b, sum);
}

SX_INLINE vr tile_result(tile_sum sum, real unit) {
    (void)unit;
    return sum;
}
#endif

/* Sets SX_SMO_TILE rows by TILE_COLUMNS of `out`, or adds to or subtracts from them. */
SX_INLINE void multiply_tile(tile_mode mode, tile_operands in, real *out, size_t stride) {
    tile_sum sums[SX_SMO_TILE][TILE_VECTORS];
    SX_UNROLL
    for (size_t r = 0; r < SX_SMO_TILE; r++) {
        SX_UNROLL
        for (size_t v = 0; v < TILE_VECTORS; v++)
            sums[r][v] =
                (tile_sum)(mode >= TILE_ADD ? vr_load(out + r * stride + v * LANES) : vr_set(0));
    }
#pragma GCC unroll 2
    for (size_t k = 0; k < in.depth; k++) {
        SX_UNROLL
        for (size_t r = 0; r < SX_SMO_TILE; r++) {
            vr a = vr_set(in.a[r * in.a_row]);
            SX_UNROLL
            for (size_t v = 0; v < TILE_VECTORS; v++)
                sums[r][v] = tile_term(mode, a, vr_load(in.b + v * LANES), sums[r][v]);
        }
        in.a += in.a_step;
        in.b += in.b_step;
    }
    SX_UNROLL
    for (size_t r = 0; r < SX_SMO_TILE; r++) {
        SX_UNROLL
        for (size_t v = 0; v < TILE_VECTORS; v++)
            vr_store(out + r * stride + v * LANES, tile_result(sums[r][v], in.unit));
    }
}

static inline real *row_of(sx_block block, size_t row) {
    return (real *)block.at + row * block.stride;
}

#endif
