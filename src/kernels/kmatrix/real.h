/* `real` and its vectors `vr`, for source that serves both precisions. Define SX_REAL_BYTES
 * first, and SX_INT16 for products of 16-bit integers. */
#ifndef SX_KERNELS_KMATRIX_REAL_H
#define SX_KERNELS_KMATRIX_REAL_H

#include <math.h>

#include "base/arena.h"
#include "kernels/kmatrix/kernels.h"
#include "kernels/simd/exp.h"

#ifndef SX_INT16
#define SX_INT16 0
#endif

#if SX_REAL_BYTES == 4
typedef float real;
typedef uint32_t real_bits;
typedef vf vr;
typedef vu vr_bits;
#define VR(name) vf_##name
#define REAL_TINY 1e-20F
#define REAL_HUGE 1e30F
#define REAL_FLOOR (-90.0F) /* of exponents */
SX_INLINE vr vr_exp2(vr x) {
    return SX_INT16 ? vf_exp2_roughly(x) : vf_exp2_within(x);
}
SX_INLINE vr vr_from_doubles(vd low, vd high) {
    return vf_narrow(low, high);
}
SX_INLINE vd vd_from_reals(const real *from) {
    return vd_widen(from);
}
#else
typedef double real;
typedef uint64_t real_bits;
typedef vd vr;
typedef vq vr_bits;
#define VR(name) vd_##name
#define REAL_TINY 1e-200
#define REAL_HUGE 1e300
#define REAL_FLOOR (-900.0)
SX_INLINE vr vr_exp2(vr x) {
    return vd_exp2(x);
}
SX_INLINE vr vr_from_doubles(vd low, vd high) {
    return (void)high, low;
}
SX_INLINE vd vd_from_reals(const real *from) {
    return vd_load(from);
}
#endif

#define vr_load VR(load)
#define vr_store VR(store)
#define vr_set VR(set)
#define vr_fma VR(fma)
#define vr_max VR(max)
#define vr_fold_max VR(fold_max)
#define vr_transpose VR(transpose)

enum { LANES = SX_VECTOR_BYTES / SX_REAL_BYTES };

static inline real *row_of(sx_block block, size_t row) {
    return (real *)block.at + row * block.stride;
}

#endif
