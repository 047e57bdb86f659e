/* What is done with blocks of kernel values, whether just computed or cached. */
#ifndef SX_KERNELS_KMATRIX_BLOCKS_H
#define SX_KERNELS_KMATRIX_BLOCKS_H

#include "kernels/kmatrix/tile.h"

SX_INLINE void subtract_panel(const vr sums[PANEL_VECTORS], size_t count, double *values) {
    real found[PANEL];
    SX_EACH(v, PANEL_VECTORS)
        vr_store(found + v * LANES, sums[v]);
    if (count >= PANEL) {
        SX_EACH(v, PANEL / VD_LANES)
            vd_store(values + v * VD_LANES,
                     vd_load(values + v * VD_LANES) - vd_from_reals(found + v * VD_LANES));
        return;
    }
    for (size_t j = 0; j < count; j++)
        values[j] -= (double)found[j];
}

/* Each column has a lane, which takes the rows in order. */
static void subtract_rows(sx_block block, const uint32_t *rows, const double *weights, size_t count,
                          double *values) {
    for (size_t first = 0; first < count; first += SX_SHORT_SUM) {
        size_t terms = sx_min(SX_SHORT_SUM, count - first);
        const real *from[SX_SHORT_SUM];
        real factors[SX_SHORT_SUM];
        for (size_t i = 0; i < terms; i++) {
            from[i] = row_of(block, rows ? rows[first + i] : first + i);
            factors[i] = (real)weights[first + i];
        }
        for (size_t j = 0; j < block.columns; j += PANEL) {
            vr sums[PANEL_VECTORS] = {{0}};
            for (size_t i = 0; i < terms; i++) {
                SX_EACH(v, PANEL_VECTORS)
                    sums[v] = vr_fma(vr_load(from[i] + j + v * LANES), vr_set(factors[i]), sums[v]);
            }
            subtract_panel(sums, block.columns - j, values + j);
        }
    }
}

static void store(sx_block block, sx_block to, sx_block mirror) {
    size_t width = sx_round_up(block.columns, PANEL);
    for (size_t i = 0; i < block.rows; i++)
        for (size_t j = 0; j < width; j += PANEL) {
            SX_EACH(v, PANEL_VECTORS)
                vr_store(row_of(to, i) + j + v * LANES, vr_load(row_of(block, i) + j + v * LANES));
        }
    for (size_t j = 0; j < block.columns; j += LANES)
        for (size_t i = 0; i < mirror.columns; i += LANES) {
            vr square[LANES];
            SX_EACH(r, LANES)
                square[r] = vr_load(row_of(block, i + r) + j);
            vr_transpose(square);
            SX_EACH(r, LANES)
                vr_store(row_of(mirror, j + r) + i, square[r]);
        }
}

#endif
