/* AVX-512 F, DQ, BW and VL. simd.h gives the contracts. */
#ifndef SX_KERNELS_SIMD_AVX512_H
#define SX_KERNELS_SIMD_AVX512_H

#include <immintrin.h>

#ifdef SX_BUILD_VNNI
#define SX_ISA_NAME(name) name##_avx512_vnni
#else
#define SX_ISA_NAME(name) name##_avx512
#endif
#define SX_VECTOR_BYTES 64
#define SX_REGISTERS 32

#include "kernels/simd/types.h"

typedef __mmask16 mf;
typedef __mmask8 md;

SX_INLINE vf vf_fma(vf a, vf b, vf c) {
    return _mm512_fmadd_ps(a, b, c);
}
SX_INLINE vd vd_fma(vd a, vd b, vd c) {
    return _mm512_fmadd_pd(a, b, c);
}
SX_INLINE vf vf_muladd(vf a, vf b, vf c) {
    return vf_fma(a, b, c);
}
SX_INLINE vd vd_muladd(vd a, vd b, vd c) {
    return vd_fma(a, b, c);
}
SX_INLINE vf vf_min(vf a, vf b) {
    return _mm512_min_ps(a, b);
}
SX_INLINE vf vf_max(vf a, vf b) {
    return _mm512_max_ps(a, b);
}
SX_INLINE vd vd_min(vd a, vd b) {
    return _mm512_min_pd(a, b);
}
SX_INLINE vd vd_max(vd a, vd b) {
    return _mm512_max_pd(a, b);
}
SX_INLINE vi vi_min(vi a, vi b) {
    return (vi)_mm512_min_epi32((__m512i)a, (__m512i)b);
}
SX_INLINE vi vi_max(vi a, vi b) {
    return (vi)_mm512_max_epi32((__m512i)a, (__m512i)b);
}
SX_INLINE vd vd_sqrt(vd v) {
    return _mm512_sqrt_pd(v);
}

SX_INLINE mf vf_lt(vf a, vf b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}
SX_INLINE mf vf_eq(vf a, vf b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ);
}
SX_INLINE md vd_lt(vd a, vd b) {
    return _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ);
}
SX_INLINE md vd_le(vd a, vd b) {
    return _mm512_cmp_pd_mask(a, b, _CMP_LE_OQ);
}
SX_INLINE md vd_eq(vd a, vd b) {
    return _mm512_cmp_pd_mask(a, b, _CMP_EQ_OQ);
}
SX_INLINE mf vi_lt(vi a, vi b) {
    return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b);
}
SX_INLINE mf vi_eq(vi a, vi b) {
    return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b);
}
SX_INLINE unsigned mf_bits(mf mask) {
    return mask;
}
SX_INLINE unsigned md_bits(md mask) {
    return mask;
}
SX_INLINE vf vf_select(mf mask, vf a, vf b) {
    return _mm512_mask_blend_ps(mask, b, a);
}
SX_INLINE vd vd_select(md mask, vd a, vd b) {
    return _mm512_mask_blend_pd(mask, b, a);
}
SX_INLINE size_t vf_store_chosen(float *to, vf v, mf mask) {
    vf_store(to, _mm512_maskz_compress_ps(mask, v));
    return (size_t)__builtin_popcount(mask);
}
SX_INLINE vi vi_count(vi counts, mf mask) {
    return (vi)_mm512_mask_add_epi32((__m512i)counts, mask, (__m512i)counts, (__m512i)vi_set(1));
}

SX_INLINE vi vi_swap(vi v, int distance) {
    if (distance == 1)
        return (vi)_mm512_shuffle_epi32((__m512i)v, _MM_PERM_CDAB);
    if (distance == 2)
        return (vi)_mm512_shuffle_epi32((__m512i)v, _MM_PERM_BADC);
    if (distance == 4)
        return (vi)_mm512_shuffle_i32x4((__m512i)v, (__m512i)v, 0xB1);
    return (vi)_mm512_shuffle_i32x4((__m512i)v, (__m512i)v, 0x4E);
}

SX_INLINE vd vd_widen(const float *from) {
    return _mm512_cvtps_pd(_mm256_loadu_ps(from));
}
SX_INLINE vf vf_narrow(vd low, vd high) {
    return _mm512_insertf32x8(_mm512_castps256_ps512(_mm512_cvtpd_ps(low)), _mm512_cvtpd_ps(high),
                              1);
}

SX_INLINE vd vd_load_first(const double *from, size_t count) {
    return _mm512_maskz_loadu_pd((__mmask8)((1U << count) - 1), from);
}
SX_INLINE __m256i round_two(vd low, vd high) {
    __m512i first = _mm512_castsi256_si512(_mm512_cvtpd_epi32(low));
    return _mm512_cvtepi32_epi16(_mm512_inserti64x4(first, _mm512_cvtpd_epi32(high), 1));
}
SX_INLINE vs vs_round(const vd v[4]) {
    return (vs)_mm512_inserti64x4(_mm512_castsi256_si512(round_two(v[0], v[1])),
                                  round_two(v[2], v[3]), 1);
}

SX_INLINE vi vi_dot16(vi sum, vs a, vs b) {
#ifdef SX_BUILD_VNNI
    /* With the intrinsic, gcc 12 copies each sum to another register and back. */
    __asm__("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
    return sum;
#else
    return sum + (vi)_mm512_madd_epi16((__m512i)a, (__m512i)b);
#endif
}
SX_INLINE unsigned vs_negatives(vs a, vs b) {
    __m512i bytes = _mm512_packs_epi16((__m512i)a, (__m512i)b);
    return (unsigned)__builtin_popcountll(_mm512_movepi8_mask(bytes));
}
SX_INLINE vq vq_mul32(vq a, vq b) {
    return (vq)_mm512_mul_epu32((__m512i)a, (__m512i)b);
}
SX_INLINE uint64_t vb_eq_bits(vb a, vb b) {
    return _mm512_cmpeq_epi8_mask((__m512i)a, (__m512i)b);
}

#endif
