/* NEON on arm64. simd.h gives the contracts. */
#ifndef SX_KERNELS_SIMD_NEON_H
#define SX_KERNELS_SIMD_NEON_H

#include <arm_neon.h>

#define SX_ISA_NAME(name) name##_neon
#define SX_VECTOR_BYTES 16
#define SX_REGISTERS 32

#include "kernels/simd/lane_masks.h"

SX_INLINE vf vf_select(mf mask, vf a, vf b) {
    return vbslq_f32((uint32x4_t)mask, a, b);
}
SX_INLINE vd vd_select(md mask, vd a, vd b) {
    return vbslq_f64((uint64x2_t)mask, a, b);
}
SX_INLINE unsigned mf_bits(mf mask) {
    return vaddvq_u32((uint32x4_t)(mask & (vi){1, 2, 4, 8}));
}
SX_INLINE unsigned md_bits(md mask) {
    return (unsigned)vaddvq_u64((uint64x2_t)(mask & (vq){1, 2}));
}

SX_INLINE vf vf_fma(vf a, vf b, vf c) {
    return vfmaq_f32(c, a, b);
}
SX_INLINE vd vd_fma(vd a, vd b, vd c) {
    return vfmaq_f64(c, a, b);
}
SX_INLINE vf vf_muladd(vf a, vf b, vf c) {
    return vf_fma(a, b, c);
}
SX_INLINE vd vd_muladd(vd a, vd b, vd c) {
    return vd_fma(a, b, c);
}

#include "kernels/simd/portable.h"

SX_INLINE vi vi_min(vi a, vi b) {
    return vminq_s32(a, b);
}
SX_INLINE vi vi_max(vi a, vi b) {
    return vmaxq_s32(a, b);
}
SX_INLINE vd vd_sqrt(vd v) {
    return vsqrtq_f64(v);
}

SX_INLINE vi vi_swap(vi v, int distance) {
    return distance == 1 ? vrev64q_s32(v) : vextq_s32(v, v, 2);
}

SX_INLINE vd vd_widen(const float *from) {
    return vcvt_f64_f32(vld1_f32(from));
}
SX_INLINE vf vf_narrow(vd low, vd high) {
    return vcvt_high_f32_f64(vcvt_f32_f64(low), high);
}

SX_INLINE vd vd_load_first(const double *from, size_t count) {
    return (vd){count ? from[0] : 0, 0};
}
SX_INLINE int16x8_t round_two(vd low, vd high) {
    return (int16x8_t)vuzp1q_s32((int32x4_t)vcvtnq_s64_f64(low), (int32x4_t)vcvtnq_s64_f64(high));
}
SX_INLINE vs vs_round(const vd v[4]) {
    return (vs)vuzp1q_s16(round_two(v[0], v[1]), round_two(v[2], v[3]));
}

SX_INLINE vi vi_dot16(vi sum, vs a, vs b) {
    int32x4_t low = vmull_s16(vget_low_s16(a), vget_low_s16(b));
    return vaddq_s32(sum, vpaddq_s32(low, vmull_high_s16(a, b)));
}
SX_INLINE unsigned vs_negatives(vs a, vs b) {
    return vaddvq_u16((uint16x8_t)(((vw)a >> 15) + ((vw)b >> 15)));
}
SX_INLINE vq vq_mul32(vq a, vq b) {
    return (vq)vmull_u32(vmovn_u64((uint64x2_t)a), vmovn_u64((uint64x2_t)b));
}
SX_INLINE uint64_t vb_eq_bits(vb a, vb b) {
    uint8x16_t bits = (uint8x16_t)((vq)(a == b) & 0x8040201008040201U);
    return vaddv_u8(vget_low_u8(bits)) | (uint64_t)vaddv_u8(vget_high_u8(bits)) << 8;
}

#endif
