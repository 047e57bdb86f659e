/* The vectors that every *_simd.c is written in. The build picks the instruction set.
 *
 * Arithmetic, shifts, bit operations and lane access are C operators on the types of types.h. Each
 * instruction set's header adds only what operators cannot say:
 *
 *   SX_ISA_NAME(name)              name with the set's suffix
 *   SX_VECTOR_BYTES, SX_REGISTERS  the width, and how many vectors fit in registers
 *   vf_fma, vd_fma                 a * b + c, rounded once
 *   vf_muladd, vd_muladd           a * b + c the cheapest way: only where no result's bits follow
 *   vf_min, vf_max, vd_*, vi_*     a < b ? a : b and a > b ? a : b, so a NaN gives b
 *   vd_sqrt                        correctly rounded
 *   mf, md                         masks over 32-bit and 64-bit lanes; combine with &, | and ~
 *   vf_lt, vf_eq, vd_*, vi_*, vd_le   comparisons, false for NaN
 *   mf_bits, md_bits               a bit a lane, lane 0 lowest
 *   vf_select, vd_select           mask ? a : b
 *   vf_store_chosen                stores the lanes of a mask side by side, and returns how many;
 *                                  may fill up a whole vector
 *   vi_count                       adds 1 to the lanes of the mask
 *   vi_swap                        exchanges lanes i and i ^ distance, a constant power of two
 *   vd_widen, vf_narrow            loads floats as doubles; joins two vd into one vf
 *   vd_load_first                  loads `count` doubles, fewer than a vector; the rest are 0
 *   vs_round                       four vd to the nearest int16s, in order; any value if too large
 *   vi_dot16                       adds two neighbouring int16 products to each lane; one
 *                                  instruction with VNNI (see isa.h)
 *   vs_negatives                   how many lanes of two vectors are below 0
 *   vq_mul32                       the 64-bit product of the lanes' low halves
 *   vb_eq_bits                     a bit for each equal byte
 *
 * All but the muladds give the same bits on every set. */
#ifndef SX_KERNELS_SIMD_H
#define SX_KERNELS_SIMD_H

#if defined(SX_BUILD_AVX512)
#include "kernels/simd/avx512.h"
#elif defined(SX_BUILD_AVX2)
#include "kernels/simd/avx2.h"
#elif defined(SX_BUILD_NEON)
#include "kernels/simd/neon.h"
#else
#include "kernels/simd/generic.h"
#endif

SX_INLINE vi vi_select(mf mask, vi a, vi b) {
    return (vi)vf_select(mask, (vf)a, (vf)b);
}
SX_INLINE vf vf_abs(vf v) {
    return (vf)((vi)v & INT32_MAX);
}
SX_INLINE vd vd_abs(vd v) {
    return (vd)((vq)v & (uint64_t)INT64_MAX);
}
SX_INLINE vf vf_from_ints(vi v) {
    return __builtin_convertvector(v, vf);
}
SX_INLINE vf vf_swap(vf v, int distance) {
    return (vf)vi_swap((vi)v, distance);
}
SX_INLINE vd vd_swap(vd v, int distance) {
    return (vd)vi_swap((vi)v, 2 * distance);
}

/* 0, 1, 2, ... */
SX_INLINE vi vi_lanes(void) {
    static const int32_t lanes[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vi_load(lanes);
}

SX_INLINE vd vd_lanes(void) {
    static const double lanes[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return vd_load(lanes);
}

/* Folds leave their result in every lane. Each joins the upper half of the lanes with the lower,
 * again and again, so a sum over fixed logical lanes has the same bits at every width when its
 * vectors are first halved in the same way. */
#define SX_FOLD(name, type, lanes, joined)                                \
    SX_INLINE type name(type a) {                                         \
        SX_UNROLL                                                         \
        for (int level = __builtin_ctz(lanes) - 1; level >= 0; level--) { \
            type b = type##_swap(a, 1 << level);                          \
            a = joined;                                                   \
        }                                                                 \
        return a;                                                         \
    }
SX_FOLD(vf_fold_sum, vf, VF_LANES, a + b)
SX_FOLD(vf_fold_max, vf, VF_LANES, vf_max(a, b))
SX_FOLD(vi_fold_sum, vi, VF_LANES, a + b)
SX_FOLD(vd_fold_sum, vd, VD_LANES, a + b)
SX_FOLD(vd_fold_min, vd, VD_LANES, vd_min(a, b))
SX_FOLD(vd_fold_max, vd, VD_LANES, vd_max(a, b))

/* Transposes a square of vectors whose items are `width` 32-bit lanes wide. */
SX_INLINE void vi_transpose(vi *rows, int width) {
    SX_UNROLL
    for (int level = 0; level < __builtin_ctz((unsigned)(VF_LANES / width)); level++) {
        int step = 1 << level;
        mf low = vi_eq(vi_lanes() & (step * width), vi_set(0));
        SX_UNROLL
        for (int pair = 0; pair < VF_LANES / width / 2; pair++) {
            int i = pair / step * 2 * step + pair % step;
            vi a = rows[i], b = rows[i + step];
            rows[i] = vi_select(low, a, vi_swap(b, step * width));
            rows[i + step] = vi_select(low, vi_swap(a, step * width), b);
        }
    }
}

SX_INLINE void vf_transpose(vf rows[VF_LANES]) {
    vi_transpose((vi *)rows, 1);
}
SX_INLINE void vd_transpose(vd rows[VD_LANES]) {
    vi_transpose((vi *)rows, 2);
}

#endif
