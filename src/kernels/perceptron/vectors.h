/* Loops over one row, or one set of weights, that the walk and code kernels share. */
#ifndef SX_KERNELS_PERCEPTRON_VECTORS_H
#define SX_KERNELS_PERCEPTRON_VECTORS_H

#include "base/arena.h"
#include "kernels/perceptron/code.h"
#include "kernels/simd/simd.h"

enum { QUAD = 4 * VD_LANES, LINE_DOUBLES = 8 };

/* The sums of a tile, two vectors for each of its rows, take half the registers. */
enum { GROUP = 2 * VF_LANES, TILE_ROWS = SX_REGISTERS / 4 };

/* With its bias, a row or set of weights is `whole` values in full vectors and one last vector. */
typedef struct {
    size_t dims, whole;
    vd one; /* 1 in the bias's lane of the last vector */
} row_shape;

SX_INLINE row_shape shape_of(size_t dims) {
    size_t rest = dims % VD_LANES;
    md bias = vd_eq(vd_lanes(), vd_set((double)rest));
    return (row_shape){dims, dims - rest, vd_select(bias, vd_set(1), vd_set(0))};
}

SX_INLINE vd last_of_row(row_shape shape, const double *row) {
    if (shape.whole == shape.dims)
        return shape.one;
    return (vd)((vq)vd_load_first(row + shape.whole, shape.dims - shape.whole) | (vq)shape.one);
}

SX_INLINE void prefetch_doubles(const double *values, size_t count) {
    for (size_t j = 0; j < count; j += LINE_DOUBLES)
        __builtin_prefetch(values + j);
    __builtin_prefetch(values + count - 1);
}

/* Lanes that sum to the squared length. */
SX_INLINE vd squares(const double *values, size_t whole, vd last) {
    vd sum = last * last;
    size_t j = 0;
    for (; j + QUAD <= whole; j += QUAD) {
        vd v[4];
        SX_UNROLL
        for (size_t k = 0; k < 4; k++)
            v[k] = vd_load(values + j + k * VD_LANES);
        sum += vd_muladd(v[0], v[0], v[1] * v[1]) + vd_muladd(v[2], v[2], v[3] * v[3]);
    }
    for (; j < whole; j += VD_LANES)
        sum = vd_muladd(vd_load(values + j), vd_load(values + j), sum);
    return sum;
}

/* One vector of a code: the values from j on, scaled and rounded. Zeros follow the last. */
SX_INLINE vi round_quad(const double *values, size_t j, double scale) {
    vd v[4];
    SX_UNROLL
    for (size_t k = 0; k < 4; k++)
        v[k] = vd_load(values + j + k * VD_LANES) * scale;
    return (vi)vs_round(v);
}

SX_INLINE vi round_last_quad(const double *values, size_t whole, vd last, double scale) {
    vd v[4] = {last * scale, vd_set(0), vd_set(0), vd_set(0)};
    for (size_t j = whole; j % QUAD; j -= VD_LANES) {
        v[3] = v[2];
        v[2] = v[1];
        v[1] = v[0];
        v[0] = vd_load(values + j - VD_LANES) * scale;
    }
    return (vi)vs_round(v);
}

/* Where the last vector of a code starts. */
SX_INLINE size_t last_word(size_t whole) {
    return whole / QUAD * VF_LANES;
}

/* Stores a code but for its last vector, which it returns. */
SX_INLINE vu round_scaled(const double *values, size_t whole, vd last, double scale,
                          sx_word *code) {
    for (size_t word = 0; word < last_word(whole); word += VF_LANES)
        vu_store(code + word, (vu)round_quad(values, 2 * word, scale));
    return (vu)round_last_quad(values, whole, last, scale);
}

/* Stores the vectors of some codes as the `count` words that they hold of each, `stride` apart. */
SX_INLINE void store_transposed(vi parts[VF_LANES], size_t count, sx_word *to, size_t stride) {
    vi_transpose(parts, 1);
    SX_UNROLL
    for (size_t j = 0; j < VF_LANES; j++)
        if (j < count)
            vu_store(to + j * stride, (vu)parts[j]);
}

/* Lane k of the result is the sum of the lanes of rows[k]. */
#define SUM_EACH(name, type, lanes)                                                             \
    SX_INLINE type name(type rows[lanes]) {                                                     \
        SX_UNROLL                                                                               \
        for (int step = 1; step < (lanes); step *= 2) {                                         \
            int distance = step * VF_LANES / (lanes);                                           \
            mf low = vi_eq(vi_lanes() & distance, vi_set(0));                                   \
            SX_UNROLL                                                                           \
            for (int k = 0; k < (lanes); k += 2 * step) {                                       \
                vi a = (vi)rows[k], b = (vi)rows[k + step];                                     \
                rows[k] =                                                                       \
                    (type)vi_select(low, a, b) + (type)vi_swap(vi_select(low, b, a), distance); \
            }                                                                                   \
        }                                                                                       \
        return rows[0];                                                                         \
    }
SUM_EACH(vd_sum_each, vd, VD_LANES)
SUM_EACH(vi_sum_each, vi, VF_LANES)

/* Finds the rows at a vector's worth of places, repeating the last before `end`, and gives their
 * lengths and the scales of their codes. False unless all are tame. */
SX_INLINE bool measure_rows(const sx_course *course, row_shape shape, size_t first, size_t end,
                            const double *rows[VD_LANES], double lengths[VD_LANES],
                            double scales[VD_LANES]) {
    vd sums[VD_LANES], labels = vd_set(0);
    SX_UNROLL
    for (size_t k = 0; k < VD_LANES; k++) {
        size_t row = sx_row_at(course, sx_min(first + k, end - 1));
        rows[k] = course->data.x + row * shape.dims;
        labels[k] = course->data.y[row];
        sums[k] = squares(rows[k], shape.whole, last_of_row(shape, rows[k]));
    }
    vd square = vd_sum_each(sums);
    vd length = vd_sqrt(square);
    vd_store(lengths, length);
    vd_store(scales, SX_CODE_LENGTH * labels / length);
    return md_bits(vd_le(square, vd_set(SX_TAME_SQUARE))) == (1U << VD_LANES) - 1;
}

#endif
