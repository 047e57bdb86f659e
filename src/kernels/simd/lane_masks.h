/* Masks for the instruction sets that hold them in ordinary vectors, all ones in a true lane. */
#ifndef SX_KERNELS_SIMD_LANE_MASKS_H
#define SX_KERNELS_SIMD_LANE_MASKS_H

#include "kernels/simd/types.h"

typedef vi mf;
typedef vq md;

SX_INLINE mf vf_lt(vf a, vf b) {
    return (mf)(a < b);
}
SX_INLINE mf vf_eq(vf a, vf b) {
    return (mf)(a == b);
}
SX_INLINE md vd_lt(vd a, vd b) {
    return (md)(a < b);
}
SX_INLINE md vd_le(vd a, vd b) {
    return (md)(a <= b);
}
SX_INLINE md vd_eq(vd a, vd b) {
    return (md)(a == b);
}
SX_INLINE mf vi_lt(vi a, vi b) {
    return (mf)(a < b);
}
SX_INLINE mf vi_eq(vi a, vi b) {
    return (mf)(a == b);
}
SX_INLINE vi vi_count(vi counts, mf mask) {
    return counts - mask;
}

#endif
