/* Products of sparse rows. The right operand is scattered into a dense panel, with a line for each
 * feature that any of its rows has; line 0 is zeros. Each non-zero of a left row then adds a
 * multiple of one line to that row's products. */
#ifndef SX_KERNELS_KMATRIX_SPARSE_H
#define SX_KERNELS_KMATRIX_SPARSE_H

#include "kernels/kmatrix/real.h"

enum { LINE = SX_WIDEST_PANEL, LINE_VECTORS = LINE / LANES < 8 ? LINE / LANES : 8 };

SX_INLINE void clear_line(real *line) {
    SX_EACH(v, LINE / LANES)
        vr_store(line + v * LANES, vr_set(0));
}

/* Lists jump about the data, where the hardware does not foresee it. */
SX_INLINE void prefetch_after(const sx_points *points, sx_operand operand, size_t i) {
    __builtin_prefetch(sx_sparse_point(points, operand.rows[sx_min(i + 6, operand.count - 1)]));
    size_t start = *sx_sparse_point(points, operand.rows[sx_min(i + 3, operand.count - 1)]);
    __builtin_prefetch(points->columns + start);
    __builtin_prefetch(points->columns + start + 15);
    __builtin_prefetch(points->values + start);
    __builtin_prefetch(points->values + start + 8);
}

static void pack_sparse(const sx_points *shared, sx_operand operand) {
    const sx_points copy = *shared, *points = &copy;
    real *lines = operand.words;
    clear_line(lines);
    uint32_t used = 0;
    for (size_t j = 0; j < operand.count; j++) {
        prefetch_after(points, operand, j);
        const size_t *start = sx_sparse_point(points, operand.rows[j]);
        for (size_t k = start[0]; k < start[1]; k++) {
            uint32_t *slot = &operand.slots[points->columns[k]];
            if (!*slot)
                clear_line(lines + (size_t)(*slot = ++used) * LINE);
            lines[(size_t)*slot * LINE + j] = (real)points->values[k];
        }
    }
}

static void multiply_sparse(const sx_points *shared, sx_operand left, sx_operand right,
                            sx_block out) {
    const sx_points points = *shared;
    for (size_t j = 0; j < out.columns; j += LINE_VECTORS * LANES)
        for (size_t i = 0; i < out.rows; i++) {
            prefetch_after(&points, left, i);
            vr sums[LINE_VECTORS] = {{0}};
            const size_t *start = sx_sparse_point(&points, left.rows[i]);
            for (size_t k = start[0], end = start[1]; k < end; k++) {
                const real *line =
                    (const real *)right.words + (size_t)right.slots[points.columns[k]] * LINE + j;
                vr value = vr_set((real)points.values[k]);
                SX_EACH(v, LINE_VECTORS)
                    sums[v] = vr_fma(value, vr_load(line + v * LANES), sums[v]);
            }
            SX_EACH(v, LINE_VECTORS)
                vr_store(row_of(out, i) + j + v * LANES, sums[v]);
        }
}

static double square_distance(const sx_points *points, size_t a, size_t b) {
    size_t i = sx_sparse_point(points, a)[0], i_end = sx_sparse_point(points, a)[1];
    size_t j = sx_sparse_point(points, b)[0], j_end = sx_sparse_point(points, b)[1];
    double sum = 0;
    while (i < i_end || j < j_end) {
        uint32_t in_a = i < i_end ? points->columns[i] : UINT32_MAX;
        uint32_t in_b = j < j_end ? points->columns[j] : UINT32_MAX;
        double x = in_a <= in_b ? points->values[i++] : 0;
        double y = in_b <= in_a ? points->values[j++] : 0;
        sum += (x - y) * (x - y);
    }
    return sum;
}

/* Only rows so long that even doubles would cancel come here, so it is plain. */
static void subtract_sparse(const sx_points *points, sx_operand left, sx_operand right,
                            sx_block out) {
    for (size_t i = 0; i < out.rows; i++)
        for (size_t j = 0; j < LINE; j++)
            row_of(out, i)[j] =
                j < right.count ? (real)-square_distance(points, left.rows[i], right.rows[j]) : 0;
}

#endif
