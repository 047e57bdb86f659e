/* Loops over one row, or one set of weights, that the dense kernels share. */
#ifndef SX_KERNELS_PERCEPTRON_VECTORS_H
#define SX_KERNELS_PERCEPTRON_VECTORS_H

#include "kernels/perceptron/quantised.h"
#include "kernels/simd/simd.h"

enum { QUAD = 4 * VD_LANES, LINE_DOUBLES = 8 };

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
        SX_EACH(k, 4)
            v[k] = vd_load(values + j + k * VD_LANES);
        sum += vd_muladd(v[0], v[0], v[1] * v[1]) + vd_muladd(v[2], v[2], v[3] * v[3]);
    }
    for (; j < whole; j += VD_LANES)
        sum = vd_muladd(vd_load(values + j), vd_load(values + j), sum);
    return sum;
}

/* Four vectors of values from j on, scaled and rounded into one of words. */
SX_INLINE vi round_quad(const double *values, size_t j, double scale) {
    vd v[4];
    SX_EACH(k, 4)
        v[k] = vd_load(values + j + k * VD_LANES) * scale;
    return (vi)vs_round(v);
}

/* The same for the last values, which zeros follow. */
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

/* Where the words of round_last_quad start. */
SX_INLINE size_t last_word(size_t whole) {
    return whole / QUAD * VF_LANES;
}

/* Stores a quantised row, apart from the words of round_last_quad, which it returns. */
SX_INLINE vu round_scaled(const double *values, size_t whole, vd last, double scale,
                          sx_word32 *words) {
    for (size_t word = 0; word < last_word(whole); word += VF_LANES)
        vu_store(words + word, (vu)round_quad(values, 2 * word, scale));
    return (vu)round_last_quad(values, whole, last, scale);
}

/* Transposes a square of words, and stores its first `count` vectors `stride` apart. */
SX_INLINE void store_transposed(vi parts[VF_LANES], size_t count, sx_word32 *to, size_t stride) {
    vi_transpose(parts, 1);
    SX_EACH(j, VF_LANES)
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

/* Finds a vector's worth of rows from `first`, repeating the last before `end`. Gives their values,
 * their lengths, and the factors that quantise them. False unless all are in range. */
SX_INLINE bool measure_lanes(const sx_examples *rows, row_shape shape, size_t first, size_t end,
                             const double *values[VD_LANES], double lengths[VD_LANES],
                             double scales[VD_LANES]) {
    vd sums[VD_LANES], labels = vd_set(0);
    SX_EACH(k, VD_LANES) {
        size_t row = sx_min(first + k, end - 1);
        values[k] = sx_dense_example(rows, row, shape.dims);
        labels[k] = rows->y[row];
        sums[k] = squares(values[k], shape.whole, last_of_row(shape, values[k]));
    }
    vd square = vd_sum_each(sums);
    vd length = vd_sqrt(square);
    vd_store(lengths, length);
    vd_store(scales, SX_INT16_LENGTH * labels / length);
    return md_bits(vd_le(square, vd_set(SX_MOST_ROW_SQUARE))) == (1U << VD_LANES) - 1;
}

#endif
