/* Cholesky factors, kept as the upper triangle. What lies below the diagonal is scratch. */
#ifndef SX_KERNELS_SMO_CHOLESKY_H
#define SX_KERNELS_SMO_CHOLESKY_H

#include <string.h>

#include "base/arena.h"
#include "kernels/smo/tile.h"

enum { CHOLESKY_BLOCK = 8 * SX_SMO_TILE };

/* Takes the outer products of `depth` rows of `factors` off one tile of the matrix's rows. */
static void subtract_outer(sx_block matrix, size_t row, const real *factors, size_t depth) {
    for (size_t j = row - row % TILE_COLUMNS; j < matrix.columns; j += TILE_COLUMNS) {
        tile_operands in = {factors + row, factors + j, 1, matrix.stride, matrix.stride, depth};
        multiply_tile(TILE_SUBTRACT, in, row_of(matrix, row) + j, matrix.stride);
    }
}

/* Finishes row i, from which all rows before `first` have been taken off. */
static bool factor_row(sx_block matrix, size_t first, size_t i) {
    real *row = row_of(matrix, i);
    size_t start = i - i % LANES;
    for (size_t k = first; k < i; k++) {
        const real *above = row_of(matrix, k);
        vr factor = vr_set(-above[i]);
        for (size_t j = start; j < matrix.columns; j += LANES)
            vr_store(row + j, vr_fma(factor, vr_load(above + j), vr_load(row + j)));
    }
    if (!(row[i] > 0))
        return false;
    real scale = (real)(1 / sqrt((double)row[i]));
    for (size_t j = start; j < matrix.columns; j += LANES)
        vr_store(row + j, vr_load(row + j) * scale);
    return true;
}

static bool cholesky(sx_block matrix) {
    for (size_t block = 0; block < matrix.rows; block += CHOLESKY_BLOCK) {
        size_t end = sx_min(block + CHOLESKY_BLOCK, matrix.rows);
        for (size_t tile = block; tile < end; tile += SX_SMO_TILE) {
            if (tile > block)
                subtract_outer(matrix, tile, row_of(matrix, block), tile - block);
            for (size_t i = tile; i < sx_min(tile + SX_SMO_TILE, end); i++)
                if (!factor_row(matrix, tile, i))
                    return false;
        }
        for (size_t tile = end; tile < matrix.rows; tile += SX_SMO_TILE)
            subtract_outer(matrix, tile, row_of(matrix, block), CHOLESKY_BLOCK);
    }
    return true;
}

/* Givens rotations fold the dropped row into those below it. */
static void cholesky_drop(sx_block factor, size_t index) {
    real *dropped = row_of(factor, index);
    for (size_t i = index + 1; i < factor.rows; i++) {
        real *row = row_of(factor, i);
        real scale = (real)(1 / sqrt((double)(row[i] * row[i] + dropped[i] * dropped[i])));
        vr cosine = vr_set(row[i] * scale), sine = vr_set(dropped[i] * scale);
        for (size_t j = i - i % LANES; j < factor.columns; j += LANES) {
            vr kept = vr_load(row + j), gone = vr_load(dropped + j);
            vr_store(row + j, vr_fma(cosine, kept, sine * gone));
            vr_store(dropped + j, vr_fma(cosine, gone, -sine * kept));
        }
    }
    memset(dropped, 0, factor.stride * sizeof(real));
    dropped[index] = 1;
    for (size_t i = 0; i < index; i++)
        row_of(factor, i)[index] = 0;
}

static void back_substitute(sx_block factor, void *reals) {
    real *values = reals;
    size_t whole = factor.rows - factor.rows % GROUP;
    for (size_t i = factor.rows; i--;) {
        const real *row = row_of(factor, i);
        size_t aligned = sx_min(sx_round_up(i + 1, GROUP), factor.rows);
        vr lanes[GROUP_VECTORS] = {{0}};
        for (size_t j = aligned; j < whole; j += GROUP) {
            SX_UNROLL
            for (size_t v = 0; v < GROUP_VECTORS; v++)
                lanes[v] =
                    vr_fma(vr_load(row + j + v * LANES), vr_load(values + j + v * LANES), lanes[v]);
        }
        real rest = values[i] - group_sum(lanes);
        for (size_t j = sx_max(whole, aligned); j < factor.rows; j++)
            rest -= row[j] * values[j];
        for (size_t j = aligned - 1; j > i; j--) /* the newest value last: it is still under way */
            rest -= row[j] * values[j];
        values[i] = rest * (1 / row[i]);
    }
}

#endif
