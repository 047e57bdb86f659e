/* Any CPU: the compiler maps these lanes to whatever it has. simd.h gives the contracts. */
#ifndef SX_KERNELS_SIMD_GENERIC_H
#define SX_KERNELS_SIMD_GENERIC_H

#include <math.h>

#define SX_ISA_NAME(name) name##_generic
#ifndef SX_VECTOR_BYTES /* tests set it, to run the kernels at widths that the CPU lacks */
#define SX_VECTOR_BYTES 16
#endif
#define SX_REGISTERS (SX_VECTOR_BYTES == 64 ? 32 : 16)

#include "kernels/simd/lane_masks.h"

/* A function body that builds its result lane by lane from `value`, an expression in i. The lanes
 * are an array, since gcc 15 takes a vector that is set in parts for uninitialised. */
#define SX_BY_LANE(type, value)                                          \
    __typeof__((type){0}[0]) lanes[sizeof(type) / sizeof((type){0}[0])]; \
    for (int i = 0; i < (int)(sizeof lanes / sizeof lanes[0]); i++)      \
        lanes[i] = (value);                                              \
    return *(const type##_loose *)lanes

SX_INLINE vf vf_select(mf mask, vf a, vf b) {
    return (vf)((mask & (mf)a) | (~mask & (mf)b));
}
SX_INLINE vd vd_select(md mask, vd a, vd b) {
    return (vd)((mask & (md)a) | (~mask & (md)b));
}

SX_INLINE vf vf_fma(vf a, vf b, vf c) {
    SX_BY_LANE(vf, fmaf(a[i], b[i], c[i]));
}
SX_INLINE vd vd_fma(vd a, vd b, vd c) {
    SX_BY_LANE(vd, fma(a[i], b[i], c[i]));
}
SX_INLINE vf vf_muladd(vf a, vf b, vf c) {
    return a * b + c;
}
SX_INLINE vd vd_muladd(vd a, vd b, vd c) {
    return a * b + c;
}

#include "kernels/simd/portable.h"

SX_INLINE vi vi_min(vi a, vi b) {
    return (vi)vf_select(vi_lt(a, b), (vf)a, (vf)b);
}
SX_INLINE vi vi_max(vi a, vi b) {
    return (vi)vf_select(vi_lt(b, a), (vf)a, (vf)b);
}
SX_INLINE vd vd_sqrt(vd v) {
    SX_BY_LANE(vd, sqrt(v[i]));
}

SX_INLINE vi vi_swap(vi v, int distance) {
    SX_BY_LANE(vi, v[i ^ distance]);
}
SX_INLINE vd vd_widen(const float *from) {
    SX_BY_LANE(vd, (double)from[i]);
}
SX_INLINE vf vf_narrow(vd low, vd high) {
    SX_BY_LANE(vf, (float)(i < VD_LANES ? low : high)[i % VD_LANES]);
}

SX_INLINE vd vd_load_first(const double *from, size_t count) {
    SX_BY_LANE(vd, (size_t)i < count ? from[i] : 0);
}
/* Compilers do not find the instructions for these few, which every x86-64 CPU has. */
#if defined(__SSE2__) && SX_VECTOR_BYTES == 16
#include <emmintrin.h>

SX_INLINE unsigned mf_bits(mf mask) {
    return (unsigned)_mm_movemask_ps((__m128)mask);
}
SX_INLINE unsigned md_bits(md mask) {
    return (unsigned)_mm_movemask_pd((__m128d)mask);
}
SX_INLINE uint64_t vb_eq_bits(vb a, vb b) {
    return (unsigned)_mm_movemask_epi8((__m128i)(a == b));
}

SX_INLINE vs vs_round(const vd v[4]) {
    return (vs)_mm_packs_epi32(_mm_unpacklo_epi64(_mm_cvtpd_epi32(v[0]), _mm_cvtpd_epi32(v[1])),
                               _mm_unpacklo_epi64(_mm_cvtpd_epi32(v[2]), _mm_cvtpd_epi32(v[3])));
}

SX_INLINE vi vi_dot16(vi sum, vs a, vs b) {
    return sum + (vi)_mm_madd_epi16((__m128i)a, (__m128i)b);
}
#else
SX_INLINE uint64_t sign_bits(vb v, int bytes_a_lane) {
    uint64_t bits = 0;
    for (int i = 0; i < SX_VECTOR_BYTES / bytes_a_lane; i++)
        bits |= (uint64_t)(v[i * bytes_a_lane] < 0) << i;
    return bits;
}
SX_INLINE unsigned mf_bits(mf mask) {
    return (unsigned)sign_bits((vb)mask, 4);
}
SX_INLINE unsigned md_bits(md mask) {
    return (unsigned)sign_bits((vb)mask, 8);
}
SX_INLINE uint64_t vb_eq_bits(vb a, vb b) {
    return sign_bits((vb)(a == b), 1);
}

/* Adding 1.5 * 2^52 leaves the nearest integer in the low bits. */
SX_INLINE vs vs_round(const vd v[4]) {
    SX_BY_LANE(vs, (int16_t)((vq)(v[i / VD_LANES] + 0x1.8p52))[i % VD_LANES]);
}

SX_INLINE vi vi_dot16(vi sum, vs a, vs b) {
    SX_BY_LANE(vi, sum[i] + a[2 * i] * b[2 * i] + a[2 * i + 1] * b[2 * i + 1]);
}
#endif

/* The product gathers the four counts of each 64 bits in its top lane. */
SX_INLINE unsigned vs_negatives(vs a, vs b) {
    vq signs = (vq)(((vw)a >> 15) + ((vw)b >> 15));
    uint64_t counts = 0;
    for (int i = 0; i < VD_LANES; i++)
        counts += signs[i];
    return (unsigned)(counts * 0x0001000100010001U >> 48);
}
SX_INLINE vq vq_mul32(vq a, vq b) {
    return (a & UINT32_MAX) * (b & UINT32_MAX);
}

#endif
