/* What the generic and NEON vectors both do in plain C. Include it once the selects are defined. */
#ifndef SX_KERNELS_SIMD_PORTABLE_H
#define SX_KERNELS_SIMD_PORTABLE_H

/* NEON's own minimum and maximum treat NaN and signed zeros differently. */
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

SX_INLINE size_t vf_store_chosen(float *to, vf v, mf mask) {
    size_t count = 0;
    SX_UNROLL
    for (int i = 0; i < VF_LANES; i++) {
        __builtin_memcpy(to + count, &(float){v[i]}, sizeof *to);
        count += (size_t)(mask[i] & 1);
    }
    return count;
}

#endif
