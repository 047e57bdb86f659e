/* The register tile under every matrix product. */
#ifndef SX_KERNELS_SMO_TILE_H
#define SX_KERNELS_SMO_TILE_H

#include "base/arena.h"
#include "kernels/smo/kernels.h"
#include "kernels/smo/real.h"

enum { PARTS = SX_FEATURES_A_REAL, BYTES = PARTS == 4 };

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
    size_t rows; /* a constant, at most SX_SMO_TILE */
    real unit;   /* what 1 is worth in a sum of integers, or in a distance */
} tile_operands;

/* In the integer forms, TILE_PRODUCT is the only mode. Sums have their own type, since a compiler
 * that casts them in the loop keeps two copies. */
#if SX_FEATURES_A_REAL == 4
typedef vs tile_sum;
#elif SX_FEATURES_A_REAL == 2
typedef vi tile_sum;
#else
typedef vr tile_sum;
#endif

SX_INLINE tile_sum tile_term(tile_mode mode, vr a, vr b, tile_sum sum) {
    if (BYTES)
        return (tile_sum)vs_dot8((vs)sum, (vb)a, (vb)b);
    if (PARTS == 2)
        return (tile_sum)vi_dot16((vi)sum, (vs)a, (vs)b);
    if (mode == TILE_DISTANCE)
        return (tile_sum)vr_fma(-(a - b), a - b, (vr)sum);
    return (tile_sum)vr_fma(mode == TILE_SUBTRACT ? -a : a, b, (vr)sum);
}

#define EACH_SUM(rows, r, v) \
    SX_EACH(r, rows)         \
        SX_EACH(v, TILE_VECTORS)

SX_INLINE void add_terms(tile_mode mode, tile_operands in, size_t first, size_t end,
                         tile_sum sums[SX_SMO_TILE][TILE_VECTORS]) {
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
    tile_sum sums[SX_SMO_TILE][TILE_VECTORS];
    EACH_SUM(in.rows, r, v)
        sums[r][v] =
            (tile_sum)(mode >= TILE_ADD ? vr_load(out + r * stride + v * LANES) : vr_set(0));
    /* Apart, the first terms need no addition. Rows of integers are never shorter. */
    enum { FIRST = PARTS == 2 ? 2 : 0 };
    add_terms(mode, in, 0, FIRST, sums);
    add_terms(mode, in, FIRST, in.depth, sums);
    EACH_SUM(in.rows, r, v) {
        vr sum = (vr)sums[r][v];
        if (PARTS > 1)
            sum = (vr)vf_from_ints((vi)sum) * in.unit;
        if (mode == TILE_DISTANCE)
            sum = vr_max(sum * in.unit, vr_set(REAL_FLOOR));
        vr_store(out + r * stride + v * LANES, sum);
    }
}

/* The same for bytes. Their sums have 16 bits, and are widened after each stretch. */
SX_INLINE void multiply_byte_tile(tile_operands in, real *out, size_t stride) {
    size_t words = in.depth;
    const real *a_worths = in.a + words, *b_worths = in.b + words * in.b_step, *starts = b_worths;
    vi totals[SX_SMO_TILE][TILE_VECTORS] = {{{0}}};
    for (size_t first = 0; first < words; first += SX_SMO_STRETCH) {
        tile_sum sums[SX_SMO_TILE][TILE_VECTORS];
        starts += in.b_step;
        EACH_SUM(in.rows, r, v)
            sums[r][v] = (tile_sum)vr_load(starts + v * LANES);
        add_terms(TILE_PRODUCT, in, first, sx_min(first + SX_SMO_STRETCH, words), sums);
        EACH_SUM(in.rows, r, v)
            totals[r][v] = vi_dot16(totals[r][v], (vs)sums[r][v], vs_set(1));
    }
    EACH_SUM(in.rows, r, v)
        vr_store(out + r * stride + v * LANES, (vr)vf_from_ints(totals[r][v]) *
                                                   a_worths[r * in.a_row] *
                                                   vr_load(b_worths + v * LANES));
}

static inline real *row_of(sx_block block, size_t row) {
    return (real *)block.at + row * block.stride;
}

#endif
