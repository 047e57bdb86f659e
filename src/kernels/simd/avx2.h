/* AVX2 with FMA. simd.h gives the contracts. */
#ifndef SX_KERNELS_SIMD_AVX2_H
#define SX_KERNELS_SIMD_AVX2_H

#include <immintrin.h>

#ifdef SX_BUILD_VNNI
#define SX_ISA_NAME(name) name##_avx2_vnni
#else
#define SX_ISA_NAME(name) name##_avx2
#endif
#define SX_VECTOR_BYTES 32
#define SX_REGISTERS 16

#include "kernels/simd/lane_masks.h"

SX_INLINE vf vf_fma(vf a, vf b, vf c) {
    return _mm256_fmadd_ps(a, b, c);
}
SX_INLINE vd vd_fma(vd a, vd b, vd c) {
    return _mm256_fmadd_pd(a, b, c);
}
SX_INLINE vf vf_muladd(vf a, vf b, vf c) {
    return vf_fma(a, b, c);
}
SX_INLINE vd vd_muladd(vd a, vd b, vd c) {
    return vd_fma(a, b, c);
}
SX_INLINE vf vf_min(vf a, vf b) {
    return _mm256_min_ps(a, b);
}
SX_INLINE vf vf_max(vf a, vf b) {
    return _mm256_max_ps(a, b);
}
SX_INLINE vd vd_min(vd a, vd b) {
    return _mm256_min_pd(a, b);
}
SX_INLINE vd vd_max(vd a, vd b) {
    return _mm256_max_pd(a, b);
}
SX_INLINE vi vi_min(vi a, vi b) {
    return (vi)_mm256_min_epi32((__m256i)a, (__m256i)b);
}
SX_INLINE vi vi_max(vi a, vi b) {
    return (vi)_mm256_max_epi32((__m256i)a, (__m256i)b);
}
SX_INLINE vd vd_sqrt(vd v) {
    return _mm256_sqrt_pd(v);
}

SX_INLINE unsigned mf_bits(mf mask) {
    return (unsigned)_mm256_movemask_ps((vf)mask);
}
SX_INLINE unsigned md_bits(md mask) {
    return (unsigned)_mm256_movemask_pd((vd)mask);
}
SX_INLINE vf vf_select(mf mask, vf a, vf b) {
    return _mm256_blendv_ps(b, a, (vf)mask);
}
SX_INLINE vd vd_select(md mask, vd a, vd b) {
    return _mm256_blendv_pd(b, a, (vd)mask);
}

/* Each half is packed by itself, which needs only a small table. */
SX_INLINE size_t vf_store_chosen(float *to, vf v, mf mask) {
    static const int32_t orders[16][4] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    unsigned bits = mf_bits(mask);
    vf packed = _mm256_permutevar_ps(v, _mm256_loadu2_m128i((const __m128i *)orders[bits >> 4],
                                                            (const __m128i *)orders[bits & 15]));
    _mm_storeu_ps(to, _mm256_castps256_ps128(packed));
    _mm_storeu_ps(to + __builtin_popcount(bits & 15), _mm256_extractf128_ps(packed, 1));
    return (size_t)__builtin_popcount(bits);
}

SX_INLINE vi vi_swap(vi v, int distance) {
    if (distance == 1)
        return (vi)_mm256_shuffle_epi32((__m256i)v, 0xB1);
    if (distance == 2)
        return (vi)_mm256_shuffle_epi32((__m256i)v, 0x4E);
    return (vi)_mm256_permute2x128_si256((__m256i)v, (__m256i)v, 1);
}

SX_INLINE vd vd_widen(const float *from) {
    return _mm256_cvtps_pd(_mm_loadu_ps(from));
}
SX_INLINE vf vf_narrow(vd low, vd high) {
    return _mm256_set_m128(_mm256_cvtpd_ps(high), _mm256_cvtpd_ps(low));
}

SX_INLINE vd vd_load_first(const double *from, size_t count) {
    __m256i lanes = _mm256_setr_epi64x(0, 1, 2, 3);
    return _mm256_maskload_pd(from, _mm256_cmpgt_epi64(_mm256_set1_epi64x((int64_t)count), lanes));
}
SX_INLINE vs vs_round(const vd v[4]) {
    __m128i low = _mm_packs_epi32(_mm256_cvtpd_epi32(v[0]), _mm256_cvtpd_epi32(v[1]));
    __m128i high = _mm_packs_epi32(_mm256_cvtpd_epi32(v[2]), _mm256_cvtpd_epi32(v[3]));
    return (vs)_mm256_set_m128i(high, low);
}

SX_INLINE vi vi_dot16(vi sum, vs a, vs b) {
#ifdef SX_BUILD_VNNI
    /* With the intrinsic, gcc 12 copies each sum to another register and back. */
    __asm__("%{vex%} vpdpwssd %2, %1, %0" : "+x"(sum) : "x"(a), "x"(b));
    return sum;
#else
    return sum + (vi)_mm256_madd_epi16((__m256i)a, (__m256i)b);
#endif
}
SX_INLINE unsigned vs_negatives(vs a, vs b) {
    __m256i bytes = _mm256_packs_epi16((__m256i)a, (__m256i)b);
    return (unsigned)__builtin_popcount((unsigned)_mm256_movemask_epi8(bytes));
}
SX_INLINE vq vq_mul32(vq a, vq b) {
    return (vq)_mm256_mul_epu32((__m256i)a, (__m256i)b);
}
SX_INLINE uint64_t vb_eq_bits(vb a, vb b) {
    return (uint32_t)_mm256_movemask_epi8((__m256i)(a == b));
}

#endif
