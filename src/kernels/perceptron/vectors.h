/* Loops over one row, or one set of weights, that the walk and code kernels share. */
#ifndef SX_KERNELS_PERCEPTRON_VECTORS_H
#define SX_KERNELS_PERCEPTRON_VECTORS_H

#include "kernels/perceptron/code.h"
#include "kernels/simd/simd.h"

enum { QUAD = 4 * VD_LANES, LINE_DOUBLES = 8 };

/* With the bias, a row or a set of weights is `whole` values in full vectors and one last vector.
 */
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

/* Stores a code but for its last vector, which it returns: that belongs at last_word(whole). */
SX_INLINE vs round_scaled(const double *values, size_t whole, vd last, double scale,
                          sx_word *code) {
    vd v[4];
    size_t j = 0;
    for (; j + QUAD <= whole; j += QUAD) {
        SX_UNROLL
        for (size_t k = 0; k < 4; k++)
            v[k] = vd_load(values + j + k * VD_LANES) * scale;
        vu_store(code + j / 2, (vu)vs_round(v));
    }
    SX_UNROLL
    for (size_t k = 0; k < 4; k++, j += VD_LANES) {
        if (j < whole)
            v[k] = vd_load(values + j) * scale;
        else if (j == whole)
            v[k] = last * scale;
        else
            v[k] = vd_set(0);
    }
    return vs_round(v);
}

SX_INLINE size_t last_word(size_t whole) {
    return whole / QUAD * VF_LANES;
}

/* `weights` ends in zeros, so whatever follows the row's code adds nothing. */
SX_INLINE int32_t code_product(const sx_word *row, const sx_word *weights, size_t words) {
    vi even = vi_set(0), odd = vi_set(0);
    size_t j = 0;
    for (; j + VF_LANES < words; j += 2 * VF_LANES) {
        even = vi_dot16(even, (vs)vu_load(row + j), (vs)vu_load(weights + j));
        odd = vi_dot16(odd, (vs)vu_load(row + j + VF_LANES), (vs)vu_load(weights + j + VF_LANES));
    }
    if (j < words)
        even = vi_dot16(even, (vs)vu_load(row + j), (vs)vu_load(weights + j));
    return vi_fold_sum(even + odd)[0];
}

#endif
