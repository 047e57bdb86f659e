/* Copying rows of the data into the form in which they are multiplied.
 *
 * A row becomes a series of words, each a real. In the integer forms a word's bits hold PARTS
 * features: one from each half, or each quarter, of the row.
 *
 * With 16 bits, the longest row gets a length of LONGEST_ROW, so that no product can overflow. With
 * 8, each row has its own step, and its worth follows the words. A tile's bytes are raised to be
 * unsigned, and a panel ends with what takes that off again, for each stretch of words. */
#ifndef SX_KERNELS_SMO_PACKING_H
#define SX_KERNELS_SMO_PACKING_H

#include "base/arena.h"
#include "kernels/smo/real.h"
#include "kernels/smo/tile.h"

enum { PART_BITS = 32 / PARTS, LONGEST_ROW = 32760, RAISE = BYTES ? SX_SMO_LARGEST_BYTE + 1 : 0 };

SX_INLINE size_t words_of(size_t dims) {
    return (dims + PARTS - 1) / PARTS;
}

static size_t depth_of(size_t dims) {
    size_t words = words_of(dims);
    return BYTES ? words + 1 + (words + SX_SMO_STRETCH - 1) / SX_SMO_STRETCH : words;
}

/* What a product of two rows of 16-bit integers is to be multiplied by. */
SX_INLINE real product_unit(const sx_space *space) {
    return (real)(space->reach / LONGEST_ROW * (space->reach / LONGEST_ROW));
}

SX_INLINE double scale_of(const sx_space *space, uint32_t row) {
    if (BYTES)
        return 1 / space->steps[row];
    return PARTS > 1 ? space->scale * (LONGEST_ROW / space->reach) : space->scale;
}

/* Adding the constant leaves the nearest whole number in the low bits. */
SX_INLINE vr joined(const vr parts[PARTS], int raise) {
    if (PARTS == 1)
        return parts[0];
    vr_bits word = {0};
    SX_UNROLL
    for (int p = 0; p < PARTS; p++)
        word |= ((vr_bits)(parts[p] + (0x1.8p23F + (real)raise)) & (UINT32_MAX >> (32 - PART_BITS)))
                << p * PART_BITS;
    return (vr)word;
}

/* The words from k on of one row, all of whose features must exist. */
SX_INLINE vr words_along(const sx_space *space, const double *row, double scale, size_t k,
                         int raise) {
    vr parts[PARTS];
    SX_UNROLL
    for (size_t p = 0; p < PARTS; p++) {
        size_t low = k + p * words_of(space->dims), high = low + LANES - VD_LANES;
        parts[p] = vr_from_doubles((vd_load(row + low) - vd_load(space->centre + low)) * scale,
                                   (vd_load(row + high) - vd_load(space->centre + high)) * scale);
    }
    return joined(parts, raise);
}

/* A vector's worth of rows. */
typedef struct {
    const double *at[LANES];
    double scales[LANES];
} row_lanes;

SX_INLINE vd feature_across(const sx_space *space, const row_lanes *rows, size_t first, size_t j) {
    vd values = {0};
    SX_UNROLL
    for (size_t lane = 0; lane < VD_LANES; lane++)
        values[lane] = rows->at[first + lane][j];
    return (values - space->centre[j]) * vd_load(rows->scales + first);
}

/* Word k of each row. */
SX_INLINE vr word_across(const sx_space *space, const row_lanes *rows, size_t k, int raise) {
    vr parts[PARTS];
    SX_UNROLL
    for (size_t p = 0; p < PARTS; p++) {
        size_t j = k + p * words_of(space->dims);
        parts[p] = vr_set(0);
        if (p == 0 || j < space->dims)
            parts[p] = vr_from_doubles(feature_across(space, rows, 0, j),
                                       feature_across(space, rows, LANES - VD_LANES, j));
    }
    return joined(parts, raise);
}

/* The words that words_along can give. */
SX_INLINE size_t whole_words(size_t dims) {
    size_t before_last_part = (PARTS - 1) * words_of(dims);
    return dims > before_last_part ? (dims - before_last_part) / LANES * LANES : 0;
}

/* A lane beyond the list takes the centre, which gives zeros. */
SX_INLINE void find_rows(const sx_space *space, const uint32_t *rows, size_t first, size_t count,
                         row_lanes *found) {
    SX_UNROLL
    for (size_t lane = 0; lane < LANES; lane++) {
        uint32_t row = rows[sx_min(first + lane, count - 1)];
        found->at[lane] = first + lane < count ? space->x + row * space->dims : space->centre;
        found->scales[lane] = scale_of(space, row);
    }
}

SX_INLINE real worth_of_step(const sx_space *space, const row_lanes *rows, size_t lane) {
    return (real)(space->scale / rows->scales[lane]);
}

/* As much of a later row as a vector of words takes. The lists jump about the data, where the
 * hardware does not foresee it. */
SX_INLINE void fetch_words(const double *row, size_t k) {
    SX_UNROLL
    for (size_t j = 0; j < LANES * PARTS; j += 8)
        __builtin_prefetch(row + k * PARTS + j);
}

static void gather(const sx_space *shared, const uint32_t *rows, sx_block tile) {
    const sx_space space = *shared;
    size_t whole = whole_words(space.dims), words = words_of(space.dims);
    for (size_t first = 0; first < tile.rows; first += LANES) {
        size_t count = sx_min(LANES, tile.rows - first);
        row_lanes from;
        find_rows(&space, rows, first, tile.rows, &from);
        for (size_t i = 0; i < count; i++) {
            const double *later = space.x + rows[sx_min(first + i + 2, tile.rows - 1)] * space.dims;
            for (size_t k = 0; k < whole; k += LANES) {
                fetch_words(later, k);
                vr_store(row_of(tile, first + i) + k,
                         words_along(&space, from.at[i], from.scales[i], k, RAISE));
            }
        }
        for (size_t k = whole; k < words; k++) {
            vr word = word_across(&space, &from, k, RAISE);
            for (size_t i = 0; i < count; i++)
                row_of(tile, first + i)[k] = word[i];
        }
        for (size_t i = 0; BYTES && i < count; i++)
            row_of(tile, first + i)[words] = worth_of_step(&space, &from, i);
    }
}

SX_INLINE void end_byte_lanes(const sx_space *space, const row_lanes *from, real *to) {
    size_t words = words_of(space->dims);
    real *end = to + words * TILE_COLUMNS;
    for (size_t lane = 0; lane < LANES; lane++)
        end[lane] = worth_of_step(space, from, lane);
    for (size_t first = 0; first < words; first += SX_SMO_STRETCH) {
        vs raised = {0};
        for (size_t k = first; k < sx_min(first + SX_SMO_STRETCH, words); k++)
            raised = vs_dot8(raised, vb_set(RAISE), (vb)vr_load(to + k * TILE_COLUMNS));
        vr_store(end += TILE_COLUMNS, (vr)(-(vw)raised));
    }
}

/* One vector of a panel's rows. */
SX_INLINE void pack_lanes(const sx_space *space, const row_lanes *from, real *to) {
    size_t whole = whole_words(space->dims);
    for (size_t k = 0; k < whole; k += LANES) {
        vr square[LANES];
        SX_UNROLL
        for (size_t lane = 0; lane < LANES; lane++)
            square[lane] = words_along(space, from->at[lane], from->scales[lane], k, 0);
        vr_transpose(square);
        SX_UNROLL
        for (size_t i = 0; i < LANES; i++)
            vr_store(to + (k + i) * TILE_COLUMNS, square[i]);
    }
    for (size_t k = whole; k < words_of(space->dims); k++)
        vr_store(to + k * TILE_COLUMNS, word_across(space, from, k, 0));
    if (BYTES)
        end_byte_lanes(space, from, to);
}

static void pack(const sx_space *shared, const uint32_t *rows, size_t count, void *panels) {
    const sx_space space = *shared;
    for (size_t i = 0; i < sx_round_up(count, PANEL); i += LANES) {
        row_lanes from;
        find_rows(&space, rows, i, count, &from);
        size_t within = i % TILE_COLUMNS;
        pack_lanes(&space, &from, (real *)panels + (i - within) * depth_of(space.dims) + within);
    }
}

static void convert(const double *values, size_t count, void *reals) {
    real *to = reals;
    for (size_t i = 0; i < count; i++)
        to[i] = (real)values[i];
}

#endif
