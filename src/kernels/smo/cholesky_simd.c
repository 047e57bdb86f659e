#include "kernels/smo/cholesky.h"

#include <string.h>

#define SX_REAL_BYTES 8
#include "kernels/kmatrix/tile.h"
#include "kernels/simd/sum.h"

SX_INLINE void outer_tile(tile_mode mode, sx_block matrix, size_t row, sx_block factors) {
    const double *at = factors.at;
    for (size_t j = row - row % TILE_COLUMNS; j < matrix.columns; j += TILE_COLUMNS) {
        tile_operands in = {at + row,       at + j,       1,           factors.stride,
                            factors.stride, factors.rows, SX_TILE_ROWS};
        multiply_tile(mode, in, row_of(matrix, row) + j, matrix.stride);
    }
}

static void add_outer(sx_block matrix, size_t row, sx_block factors, bool negate) {
    if (negate)
        outer_tile(TILE_SUBTRACT, matrix, row, factors);
    else
        outer_tile(TILE_ADD, matrix, row, factors);
}

/* Finishes row i, from which all rows before `first` have been taken off. */
static bool factor_row(sx_block matrix, size_t first, size_t i) {
    double *row = row_of(matrix, i);
    size_t start = i - i % LANES;
    for (size_t k = first; k < i; k++) {
        const double *above = row_of(matrix, k);
        vd factor = vd_set(-above[i]);
        for (size_t j = start; j < matrix.columns; j += LANES)
            vd_store(row + j, vd_fma(factor, vd_load(above + j), vd_load(row + j)));
    }
    if (!(row[i] > 0))
        return false;
    double scale = (1 / sqrt(row[i]));
    for (size_t j = start; j < matrix.columns; j += LANES)
        vd_store(row + j, vd_load(row + j) * scale);
    return true;
}

static bool factor_rows(sx_block matrix, size_t begin, size_t end) {
    for (size_t tile = begin; tile < end; tile += SX_TILE_ROWS) {
        sx_block above = {row_of(matrix, begin), tile - begin, matrix.columns, matrix.stride};
        if (above.rows)
            add_outer(matrix, tile, above, true);
        for (size_t i = tile; i < sx_min(tile + SX_TILE_ROWS, end); i++)
            if (!factor_row(matrix, tile, i))
                return false;
    }
    return true;
}

/* Givens rotations fold the dropped row into those below it. */
static void cholesky_drop(sx_block factor, size_t index) {
    double *dropped = row_of(factor, index);
    for (size_t i = index + 1; i < factor.rows; i++) {
        double *row = row_of(factor, i);
        double scale = (1 / sqrt((row[i] * row[i] + dropped[i] * dropped[i])));
        vd cosine = vd_set(row[i] * scale), sine = vd_set(dropped[i] * scale);
        for (size_t j = i - i % LANES; j < factor.columns; j += LANES) {
            vd kept = vd_load(row + j), gone = vd_load(dropped + j);
            vd_store(row + j, vd_fma(cosine, kept, sine * gone));
            vd_store(dropped + j, vd_fma(cosine, gone, -sine * kept));
        }
    }
    memset(dropped, 0, factor.stride * sizeof *dropped);
    dropped[index] = 1;
    for (size_t i = 0; i < index; i++)
        row_of(factor, i)[index] = 0;
}

static void back_substitute(sx_block factor, double *values) {
    size_t whole = factor.rows - factor.rows % SUM_LANES;
    for (size_t i = factor.rows; i--;) {
        const double *row = row_of(factor, i);
        size_t aligned = sx_min(sx_round_up(i + 1, SUM_LANES), factor.rows);
        vd lanes[SUM_VECTORS] = {{0}};
        for (size_t j = aligned; j < whole; j += SUM_LANES) {
            SX_UNROLL
            for (size_t v = 0; v < SUM_VECTORS; v++)
                lanes[v] =
                    vd_fma(vd_load(row + j + v * LANES), vd_load(values + j + v * LANES), lanes[v]);
        }
        double rest = values[i] - vd_sum_lanes(lanes);
        for (size_t j = sx_max(whole, aligned); j < factor.rows; j++)
            rest -= row[j] * values[j];
        for (size_t j = aligned - 1; j > i; j--) /* the newest value last: it is still under way */
            rest -= row[j] * values[j];
        values[i] = rest * (1 / row[i]);
    }
}

const sx_cholesky_kernels SX_ISA_NAME(sx_smo_cholesky) = {add_outer, factor_rows, cholesky_drop,
                                                          back_substitute};
