/* Sums across lanes with the same bits at every width: eight logical lanes and a fixed tree. */
#ifndef SX_KERNELS_SIMD_SUM_H
#define SX_KERNELS_SIMD_SUM_H

#include "kernels/simd/simd.h"

enum { SUM_LANES = 8, SUM_VECTORS = SUM_LANES / VD_LANES };

/* Joins the logical lanes by halves, which overwrites them. */
SX_INLINE double vd_sum_lanes(vd lanes[SUM_VECTORS]) {
    SX_UNROLL
    for (size_t half = SUM_VECTORS / 2; half; half >>= 1) {
        SX_EACH(v, half)
            lanes[v] += lanes[v + half];
    }
    return vd_fold_sum(lanes[0])[0];
}

#endif
