/* Copying rows of the data into the form in which they are multiplied.
 *
 * A row becomes `depth` reals. In the coarse form each real's bits are two 16-bit integers: a
 * feature from the row's first half and one from its second. The longest row gets a length of
 * LONGEST_ROW, so neither a feature nor a product of rows can overflow. */
#ifndef SX_KERNELS_SMO_PACKING_H
#define SX_KERNELS_SMO_PACKING_H

#include <string.h>

#include "base/arena.h"
#include "kernels/smo/real.h"
#include "kernels/smo/tile.h"

enum { COARSE = SX_FEATURES_A_REAL == 2, LONGEST_ROW = 32760 };

SX_INLINE size_t depth_of(const sx_space *space) {
    return (space->dims + COARSE) / SX_FEATURES_A_REAL;
}

/* What a product of two packed rows is to be multiplied by. */
SX_INLINE real product_unit(const sx_space *space) {
    return (real)(space->reach / LONGEST_ROW * (space->reach / LONGEST_ROW));
}

SX_INLINE sx_space packing_space(const sx_space *shared) {
    sx_space space = *shared;
    if (COARSE)
        space.scale *= LONGEST_ROW / space.reach;
    return space;
}

SX_INLINE real feature(const sx_space *space, const double *row, size_t k) {
    return (real)((row[k] - space->centre[k]) * space->scale);
}

/* Features k to k + LANES - 1. */
SX_INLINE vr features(const sx_space *space, const double *row, size_t k) {
    size_t upper = k + LANES - VD_LANES;
    return vr_from_doubles((vd_load(row + k) - vd_load(space->centre + k)) * space->scale,
                           (vd_load(row + upper) - vd_load(space->centre + upper)) * space->scale);
}

/* Adding the constant leaves the nearest whole number in the low bits. */
SX_INLINE vr joined(vr first, vr second) {
    return (vr)(((vr_bits)(first + 0x1.8p23F) & 0xFFFF) | (vr_bits)(second + 0x1.8p23F) << 16);
}

SX_INLINE vr packed_reals(const sx_space *space, const double *row, size_t k) {
    vr first = features(space, row, k);
    return COARSE ? joined(first, features(space, row, k + depth_of(space))) : first;
}

SX_INLINE real packed_real(const sx_space *space, const double *row, size_t k) {
    real first = feature(space, row, k);
    if (!COARSE)
        return first;
    size_t other = k + depth_of(space);
    return joined(vr_set(first), vr_set(other < space->dims ? feature(space, row, other) : 0))[0];
}

static void gather(const sx_space *shared, const uint32_t *rows, sx_block tile) {
    const sx_space space = packing_space(shared);
    for (size_t i = 0; i < tile.rows; i++) {
        const double *row = space.x + rows[i] * space.dims;
        real *to = row_of(tile, i);
        size_t k = 0;
        for (; k + LANES <= space.dims / SX_FEATURES_A_REAL; k += LANES)
            vr_store(to + k, packed_reals(&space, row, k));
        for (; k < depth_of(&space); k++)
            to[k] = packed_real(&space, row, k);
    }
}

/* One vector of a panel's rows. */
SX_INLINE void pack_lanes(const sx_space *space, const double *const from[LANES], real *to) {
    size_t k = 0;
    for (; k + LANES <= space->dims / SX_FEATURES_A_REAL; k += LANES) {
        vr square[LANES];
        SX_UNROLL
        for (size_t lane = 0; lane < LANES; lane++)
            square[lane] = packed_reals(space, from[lane], k);
        vr_transpose(square);
        SX_UNROLL
        for (size_t i = 0; i < LANES; i++)
            vr_store(to + (k + i) * TILE_COLUMNS, square[i]);
    }
    for (; k < depth_of(space); k++)
        for (size_t lane = 0; lane < LANES; lane++)
            to[k * TILE_COLUMNS + lane] = packed_real(space, from[lane], k);
}

/* A lane without a row takes the centre, which gives zeros. */
static void pack(const sx_space *shared, const uint32_t *rows, size_t count, void *panels) {
    const sx_space space = packing_space(shared);
    for (size_t i = 0; i < sx_round_up(count, PANEL); i += LANES) {
        const double *from[LANES];
        for (size_t lane = 0; lane < LANES; lane++)
            from[lane] = i + lane < count ? space.x + rows[i + lane] * space.dims : space.centre;
        size_t within = i % TILE_COLUMNS;
        pack_lanes(&space, from, (real *)panels + (i - within) * depth_of(&space) + within);
    }
}

static void convert(const double *values, size_t count, void *reals) {
    real *to = reals;
    for (size_t i = 0; i < count; i++)
        to[i] = (real)values[i];
    memset(to + count, 0, (sx_round_up(count, PANEL) - count) * sizeof(real));
}

#endif
