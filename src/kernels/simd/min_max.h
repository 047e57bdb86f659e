/* Minimum and maximum for the instruction sets whose own, if any, treat NaN and signed zeros
 * differently. Include it once the selects are defined. */
#ifndef SX_KERNELS_SIMD_MIN_MAX_H
#define SX_KERNELS_SIMD_MIN_MAX_H

SX_INLINE vf vf_min(vf a, vf b) {
    return vf_select(vf_lt(a, b), a, b);
}
SX_INLINE vf vf_max(vf a, vf b) {
    return vf_select(vf_lt(b, a), a, b);
}
SX_INLINE vd vd_min(vd a, vd b) {
    return vd_select(vd_lt(a, b), a, b);
}
SX_INLINE vd vd_max(vd a, vd b) {
    return vd_select(vd_lt(b, a), a, b);
}

#endif
