/* Products of dense rows. A left operand holds its rows one after another. A right one holds tiles
 * of TILE_COLUMNS rows, each feature after feature. */
#ifndef SX_KERNELS_KMATRIX_DENSE_H
#define SX_KERNELS_KMATRIX_DENSE_H

#include <string.h>

#include "kernels/kmatrix/tile.h"

SX_INLINE size_t words_of(const sx_points *points) {
    return SX_INT16 ? (points->dims + 1) / 2 : points->dims;
}

/* Row i of an operand: its doubles, or for int16 its words. */
SX_INLINE const void *source_of(const sx_points *points, sx_operand operand, size_t i) {
    size_t row = operand.rows[sx_min(i, operand.count - 1)];
    if (SX_INT16)
        return points->quantised + 2 * row * words_of(points);
    return sx_dense_point(points, row);
}

SX_INLINE vr words_from(const sx_points *points, const void *source, size_t k) {
    if (SX_INT16)
        return vr_load((const real *)source + k);
    const double *x = source, *centre = points->centre;
    size_t high = k + LANES - VD_LANES;
    return vr_from_doubles((vd_load(x + k) - vd_load(centre + k)) * points->scale,
                           (vd_load(x + high) - vd_load(centre + high)) * points->scale);
}

SX_INLINE void copy_word(const sx_points *points, const void *source, size_t k, real *to) {
    if (SX_INT16)
        memcpy(to, (const char *)source + k * sizeof *to, sizeof *to);
    else
        *to = (real)((((const double *)source)[k] - points->centre[k]) * points->scale);
}

static void gather(const sx_points *shared, sx_operand operand, size_t padded_count) {
    const sx_points points = *shared; /* a copy, which the stores cannot change */
    size_t words = words_of(&points), whole = words / LANES * LANES;
    real *to = operand.words;
    for (size_t i = 0; i < padded_count; i++, to += words) {
        const void *source = source_of(&points, operand, i);
        const char *later = source_of(&points, operand, i + 2);
        for (size_t k = 0; k < whole; k += LANES) {
            __builtin_prefetch(later + k * (SX_INT16 ? sizeof(real) : sizeof(double)));
            vr_store(to + k, words_from(&points, source, k));
        }
        for (size_t k = whole; k < words; k++)
            copy_word(&points, source, k, to + k);
    }
}

static void pack_dense(const sx_points *shared, sx_operand operand) {
    const sx_points points = *shared;
    size_t words = words_of(&points), whole = words / LANES * LANES;
    for (size_t i = 0; i < sx_round_up(operand.count, PANEL); i += LANES) {
        real *to = (real *)operand.words + (i - i % TILE_COLUMNS) * words + i % TILE_COLUMNS;
        const void *sources[LANES];
        SX_EACH(lane, LANES)
            sources[lane] = source_of(&points, operand, i + lane);
        for (size_t k = 0; k < whole; k += LANES) {
            vr square[LANES];
            SX_EACH(lane, LANES)
                square[lane] = words_from(&points, sources[lane], k);
            vr_transpose(square);
            SX_EACH(line, LANES)
                vr_store(to + (k + line) * TILE_COLUMNS, square[line]);
        }
        for (size_t k = whole; k < words; k++) {
            SX_EACH(lane, LANES)
                copy_word(&points, sources[lane], k, to + k * TILE_COLUMNS + lane);
        }
    }
}

SX_INLINE void multiply_tiles(tile_mode mode, size_t height, size_t words, const real *left,
                              const real *right, sx_block out) {
    for (size_t j = 0; j < sx_round_up(out.columns, PANEL); j += TILE_COLUMNS)
        for (size_t i = 0; i < out.rows; i += height) {
            tile_operands in = {
                left + i * words, right + j * words, words, 1, TILE_COLUMNS, words, height};
            multiply_tile(mode, in, row_of(out, i) + j, out.stride);
        }
}

/* A block of one row is not padded to a tile, unless it is by distance. */
static void multiply_dense(const sx_points *points, sx_operand left, sx_operand right,
                           sx_block out) {
    size_t words = words_of(points);
    if (!SX_INT16 && points->by_distance)
        multiply_tiles(TILE_DISTANCE, SX_TILE_ROWS, words, left.words, right.words, out);
    else if (out.rows == 1)
        multiply_tiles(TILE_PRODUCT, 1, words, left.words, right.words, out);
    else
        multiply_tiles(TILE_PRODUCT, SX_TILE_ROWS, words, left.words, right.words, out);
}

#endif
